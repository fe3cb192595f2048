//go:build !purego

package tableblock

import (
	"math"

	"github.com/tickproof/tickproof/codec/internal/tableblock/tans"
)

const (
	// narrowBits bounds the terms that the assembly takes, so that an entry has room for one.
	narrowBits = 22
	// windowBits is the most bits that the offsets of eight rows can have in the assembly.
	windowBits = 120
	// tooWide, as a width, stops the assembly.
	tooWide = 255
	// hasOffset stands in for a term that is not a small constant.
	hasOffset = math.MinInt8
	// expandGroup is the number of rows that the assembly takes at once.
	expandGroup = 32
)

// fastExpansion is the assembly version of [sequenceReader.expand], for rows whose residuals
// are small multiples of the unit. It works in two passes: first it finds each
// row's multiple, its term, in 32 bits; then it sums, scales and widens those.
type fastExpansion struct {
	usable bool
	sparse bool // there are few bins, and few rows have an offset
	// entries has each bin's least term above its width, which is the low byte.
	entries [tans.MaxSymbols]int32
	// constants has each bin's term, or hasOffset, if sparse.
	constants [32]int8
	strip     *termStrip
}

// termStrip is what passes from one loop of the assembly to the next. All sequences
// share one, which has an allocation of its own so that its vectors are aligned.
type termStrip struct {
	_     [16]int32 // zeros, as the terms before the first
	terms [stripRows]int32
	// ends has where each row's offset ends, counted from the start of its group of eight.
	ends [stripRows]uint8 //nolint:unused // only the assembly uses it
	// toMend lists the rows of a sparse sequence that have no constant. A spare set is read past the last.
	toMend [stripRows/expandGroup + 1]rowSet //nolint:unused // likewise
}

// rowSet is some of the 32 rows from first on, with a bit for each.
type rowSet struct{ members, first uint32 } //nolint:unused // likewise

func (f *fastExpansion) prepare(s *sequenceReader, count int, strip *termStrip) {
	f.strip = strip
	offsetBits := s.end - s.start
	f.usable = assembly && s.unit-1 < math.MaxInt32 && offsetBits < uint64(count*(windowBits/8-2))
	if !f.usable {
		return
	}
	var centre int64 // in units; a flat sequence adds it after the terms are scaled
	if s.stepped {
		centre = int64(s.centre) / int64(s.unit)
		f.usable = uint64(centre)*s.unit == s.centre
	}
	f.sparse = len(s.bins) <= len(f.constants) && offsetBits < uint64(count/4)
	for i, b := range s.bins {
		low := b.low + centre
		entry, constant := int32(tooWide), int8(hasOffset)
		if b.width < narrowBits && -1<<narrowBits < low && low < 1<<narrowBits-1<<b.width {
			entry = int32(low)<<8 | int32(b.width)
		}
		if b.width == 0 && low == int64(int8(low)) {
			constant = int8(low)
		}
		f.entries[i], f.constants[i%len(f.constants)] = entry, constant
	}
}

// expand does the rows of [sequenceReader.read] from row on, as far as it can. It
// returns how many it did, and how many after them are for the portable loop.
func (f *fastExpansion) expand(s *sequenceReader, d *destination, row int) (done, slow int) {
	left := len(d.integers) - row
	n := whole(left, expandGroup)
	if !f.usable || n == 0 {
		return 0, left
	}
	// Near the end of the block, work on a padded copy, since the assembly reads ahead.
	const reach = stripRows*narrowBits/8 + 32
	offsets := s.stream[min(s.pos/8, uint64(len(s.stream))):]
	if len(offsets) < reach {
		var padded [reach]byte
		copy(padded[:], offsets)
		offsets = padded[:]
	}
	var end uint64
	if f.sparse {
		done, end = sparseTermsAVX2(f, s.rowBins[:n], &offsets[0], s.pos%8)
	}
	if done == 0 {
		done, end = termsAVX2(f, s.rowBins[:n], &offsets[0], s.pos%8)
	}
	s.pos += end - s.pos%8
	if done > 0 {
		f.widen(s, d, row, done)
	}
	return done, min(expandGroup, left-done)
}

// widening is the arguments of widenAVX2.
type widening struct {
	integers, reference, doubles *uint64
	ahead                        *byte
	base, unit                   uint64
	power, reciprocal            float64
	form                         form // formWords if there are no doubles
	stepped                      bool
}

func (f *fastExpansion) widen(s *sequenceReader, d *destination, row, count int) {
	var w widening
	w.integers, w.reference, w.ahead = &d.integers[row : row+count][0], &d.references()[row : row+count][0], d.ahead
	w.base, w.unit, w.stepped = s.centre, s.unit, s.stepped
	if s.stepped {
		w.base = s.last
	}
	if d.doubles != nil {
		w.doubles, w.form, w.power = &d.doubles[row : row+count][0], d.grid.form, d.grid.power()
		w.reciprocal = 1 / w.power
	}
	s.last = widenAVX2(&w, f.strip.terms[:count])
}

// These two fill f.strip.terms from the offsets at bit pos, and return the rows done and the bit after
// them. If a row is too wide, termsAVX2 stops at a multiple of eight rows, and sparseTermsAVX2 does none.

//go:noescape
func termsAVX2(f *fastExpansion, rowBins []byte, offsets *byte, pos uint64) (done int, end uint64)

//go:noescape
func sparseTermsAVX2(f *fastExpansion, rowBins []byte, offsets *byte, pos uint64) (done int, end uint64)

// widenAVX2 stores base + term×unit + reference, and its value on the grid. If stepped,
// the terms so far stand for the term, and it returns the last row without its reference.
//
//go:noescape
func widenAVX2(w *widening, terms []int32) (last uint64)
