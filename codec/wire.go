package codec

import (
	"encoding/binary"
	"fmt"

	"github.com/tickproof/tickproof/codec/gorilla"
	"github.com/tickproof/tickproof/codec/tickpack"
	"github.com/tickproof/tickproof/internal/plain"
	"github.com/tickproof/tickproof/internal/plain/plaincolumns"
	"github.com/tickproof/tickproof/internal/words"
)

// The functions here give a typed codec, or a plain reader or writer, the signature that the table uses.

type (
	wireEncoder = func(dst, values []byte, p Params) ([]byte, error)
	wireDecoder = func(buf, stream []byte, p Params, limit int) ([]byte, error)
	plainReader = func(stream []byte, p Params, options plain.Options) *plain.Reading
	plainWriter = func(values []byte, p Params, choose plain.Chooser) ([]byte, error)
)

func encodeRows[T any](encode func([]byte, []T, Params) ([]byte, error)) wireEncoder {
	rowBytes := binary.Size(*new(T))
	return func(dst, values []byte, p Params) ([]byte, error) {
		if len(values)%rowBytes != 0 {
			return dst, fmt.Errorf("%d bytes are not whole rows of %d bytes", len(values), rowBytes)
		}
		return encode(dst, words.Rows[T](values), p)
	}
}

func encodeWithStart(encode func([]byte, int64, []gorilla.Point) ([]byte, error)) wireEncoder {
	return encodeRows(func(dst []byte, points []gorilla.Point, p Params) ([]byte, error) {
		start, err := p.Int(ParamStart, gorilla.DefaultStart(points))
		if err != nil {
			return dst, err
		}
		return encode(dst, start, points)
	})
}

func encodeInBlocks[T any](encode func([]byte, []T, uint64) ([]byte, error)) wireEncoder {
	return encodeRows(func(dst []byte, rows []T, p Params) ([]byte, error) {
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

// encodeAlways is for an encoder that has no parameters and refuses nothing.
func encodeAlways[T any](encode func([]byte, []T) []byte) wireEncoder {
	return encodeRows(func(dst []byte, rows []T, _ Params) ([]byte, error) { return encode(dst, rows), nil })
}

func readWithoutParams(read func([]byte, plain.Options) *plain.Reading) plainReader {
	return func(stream []byte, _ Params, options plain.Options) *plain.Reading { return read(stream, options) }
}

func writeWithoutParams(write func([]byte, plain.Chooser) ([]byte, error)) plainWriter {
	return func(values []byte, _ Params, choose plain.Chooser) ([]byte, error) { return write(values, choose) }
}

func writeInBlocks(write func([]byte, uint64, plain.Chooser) ([]byte, error)) plainWriter {
	return func(values []byte, p Params, choose plain.Chooser) ([]byte, error) {
		size, err := blockSize(p, plaincolumns.DefaultBlock)
		if err != nil {
			return nil, err
		}
		return write(values, size, choose)
	}
}
