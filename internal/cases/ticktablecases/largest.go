package ticktablecases

import (
	"bytes"
	"fmt"
	"math"
	"slices"

	"github.com/tickproof/tickproof/internal/cases"
)

const fullBlock = 1 << 16

// largestFields adds blocks whose fields are as long as the format lets them be, for decoders with buffers of a fixed size.
func (b builder) largestFields() {
	const note = "A buffer has no room for the longest field that a full block can have."
	// Symbol 0 has one slot of 4096, which is state 0. So it takes 12 state bits, and zeros lead back to it.
	costlyZeros := words + twoBins + "00 1100 0" + small(1)
	longestCode := cases.Bits("0").Times(12 * (8 + fullBlock))
	zeros := newTable("n:i64", make([]uint64, fullBlock))
	b.draft("largest/code", note, "TABLE-STATE").Params(zeros.params()).
		Accept(b.framed("n:i64", fullBlock, block(costlyZeros+withLength(longestCode)+withLength(""))), zeros.values)
	for _, extra := range []int{1, 1000} {
		b.draft(fmt.Sprintf("largest/code-%d-bits-too-long", extra), lacksCheck, "TABLE-CODE-LENGTH").
			Reject(b.framed("n:i64", fullBlock, block(costlyZeros+withLength(longestCode+cases.Bits("0").Times(extra))+withLength(""))))
	}
	greatest := newTable("n:i64", slices.Repeat(ints(math.MaxInt64), fullBlock))
	b.draft("largest/offsets", note, "TABLE-OFFSETS").Params(greatest.params()).
		Accept(b.framed("n:i64", fullBlock, block(words+flat(0, 1, [2]int64{0, 63})+withLength(cases.Bits("1").Times(63*fullBlock)))), greatest.values)

	// A bin that a full block has fewer than 16 times gets one slot of 4096. These come in all eight lanes at once.
	rare := make([]uint64, fullBlock)
	for i := range 8 * 30 {
		round := i / 8
		rare[i%8*fullBlock/8+7*round*round] = 1 + 1000*uint64(1+i%40)
	}
	costly := newTable("n:i64", rare)
	b.requireField(costly, "round", "table log", 12)
	b.canonical(costly, "largest/round", "The state bits of one round do not fit the word that gathers them.", "TABLE-STATE")
}

// endless adds blocks that are each sound, and together hold 3 GiB of rows. The rows are narrow,
// so that a decoder soon reaches a limit on their number.
func (b builder) endless() {
	const columns, blocks = 2, 2048
	stream := b.framed(wide(columns, 0, "i64?").ColumnList(), fullBlock, block(slices.Repeat([]cases.Bits{words + constant(0)}, columns)...))
	from, to := bytes.Index(stream, []byte("TBLK")), bytes.LastIndex(stream, []byte("TEND"))
	b.draft("endless/constant-blocks", "A few bytes claim more rows than the memory limit holds. A decoder needs a limit.", "STREAM-LIMIT").
		Reject(slices.Concat(stream[:from], bytes.Repeat(stream[from:to], blocks), stream[to:]))
}
