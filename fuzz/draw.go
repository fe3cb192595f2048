package fuzz

import (
	"iter"

	"github.com/tickproof/tickproof/internal/randomcase"
	"github.com/tickproof/tickproof/vectors"
)

// A long case costs as much as thousands of the others, so each format gets one only now and then.
const firstLong, longEvery = 2000, 16384

// subjectOf returns the format of a case. The formats take turns, a case each.
func (c *campaign) subjectOf(number int) *subject { return c.subjects[number%len(c.subjects)] }

// draw returns the case of a number. An input is moved inside the port's claims
// where it can be, so that narrow claims do not waste the time on skips.
func (c *campaign) draw(number int) *vectors.Case {
	s := c.subjectOf(number)
	index, generate := uint64(number/len(c.subjects)), s.Hints.Case
	if index%longEvery == firstLong {
		generate = randomcase.Long
	}
	drawn := generate(s.Format, c.Seed, index)
	isInput := drawn.Kind == vectors.Canonical || drawn.Kind == vectors.RoundTrip
	if !isInput || s.Limits.Outside(drawn.Values, drawn.Params) == "" {
		return drawn
	}
	if values, params, fits := s.Limits.Fit(drawn.Values, drawn.Params); fits {
		if moved := randomcase.FromInput(s.Format, values, params); moved != nil {
			moved.Name, moved.Damage = drawn.Name, drawn.Damage
			return moved
		}
	}
	return drawn
}

// drawAhead yields the cases in order, and draws the next ones while the port works.
func (c *campaign) drawAhead() iter.Seq[*vectors.Case] {
	const batchSize = 64
	return func(yield func(*vectors.Case) bool) {
		batches, done := make(chan []*vectors.Case), make(chan struct{})
		defer close(done)
		go func() {
			for first := 0; ; first += batchSize {
				batch := make([]*vectors.Case, batchSize)
				for i := range batch {
					batch[i] = c.draw(first + i)
				}
				select {
				case batches <- batch:
				case <-done:
					return
				}
			}
		}()
		for {
			for _, drawn := range <-batches {
				if !yield(drawn) {
					return
				}
			}
		}
	}
}
