package bitio

import (
	"bytes"
	"math"
	"testing"
)

func TestEveryWidthAtEveryAlignment(t *testing.T) {
	const pattern uint64 = 0xd1b54a32d192ed03
	for skip := range uint(65) {
		for width := range uint(65) {
			value := pattern >> (64 - width)
			want := make([]byte, (skip+width+1+7)/8)
			for i := range width {
				want[(skip+i)/8] |= byte(pattern>>(63-i)&1) << (7 - (skip+i)%8)
			}
			want[(skip+width)/8] |= 1 << (7 - (skip+width)%8)

			for _, capacity := range []int{0, len(want), 64} {
				w := NewWriter(bytes.Repeat([]byte{0xff}, capacity)[:0:capacity])
				w.Write(0, skip)
				w.Write(value, width)
				w.Write(1, 1)
				if got := w.Finish(); !bytes.Equal(got, want) {
					t.Fatalf("%d bits after %d: wrote %x, want %x", width, skip, got, want)
				}
			}
			r := NewReader(want)
			if r.Read(skip, "") != 0 || r.Read(width, "") != value || r.Read(1, "") != 1 || !r.OK() || r.Left() >= 8 {
				t.Fatalf("%d bits after %d: misread %x", width, skip, want)
			}
		}
	}
}

func TestVarint(t *testing.T) {
	nine := bytes.Repeat([]byte{0xff}, 9)
	for _, c := range []struct {
		description string
		stream      []byte
		want        uint64
		rule        string
	}{
		{"longer than needed", []byte{0x85, 0x80, 0}, 5, ""},
		{"the greatest", append(nine[:9:9], 1), math.MaxUint64, ""},
		{"a tenth byte above 1", append(nine[:9:9], 2), 0, "VARINT-OVERFLOW"},
		{"a tenth byte that goes on", append(nine[:9:9], 0x80), 0, "VARINT-OVERFLOW"},
		{"cut", nine, 0, "STREAM-CUT"},
	} {
		r := NewReader(c.stream)
		got, rule := r.Varint("count"), ""
		if !r.OK() {
			rule = r.Fault.Rule
		}
		if got != c.want || rule != c.rule {
			t.Errorf("%s: got %d, %+v", c.description, got, r.Fault)
		}
	}
}
