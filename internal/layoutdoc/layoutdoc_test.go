package layoutdoc_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/sebdah/goldie/v2"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/layoutdoc"
	"github.com/tickproof/tickproof/internal/plain/layout"
	"github.com/tickproof/tickproof/spec"
)

func document(t *testing.T, name string, l layout.Layout) (*codec.Format, spec.Document) {
	t.Helper()
	f, err := codec.OfLayout(name, l)
	if err != nil {
		t.Fatal(err)
	}
	d, err := layoutdoc.Document(t.Context(), f)
	if err != nil {
		t.Fatal(err)
	}
	return f, d
}

func TestEachDocumentStatesTheRulesOfItsLayoutOnce(t *testing.T) {
	for _, named := range layout.All() {
		f, d := document(t, named.Name, named.Layout)
		var ids []string
		for _, rule := range d.Rules {
			if shared, _ := spec.FindRule(rule.ID); shared != rule {
				t.Errorf("%s has %+v, and the other documents %+v", f.Name, rule, shared)
			}
			ids = append(ids, rule.ID)
		}
		if slices.Sort(ids); !slices.Equal(ids, f.Layout.Rules()) {
			t.Errorf("%s states %v, want %v", f.Name, ids, f.Layout.Rules())
		}
	}
}

func TestOnlyARecordedLayoutClaimsCompatibility(t *testing.T) {
	for _, named := range layout.Recorded() {
		source := layout.Sources[named.Name]
		if _, d := document(t, named.Name, named.Layout); source == "" || !strings.Contains(d.Text, source) {
			t.Errorf("%s does not say what it was checked against", named.Name)
		}
		named.Layout.Padding = layout.PadOnes
		if _, d := document(t, named.Name, named.Layout); !strings.Contains(d.Text, "checked against no codec") {
			t.Errorf("a changed %s claims compatibility", named.Name)
		}
	}
}

// Redis fills bytes from the bottom, which the worked example has to show in the order of the stream.
func TestDocumentOfRedis(t *testing.T) {
	l, _ := layout.Lookup("gorilla-redis")
	_, d := document(t, "gorilla-redis", l)
	goldie.New(t).Assert(t, "gorilla-redis.md", []byte(d.Text))
}
