package ticktable_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/tickproof/tickproof/codec/codecerr"
	"github.com/tickproof/tickproof/codec/ticktable"
)

// checkDamaged checks that every way of reading notices the damage between two
// offsets, and that Salvage keeps exactly the blocks that lie outside them.
func checkDamaged(t *testing.T, table *ticktable.Table, blocks []ticktable.Block, data []byte, from, to int64) {
	t.Helper()
	var before, outside []string
	row := 0
	for _, b := range blocks {
		rows := rowsOf(part(table, row, row+b.Rows))
		if row += b.Rows; b.End() <= from {
			before = append(before, rows...)
		}
		if b.End() <= from || b.Offset >= to {
			outside = append(outside, rows...)
		}
	}
	var whole ticktable.Table
	if err := ticktable.Decode(&whole, data, 0); !errors.As(err, new(*codecerr.Error)) || whole.Rows() > 0 {
		t.Fatalf("byte %d: Decode gives %d rows, %v", from, whole.Rows(), err)
	}
	if got, err := stream(data); err == nil || !slices.Equal(got, before) {
		t.Fatalf("byte %d: the reader gives %d rows, %v", from, len(got), err)
	}
	x, _ := ticktable.ReadIndex(bytes.NewReader(data), int64(len(data)))
	if x == nil {
		return
	}
	r, err := x.Select("size")
	must(t, err)
	if got, err := drain(r); err == nil || len(got) != len(before) {
		t.Fatalf("byte %d: one column gives %d rows, %v", from, len(got), err)
	}
	var intact bytes.Buffer
	saved, err := ticktable.Salvage(&intact, bytes.NewReader(data), int64(len(data)))
	must(t, err)
	if got, err := stream(intact.Bytes()); err != nil || !slices.Equal(got, outside) || len(saved.Lost) != 1 {
		t.Fatalf("byte %d: salvage gives %d rows, %v, and loses %v", from, len(got), err, saved.Lost)
	}
}

func TestNoCutAndNoFlippedBitIsTakenForData(t *testing.T) {
	table := market(12)
	data := encode(t, table, 5)
	blocks := index(t, data).Blocks()
	for at := range int64(len(data)) {
		checkDamaged(t, table, blocks, data[:at], at, int64(len(data)))
		for bit := range 8 {
			data[at] ^= 1 << bit
			checkDamaged(t, table, blocks, data, at, at+1)
			data[at] ^= 1 << bit
		}
	}
}

func fileWith(t *testing.T, data []byte) *os.File {
	t.Helper()
	file, err := os.Create(filepath.Join(t.TempDir(), "t.ticktable"))
	must(t, err)
	t.Cleanup(func() { must(t, file.Close()) })
	_, err = file.Write(data)
	must(t, err)
	return file
}

func contents(t *testing.T, file *os.File) []byte {
	t.Helper()
	data, err := os.ReadFile(file.Name())
	must(t, err)
	return data
}

func appendTo(file *os.File, rows *ticktable.Table, options ticktable.Options) error {
	w, err := ticktable.Append(file, rows, options)
	if err != nil {
		return err
	}
	return errors.Join(w.Write(rows), w.Close())
}

func TestATornAppendLosesNoEarlierBlock(t *testing.T) {
	table := market(15)
	want := encode(t, table, 5)
	blocks, file := index(t, want).Blocks(), fileWith(t, nil)
	for size := int64(1); size < int64(len(want)); size++ {
		must(t, file.Truncate(0))
		_, err := file.WriteAt(want[:size], 0)
		must(t, err)
		if err := appendTo(file, table, ticktable.Options{}); !errors.Is(err, codecerr.ErrTruncated) {
			t.Fatalf("%d bytes: the torn end gives %v", size, err)
		}
		if !bytes.Equal(contents(t, file), want[:size]) {
			t.Fatalf("%d bytes: a refused append has changed the file", size)
		}
		kept := 0
		for _, b := range blocks {
			if b.End() <= size {
				kept += b.Rows
			}
		}
		must(t, appendTo(file, part(table, kept, 15), ticktable.Options{BlockRows: 5, DropTorn: true}))
		if !bytes.Equal(contents(t, file), want) {
			t.Fatalf("%d bytes: the mended file differs", size)
		}
	}
}

func TestAppendKeepsAFlushedFileValidAndToItself(t *testing.T) {
	table := market(10)
	file := fileWith(t, encode(t, part(table, 0, 5), 0))
	w, err := ticktable.Append(file, table, ticktable.Options{})
	must(t, err)
	must(t, errors.Join(w.Write(part(table, 5, 10)), w.Flush()))
	if !bytes.Equal(contents(t, file), encode(t, table, 5)) {
		t.Error("the flushed file differs")
	}
	again, err := os.OpenFile(file.Name(), os.O_RDWR, 0)
	must(t, err)
	if err := appendTo(again, table, ticktable.Options{}); !errors.Is(err, ticktable.ErrBusy) {
		t.Errorf("a second writer gives %v", err)
	}
	must(t, w.Close())
	if err := appendTo(again, everyType(1), ticktable.Options{DropTorn: true}); !errors.Is(err, ticktable.ErrOtherTable) {
		t.Errorf("other columns give %v", err)
	}
	must(t, again.Close())
}

func TestAppendDoesNotTakeDamageForATornEnd(t *testing.T) {
	data := encode(t, market(15), 5)
	blocks := index(t, data).Blocks()
	for _, at := range []int64{8, blocks[1].Offset, blocks[1].Offset + 10, blocks[2].End() - 1, blocks[2].End()} {
		damaged := slices.Clone(data)
		damaged[at] ^= 0x40
		file := fileWith(t, damaged)
		if err := appendTo(file, market(1), ticktable.Options{DropTorn: true}); err == nil || !bytes.Equal(contents(t, file), damaged) {
			t.Errorf("damage at byte %d gives %v", at, err)
		}
	}
}
