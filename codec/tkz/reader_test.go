package tkz_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"slices"
	"testing"
	"testing/iotest"

	"github.com/tickproof/tickproof/codec/codecerr"
	"github.com/tickproof/tickproof/codec/tkz"
)

// watched notes where an archive is read.
type watched struct {
	io.ReaderAt
	offsets []int64
}

func (w *watched) ReadAt(p []byte, offset int64) (int, error) {
	w.offsets = append(w.offsets, offset)
	return w.ReaderAt.ReadAt(p, offset)
}

func TestRangeReadsOnlyTheChunksThatMeetIt(t *testing.T) {
	ticks := walk(10, 60)
	ticks[45].Time = ticks[5].Time // chunks need not be in order
	archive := encode(t, ticks, tkz.Options{Chunk: 10})
	source := &watched{ReaderAt: bytes.NewReader(archive)}
	index, err := tkz.ReadIndex(source, int64(len(archive)))
	must(t, err)
	bounds := []int64{math.MinInt64, math.MaxInt64, ticks[5].Time}
	for _, row := range []int{0, 9, 10, 34, 59} {
		bounds = append(bounds, ticks[row].Time-1, ticks[row].Time, ticks[row].Time+1)
	}
	for _, from := range bounds {
		for _, to := range bounds {
			source.offsets = nil
			got, err := readAll(index.Range(from, to, 0))
			want := slices.DeleteFunc(slices.Clone(ticks), func(t tkz.Tick) bool { return t.Time < from || t.Time > to })
			if err != nil || !sameTicks(got, want) {
				t.Fatalf("from %d to %d: %d ticks, want %d (error: %v)", from, to, len(got), len(want), err)
			}
			for _, c := range index.Chunks {
				read := slices.ContainsFunc(source.offsets, func(at int64) bool { return c.Offset <= at && at < c.End() })
				// Only the least time tells of the tick that is out of order, and one field is not trusted.
				unconfirmed := c.MinTime < c.FirstTime
				if meets := from <= to && from <= c.MaxTime && (c.MinTime <= to || unconfirmed); read != meets {
					t.Fatalf("from %d to %d: the chunk at %d was read: %v", from, to, c.Offset, read)
				}
			}
		}
	}
}

func TestRangeOfATornArchiveEndsInTheError(t *testing.T) {
	ticks := walk(11, 20)
	archive := encode(t, ticks, tkz.Options{Chunk: 10})
	index, _ := tkz.ReadIndex(bytes.NewReader(archive), int64(len(archive)-1))
	got, err := readAll(index.Range(ticks[3].Time, ticks[15].Time, 0))
	if wantError(t, err, codecerr.ErrTruncated, "TKZ-CUT"); !sameTicks(got, ticks[3:10]) {
		t.Errorf("got %v", got)
	}
}

func salvage(t *testing.T, archive []byte) ([]tkz.Tick, tkz.Salvaged) {
	t.Helper()
	var out bytes.Buffer
	saved, err := tkz.Salvage(&out, bytes.NewReader(archive), int64(len(archive)), 0)
	must(t, err)
	ticks, err := tkz.Decode(nil, out.Bytes(), 0)
	must(t, err)
	if saved.Ticks != int64(len(ticks)) {
		t.Fatalf("%d ticks are saved, and %d reported", len(ticks), saved.Ticks)
	}
	return ticks, saved
}

func TestDamagedMiddleChunkTakesNoOtherWithIt(t *testing.T) {
	ticks := walk(12, 30)
	archive := encode(t, ticks, tkz.Options{Chunk: 10})
	middle := indexOf(t, archive).Chunks[1]
	for at := middle.Offset; at < middle.End(); at++ {
		damaged := patched(archive, at, ^archive[at])
		if whole, err := tkz.Decode(nil, damaged, 0); err == nil {
			if at < middle.End()-4 || !sameTicks(whole, ticks) {
				t.Fatalf("byte %d: the damage goes unnoticed", at)
			}
			continue // another valid flush
		}
		if got, err := stream(damaged, 0); err == nil || !sameTicks(got, ticks[:10]) {
			t.Fatalf("byte %d: the reader gives %d ticks and %v", at, len(got), err)
		}
		got, saved := salvage(t, damaged)
		if !sameTicks(got, slices.Concat(ticks[:10], ticks[20:])) || len(saved.Lost) != 1 {
			t.Fatalf("byte %d: %+v", at, saved)
		}
		if loss := saved.Lost[0]; loss.Offset != middle.Offset || loss.Size != middle.End()-middle.Offset || loss.Err == nil {
			t.Fatalf("byte %d: %+v", at, loss)
		}
		if at >= middle.Offset+88 {
			if got, err := readAll(indexOf(t, damaged).Range(ticks[20].Time, math.MaxInt64, 0)); err != nil || !sameTicks(got, ticks[20:]) {
				t.Fatalf("byte %d: the range after it gives %d ticks and %v", at, len(got), err)
			}
		}
	}
}

