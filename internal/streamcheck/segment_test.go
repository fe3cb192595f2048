package streamcheck_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"slices"
	"strings"
	"testing"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/filecodec"
	"github.com/tickproof/tickproof/internal/streamcheck"
)

var segmentHeader = []byte("\x85\xbd\x40\xdd\x01\x00\x00\x00")

func framed(encoding byte, data []byte) []byte {
	body := append([]byte{encoding}, data...)
	sum := crc32.Checksum(body, crc32.MakeTable(crc32.Castagnoli))
	return binary.BigEndian.AppendUint32(append(binary.AppendUvarint(nil, uint64(len(data))), body...), sum)
}

// onePoint is a chunk of 11 bytes, with the float 2 at time 1.
var onePoint = []byte("\x00\x01\x02\x40\x00\x00\x00\x00\x00\x00\x00")

// readSegment gives the verdict, and the text of check, explain and inspect. The three must agree on validity.
func readSegment(t *testing.T, segment []byte) (*streamcheck.Verdict, string) {
	t.Helper()
	file := must(streamcheck.Open(t.Context(), "-", bytes.NewReader(segment), streamcheck.Options{}))
	defer file.Close()
	var text strings.Builder
	verdict := must(file.Check(nil))
	verdict.Print(&text)
	if explained := must(file.Explain(&text, 0)); explained.Status != verdict.Valid.Status {
		t.Errorf("check says %v, and explain %v", verdict.Valid, explained)
	}
	report, err := file.Inspect(false)
	must(0, report.Print(&text))
	if errors.As(err, new(filecodec.Rejection)) != (verdict.Valid.Status == streamcheck.No) {
		t.Errorf("check says %v, and inspect %v", verdict.Valid, err)
	}
	return verdict, text.String()
}

func TestSegments(t *testing.T) {
	xor := framed(1, onePoint)
	for name, c := range map[string]struct {
		chunks [][]byte
		want   []string
	}{
		"no chunks":  {nil, []string{"valid        yes", "chunks: 0"}},
		"XOR":        {[][]byte{xor, xor}, []string{"2 rows in XOR chunks; checksums right: 2", "canonical    yes\n", "  232    1  first time"}},
		"before 3.0": {[][]byte{framed(1, append(slices.Clone(onePoint), 0)), xor}, []string{"canonical    yes", "PROM-ZERO-BYTE"}},
		"other encodings": {[][]byte{framed(4, make([]byte, 300)), xor, framed(2, nil), framed(4, nil), framed(9, nil)}, []string{
			"valid        in part: 4 of 5 chunks not judged beyond the checksum: 1 histogram, 2 XOR2, 1 encoding 9",
			"canonical    in part", "1 row in XOR"}},
		"cut data under a right checksum": {[][]byte{xor, framed(1, onePoint[:5])},
			[]string{"no: in chunk 1 (at byte 25), at bit 240, first value", "STREAM-CUT"}},
		"long varint": {[][]byte{framed(1, slices.Concat(onePoint[:2], []byte{0x82, 0}, onePoint[3:]))},
			[]string{"canonical    no: in chunk 0 (at byte 8), at bit 96"}},
		"never finished": {[][]byte{xor, make([]byte, 100)}, []string{"chunk 1 (at byte 25) is only zeros"}},
		"huge length":    {[][]byte{{0xff, 0xff, 0xff, 0xff, 0x7f, 1}}, []string{"needs 34359738377 bytes and 6 are left"}},
	} {
		t.Run(name, func(t *testing.T) {
			_, text := readSegment(t, append(slices.Clone(segmentHeader), slices.Concat(c.chunks...)...))
			for _, want := range c.want {
				if !strings.Contains(text, want) {
					t.Errorf("%q is not in:\n%s", want, text)
				}
			}
		})
	}
}

func TestEveryCutAndFlipInASegmentIsFound(t *testing.T) {
	first := slices.Concat(segmentHeader, framed(1, onePoint))
	whole := slices.Concat(first, framed(4, onePoint))
	for size := 4; size < len(whole); size++ {
		betweenChunks := size == len(segmentHeader) || size == len(first)
		if v, text := readSegment(t, whole[:size]); (v.Valid.Status == streamcheck.No) == betweenChunks {
			t.Errorf("cut to %d bytes:\n%s", size, text)
		}
	}
	for bit := 8 * len(segmentHeader); bit < 8*len(whole); bit++ {
		damaged := slices.Clone(whole)
		damaged[bit/8] ^= 0x80 >> (bit % 8)
		if v, text := readSegment(t, damaged); v.Valid.Status != streamcheck.No {
			t.Errorf("with bit %d flipped:\n%s", bit, text)
		}
	}
}

func TestHeadChunksAreRefusedNotCalledCorrupt(t *testing.T) {
	options := streamcheck.Options{Format: must(codec.Lookup("gorilla-prometheus"))}
	_, err := streamcheck.Open(t.Context(), "-", strings.NewReader("\x01\x30\xbc\x91\x01\x00\x00\x00"), options)
	if err == nil || !strings.Contains(err.Error(), "chunks_head") {
		t.Error(err)
	}
}
