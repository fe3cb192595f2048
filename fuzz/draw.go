package fuzz

import (
	"iter"

	"github.com/tickproof/tickproof/internal/randomcase"
	"github.com/tickproof/tickproof/vectors"
)

// A long case costs as much as thousands of the others, so each format gets one only now and then.
const firstLong, longEvery = 2000, 16384

// Noise costs as much as a hundred other cases. The first comes early, so that a slow port meets it too.
const firstNoise, noiseEvery = 40, 512

// With outside=refused, one input in so many is left where it was drawn.
const outsideEvery = 5

// subjectOf returns the format of a case. The formats take turns, a case each.
func (c *campaign) subjectOf(number int) *subject { return c.subjects[number%len(c.subjects)] }

// draw returns the case of a number. An input is moved inside the port's claims
// where it can be, so that narrow claims do not waste the time on skips.
// Each round gives another case for the number.
func (c *campaign) draw(number int, round uint64) *vectors.Case {
	s := c.subjectOf(number)
	index, generate := uint64(number/len(c.subjects)), s.Hints.Case
	switch {
	case index%longEvery == firstLong:
		generate = randomcase.Long
	case index%noiseEvery == firstNoise:
		generate = randomcase.Noise
	}
	drawn := generate(s.Format, c.Seed+round<<32, index)
	if s.Limits.OutsideRefused && index%outsideEvery == 1 {
		return drawn
	}
	return randomcase.Inside(s.Format, s.Limits, drawn)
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
					batch[i] = c.draw(first+i, 0)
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
