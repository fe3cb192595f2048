package suites

import (
	"maps"
	"slices"
	"testing"

	"github.com/tickproof/tickproof/internal/plain/layout"
	"github.com/tickproof/tickproof/vectors"
)

func citedRules(cases []*vectors.Case) []string {
	cited := map[string]bool{}
	for _, c := range cases {
		for _, rule := range append([]string{c.Lenient}, c.Rules...) {
			cited[rule] = true
		}
	}
	return slices.Sorted(maps.Keys(cited))
}

func TestStarterSets(t *testing.T) {
	described, err := OfLayout("described", layout.Recorded()[0].Layout)
	if err != nil {
		t.Fatal(err)
	}
	for _, suite := range append(slices.Clone(Builtin()), described) {
		t.Run(suite.Format.Name, func(t *testing.T) {
			all, err := suite.Cases()
			if err != nil {
				t.Fatal(err)
			}
			before := slices.Clone(all)
			set := StarterSet(all)
			if !slices.Equal(all, before) {
				t.Error("the suite's shared cases were reordered")
			}
			if got, want := citedRules(set), citedRules(all); !slices.Equal(got, want) {
				t.Errorf("the set cites\n%v\nand the suite\n%v", got, want)
			}
			ids, large := map[string]bool{}, 0
			for i, c := range set {
				ids[c.ID()] = true
				if sizeOf(c) > smallCaseBytes {
					large++
				}
				if i > 0 && (stageOf(c) < stageOf(set[i-1]) || c.Kind == set[i-1].Kind && sizeOf(c) < sizeOf(set[i-1])) {
					t.Errorf("%s is easier than %s before it", c.ID(), set[i-1].ID())
				}
			}
			t.Logf("%d cases, %d of them large", len(set), large)
			if len(ids) != len(set) || len(set) < 80 || len(set) > 130 || large > len(set)/5 {
				t.Errorf("%d cases, %d distinct, %d large", len(set), len(ids), large)
			}
			if kind := set[0].Kind; kind != vectors.Canonical && kind != vectors.RoundTrip {
				t.Errorf("the first case is %s", set[0].ID())
			}
		})
	}
}
