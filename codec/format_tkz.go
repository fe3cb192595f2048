package codec

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"net/url"
	"slices"
	"time"

	"github.com/tickproof/tickproof/codec/codecerr"
	"github.com/tickproof/tickproof/codec/tkz"
	"github.com/tickproof/tickproof/internal/plain"
	"github.com/tickproof/tickproof/internal/plain/plaintkz"
	"github.com/tickproof/tickproof/internal/words"
)

var tkzFormat = &Format{
	Name:        "tkz",
	Kind:        Quotes,
	Schema:      QuoteSchema,
	Magic:       tkz.Magic,
	SlowToWrite: true,
	Params: []Param{
		{Name: "chunk", Op: Encode, Samples: []string{"16", "100", "255", "256", "1000", "65536"}, Usual: "100000"},
		{Name: "table_bits", Op: Encode, Samples: []string{"16", "17", "18"}, Usual: "20"},
		{Name: ParamSymbol, Op: Encode, Samples: []string{"EURUSD", "US500.cash"}},
		{Name: "digits", Op: Encode, Samples: []string{"-1", "2", "5"}},
	},
	Encode: func(dst, values []byte, p Params) ([]byte, error) {
		options, err := tkzOptions(p)
		if err != nil {
			return dst, err
		}
		return tkz.Encode(dst, words.Rows[tkz.Tick](values), options)
	},
	Decode: func(buf, stream []byte, _ Params, limit int) ([]byte, error) {
		ticks, err := tkz.Decode(words.Scratch[tkz.Tick](buf), stream, limit)
		return words.Wire(ticks), err
	},
	Read: func(stream []byte, _ Params, options plain.Options) *plain.Reading {
		return plaintkz.Read(stream, options)
	},
	Write: func(values []byte, p Params, choose plain.Chooser) ([]byte, error) {
		o, err := tkzOptions(p)
		if err != nil {
			return nil, err
		}
		return plaintkz.Write(values, plaintkz.Params{Chunk: o.Chunk, TableBits: o.TableBits, Symbol: o.Symbol, Digits: *o.Digits}, choose)
	},
	StreamParams: tkzStreamParams,
	Inspect:      inspectTKZ,
	Diverge:      func(want, got []byte) *Divergence { return (*Divergence)(plaintkz.Diverge(want, got)) },
	Streaming:    tkzStreaming,
	Archive:      tkzArchive,
	ModelRule:    "TKZ-MODEL",
	Audit:        plaintkz.Audit,
	Repair:       plaintkz.Repair,
}

func tkzOptions(p Params) (o tkz.Options, err error) {
	within := func(name string, fallback, low, high int64) int {
		value, bad := p.Int(name, fallback)
		if _, given := p[name]; given && bad == nil && (value < low || value > high) {
			bad = codecerr.Refused("TKZ-PARAMETER-RANGE", -1, "%s is %d to %d, not %d", name, low, high, value)
		}
		if err == nil {
			err = bad
		}
		return int(value)
	}
	if o.Symbol, err = url.PathUnescape(p[ParamSymbol]); err != nil {
		return o, fmt.Errorf("parameter symbol: %w; write a percent sign as %%25", err)
	}
	o.Chunk = within("chunk", 0, 1, tkz.MaxChunk)
	o.TableBits = within("table_bits", 0, tkz.MinTableBits, tkz.MaxTableBits)
	o.Digits = new(int32(within("digits", -1, math.MinInt32, math.MaxInt32)))
	return o, err
}

func tkzStreamParams(stream []byte) Params {
	index, _ := tkz.ReadIndex(bytes.NewReader(stream), int64(len(stream)))
	if index == nil {
		return nil
	}
	p := Params{}.With("digits", int64(index.Header.Digits))
	if index.Header.Symbol != "" {
		p[ParamSymbol] = url.PathEscape(index.Header.Symbol)
	}
	if len(index.Chunks) == 0 {
		return p
	}
	first := index.Chunks[0]
	p = p.With("chunk", min(max(first.Ticks, 1), tkz.MaxChunk))
	// Tables of several sizes can only come from the default.
	if !slices.ContainsFunc(index.Chunks, func(c tkz.Chunk) bool { return c.TableBits != first.TableBits }) {
		p = p.With("table_bits", int64(first.TableBits))
	}
	return p
}

// inspectTKZ returns the chunks before a bad one with its error.
func inspectTKZ(stream *io.SectionReader, _ Params) (*Inspection, error) {
	index, err := tkz.ReadIndex(stream, stream.Size())
	if index == nil {
		return nil, err
	}
	out := &Inspection{Header: []string{
		"chunk", "offset", "model", "ticks", "bytes", "bytes a tick", "from (UTC)", "to (UTC)",
		"digits", "price step", "time step", "modulus", "escapes", "table_bits",
	}}
	var ticks int64
	for i, c := range index.Chunks {
		var row []string
		for _, cell := range []any{
			i, c.Offset, c.Model, c.Ticks, c.End() - c.Offset, bytesATick(c.End()-c.Offset, c.Ticks), tkzTime(c.MinTime), tkzTime(c.MaxTime),
			c.Digits, c.PriceStep, c.TimeStep, c.Modulus, c.Escapes, c.TableBits,
		} {
			row = append(row, fmt.Sprint(cell))
		}
		out.Rows, ticks = append(out.Rows, row), ticks+c.Ticks
		if c.Model == tkz.OriginalModelVersion {
			out.Notes = []string{"The payloads cannot be decoded: " + plaintkz.OpaqueReason + "."}
		}
	}
	digits := "unknown"
	if index.Header.Digits != -1 {
		digits = fmt.Sprint(index.Header.Digits)
	}
	out.Summary = []string{
		fmt.Sprintf("symbol: %q; digits: %s", index.Header.Symbol, digits),
		fmt.Sprintf("chunks: %d; ticks: %d; bytes: %d; bytes a tick: %s", len(index.Chunks), ticks, stream.Size(), bytesATick(stream.Size(), ticks)),
	}
	return out, err
}

func bytesATick(size, ticks int64) string {
	if ticks == 0 {
		return "-"
	}
	return fmt.Sprintf("%.3f", float64(size)/float64(ticks))
}

// tkzTime shows milliseconds as a date, if its year has four digits.
func tkzTime(ms int64) string {
	if ms < 0 || ms >= 253402300800000 {
		return fmt.Sprint(ms)
	}
	return time.UnixMilli(ms).UTC().Format("2006-01-02 15:04:05.000")
}
