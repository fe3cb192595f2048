package codec

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"net/url"
	"slices"

	"github.com/tickproof/tickproof/codec/codecerr"
	"github.com/tickproof/tickproof/codec/tkz"
	"github.com/tickproof/tickproof/internal/plain"
	"github.com/tickproof/tickproof/internal/plain/plaintkz"
	"github.com/tickproof/tickproof/internal/words"
)

var tkzFormat = &Format{
	Name:        "tkz",
	Schema:      QuoteSchema,
	Magic:       tkz.Magic,
	SlowToWrite: true,
	SlowToCode:  true,
	Params: []Param{
		{Name: "chunk", Op: Encode, Samples: []string{"16", "100", "255", "256", "1000", "65536"},
			Help: "`rows` to a chunk", Pinned: "100000"},
		{Name: "table_bits", Op: Encode, Samples: []string{"16", "17", "18"},
			Help: "`log2` of the size of the model's table, 16 to 26", Pinned: "20"},
		{Name: ParamSymbol, Op: Encode, Samples: []string{"EURUSD", "US500.cash"},
			Help: "the instrument's `name`, at most 32 bytes"},
		{Name: "digits", Op: Encode, Samples: []string{"-1", "2", "5"},
			Help: "the instrument's `decimals`, for the header only"},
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
	Read: readWithoutParams(plaintkz.Read),
	Write: func(values []byte, p Params, choose plain.Chooser) ([]byte, error) {
		o, err := tkzOptions(p)
		if err != nil {
			return nil, err
		}
		return plaintkz.Write(values, plaintkz.Params{Chunk: o.Chunk, TableBits: o.TableBits, Symbol: o.Symbol, Digits: *o.Digits}, choose)
	},
	StreamParams: tkzStreamParams,
	Inspect:      inspectTKZ,
	Diverge:      plaintkz.Diverge,
	Streaming:    tkzStreaming,
	Archive:      tkzArchive,
	ModelRule:    "TKZ-MODEL",
	Variant:      tkzOriginalModel,
	Repair:       plaintkz.Repair,
}

// tkzOriginalModel is the model of the MQL5 original, which a port claims with model=1.
var tkzOriginalModel = &Variant{
	Unreadable:   plaintkz.OpaqueReason,
	Checksummed:  true,
	CheckHeaders: plaintkz.Audit,
	Mislabelled:  plaintkz.Mislabelled,
	Rule:         "TKZ-MODEL-WRITTEN",
	Unclaimed:    "the encoder writes model version 1 instead of 129; a port of the MQL5 original says so with the claim model=1",
	NotWritten:   "the port claims model=1, and its encoder writes model version 129",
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

func inspectTKZ(stream *io.SectionReader, _ int, each func(any)) (any, error) {
	index, err := tkz.ReadIndex(stream, stream.Size())
	if index == nil {
		return nil, err
	}
	for _, chunk := range index.Chunks {
		each(chunk)
	}
	return index, err
}
