package codec

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"strconv"
	"time"

	"github.com/tickproof/tickproof/codec/codecerr"
	"github.com/tickproof/tickproof/codec/gorilla"
	"github.com/tickproof/tickproof/codec/tickpack"
	"github.com/tickproof/tickproof/internal/plain/plaincolumns"
	"github.com/tickproof/tickproof/internal/words"
)

var (
	// A start fits only the times just after it, so it has no samples.
	startParam = Param{Name: ParamStart, Op: Encode, Default: func(values []byte) int64 {
		return gorilla.DefaultStart(words.Rows[gorilla.Point](values))
	}}
	blockParam = Param{Name: ParamBlock, Op: Encode, Samples: []string{"1", "2", "3", "7", "8", "16", "64", "127", "128", "1024", "4096"},
		Default: func([]byte) int64 { return tickpack.DefaultBlockSize }}
)

var gorillaFormat = &Format{
	Name:     "gorilla",
	Kind:     Points,
	Schema:   PointSchema,
	TimeUnit: time.Second,
	Params:   []Param{startParam, {Name: ParamCount, Op: Decode}},
	Encode:   encodeWithStart(gorilla.AppendBlock),
	Decode: func(buf, stream []byte, p Params, limit int) ([]byte, error) {
		count, err := pointCount(p)
		if err != nil {
			return nil, err
		}
		return inWireForm(gorilla.DecodeBlock(words.Scratch[gorilla.Point](buf), stream, count, limit))
	},
	StreamParams: startInHeader(8),
	Read:         readGorilla,
	Write:        writeWithStart(plaincolumns.WriteGorilla),
}

var gorillaTSZFormat = &Format{
	Name:         "gorilla-tsz",
	Kind:         Points,
	Schema:       PointSchema,
	TimeUnit:     time.Second,
	Params:       []Param{startParam},
	Encode:       encodeWithStart(gorilla.AppendTSZ),
	Decode:       decodeRows(gorilla.DecodeTSZ),
	StreamParams: startInHeader(4),
	Read:         readWithoutParams(plaincolumns.ReadTSZ),
	Write:        writeWithStart(plaincolumns.WriteTSZ),
}

var gorillaPrometheusFormat = &Format{
	Name:     "gorilla-prometheus",
	Kind:     Points,
	Schema:   PointSchema,
	TimeUnit: time.Millisecond,
	MaxRows:  math.MaxUint16,
	Encode: encodeRows(Points, func(dst []byte, points []gorilla.Point, _ Params) ([]byte, error) {
		return gorilla.AppendPrometheus(dst, points)
	}),
	Decode: decodeRows(gorilla.DecodePrometheus),
	Read:   readWithoutParams(plaincolumns.ReadPrometheus),
	Write:  writeWithoutParams(plaincolumns.WritePrometheus),
}

var gorillaXORFormat = &Format{
	Name:   "gorilla-xor",
	Kind:   Floats,
	Schema: FloatSchema,
	Encode: encodeRows(Floats, func(dst []byte, values []float64, _ Params) ([]byte, error) {
		return gorilla.AppendXOR(dst, values), nil
	}),
	Decode: decodeRows(gorilla.DecodeXOR),
	Read:   readWithoutParams(plaincolumns.ReadXOR),
	Write:  writeWithoutParams(plaincolumns.WriteXOR),
}

var tickpackPriceFormat = &Format{
	Name:         "tickpack-price",
	Kind:         Floats,
	Schema:       FloatSchema,
	Fallback:     "gorilla-xor",
	PriceGrid:    true,
	Params:       []Param{blockParam},
	Encode:       encodeInBlocks(Floats, tickpack.AppendPrices),
	Decode:       decodeRows(tickpack.DecodePrices),
	StreamParams: blockInHeader,
	Inspect:      inspectPrices,
	Read:         readWithoutParams(plaincolumns.ReadPrice),
	Write:        writeInBlocks(plaincolumns.WritePrice),
}

var tickpackTimeFormat = &Format{
	Name:   "tickpack-time",
	Kind:   Ints,
	Column: ColumnTime,
	Schema: TimeSchema,
	Encode: encodeRows(Ints, func(dst []byte, times []int64, _ Params) ([]byte, error) {
		return tickpack.AppendTimes(dst, times), nil
	}),
	Decode: decodeRows(tickpack.DecodeTimes),
	Read:   readWithoutParams(plaincolumns.ReadTime),
	Write:  writeWithoutParams(plaincolumns.WriteTime),
}

var tickpackSizeFormat = &Format{
	Name:         "tickpack-size",
	Kind:         Ints,
	Column:       ColumnSize,
	Schema:       SizeSchema,
	Params:       []Param{blockParam},
	Encode:       encodeInBlocks(Ints, tickpack.AppendSizes),
	Decode:       decodeRows(tickpack.DecodeSizes),
	StreamParams: blockInHeader,
	Read:         readWithoutParams(plaincolumns.ReadSize),
	Write:        writeInBlocks(plaincolumns.WriteSize),
}

type (
	wireEncoder = func(dst, values []byte, p Params) ([]byte, error)
	wireDecoder = func(buf, stream []byte, p Params, limit int) ([]byte, error)
)

func encodeRows[T any](kind Kind, encode func([]byte, []T, Params) ([]byte, error)) wireEncoder {
	rowBytes := kind.RowBytes()
	return func(dst, values []byte, p Params) ([]byte, error) {
		if len(values)%rowBytes != 0 {
			return dst, fmt.Errorf("%d bytes of %s are not whole rows of %d bytes", len(values), kind, rowBytes)
		}
		return encode(dst, words.Rows[T](values), p)
	}
}

func encodeWithStart(encode func([]byte, int64, []gorilla.Point) ([]byte, error)) wireEncoder {
	return encodeRows(Points, func(dst []byte, points []gorilla.Point, p Params) ([]byte, error) {
		start, err := p.Int(ParamStart, gorilla.DefaultStart(points))
		if err != nil {
			return dst, err
		}
		return encode(dst, start, points)
	})
}

func encodeInBlocks[T any](kind Kind, encode func([]byte, []T, uint64) ([]byte, error)) wireEncoder {
	return encodeRows(kind, func(dst []byte, rows []T, p Params) ([]byte, error) {
		size, err := blockSize(p, tickpack.DefaultBlockSize)
		if err != nil {
			return dst, err
		}
		return encode(dst, rows, size)
	})
}

func decodeRows[T any](decode func([]T, []byte, int) ([]T, error)) wireDecoder {
	return func(buf, stream []byte, _ Params, limit int) ([]byte, error) {
		return inWireForm(decode(words.Scratch[T](buf), stream, limit))
	}
}

func inWireForm[T any](rows []T, err error) ([]byte, error) {
	if err != nil {
		return nil, err
	}
	return words.Wire(rows), nil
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
		err = errors.New("a gorilla stream does not say how many points it holds: give the parameter count, 0 or more")
	}
	return int(min(count, math.MaxInt)), err
}

func startInHeader(size int) func([]byte) Params {
	return func(stream []byte) Params {
		if len(stream) < size {
			return nil
		}
		var start [8]byte
		copy(start[8-size:], stream)
		return Params{}.With(ParamStart, int64(binary.BigEndian.Uint64(start[:])))
	}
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
