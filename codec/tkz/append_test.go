package tkz_test

import (
	"bytes"
	"encoding/binary"
	"io"
	"slices"
	"testing"

	"github.com/tickproof/tickproof/codec/codecerr"
	"github.com/tickproof/tickproof/codec/tkz"
)

// memoryFile is a [tkz.File].
type memoryFile struct {
	data []byte
	at   int64
}

func (f *memoryFile) ReadAt(p []byte, offset int64) (int, error) {
	return bytes.NewReader(f.data).ReadAt(p, offset)
}

func (f *memoryFile) Write(p []byte) (int, error) {
	f.data = append(f.data, make([]byte, max(int(f.at)+len(p)-len(f.data), 0))...)
	f.at += int64(copy(f.data[f.at:], p))
	return len(p), nil
}

func (f *memoryFile) Seek(offset int64, whence int) (int64, error) {
	f.at = offset + map[int]int64{io.SeekCurrent: f.at, io.SeekEnd: int64(len(f.data))}[whence]
	return f.at, nil
}

func (f *memoryFile) Truncate(size int64) error {
	f.data = f.data[:size]
	return nil
}

func TestAppendCutAtEveryByteLosesNoEarlierChunk(t *testing.T) {
	const perChunk = 12
	ticks, more := walk(7, 3*perChunk), walk(8, 5)
	options := tkz.Options{Chunk: perChunk, Symbol: "EURUSD"}
	archive := encode(t, ticks, options)
	chunks := indexOf(t, archive).Chunks
	for size := range int64(len(archive)) + 1 {
		cut, intact, end := archive[:size], 0, size/64*64
		if size >= 64 {
			for end = 64; intact < len(chunks) && chunks[intact].End() <= size; intact++ {
				end = chunks[intact].End()
			}
		}
		kept := ticks[:intact*perChunk]

		got, err := stream(cut, 0)
		index, indexErr := tkz.ReadIndex(bytes.NewReader(cut), size)
		if !sameTicks(got, kept) || size >= 64 && len(index.Chunks) != intact {
			t.Fatalf("cut at %d: %d ticks are read, want %d", size, len(got), len(kept))
		}
		_, wholeErr := tkz.Decode(nil, cut, 0)
		for _, err := range []error{err, indexErr, wholeErr} {
			if size == end && size > 0 {
				must(t, err)
			} else if at := wantError(t, err, codecerr.ErrTruncated, "TKZ-CUT"); at != end {
				t.Fatalf("cut at %d: the torn part is said to begin at %d, not %d", size, at, end)
			}
		}

		file := &memoryFile{data: slices.Clone(cut)}
		w, dropped, err := tkz.Append(file, options)
		must(t, err)
		must(t, w.Write(more))
		must(t, w.Close())
		if want := encode(t, slices.Concat(kept, more), options); dropped != size-end || !bytes.Equal(file.data, want) {
			t.Fatalf("cut at %d: the next append drops %d bytes and leaves\n%x, want\n%x", size, dropped, file.data, want)
		}
	}
}

func TestAppendKeepsTheFileHeader(t *testing.T) {
	file := &memoryFile{data: encode(t, nil, tkz.Options{Symbol: "OLD", Digits: new(int32(5))})}
	w, _, err := tkz.Append(file, tkz.Options{Symbol: "NEW"})
	must(t, err)
	must(t, w.Close())
	if header := indexOf(t, file.data).Header; header != (tkz.Header{Symbol: "OLD", Digits: 5}) {
		t.Errorf("%+v", header)
	}
}

// A wrong payload size looks like a torn chunk, but there are ticks behind it.
func TestAppendNeverCutsADamagedArchive(t *testing.T) {
	archive := encode(t, walk(9, 60), tkz.Options{Chunk: 20})
	damaged := [][]byte{[]byte("time,bid,ask\n"), append(slices.Clone(archive), '\n'), patched(archive, 64+5, tkz.OriginalModelVersion)}
	for _, c := range indexOf(t, archive).Chunks {
		damaged = append(damaged, patched(archive, c.Offset, 'X'))
		for size := range int64(len(archive)) - c.Offset + 2 {
			// A size that ends at another chunk's end leaves nothing to cut.
			wrong := patched(archive, c.Offset+16, binary.LittleEndian.AppendUint32(nil, uint32(size))...)
			if _, err := tkz.ReadIndex(bytes.NewReader(wrong), int64(len(wrong))); err != nil {
				damaged = append(damaged, wrong)
			}
		}
	}
	for _, data := range damaged {
		file := &memoryFile{data: slices.Clone(data)}
		if _, _, err := tkz.Append(file, tkz.Options{}); err == nil || !bytes.Equal(file.data, data) {
			t.Fatalf("%d of %d bytes are left, with the error %v, of %x", len(file.data), len(data), err, data)
		}
	}
}
