package columncases

import (
	"fmt"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/cases"
	"github.com/tickproof/tickproof/internal/cases/edges"
)

func (h host) longest() {
	if h.MaxRows > 0 {
		return // the family "lengths" goes to the format's own limit, and past it
	}
	_, flat, _ := h.seriesNames()
	if h.Name == size {
		flat = "flat-ints"
	}
	d, values := h.family("lengths").Longest(flat, "SERIES-LONG")
	d.Params(h.params()).Canonical(values)
}

func (h host) wraps() {
	for _, w := range edges.Wraps(start, h.bucketWidths()...) {
		refusal := h.refusal(w.Times)
		if refusal != "" && (h.Name == tsz || w.Width == 64) {
			continue // refused for a time or a first step, before the wrap is reached
		}
		d := h.family("wraps").Case(w.Name, edges.WrapNote).Likely("TSZ-TIME-WRAP", "TIME-WRAP").Likely(bucketRules...).Likely("DOD-ZERO")
		if refusal != "" {
			d = h.family("wraps").Case(w.Name, edges.WrapNote, refusal)
		}
		if h.Takes(codec.Encode, codec.ParamStart) {
			d = d.With(codec.ParamStart, w.Times[0])
		}
		if refusal != "" {
			d.Refuse(h.rows(w.Times, nil))
		} else {
			d.Canonical(h.rows(w.Times, nil))
		}
	}
}

// oldZeroByte has each ending after which Prometheus before 3.0 left a zero byte:
// a first value, or whole bytes of XOR bits in a new or an old window, up to a byte boundary.
func (h host) oldZeroByte() {
	const note = "A chunk that Prometheus before 3.0 wrote is rejected for its last byte."
	add := func(name string, stream, values []byte) {
		h.draft("old-zero-byte", name, note, "PROM-ZERO-BYTE").Accept(append(stream, 0), values)
	}
	one := h.rows([]int64{1_758_499_200_000}, edges.Bits(1))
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
			rows := []code{{value: cases.Uint(offGrid, 64)}, {value: opening + bits}}
			floats := []uint64{offGrid, offGrid ^ xor}
			last := code{value: ending.control + bits}
			if h.stream(append(rows, last)).Len()%2 != 0 {
				last.time = h.inBucket(0, 0)
			}
			for h.stream(append(rows, last)).Len()%8 != 0 {
				rows, floats = append(rows, code{value: "0"}), append(floats, offGrid^xor)
			}
			add(fmt.Sprintf("%s/%d-bits", ending.name, length), h.stream(append(rows, last)).Bytes(), h.floats(append(floats, offGrid)))
		}
	}
}
