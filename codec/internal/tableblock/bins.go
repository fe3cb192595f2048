package tableblock

import (
	"math"
	"math/bits"
	"sync"
)

const maxBinWidth = 63

// bin holds the 2^width quotients from low on.
type bin struct {
	low   int64
	width uint8
}

// The encoder counts quotients in grains, the finest bins that it considers: those
// that agree in their sign and their top grainBits bits (TABLE-GRAIN). Grains are
// numbered in ascending order, with the grain of 0 at zeroGrain.
const (
	grainBits  = 9
	zeroGrain  = (63 - grainBits + 2) << (grainBits - 1)
	grainCount = 2 * zeroGrain
)

func grainOf(quotient int64) int {
	sign := quotient >> 63
	magnitude := uint64(quotient ^ sign)
	width := bits.Len64(magnitude|1<<(grainBits-1)) - grainBits
	return zeroGrain + (width<<(grainBits-1) + int(magnitude>>(width&63)) ^ int(sign))
}

// grainBin returns the quotients of a grain.
func grainBin(grain int) bin {
	sign := (grain - zeroGrain) >> 31
	index := (grain - zeroGrain) ^ sign
	width := max(index>>(grainBits-1)-1, 0)
	top := index - width<<(grainBits-1)
	return bin{int64(top^sign) << width, uint8(width)}
}

// Costs are in bits times costScale.
const (
	costScale = 1024
	logTop    = 10 // the top bits of a number that its logarithm is taken from
)

// logTable holds floor(costScale × log2(i)). Other than at powers of two, which
// math.Log2 gets exactly, no product is near enough to a whole number for a
// processor's rounding to matter.
var logTable = sync.OnceValue(func() *[1 << logTop]int32 {
	var table [1 << logTop]int32
	for i := 1; i < len(table); i++ {
		table[i] = int32(costScale * math.Log2(float64(i)))
	}
	return &table
})

// scaledLog is the function lg of TABLE-LOGARITHM.
func scaledLog(table *[1 << logTop]int32, count uint32) int64 {
	dropped := max(bits.Len32(count)-logTop, 0)
	return int64(dropped)*costScale + int64(table[count>>(dropped&31)%(1<<logTop)])
}

// binner merges grains into bins.
type binner struct {
	grains []countedGrain // those that have quotients, in ascending order
	total  uint32
	bins   []bin // the result
	logs   *[1 << logTop]int32
	price  int64 // of a bin
	maxLog int64 // the logarithm of total
}

type countedGrain struct {
	bin
	grain         uint16
	before, after uint32 // the quotients in earlier grains, without and with this one
}

func (b *binner) reset() { b.grains, b.total = b.grains[:0], 0 }

// add counts quotients in a grain, which is not below any that was added before.
func (b *binner) add(grain int, count uint32) {
	if len(b.grains) == 0 || int(b.grains[len(b.grains)-1].grain) != grain {
		b.grains = append(b.grains, countedGrain{bin: grainBin(grain), grain: uint16(grain), before: b.total})
	}
	b.total += count
	b.grains[len(b.grains)-1].after = b.total
}

// partition sets b.bins and returns their cost, where a bin costs price bits (TABLE-BINS-CHEAPEST).
func (b *binner) partition(price int64) int64 {
	b.bins, b.logs, b.price = b.bins[:0], logTable(), price*costScale
	b.maxLog = scaledLog(b.logs, b.total)
	negative := firstFrom(b.grains, 0)
	return b.cover(b.grains[:negative]) + b.cover(b.grains[negative:])
}

// cover appends the cheapest bins for grains of one sign, and returns their cost.
func (b *binner) cover(grains []countedGrain) int64 {
	if len(grains) == 0 {
		return 0
	}
	first, last := &grains[0], &grains[len(grains)-1]
	width := max(bits.Len64(uint64(first.low^last.low)), int(first.width))
	whole := bin{first.low >> width << width, uint8(width)}
	count := last.after - first.before
	cost := int64(count)*(int64(width)*costScale+b.maxLog-scaledLog(b.logs, count)) + b.price
	// Splitting takes another bin, and saves at most the offset bits above those of the narrowest grain.
	if mostSaved := int64(count) * int64(width-int(min(first.width, last.width))); mostSaved*costScale > b.price {
		kept := len(b.bins)
		half := firstFrom(grains, whole.low+1<<(width-1))
		if halves := b.cover(grains[:half]) + b.cover(grains[half:]); halves < cost {
			return halves
		}
		b.bins = b.bins[:kept]
	}
	b.bins = append(b.bins, whole)
	return cost
}

// firstFrom returns the index of the first grain that starts at low or above, where low is 0 or has their sign.
func firstFrom(grains []countedGrain, low int64) int {
	first := 0
	for size := len(grains); size > 0; size /= 2 { // a binary search with no branch to mispredict
		half := (size + 1) / 2
		first += half & int((grains[first+half-1].low-low)>>63)
	}
	return first
}
