package ticktable_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"time"

	"github.com/tickproof/tickproof/codec/codecerr"
	"github.com/tickproof/tickproof/codec/ticktable"
)

var trades = &ticktable.Table{Unit: time.Millisecond, Columns: []ticktable.Column{
	ticktable.Times("time", []int64{1767002400000, 1767002400205, 1767002401206}),
	ticktable.Numbers("price", []float64{101.3, 101.35, 101.3}),
	ticktable.Numbers("size", []uint32{100, 0, 300}).OrNull([]bool{false, true, false}),
}}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func Example() {
	stream, err := ticktable.Encode(nil, trades, ticktable.Options{})
	check(err)

	var table ticktable.Table
	check(ticktable.Decode(&table, stream, 0))
	prices, err := ticktable.Values[float64](&table, "price")
	check(err)
	fmt.Println(table.Rows(), "rows:", prices, table.Columns[2].Nulls)
	// Output: 3 rows: [101.3 101.35 101.3] [false true false]
}

func ExampleWriter() {
	var stream bytes.Buffer
	w, err := ticktable.NewWriter(&stream, trades, ticktable.Options{BlockRows: 2})
	check(err)
	check(w.Write(trades))
	check(w.Close())

	r, err := ticktable.NewReader(&stream)
	check(err)
	for {
		rows, err := r.Next()
		if err == io.EOF {
			break
		}
		check(err)
		fmt.Println(rows.Columns[1].Values)
	}
	// Output:
	// [101.3 101.35]
	// [101.3]
}

func ExampleAppend() {
	file, err := os.CreateTemp("", "*.ticktable")
	check(err)
	defer os.Remove(file.Name()) //nolint:errcheck // only an example's
	for range 2 {
		w, err := ticktable.Append(file, trades, ticktable.Options{})
		check(err)
		check(w.Write(trades))
		check(w.Close())
	}
	info, err := file.Stat()
	check(err)
	index, err := ticktable.ReadIndex(file, info.Size())
	check(err)
	fmt.Println(len(index.Blocks()), "blocks")
	check(file.Close())
	// Output: 2 blocks
}

func ExampleIndex_Range() {
	stream, err := ticktable.Encode(nil, trades, ticktable.Options{})
	check(err)
	index, err := ticktable.ReadIndex(bytes.NewReader(stream), int64(len(stream)))
	check(err)
	r, err := index.Range(1767002400100, 1767002402000, "price")
	check(err)
	rows, err := r.Next()
	check(err)
	fmt.Println(rows.Columns[0].Name, rows.Columns[0].Values)
	// Output: price [101.35 101.3]
}

func ExampleSalvage() {
	stream, err := ticktable.Encode(nil, trades, ticktable.Options{BlockRows: 2})
	check(err)
	torn := stream[:len(stream)-10]
	fmt.Println(errors.Is(ticktable.Decode(new(ticktable.Table), torn, 0), codecerr.ErrTruncated))

	var intact bytes.Buffer
	saved, err := ticktable.Salvage(&intact, bytes.NewReader(torn), int64(len(torn)))
	check(err)
	fmt.Println(saved.Rows, "rows kept,", len(saved.Lost), "stretch lost")
	// Output:
	// true
	// 2 rows kept, 1 stretch lost
}
