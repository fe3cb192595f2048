package words

import (
	"bytes"
	"slices"
	"testing"
)

type point struct {
	T int64
	V float64
}

func TestRowsAndWireAtEveryAlignment(t *testing.T) {
	rows := []point{{1, 2}, {-1, 0}}
	wire := []byte("\x01\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x40" +
		"\xff\xff\xff\xff\xff\xff\xff\xff\x00\x00\x00\x00\x00\x00\x00\x00")
	if got := Wire(rows); !bytes.Equal(got, wire) {
		t.Fatalf("Wire = %x", got)
	}
	for shift := range 8 {
		shifted := append(make([]byte, shift, 64), wire...)[shift:]
		if got := Rows[point](shifted); !slices.Equal(got, rows) {
			t.Errorf("shift %d: Rows = %v", shift, got)
		}
		if got := Wire(append(Scratch[point](shifted), rows...)); !bytes.Equal(got, wire) {
			t.Errorf("shift %d: through Scratch = %x", shift, got)
		}
	}
}
