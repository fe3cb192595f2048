package randomcase_test

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"reflect"
	"slices"
	"testing"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/plain"
	"github.com/tickproof/tickproof/internal/randomcase"
	"github.com/tickproof/tickproof/spec"
	"github.com/tickproof/tickproof/vectors"
)

// cases scales a number of cases down for the formats whose codecs are slow.
func cases(f *codec.Format, n uint64) uint64 {
	if f.SlowToWrite || f.Untuned {
		n /= 20
	}
	if testing.Short() {
		n /= 10
	}
	return n
}

func TestCasesAreWellFormedRepeatableAndTrue(t *testing.T) {
	for _, f := range codec.All() {
		for index := range cases(f, 2000) {
			c := randomcase.Case(f, 1, index)
			if err := c.Validate(f); err != nil {
				t.Fatalf("%s: %v", c.ID(), err)
			}
			if index%10 == 0 && !reflect.DeepEqual(c, randomcase.Case(f, 1, index)) {
				t.Fatalf("%s differs when it is drawn again", c.ID())
			}
			if !f.KnownBytes() || c.Kind == vectors.Refuse {
				continue
			}
			got, err := f.Decode(nil, c.Stream, c.Params, 0)
			accepted := err == nil && bytes.Equal(got, c.Values)
			if c.Kind == vectors.Reject && err == nil || c.Kind != vectors.Reject && !accepted && (err == nil || c.Lenient == "") {
				t.Fatalf("%s, a %s case: %x decodes to %x, %v", c.ID(), c.Kind, c.Stream, got, err)
			}
		}
	}
}

// The hash shows that a seed gives the same inputs on every processor.
func TestInputsAreTheSameEverywhere(t *testing.T) {
	hash := sha256.New()
	for _, schema := range []*codec.Schema{codec.FloatSchema, codec.IntSchema, codec.PointSchema, codec.QuoteSchema, codec.TextSchema} {
		for index := range uint64(500) {
			values, _ := randomcase.New(&codec.Format{Schema: schema}, 7, index).Input()
			hash.Write(values)
		}
	}
	if got, want := fmt.Sprintf("%.8x", hash.Sum(nil)), "002c187019b52398"; got != want {
		t.Errorf("the inputs hash to %s, want %s", got, want)
	}
}

// A fault that needs any one rule should turn up within seconds.
func TestEveryRuleOfTheColumnFormatsIsReachedSoon(t *testing.T) {
	if testing.Short() {
		t.Skip("needs many cases")
	}
	// These take tens of thousands of rows, or a parameter that is no sample. The corpus has them.
	unreached := []string{"PROM-COUNT-UNSIGNED", "PROM-COUNT-RANGE", "BLOCK-SIZE-REFUSE"}
	for _, f := range codec.Implemented() {
		if f.SlowToWrite {
			continue
		}
		document, _ := spec.Find(f.Name)
		missing := slices.DeleteFunc(slices.Clone(document.Rules), func(r spec.Rule) bool { return !r.Mandatory() || slices.Contains(unreached, r.ID) })
		for index := uint64(0); index < 20000 && len(missing) > 0; index++ {
			c := randomcase.Case(f, 2, index)
			reached := c.Rules
			if c.Kind == vectors.Canonical || c.Kind == vectors.Valid {
				reached = f.Read(c.Stream, c.Params, plain.Options{}).Rules
			}
			for _, id := range reached {
				if !slices.ContainsFunc(document.Rules, func(r spec.Rule) bool { return r.ID == id }) {
					t.Fatalf("%s exercises %s, which its document lacks", c.ID(), id)
				}
			}
			missing = slices.DeleteFunc(missing, func(r spec.Rule) bool { return slices.Contains(reached, r.ID) })
		}
		for _, rule := range missing {
			t.Errorf("%s: no case reaches %s", f.Name, rule.ID)
		}
	}
}

func BenchmarkCase(b *testing.B) {
	for _, f := range codec.All() {
		b.Run(f.Name, func(b *testing.B) {
			for index := uint64(0); b.Loop(); index++ {
				randomcase.Case(f, 1, index)
			}
		})
	}
}
