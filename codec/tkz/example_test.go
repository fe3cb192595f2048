package tkz_test

import (
	"bytes"
	"fmt"
	"io"
	"log"
	"os"

	"github.com/tickproof/tickproof/codec/tkz"
)

var quotes = []tkz.Tick{
	{Time: 1767002400000, Bid: 1.08450, Ask: 1.08453},
	{Time: 1767002400205, Bid: 1.08452, Ask: 1.08455},
	{Time: 1767002400206, Bid: 1.08449, Ask: 1.08454},
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func Example() {
	archive, err := tkz.Encode(nil, quotes, tkz.Options{Symbol: "EURUSD"})
	check(err)
	ticks, err := tkz.Decode(nil, archive, 0)
	check(err)
	fmt.Println(len(archive), "bytes:", ticks[2])
	// Output: 161 bytes: {1767002400206 1.08449 1.08454}
}

func ExampleWriter() {
	var archive bytes.Buffer
	w, err := tkz.NewWriter(&archive, tkz.Options{Symbol: "EURUSD"})
	check(err)
	check(w.Write(quotes))
	check(w.Close())

	r, err := tkz.NewReader(&archive, 0)
	check(err)
	ticks := make([]tkz.Tick, 1024)
	for {
		n, err := r.Read(ticks)
		if err == io.EOF {
			break
		}
		check(err)
		fmt.Println(r.Header().Symbol, n, "ticks")
	}
	// Output: EURUSD 3 ticks
}

func ExampleAppend() {
	file, err := os.CreateTemp("", "*.tkz")
	check(err)
	for _, tick := range quotes {
		w, dropped, err := tkz.Append(file, tkz.Options{})
		check(err)
		check(w.Write([]tkz.Tick{tick}))
		check(w.Close())
		fmt.Println(dropped, "bytes dropped")

		_, err = file.WriteString("TKZ1") // as if the next append were cut short
		check(err)
	}
	check(file.Close())
	check(os.Remove(file.Name()))
	// Output:
	// 0 bytes dropped
	// 4 bytes dropped
	// 4 bytes dropped
}

func ExampleIndex_Range() {
	archive, err := tkz.Encode(nil, quotes, tkz.Options{Chunk: 1})
	check(err)
	index, err := tkz.ReadIndex(bytes.NewReader(archive), int64(len(archive)))
	check(err)
	ticks := make([]tkz.Tick, 1024)
	n, err := index.Range(1767002400100, 1767002400205, 0).Read(ticks)
	check(err)
	fmt.Println(len(index.Chunks), "chunks:", ticks[:n])
	// Output: 3 chunks: [{1767002400205 1.08452 1.08455}]
}

func ExampleSalvage() {
	archive, err := tkz.Encode(nil, quotes, tkz.Options{Chunk: 1})
	check(err)
	archive[64] = 'X'
	var intact bytes.Buffer
	saved, err := tkz.Salvage(&intact, bytes.NewReader(archive), int64(len(archive)), 0)
	check(err)
	fmt.Println(saved.Ticks, "ticks saved;", saved.Lost[0].Err)
	// Output: 2 ticks saved; corrupt stream at bit 512: a chunk begins with "XKZ1", not "TKZ1" (TKZ-CHUNK-MAGIC)
}
