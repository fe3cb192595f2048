package ticktablecases

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/tickproof/tickproof/codec"
)

// badCells adds inputs that TABLE-REFUSE forbids. Each has one fault, mostly in its last row.
func (b builder) badCells() {
	refuse := func(name, note, list string, words ...int64) {
		var values []byte
		for _, word := range words {
			values = binary.LittleEndian.AppendUint64(values, uint64(word))
		}
		b.draft("bad-cells/"+name, note, "TABLE-REFUSE").Params(codec.Params{codec.ParamColumns: list}).Refuse(values)
	}
	const narrowed = "A cell is cut to the width of its type, and not refused."
	for _, t := range codec.ColumnTypes() {
		if t.Bits == 64 {
			continue
		}
		least, greatest := int64(0), int64(1)<<t.Bits-1
		if t.Valid(math.MaxUint64) { // it holds -1
			least, greatest = -1<<(t.Bits-1), 1<<(t.Bits-1)-1
		}
		list := "n:" + t.Name
		if t.Float != nil {
			// The low bits are 1.5 or -1.5, so that a fault with zeros or NaNs does not show here too.
			refuse(t.Name+"/above", narrowed, list, 1, 1<<32+0x3fc00000)
			refuse(t.Name+"/sign-extended", narrowed, list, 1, -1<<32+0xbfc00000)
			refuse(t.Name+"/top-bit", narrowed, list, 1, math.MinInt64+0x3fc00000)
			continue
		}
		refuse(t.Name+"/above", narrowed, list, 1, greatest+1)
		refuse(t.Name+"/below", narrowed, list, 1, least-1)
		refuse(t.Name+"/top-bit", narrowed, list, 1, math.MinInt64)
	}
	refuse("in-a-later-column", narrowed, "a:i64,b:u8", 1, 1, 1, 256)
	for at := range 3 {
		values := make([]byte, 3*8)
		values[8*at+1] = 1
		b.draft(fmt.Sprint("bad-cells/in-block-", at, "-of-3"), "A refusal is lost among the blocks that are sound.", "TABLE-REFUSE").
			Params(codec.Params{codec.ParamColumns: "n:u8", codec.ParamBlock: "1"}).Refuse(values)
	}

	// Where a column allows nulls, a row begins with its word of nulls.
	refuse("in-a-column-with-nulls", narrowed, "n:u8?", 1, 0, 0, 256)
	const dropped = "The cell of a null is dropped, and not refused."
	refuse("null/with-a-number", dropped, "n:u8?", 0, 1, 1, 5)
	refuse("null/with-high-bits", dropped, "n:u8?", 0, 1, 1, 256)
	refuse("null/with-negative-zero", dropped, "x:f64?", 0, 0, 1, math.MinInt64)
	refuse("null/with-a-number-in-a-later-column", dropped, "a:u8?,b:u8,c:u8?", 1, 0, 1, 1, 4, 1, 1, 5)
	const unchecked = "A bit of the word of nulls is not checked."
	refuse("null/in-an-earlier-column-without", unchecked, "a:u8,b:u8?", 0, 1, 1, 1, 0, 1)
	refuse("null/in-a-later-column-without", unchecked, "a:u8?,b:u8", 0, 1, 1, 2, 1, 0)
	for _, column := range []int{1, 32, 63} {
		refuse(fmt.Sprint("null/in-missing-column-", column), unchecked, "n:u8?", 0, 1, 1<<column, 1)
	}
}
