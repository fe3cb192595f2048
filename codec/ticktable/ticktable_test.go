package ticktable_test

import (
	"bytes"
	"errors"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tickproof/tickproof/codec/codecerr"
	"github.com/tickproof/tickproof/codec/ticktable"
)

func TestEveryTypeComesBackBitForBit(t *testing.T) {
	var got ticktable.Table // reused, also for other columns
	for _, want := range []*ticktable.Table{everyType(700), market(50), everyType(0), everyType(1), everyType(900)} {
		data := encode(t, want, 300)
		must(t, ticktable.Decode(&got, data, 0))
		streamed, err := stream(data)
		must(t, err)
		if !slices.Equal(rowsOf(&got), rowsOf(want)) || !slices.Equal(streamed, rowsOf(want)) {
			t.Errorf("%d rows come back changed", want.Rows())
		}
		if !bytes.Equal(encode(t, &got, 300), data) {
			t.Errorf("%d rows come back with other columns, or another unit", want.Rows())
		}
	}
}

func TestBytesDependOnNeitherCoresNorCalls(t *testing.T) {
	table := everyType(2000)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	want := encode(t, table, 128)
	for cores, step := range map[int]int{1: 1, 2: 128, 7: 333} {
		runtime.GOMAXPROCS(cores)
		var got bytes.Buffer
		w, err := ticktable.NewWriter(&got, index(t, want).Header(), ticktable.Options{BlockRows: 128})
		must(t, err)
		for from := 0; from < table.Rows(); from += step {
			must(t, w.Write(part(table, from, min(from+step, table.Rows()))))
		}
		must(t, w.Close())
		if !bytes.Equal(got.Bytes(), want) || !bytes.Equal(encode(t, table, 128), want) {
			t.Errorf("%d cores write other bytes", cores)
		}
	}
}

func TestBadTablesAreRefused(t *testing.T) {
	for want, change := range map[string]func(*ticktable.Table){
		"1 to 64 columns":     func(t *ticktable.Table) { t.Columns = nil },
		"unit of time":        func(t *ticktable.Table) { t.Unit = time.Minute },
		"ASCII letters":       func(t *ticktable.Table) { t.Columns[1].Name = "bid price" },
		"earlier column":      func(t *ticktable.Table) { t.Columns[1].Name = "TIME" },
		"unknown type":        func(t *ticktable.Table) { t.Columns[0].Type = 139 },
		"values are []int":    func(t *ticktable.Table) { t.Columns[2].Values = make([]int, 5) },
		"size has 4 rows":     func(t *ticktable.Table) { t.Columns[2].Values = make([]int64, 4) },
		"Nulls has 1":         func(t *ticktable.Table) { t.Columns[2] = t.Columns[2].OrNull([]bool{true}) },
		"and is not Nullable": func(t *ticktable.Table) { t.Columns[2].Nulls = make([]bool, 5) },
	} {
		table := market(5)
		var out bytes.Buffer
		w, err := ticktable.NewWriter(&out, table, ticktable.Options{})
		must(t, err)
		change(table)
		got, err := ticktable.Encode([]byte("kept"), table, ticktable.Options{})
		if !errors.Is(err, codecerr.ErrRefused) || !strings.Contains(err.Error(), want) || string(got) != "kept" {
			t.Errorf("%s: got %q, %v", want, got, err)
		}
		if w.Write(table) == nil {
			t.Errorf("%s: the writer takes it", want)
		}
		must(t, errors.Join(w.Write(market(5)), w.Close()))
		if !bytes.Equal(out.Bytes(), encode(t, market(5), 0)) {
			t.Errorf("%s: refused rows have left a trace", want)
		}
	}
	for _, rows := range []int{-1, 65537} {
		if _, err := ticktable.Encode(nil, market(5), ticktable.Options{BlockRows: rows}); !errors.Is(err, codecerr.ErrRefused) {
			t.Errorf("blocks of %d rows: %v", rows, err)
		}
	}
}

func TestRangesAndColumns(t *testing.T) {
	table := everyType(500) // its times are in no order, and some are null
	x, times := index(t, encode(t, table, 7)), table.Columns[1]
	for _, bounds := range [][2]int64{{-1000, 1000}, {0, 0}, {-5, 40}, {900, math.MaxInt64}, {7, 3}} {
		r, err := x.Range(bounds[0], bounds[1], "U64", "f32")
		must(t, err)
		got, err := drain(r)
		must(t, err)
		var want []string
		for row, text := range rowsOf(&ticktable.Table{Columns: []ticktable.Column{table.Columns[10], table.Columns[0]}}) {
			if at := times.Values.([]int64)[row]; !times.Nulls[row] && bounds[0] <= at && at <= bounds[1] {
				want = append(want, text)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%v: %d rows, want %d", bounds, len(got), len(want))
		}
	}
	for _, c := range table.Columns {
		r, err := x.Select(c.Name)
		must(t, err)
		if got, err := drain(r); err != nil || !slices.Equal(got, rowsOf(&ticktable.Table{Columns: []ticktable.Column{c}})) {
			t.Errorf("%s alone differs (error: %v)", c.Name, err)
		}
	}
	if _, err := x.Select("volume"); err == nil || !strings.Contains(err.Error(), "f32, time") {
		t.Errorf("an unknown column gives %v", err)
	}
	if _, err := index(t, encode(t, &ticktable.Table{Columns: table.Columns[:1]}, 0)).Range(0, 1); err == nil {
		t.Error("a table without times has a range")
	}
}

func TestARangeReadsNoOtherBlock(t *testing.T) {
	table := market(30)
	data := encode(t, table, 10)
	x := index(t, data)
	blocks := x.Blocks()
	data[blocks[0].End()-1]++
	data[blocks[2].End()-1]++
	r, err := x.Range(blocks[1].MinTime, blocks[1].MaxTime)
	must(t, err)
	if got, err := drain(r); err != nil || !slices.Equal(got, rowsOf(part(table, 10, 20))) {
		t.Errorf("%d rows, %v", len(got), err)
	}
}

func TestASmallFileThatClaimsTooMuchIsRefusedUndecoded(t *testing.T) {
	one := encode(t, &ticktable.Table{Columns: []ticktable.Column{ticktable.Numbers("zero", make([]int64, 65536))}}, 0)
	b := index(t, one).Blocks()[0]
	data := slices.Concat(one[:b.Offset], bytes.Repeat(one[b.Offset:b.End()], 1025), one[b.End():])
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	err := ticktable.Decode(new(ticktable.Table), data, 0)
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; !errors.Is(err, codecerr.ErrLimit) || used > 64<<10 {
		t.Errorf("%d bytes were allocated, and the error is %v", used, err)
	}
	data = encode(t, market(10), 3)
	must(t, ticktable.Decode(new(ticktable.Table), data, 30))
	if err := ticktable.Decode(new(ticktable.Table), data, 29); !errors.Is(err, codecerr.ErrLimit) {
		t.Errorf("30 cells under a limit of 29 give %v", err)
	}
}
