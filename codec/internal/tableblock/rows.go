package tableblock

import "encoding/binary"

// Interleave fills rows, which are in wire form, from the start of each column.
func Interleave(rows []byte, columns [][]uint64) {
	rowBytes := 8 * len(columns)
	count := len(rows) / rowBytes
	done := interleaveFast(rows, columns)
	for c, column := range columns {
		at := done*rowBytes + 8*c
		for _, word := range column[done:count] {
			binary.LittleEndian.PutUint64(rows[at:at+8:at+8], word)
			at += rowBytes
		}
	}
}

// Deinterleave is the inverse of [Interleave].
func Deinterleave(columns [][]uint64, rows []byte) {
	rowBytes := 8 * len(columns)
	count := len(rows) / rowBytes
	for from := deinterleaveFast(columns, rows); from < count; from += stripRows {
		for c, column := range columns {
			at := from*rowBytes + 8*c
			strip := column[from:min(from+stripRows, count)]
			for i := range strip {
				strip[i] = binary.LittleEndian.Uint64(rows[at : at+8 : at+8])
				at += rowBytes
			}
		}
	}
}
