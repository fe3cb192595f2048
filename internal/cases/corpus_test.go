package cases_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/cases"
	"github.com/tickproof/tickproof/internal/cases/columncases"
	"github.com/tickproof/tickproof/vectors"
)

func TestFormatOutsideTheTableGetsItsCasesByFeatures(t *testing.T) {
	if testing.Short() {
		t.Skip("building a corpus is slow")
	}
	known, _ := codec.Lookup("gorilla-tsz")
	private := *known
	private.Name, private.Encode, private.Decode = "private", nil, nil
	corpus := cases.New(&private)
	columncases.Build(corpus, columncases.TableFeatures[known.Name])
	got, err := corpus.Cases()
	if err != nil {
		t.Fatalf("%.2000s", err)
	}
	want, err := vectors.Load(vectors.Corpus(), known)
	if err != nil || len(got) != len(want) {
		t.Fatalf("%d cases, want %d (error: %v)", len(got), len(want), err)
	}
	for i, c := range got {
		sameID := c.ID() == strings.Replace(want[i].ID(), known.Name, private.Name, 1)
		if !sameID || !bytes.Equal(c.Values, want[i].Values) || !bytes.Equal(c.Stream, want[i].Stream) {
			t.Fatalf("%s differs from %s", c.ID(), want[i].ID())
		}
	}
}