func TestSalvageFindsChunksWhereverTheyLie(t *testing.T) {
	ticks := walk(13, 20)
	archive := encode(t, ticks, tkz.Options{Chunk: 10})
	second := indexOf(t, archive).Chunks[1].Offset
	cases := [][]byte{
		archive[64:],
		patched(archive, 0, 'X'),
		slices.Concat(archive[:second], archive[second:second+95], archive[second:]),
		slices.Concat(archive, []byte("TKZ1")),
	}
	// The second header lies at every place around the end of the scanner's window.
	for gap := 64<<10 - second - 90; gap < 64<<10-second+2; gap++ {
		cases = append(cases, slices.Concat(archive[:second], make([]byte, gap), archive[second:]))
	}
	for i, damaged := range cases {
		if got, saved := salvage(t, damaged); !sameTicks(got, ticks) || i > 0 && len(saved.Lost) != 1 {
			t.Errorf("case %d: %+v", i, saved)
		}
	}
	if _, saved := salvage(t, archive); saved.Chunks != 2 || saved.Lost != nil {
		t.Errorf("an intact archive: %+v", saved)
	}
}

func TestChunkThatClaimsTooMuchIsRejectedUnread(t *testing.T) {
	archive := encode(t, walk(14, 4000), tkz.Options{})
	size := uint32(len(archive) - 64 - 88)
	for _, c := range []struct {
		ticks uint32
		limit int
		kind  error
		rule  string
	}{
		{3800*size + 1, math.MaxInt, codecerr.ErrCorrupt, "TKZ-COUNT-BOUND"},
		{math.MaxUint32, math.MaxInt, codecerr.ErrCorrupt, "TKZ-COUNT-BOUND"},
		{codecerr.DefaultLimit + 1, 0, codecerr.ErrLimit, "TKZ-LIMIT"},
		{4000, 3999, codecerr.ErrLimit, "TKZ-LIMIT"},
	} {
		claiming := patched(archive, 64+12, binary.LittleEndian.AppendUint32(nil, c.ticks)...)
		_, err := tkz.Decode(nil, claiming, c.limit)
		wantError(t, err, c.kind, c.rule)
		r, err := tkz.NewReader(io.MultiReader(bytes.NewReader(claiming[:64+88]), iotest.ErrReader(errDisk)), c.limit)
		must(t, err)
		_, err = readAll(r)
		wantError(t, err, c.kind, c.rule)
	}
}

func TestStreamingAppliesTheLimitToEachChunk(t *testing.T) {
	archive := encode(t, walk(15, 30), tkz.Options{Chunk: 10})
	if got, err := stream(archive, 10); err != nil || len(got) != 30 {
		t.Errorf("%d ticks, %v", len(got), err)
	}
	_, err := tkz.Decode(nil, archive, 29)
	wantError(t, err, codecerr.ErrLimit, "TKZ-LIMIT")
	_, err = tkz.Decode(nil, archive, 30)
	must(t, err)
}

func TestReadErrorIsNotTakenForACut(t *testing.T) {
	archive := encode(t, walk(16, 20), tkz.Options{Chunk: 10})
	for size := range archive {
		r, err := tkz.NewReader(io.MultiReader(iotest.OneByteReader(bytes.NewReader(archive[:size])), iotest.ErrReader(errDisk)), 0)
		if err == nil {
			_, err = readAll(r)
		}
		if !errors.Is(err, errDisk) {
			t.Fatalf("after %d bytes: %v", size, err)
		}
	}
}

func TestLongChunkIsCheckedBeforeItsFirstTickIsGiven(t *testing.T) {
	if testing.Short() {
		t.Skip("codes a million ticks")
	}
	ticks := make([]tkz.Tick, 1<<20+1)
	ticks[1<<20].Bid = 1
	archive := encode(t, ticks, tkz.Options{Chunk: len(ticks)})
	if got, err := stream(archive, 0); err != nil || !sameTicks(got, ticks) {
		t.Errorf("%d ticks, %v", len(got), err)
	}
	got, err := stream(patched(archive, 64+20, ^archive[64+20]), 0)
	if wantError(t, err, codecerr.ErrCorrupt, "TKZ-CHECKSUM-MISMATCH"); len(got) > 0 {
		t.Errorf("%d unchecked ticks are given out", len(got))
	}
}
