package inspect

import (
	"fmt"
	"time"

	"github.com/tickproof/tickproof/codec/tkz"
	"github.com/tickproof/tickproof/internal/plain/plaintkz"
)

func (r *Report) addTKZChunk(c tkz.Chunk) {
	size := c.End() - c.Offset
	r.addRow(len(r.Rows), c.Offset, c.Model, c.Ticks, size, quotient(size, c.Ticks, 3), tkzTime(c.MinTime), tkzTime(c.MaxTime),
		c.Digits, c.PriceStep, c.TimeStep, c.Modulus, c.Escapes, c.TableBits)
	if c.Model == tkz.OriginalModelVersion {
		r.Notes = []string{"The payloads cannot be decoded: " + plaintkz.OpaqueReason + "."}
	}
}

func (r *Report) finishTKZ(index *tkz.Index, size int64) {
	r.Header = []string{
		"chunk", "offset", "model", "ticks", "bytes", "bytes a tick", "from (UTC)", "to (UTC)",
		"digits", "price step", "time step", "modulus", "escapes", "table_bits",
	}
	ticks, digits := int64(0), "unknown"
	for _, c := range index.Chunks {
		ticks += c.Ticks
	}
	if index.Header.Digits != -1 {
		digits = fmt.Sprint(index.Header.Digits)
	}
	r.summarize("symbol: %q; digits: %s", index.Header.Symbol, digits)
	r.summarize("chunks: %d; ticks: %d; bytes: %d; bytes a tick: %s", len(index.Chunks), ticks, size, quotient(size, ticks, 3))
}

func tkzTime(ms int64) string { return showTime(ms, time.Millisecond) }
