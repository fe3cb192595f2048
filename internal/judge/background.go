package judge

import (
	"maps"
	"slices"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/plain"
	"github.com/tickproof/tickproof/vectors"
)

// Background lists the rules that each of many cases exercises. It tells [Blame] how common a rule is.
type Background []exercisedCase

type exercisedCase struct {
	name    string
	encoded bool
	rules   []string
}

// NewBackground finds the rules of the valid inputs and streams among the cases.
func NewBackground(format *codec.Format, cases []*vectors.Case) (b Background) {
	for _, c := range cases {
		switch c.Kind {
		case vectors.Canonical, vectors.Valid:
			reading := format.Read(c.Stream, c.Params, plain.Options{Limit: vectors.MaxRows})
			b = append(b, exercisedCase{c.Name, c.Kind == vectors.Canonical, reading.Rules})
		case vectors.RoundTrip:
			format, _ := format.For(c.Params) // the cases are well formed
			rules := exercisedByValues(format.Schema, c.Values, noRow, c.Rules)
			b = append(b, exercisedCase{c.Name, true, slices.Collect(maps.Keys(rules))})
		}
	}
	return b
}
