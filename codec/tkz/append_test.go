package tkz_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/tickproof/tickproof/codec/codecerr"
	"github.com/tickproof/tickproof/codec/tkz"
	"github.com/tickproof/tickproof/internal/appending"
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

func TestSecondWriterGetsAnError(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.tkz")
	open := func() *os.File {
		file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o666)
		must(t, err)
		t.Cleanup(func() { must(t, file.Close()) })
		return file
	}
	one, other, ticks := open(), open(), walk(20, 30)
	first, _, err := tkz.Append(one, tkz.Options{})
	must(t, err)
	if _, _, err := tkz.Append(other, tkz.Options{}); !errors.Is(err, tkz.ErrBusy) {
		t.Fatal("beside an open writer:", err)
	}
	must(t, errors.Join(first.Write(ticks[:10]), first.Close()))
	second, _, err := tkz.Append(other, tkz.Options{})
	must(t, err)
	must(t, errors.Join(second.Write(ticks[10:]), second.Close()))
	archive, err := os.ReadFile(path)
	must(t, err)
	if got, err := tkz.Decode(nil, archive, 0); err != nil || !sameTicks(got, ticks) {
		t.Errorf("%d ticks, %v", len(got), err)
	}
}

func TestWritersThatShareAFileLoseNothingSilently(t *testing.T) {
	file, ticks := &memoryFile{}, walk(21, 10)
	first, _, err := tkz.Append(file, tkz.Options{})
	must(t, err)
	second, _, err := tkz.Append(file, tkz.Options{})
	must(t, err)
	must(t, errors.Join(first.Write(ticks), second.Write(ticks[:3]), first.Close()))
	if err := second.Close(); !errors.Is(err, tkz.ErrBusy) || !bytes.Equal(file.data, encode(t, ticks, tkz.Options{})) {
		t.Errorf("%v, and the file holds %x", err, file.data)
	}
}

func TestUnfinishedAppendIsNoPartOfTheArchive(t *testing.T) {
	ticks, options := walk(22, 40), tkz.Options{Chunk: 10}
	before := encode(t, ticks[:10], options)
	marked := patched(encode(t, ticks, options), int64(len(before)), []byte(appending.Mark)...)
	for size := len(before) + 1; size <= len(marked); size++ {
		_, err := tkz.Decode(nil, marked[:size], 0)
		wantError(t, err, codecerr.ErrCorrupt, "TKZ-CHUNK-MAGIC")
		if got, saved := salvage(t, marked[:size]); !sameTicks(got, ticks[:10]) || len(saved.Lost) != 1 {
			t.Fatalf("cut at %d: %+v", size, saved)
		}
		file := &memoryFile{data: slices.Clone(marked[:size])}
		_, dropped, err := tkz.Append(file, options)
		if err != nil || dropped != int64(size-len(before)) || !bytes.Equal(file.data, before) {
			t.Fatalf("cut at %d: %d bytes dropped, %v", size, dropped, err)
		}
	}
}
