package layoutprobe

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/internal/plain/layout"
)

// widestBucket stands in for one that the encoder never showed.
var widestBucket = layout.Bucket{Bits: 64, Sign: layout.TwosComplement}

// smallDods is how far from 0 every delta of delta is tried, since encoders make their exceptions there.
const smallDods = 4

// timeCode is the bits that the encoder wrote for a delta of delta.
type timeCode struct {
	dod  int64
	bits layout.Bits
}

// span is what the encoder was seen to put in a bucket.
type span struct {
	layout.Range
	// edgeOpen says that the encoder did not show whether the field 2^(n-1) is positive or negative.
	edgeOpen bool
}

// ramps returns changes of cells that end in a delta of delta. For a negative one, the later ramps first
// widen the gap, which suits a port that takes no falling times.
func (a *attempt) ramps(dod int64) (all [][]int64) {
	steps := [][]int64{{0, 0, dod}}
	if dod < 0 {
		steps = append(steps, []int64{0, -dod, dod}, []int64{-dod / 2, -dod + dod/2, dod})
	}
	for _, dods := range steps {
		changes := make([]int64, (len(dods)-1)*a.columns()+2)
		for row, step := range dods {
			changes[row*a.columns()] = step
		}
		all = append(all, changes)
	}
	return all
}

// codeOf returns the encoder's code for a delta of delta: the bits from its cell up to the next one.
func (a *attempt) codeOf(dod int64) (code layout.Bits, ok bool) {
	for _, changes := range a.ramps(dod) {
		cell := len(changes) - 2
		end, ok := a.offsetOfCell(a.steady, changes, cell+1)
		if !ok {
			continue
		}
		without := slices.Clone(changes)
		without[cell] = 0
		if begin, ok := a.offsetOfCell(a.steady, without, cell); ok && begin+1 < end {
			s, _ := a.ask(a.build(a.steady, changes))
			return s.bits[begin:end], true
		}
	}
	return "", false
}

// ladder returns the codes of the small deltas of delta and of one between each two powers of two, grouped by
// their length. Each length is a bucket.
func (a *attempt) ladder() (groups [][]timeCode) {
	byLength := map[int][]timeCode{}
	for _, sign := range []int64{1, -1} {
		// A port that hangs past its limit costs a time-out for each rung, so the climb ends soon after it.
		const missesInARow = 2
		misses := 0
		for size := int64(1); size > 0 && misses < missesInARow; size = nextRung(size) {
			code, ok := a.codeOf(sign * size)
			if misses++; ok {
				misses = 0
				byLength[len(code)] = append(byLength[len(code)], timeCode{sign * size, code})
				a.dods = append(a.dods, sign*size)
			}
		}
	}
	for _, length := range slices.Sorted(maps.Keys(byLength)) {
		groups = append(groups, byLength[length])
	}
	return groups
}

// nextRung counts up to smallDods, and then goes 6, 12, 24 and so on until the number overflows.
func nextRung(size int64) int64 {
	switch {
	case size < smallDods:
		return size + 1
	case size == smallDods:
		return smallDods * 3 / 2
	}
	return 2 * size
}

func (a *attempt) findBuckets() error {
	if !a.port.Times {
		return nil
	}
	groups := a.ladder()
	if len(groups) == 0 {
		return errors.New("no change of a gap gave a code of its own")
	}
	times := &layout.Times{}
	unseen := false
	for i, codes := range groups {
		// Every prefix but the last has a closing 0.
		bucket, fits := a.fitBucket(codes, i+2)
		if i == len(groups)-1 {
			last, lastFits := a.fitBucket(codes, i+1)
			unseen = fits >= lastFits && allBeginWith(codes, strings.Repeat("1", i+1)+"0") &&
				(fits > lastFits || last.Bits%32 != 0)
			if !unseen {
				bucket, fits = last, lastFits
			}
		}
		if fits == 0 || 2*fits <= countIf(codes, func(c timeCode) bool { return bucket.Holds(c.dod) }) {
			return fmt.Errorf("a delta of delta of %d is written as %s, which is no prefix of ones and a number in a known form",
				codes[0].dod, codes[0].bits)
		}
		times.Buckets = append(times.Buckets, bucket)
	}
	if unseen {
		a.layout.Unknown = append(a.layout.Unknown, layout.OptionBucket(len(times.Buckets)))
		times.Buckets = append(times.Buckets, widestBucket)
	}
	for i, codes := range groups {
		a.spans = append(a.spans, a.findSpan(&times.Buckets[i], codes, i == len(times.Buckets)-1))
	}
	a.layout.Times = times
	a.applySpans(times)
	if err := a.withPlaceholders().Validate(); err != nil {
		a.layout.Times, a.layout.Unknown = nil, nil
		return fmt.Errorf("the buckets of the times are outside the options: %w", err)
	}
	a.settle("buckets", "signs", "ranges")
	return nil
}

