package layoutprobe

import (
	"slices"

	"github.com/tickproof/tickproof/internal/plain/layout"
)

// findSignedFields marks the narrow fields of the head in which the port keeps a negative number.
// The bits are the same either way, so it takes the decoder to tell.
func (a *attempt) findSignedFields(samples []headSample) {
	for i := range a.layout.Head {
		f := &a.layout.Head[i]
		if a.port.Decode == nil || f.Bits%64 == 0 || f.Field == layout.Count {
			continue
		}
		before := partialHead{fields: a.layout.Head[:i]}
		f.Signed = slices.ContainsFunc(samples, func(s headSample) bool {
			number := before.number(*f, s)
			return number < 0 && number >= -1<<(f.Bits-1) && a.keeps(s.series)
		})
	}
}

// findWrapping tells whether times are unsigned 32-bit numbers: then a fall
// by more than 2^31 is kept, though the widest bucket does not hold it.
func (a *attempt) findWrapping() {
	times := a.layout.Times
	narrowTime := slices.ContainsFunc(a.layout.Head, func(f layout.HeadField) bool {
		return f.Bits == 32 && (f.Field == layout.Start || f.Field == layout.FirstTime)
	})
	if !narrowTime || times.Buckets[len(times.Buckets)-1].Bits != 32 {
		return
	}
	// Each of these gaps fits in 32 bits, and their difference does not.
	const leap = 1_500_000_000
	changes := make([]int64, 2*a.columns())
	changes[0], changes[a.columns()] = leap, -2*leap
	times.WrapAt32Bits = a.keeps(a.build(a.steady, changes))
}
