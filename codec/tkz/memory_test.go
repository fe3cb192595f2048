package tkz_test

import (
	"bytes"
	"io"
	"runtime"
	"testing"

	"github.com/tickproof/tickproof/codec/tkz"
)

// liveBytes returns the heap that is in use, less what pools merely keep.
func liveBytes() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

// heldByStreaming returns how much a writer and a reader hold after so many chunks.
func heldByStreaming(t *testing.T, chunks int) (writer, reader int64) {
	ticks := make([]tkz.Tick, 4096)
	archive := bytes.NewBuffer(make([]byte, 0, 1<<20))
	before := liveBytes()
	w, err := tkz.NewWriter(archive, tkz.Options{Chunk: len(ticks)})
	must(t, err)
	for range chunks {
		must(t, w.Write(ticks))
	}
	writer = liveBytes() - before
	must(t, w.Close())

	before = liveBytes()
	r, err := tkz.NewReader(archive, 0)
	must(t, err)
	for range chunks / 2 {
		_, err := r.Read(ticks)
		must(t, err)
	}
	reader = liveBytes() - before
	_, err = readAll(r)
	must(t, err)
	return writer, reader
}

func TestTenTimesTheTicksTakeTheSameMemory(t *testing.T) {
	if testing.Short() {
		t.Skip("codes a million ticks")
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	// The tables of the chunks in progress come and go; the further ticks would take 20 MB.
	const slack = 3 << 20
	writer, reader := heldByStreaming(t, 24)
	if w, r := heldByStreaming(t, 240); w > writer+slack || r > reader+slack {
		t.Errorf("the writer holds %d bytes, then %d; the reader %d, then %d", writer, w, reader, r)
	}
}

func TestHugeTablesCostATinyArchiveLittle(t *testing.T) {
	ticks := walk(17, 40)
	for _, bits := range []int{22, 26} {
		archive := encode(t, ticks, tkz.Options{Chunk: 1, TableBits: bits})
		var before, after runtime.MemStats
		liveBytes()
		runtime.ReadMemStats(&before)
		got, err := stream(archive, 0)
		runtime.ReadMemStats(&after)
		// Less than two of the forty tables.
		if took := after.TotalAlloc - before.TotalAlloc; err != nil || !sameTicks(got, ticks) || len(archive) >= 4096 || took >= 8<<bits {
			t.Errorf("table_bits %d: %d bytes of archive allocate %d (error: %v)", bits, len(archive), took, err)
		}
	}
}

// BenchmarkMemoryOfASmallArchive streams under 4 KiB that fill the largest
// table as fast as a payload can: each tick has a spread never seen before.
func BenchmarkMemoryOfASmallArchive(b *testing.B) {
	ticks := make([]tkz.Tick, 2_500_000)
	for i := range ticks {
		ticks[i] = tkz.Tick{Bid: float64(i), Ask: float64(2 * i)}
	}
	archive := encode(b, ticks, tkz.Options{Chunk: len(ticks), TableBits: 26})
	buf := make([]tkz.Tick, 4096)
	for b.Loop() {
		var before, after runtime.MemStats
		liveBytes()
		runtime.ReadMemStats(&before)
		r, err := tkz.NewReader(bytes.NewReader(archive), 0)
		for err == nil {
			_, err = r.Read(buf)
		}
		if err != io.EOF {
			b.Fatal(err)
		}
		runtime.ReadMemStats(&after)
		b.ReportMetric(float64(after.TotalAlloc-before.TotalAlloc)/(1<<20), "MiB-allocated")
		b.ReportMetric(float64(len(archive)), "archive-bytes")
	}
}
