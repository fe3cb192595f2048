package tkz_test

import (
	"bytes"
	"io"
	"slices"
	"testing"

	"github.com/tickproof/tickproof/codec/codecerr"
	"github.com/tickproof/tickproof/codec/tkz"
)

const chunkHeaderBits = 8 * 88

func flipped(archive []byte, c tkz.Chunk, bit int64) []byte {
	at := c.Offset + bit/8
	return patched(archive, at, archive[at]^1<<(bit%8))
}

func TestNoFlippedHeaderBitHidesTicksFromARange(t *testing.T) {
	ticks := walk(23, 4*16+1) // each chunk's count has one set bit
	ticks[20].Time, ticks[40].Time = ticks[2].Time, ticks[60].Time
	archive := encode(t, ticks, tkz.Options{Chunk: 16})
	for _, c := range indexOf(t, archive).Chunks {
		for bit := range int64(chunkHeaderBits) {
			damaged := flipped(archive, c, bit)
			index, _ := tkz.ReadIndex(bytes.NewReader(damaged), int64(len(damaged)))
			for _, time := range []int64{c.MinTime, c.MaxTime} {
				want := slices.DeleteFunc(slices.Clone(ticks), func(t tkz.Tick) bool { return t.Time != time })
				if got, err := readAll(index.Range(time, time, 0)); err == nil && !sameTicks(got, want) {
					t.Fatalf("bit %d of the chunk at %d: %d ticks at %d, want %d", bit, c.Offset, len(got), time, len(want))
				}
			}
		}
	}
}

func TestAppendVerifiesTheLastChunkAndTheOtherHeaders(t *testing.T) {
	archive := encode(t, walk(24, 3*16), tkz.Options{Chunk: 16})
	chunks := indexOf(t, archive).Chunks
	for i, c := range chunks {
		bits, last, accepted := int64(chunkHeaderBits), i == len(chunks)-1, 0
		if last {
			bits = 8 * (c.End() - c.Offset)
		}
		for bit := range bits {
			damaged := flipped(archive, c, bit)
			file := &memoryFile{data: slices.Clone(damaged)}
			_, _, err := tkz.Append(file, tkz.Options{})
			if !bytes.Equal(file.data, damaged) {
				t.Fatalf("bit %d of chunk %d: the file was changed", bit, i)
			}
			if err != nil {
				continue
			}
			accepted++
			_, decodeErr := tkz.Decode(nil, damaged, 0)
			emptied := indexOf(t, damaged).Chunks[i].Ticks == 0
			if last && decodeErr != nil || emptied {
				t.Errorf("bit %d of chunk %d is accepted: %v", bit, i, decodeErr)
			}
		}
		t.Logf("chunk %d: %d of %d flipped bits are accepted", i, accepted, bits)
	}
}

// zeros reads as a sparse file does, after its first bytes.
type zeros []byte

func (z zeros) ReadAt(p []byte, offset int64) (int, error) {
	clear(p)
	copy(p, z[min(offset, int64(len(z))):])
	return len(p), nil
}

func TestPayloadPastTheLimitIsRefused(t *testing.T) {
	head := patched(encode(t, walk(25, 10), tkz.Options{}), 64+16, 1, 0, 0, 0x40)
	archive := io.NewSectionReader(zeros(head), 0, 64+88+1<<30+1)
	r, err := tkz.NewReader(archive, 0)
	must(t, err)
	_, err = readAll(r)
	wantError(t, err, codecerr.ErrLimit, "TKZ-LIMIT")
	saved, err := tkz.Salvage(io.Discard, archive, archive.Size(), 0)
	must(t, err)
	wantError(t, saved.Lost[0].Err, codecerr.ErrLimit, "TKZ-LIMIT")
}
