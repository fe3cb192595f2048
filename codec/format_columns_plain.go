package codec

import (
	"github.com/tickproof/tickproof/codec/codecerr"
	"github.com/tickproof/tickproof/internal/plain"
	"github.com/tickproof/tickproof/internal/plain/plaincolumns"
)

type (
	plainReader = func(stream []byte, p Params, options plain.Options) *plain.Reading
	plainWriter = func(values []byte, p Params, choose plain.Chooser) ([]byte, error)
)

func readGorilla(stream []byte, p Params, options plain.Options) *plain.Reading {
	count, err := pointCount(p)
	if err != nil {
		return &plain.Reading{Err: codecerr.Refused("GORILLA-COUNT", -1, "%v", err)}
	}
	return plaincolumns.ReadGorilla(stream, uint64(count), options)
}

func readWithoutParams(read func([]byte, plain.Options) *plain.Reading) plainReader {
	return func(stream []byte, _ Params, options plain.Options) *plain.Reading { return read(stream, options) }
}

func writeWithoutParams(write func([]byte, plain.Chooser) ([]byte, error)) plainWriter {
	return func(values []byte, _ Params, choose plain.Chooser) ([]byte, error) { return write(values, choose) }
}

func writeWithStart(write func([]byte, int64, plain.Chooser) ([]byte, error)) plainWriter {
	return func(values []byte, p Params, choose plain.Chooser) ([]byte, error) {
		start, err := p.Int(ParamStart, plaincolumns.DefaultStart(values))
		if err != nil {
			return nil, err
		}
		return write(values, start, choose)
	}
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
