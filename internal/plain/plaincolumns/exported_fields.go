package plaincolumns

import "github.com/tickproof/tickproof/internal/plain"

// The functions here serve formats that have varints or XOR values among fields of their own.

// ReadVarint reads a field that is a varint.
func ReadVarint(c *plain.Cursor, name, rule string) uint64 {
	return (&reader{Cursor: c, options: c.Options()}).varint(name, rule, "")
}

// ReadXORValues reads that many XOR values, the first of which is for the cursor's row.
func ReadXORValues(c *plain.Cursor, count int) (values []uint64) {
	r, firstRow := &reader{Cursor: c, options: c.Options()}, c.Row
	var state xorState
	for ; len(values) < count && r.OK(); r.Row++ {
		values = append(values, r.xorValue(&state))
	}
	r.Row = firstRow
	return values
}

// WriteXORValues returns XOR values, and their length in bits.
func WriteXORValues(values []uint64, firstRow int, choose plain.Chooser) (stream []byte, bits int) {
	w := newWriter(choose)
	var state xorState
	for i, value := range values {
		w.row = firstRow + i
		w.xorValue(&state, value)
	}
	return w.stream, 8*len(w.stream) - w.free
}