func allBeginWith(codes []timeCode, prefix string) bool {
	return !slices.ContainsFunc(codes, func(c timeCode) bool { return !strings.HasPrefix(string(c.bits), prefix) })
}

// fitBucket returns the bucket that spells the most codes after a prefix of that length, and how many.
func (a *attempt) fitBucket(codes []timeCode, prefixLength int) (bucket layout.Bucket, fits int) {
	width := len(codes[0].bits) - prefixLength
	if width < 1 || width > 64 {
		return widestBucket, 0
	}
	sign, fits := mostOften(layout.Signs, func(sign layout.Sign) int {
		b := layout.Bucket{Bits: width, Sign: sign}
		return countIf(codes, func(c timeCode) bool {
			return b.Holds(c.dod) && b.Spell(a.layout.BitOrder, c.dod) == c.bits[prefixLength:]
		})
	})
	if sign == layout.LowBits && width == 64 {
		sign = layout.TwosComplement
	}
	return layout.Bucket{Bits: width, Sign: sign}, fits
}

// findSpan bisects for the least and the greatest number that the encoder puts in a bucket or a narrower one.
// The two signs that differ only at the edge are told apart by the edge that it puts there.
func (a *attempt) findSpan(b *layout.Bucket, codes []timeCode, last bool) span {
	length := len(codes[0].bits)
	// A number that gets no code is past the port's limits, and says nothing against the bucket.
	within := func(dod int64) bool { code, _ := a.codeOf(dod); return len(code) <= length }
	taken := func(dod int64) bool { code, _ := a.codeOf(dod); return len(code) == length }
	var s span
	if half := int64(1) << (b.Bits - 1); b.Sign == layout.LowBits {
		positive, negative := taken(half), taken(-half)
		if s.edgeOpen = positive == negative; negative && !positive {
			b.Sign = layout.TwosComplement
		}
	}
	s.Min, s.Max = layout.Bucket{Bits: b.Bits, Sign: layout.Biased}.Limits()
	if last {
		return s
	}
	var least, greatest int64
	for _, c := range codes {
		least, greatest = min(least, c.dod), max(greatest, c.dod)
	}
	s.Min, s.Max = furthest(max(least, s.Min), s.Min, within), furthest(min(greatest, s.Max), s.Max, within)
	for dod := max(s.Min, -smallDods); dod <= min(s.Max, smallDods); dod++ {
		if dod != 0 && !within(dod) {
			s.Except = append(s.Except, dod)
		}
	}
	return s
}

// furthest returns the number nearest to limit for which within holds, given that it holds for known.
func furthest(known, limit int64, within func(int64) bool) int64 {
	// Nearly every range ends at the field's edge or just short of it.
	const shortBy = 3
	for tries := 0; known != limit; tries++ {
		toward := int64(1)
		if limit < known {
			toward = -1
		}
		next := limit
		if tries > shortBy {
			next = limit - (limit-known)/2
		}
		if within(next) {
			known = next
		} else {
			limit = next - toward
		}
	}
	return known
}

// applySpans gives a range to each bucket that holds more than the encoder puts in it.
func (a *attempt) applySpans(times *layout.Times) {
	for i, s := range a.spans {
		b := &times.Buckets[i]
		least, greatest := b.Limits()
		b.Range = nil
		if s.Min > least || s.Max < greatest || len(s.Except) > 0 {
			b.Range = &layout.Range{Min: max(s.Min, least), Max: min(s.Max, greatest), Except: s.Except}
		}
	}
}
