// Package shrink reduces a failing case of any format to a small one that still
// fails. Every candidate gets its expectation from our codec or the plain reader,
// so the result is a right vector.
package shrink

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"iter"
	"slices"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/randomcase"
	"github.com/tickproof/tickproof/vectors"
)

// MaxCalls is the most times that one [Case] calls fails. A few hundred are usual.
const MaxCalls = 4000

// maxWork bounds the bytes of the candidates that are built, since many are
// dropped without a call. It is a few seconds' worth.
const maxWork = 1 << 25

// Case returns a case of c's kind for which fails holds, with as few rows, as
// simple values and as small parameters as it can find; c itself if it finds
// none. It takes c to fail and never asks twice about the same case. The result
// keeps c's name and note, and an invalid stream or a refused input still breaks
// the same rule. The same answers give the same result.
func Case(f *codec.Format, c *vectors.Case, fails func(*vectors.Case) bool) *vectors.Case {
	return Until(f, c, fails, func() bool { return false })
}

// Until is [Case], but ends with the best case so far once stop returns true.
func Until(f *codec.Format, c *vectors.Case, fails func(*vectors.Case) bool, stop func() bool) *vectors.Case {
	f, _ = f.For(c.Params) // c is well formed
	s := &search{format: f, original: c, fails: fails, stop: stop, answers: map[[sha256.Size]byte]*vectors.Case{digest(c): c}}
	switch {
	case c.Recorded: // only the other codec can write its streams
		return c
	case c.Kind == vectors.Valid || c.Kind == vectors.Reject:
		return s.asShown(s.shrinkStream())
	}
	return s.asShown(s.shrinkInput(c, c.Values, f.ParamsFor(codec.Encode, c.Params), s.fromInput))
}

// search tries candidates with the caller's function, and remembers the answers.
type search struct {
	format   *codec.Format
	original *vectors.Case
	fails    func(*vectors.Case) bool
	stop     func() bool
	// answers holds nil for a case that passes, and else the case as the caller was shown it.
	answers map[[sha256.Size]byte]*vectors.Case
	work    int
}

func (s *search) fromInput(values []byte, p codec.Params) *vectors.Case {
	c := randomcase.FromInput(s.format, values, p)
	if c != nil && c.Kind == vectors.Canonical && s.original.Kind == vectors.RoundTrip {
		c.Kind, c.Stream = vectors.RoundTrip, nil
	}
	return c
}

// alike reports whether c, which may be nil, is of the original's kind and, if invalid, breaks the same rule.
func (s *search) alike(c *vectors.Case) bool {
	if c == nil || c.Kind != s.original.Kind {
		return false
	}
	faulty := c.Kind == vectors.Reject || c.Kind == vectors.Refuse
	return !faulty || len(s.original.Rules) == 0 || c.Rules[0] == s.original.Rules[0]
}

func (s *search) stillFails(c *vectors.Case) bool {
	if !s.alike(c) {
		return false
	}
	c.Name, c.Note, c.Damage = s.original.Name, s.original.Note, s.original.Damage
	key := digest(c)
	answer, asked := s.answers[key]
	if !asked && s.calls() < MaxCalls && !s.stop() {
		if s.fails(c) {
			answer = c
		}
		s.answers[key] = answer
	}
	return answer != nil
}

// asShown returns the very case that the caller saw fail, since the search may have built an equal one again.
func (s *search) asShown(c *vectors.Case) *vectors.Case { return cmp.Or(s.answers[digest(c)], c) }

func (s *search) calls() int { return len(s.answers) - 1 }

func (s *search) spent() bool { return s.calls() >= MaxCalls || s.work > maxWork || s.stop() }

// charge adds the work of building a candidate of some bytes.
func (s *search) charge(bytes int) {
	if s.format.SlowToCode {
		bytes *= 4
	}
	s.work += bytes
}

func digest(c *vectors.Case) [sha256.Size]byte {
	return sha256.Sum256(slices.Concat(fmt.Appendf(nil, "%v %d\n", c.Params, len(c.Values)), c.Values, c.Stream))
}

// spans yields the ranges to try to delete from a list, the long ones and the
// late ones first. The list may get shorter on the way.
func (s *search) spans(length func() int) iter.Seq2[int, int] {
	return func(yield func(from, to int) bool) {
		for size := length(); size > 0; size = min(size/2+size%2, size-1) {
			for to := length(); to > 0 && !s.spent(); to = min(to-size, length()) {
				if !yield(max(0, to-size), to) {
					return
				}
			}
		}
	}
}
