package columncases

import (
	"fmt"

	"github.com/tickproof/tickproof/internal/cases"
	"github.com/tickproof/tickproof/internal/cases/edges"
)

func (h builder) longest() {
	_, flat, _ := h.seriesNames()
	if h.isSizes() {
		flat = "flat-ints"
	}
	d, values := h.Family("lengths").Longest(flat, "SERIES-LONG")
	d.Params(h.params()).Canonical(h.atOrigin(values))
}

func (h builder) wraps() {
	for _, w := range edges.Wraps(h.Origin, h.bucketWidths()...) {
		refusal := h.refusal(w.Times)
		if refusal != "" && (h.Times32 || w.Width == 64) {
			continue // refused for a time or a first step, before the wrap is reached
		}
		d := h.Family("wraps").Case(w.Name, edges.WrapNote).Likely("TSZ-TIME-WRAP", "TIME-WRAP").Likely(h.bucketRules()...).Likely("DOD-ZERO")
		if refusal != "" {
			d = h.Family("wraps").Case(w.Name, edges.WrapNote, refusal)
		}
		h.addTimes(d, w.Times, refusal)
	}
}

// oldZeroByte has each ending after which Prometheus before 3.0 left a zero byte:
// a first value, or whole bytes of XOR bits in a new or an old window, up to a byte boundary.
func (h builder) oldZeroByte() {
	const note = "A chunk that Prometheus before 3.0 wrote is rejected for its last byte."
	add := func(name string, stream, values []byte) {
		h.Case("old-zero-byte", name, note, "PROM-ZERO-BYTE").Accept(append(stream, 0), values)
	}
	one := h.Rows([]int64{1_758_499_200_000}, edges.Bits(1))
	add("first-value", h.encode(one, nil), one)
	for length := 8; length <= 64; length += 8 {
		xor := uint64(1)<<63 | 1<<(64-length)
		opening := "11" + cases.Uint(0, 5) + cases.Uint(uint64(length%64), 6)
		bits := cases.Uint(xor>>(64-length), length)
		for _, ending := range []struct {
			name    string
			control cases.Bits
		}{{"new-window", opening}, {"old-window", "10"}} {
			// Times take one bit, or 16 with a delta of delta in 14 bits; repeats then shift the end to a boundary.
			rows := []rowBits{{value: cases.Uint(offGrid, 64)}, {value: opening + bits}}
			floats := []uint64{offGrid, offGrid ^ xor}
			last := rowBits{value: ending.control + bits}
			if h.stream(append(rows, last)).Len()%2 != 0 {
				last.time = h.inBucket(0, 0)
			}
			for h.stream(append(rows, last)).Len()%8 != 0 {
				rows, floats = append(rows, rowBits{value: "0"}), append(floats, offGrid^xor)
			}
			add(fmt.Sprintf("%s/%d-bits", ending.name, length), h.stream(append(rows, last)).Bytes(), h.Floats(append(floats, offGrid)))
		}
	}
}
