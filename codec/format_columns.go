package codec

import (
	"encoding/binary"
	"errors"
	"io"
	"math"
	"strconv"
	"time"

	"github.com/tickproof/tickproof/codec/codecerr"
	"github.com/tickproof/tickproof/codec/gorilla"
	"github.com/tickproof/tickproof/codec/tickpack"
	"github.com/tickproof/tickproof/internal/plain/layout"
	"github.com/tickproof/tickproof/internal/plain/plaincolumns"
	"github.com/tickproof/tickproof/internal/words"
)

var (
	// The start must lie shortly before the first time, so the fuzzer cannot draw it from fixed samples.
	startParam = Param{Name: ParamStart, Op: Encode,
		Help:    "the `time` in the block's header, in seconds; by default the first time, rounded down to two hours",
		Default: layout.DefaultStart}
	countParam = Param{Name: ParamCount, Op: Decode, Help: "the `rows` in a stream that does not say so itself"}
	blockParam = Param{Name: ParamBlock, Op: Encode, Help: "the `size` of a block: values, or bytes of text",
		Samples: []string{"1", "2", "3", "7", "8", "16", "64", "127", "128", "1024", "4096"},
		Default: func([]byte) int64 { return tickpack.DefaultBlockSize }}
)

var gorillaFormat = withNamedLayout(Format{
	Name:     "gorilla",
	TimeUnit: time.Second,
	Encode:   encodeWithStart(gorilla.AppendBlock),
	Decode: func(buf, stream []byte, p Params, limit int) ([]byte, error) {
		count, err := pointCount(p)
		if err != nil {
			return nil, err
		}
		return inWireForm(gorilla.DecodeBlock(words.Scratch[gorilla.Point](buf), stream, count, limit))
	},
})

var gorillaTSZFormat = withNamedLayout(Format{
	Name:     "gorilla-tsz",
	TimeUnit: time.Second,
	Encode:   encodeWithStart(gorilla.AppendTSZ),
	Decode:   decodeRows(gorilla.DecodeTSZ),
})

var gorillaPrometheusFormat = withNamedLayout(Format{
	Name:     "gorilla-prometheus",
	TimeUnit: time.Millisecond,
	Encode: encodeRows(func(dst []byte, points []gorilla.Point, _ Params) ([]byte, error) {
		return gorilla.AppendPrometheus(dst, points)
	}),
	Decode: decodeRows(gorilla.DecodePrometheus),
})

var gorillaXORFormat = withNamedLayout(Format{
	Name:   "gorilla-xor",
	Encode: encodeAlways(gorilla.AppendXOR),
	Decode: decodeRows(gorilla.DecodeXOR),
})

var tickpackPriceFormat = &Format{
	Name:         "tickpack-price",
	Schema:       FloatSchema,
	Fallback:     "gorilla-xor",
	PriceGrid:    true,
	Params:       []Param{blockParam},
	Encode:       encodeInBlocks(tickpack.AppendPrices),
	Decode:       decodeRows(tickpack.DecodePrices),
	StreamParams: blockInHeader,
	Inspect:      inspectPrices,
	Read:         readWithoutParams(plaincolumns.ReadPrice),
	Write:        writeInBlocks(plaincolumns.WritePrice),
}

var tickpackTimeFormat = &Format{
	Name:   "tickpack-time",
	Schema: TimeSchema,
	Encode: encodeAlways(tickpack.AppendTimes),
	Decode: decodeRows(tickpack.DecodeTimes),
	Read:   readWithoutParams(plaincolumns.ReadTime),
	Write:  writeWithoutParams(plaincolumns.WriteTime),
}

var tickpackSizeFormat = &Format{
	Name:         "tickpack-size",
	Schema:       SizeSchema,
	Params:       []Param{blockParam},
	Encode:       encodeInBlocks(tickpack.AppendSizes),
	Decode:       decodeRows(tickpack.DecodeSizes),
	StreamParams: blockInHeader,
	Read:         readWithoutParams(plaincolumns.ReadSize),
	Write:        writeInBlocks(plaincolumns.WriteSize),
}

// PriceTotals is what [Format.Inspect] returns for a format with [Format.PriceGrid].
type PriceTotals struct{ Values, Blocks, GridBlocks int }

func inspectPrices(source *io.SectionReader, limit int, each func(any)) (any, error) {
	stream := make([]byte, source.Size())
	if _, err := io.ReadFull(source, stream); err != nil {
		return nil, err
	}
	var totals PriceTotals
	_, err := tickpack.DecodePricesFunc(nil, stream, limit, func(b tickpack.Block) {
		totals.Values, totals.Blocks = totals.Values+b.Len, totals.Blocks+1
		if each(b); b.Path == tickpack.Grid {
			totals.GridBlocks++
		}
	})
	if err != nil {
		return nil, err
	}
	return totals, nil
}

func blockSize(p Params, fallback uint64) (uint64, error) {
	text, ok := p[ParamBlock]
	if !ok {
		return fallback, nil
	}
	size, err := strconv.ParseUint(text, 10, 64)
	if err != nil {
		return 0, codecerr.Refused("BLOCK-SIZE-REFUSE", -1, "parameter %s=%q is not a whole number from 1 to 2^64-1", ParamBlock, text)
	}
	return size, nil
}

func pointCount(p Params) (int, error) {
	count, err := p.Int(ParamCount, -1)
	if err == nil && count < 0 {
		err = errors.New("a stream of this format does not say how many rows it holds: give the parameter count, 0 or more")
	}
	return int(min(count, math.MaxInt)), err
}

// blockInHeader leaves out a block size of 0, which is valid in an empty stream
// but which the encoder refuses.
func blockInHeader(stream []byte) Params {
	_, countBytes := binary.Uvarint(stream)
	if countBytes <= 0 {
		return nil
	}
	size, _ := binary.Uvarint(stream[countBytes:])
	if size == 0 {
		return nil
	}
	return Params{ParamBlock: strconv.FormatUint(size, 10)}
}
