package ticktablecases_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/words"
	"github.com/tickproof/tickproof/vectors"
)

// A decoder that passes on only what a float column needs of its integer must get some later column wrong.
func TestEachFormOfFloatsPassesOnHighBitsToAReference(t *testing.T) {
	format, _ := codec.Lookup("ticktable")
	cases, err := vectors.Load(vectors.Corpus(), format)
	if err != nil {
		t.Fatal(err)
	}
	for _, form := range []string{"WORDS", "XOR", "DIVIDED", "MULTIPLIED", "SPLIT"} {
		if !slices.ContainsFunc(cases, func(c *vectors.Case) bool {
			if !strings.HasPrefix(c.Name, "hand-made/reference-to-") || !strings.HasPrefix(c.Params[codec.ParamColumns], "x:f") {
				return false
			}
			_, fields := format.Fields(c.Stream, c.Params, 0)
			for _, f := range fields {
				if f.Name == "form" {
					referring := words.Rows[int64](c.Values)[1]
					return f.Rule == "TABLE-FORM-"+form && referring != referring<<13>>13
				}
			}
			return false
		}) {
			t.Errorf("no case refers to more than 51 bits of a column in the form %s", form)
		}
	}
}
