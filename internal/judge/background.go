package judge

import (
	"maps"
	"slices"
	"sync"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/plain"
	"github.com/tickproof/tickproof/vectors"
)

// Background is the rules that each of many cases exercises.
type Background []exercisedCase

type exercisedCase struct {
	name    string
	encoded bool
	rules   []string
}

// NewBackground reads those of the cases that have a right result.
func NewBackground(format *codec.Format, cases []*vectors.Case) (b Background) {
	for _, c := range cases {
		switch c.Kind {
		case vectors.Canonical, vectors.Valid:
			reading := format.Read(c.Stream, c.Params, plain.Options{Limit: vectors.MaxRows})
			b = append(b, exercisedCase{c.Name, c.Kind == vectors.Canonical, reading.Rules})
		case vectors.RoundTrip:
			rules := exercisedByValues(format.Kind, c.Values, noRow, c.Rules)
			b = append(b, exercisedCase{c.Name, true, slices.Collect(maps.Keys(rules))})
		}
	}
	return b
}

var corpusBackgrounds sync.Map // by format

func corpusBackground(name string) Background {
	if cached, ok := corpusBackgrounds.Load(name); ok {
		return cached.(Background)
	}
	format, err := codec.Lookup(name)
	corpus, loadErr := vectors.Load(name)
	if err != nil || loadErr != nil {
		return nil // then the weights alone decide
	}
	background := NewBackground(format, corpus)
	corpusBackgrounds.Store(name, background)
	return background
}
