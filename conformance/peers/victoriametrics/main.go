// Command victoriametrics serves VictoriaMetrics's block encoding at its full precision. Floats go through lib/decimal
// first, as they do in its storage.
//
// The database keeps the decimal exponent, the marshal type and the first value in a block header, apart from the
// encoded bytes. Here they stand in front of those bytes.
package main

import (
	"encoding/binary"
	"io"

	"github.com/VictoriaMetrics/VictoriaMetrics/lib/decimal"
	"github.com/VictoriaMetrics/VictoriaMetrics/lib/encoding"

	"github.com/tickproof/tickproof/conformance/internal/peer"
)

const (
	precisionBits = 64 // lossless, and the database's default
	exponentSize  = 2
	headerSize    = 1 + 8 // the marshal type and the first value
)

var mantissas []int64 // reused between calls

func main() {
	peer.Serve("victoriametrics", "github.com/VictoriaMetrics/VictoriaMetrics", peer.Formats{
		"any-ints":   peer.Reusing(peer.Codec(encodeInts, decodeInts)),
		"any-floats": peer.Reusing(peer.Codec(encodeFloats, decodeFloats)),
	})
}

func encodeInts(buf []byte, values []int64, _ int64) ([]byte, error) {
	stream, marshalType, first := encoding.MarshalValues(append(buf, make([]byte, headerSize)...), values, precisionBits)
	header := stream[len(buf):]
	header[0] = byte(marshalType)
	binary.LittleEndian.PutUint64(header[1:], uint64(first))
	return stream, nil
}

func decodeInts(buf []int64, stream []byte, count int) ([]int64, error) {
	if len(stream) < headerSize {
		return nil, io.ErrUnexpectedEOF
	}
	marshalType, first := encoding.MarshalType(stream[0]), int64(binary.LittleEndian.Uint64(stream[1:]))
	return encoding.UnmarshalValues(buf, stream[headerSize:], marshalType, first, count)
}

func encodeFloats(buf []byte, values []float64, _ int64) ([]byte, error) {
	var exponent int16
	mantissas, exponent = decimal.AppendFloatToDecimal(mantissas[:0], values)
	return encodeInts(binary.LittleEndian.AppendUint16(buf, uint16(exponent)), mantissas, 0)
}

func decodeFloats(buf []float64, stream []byte, count int) (_ []float64, err error) {
	if len(stream) < exponentSize {
		return nil, io.ErrUnexpectedEOF
	}
	if mantissas, err = decodeInts(mantissas[:0], stream[exponentSize:], count); err != nil {
		return nil, err
	}
	return decimal.AppendDecimalToFloat(buf, mantissas, int16(binary.LittleEndian.Uint16(stream))), nil
}
