package codec

import (
	"io"

	"github.com/tickproof/tickproof/codec/tickcsv"
	"github.com/tickproof/tickproof/internal/plain"
	"github.com/tickproof/tickproof/internal/plain/plaincsv"
)

var tickpackCSVFormat = &Format{
	Name:        "tickpack-csv",
	Schema:      TextSchema,
	Magic:       tickcsv.Magic,
	SlowToWrite: true,
	Params: []Param{{Name: ParamBlock, Op: Encode, Help: blockParam.Help,
		Samples: []string{"64", "100", "256", "1000", "4096", "65536"}}},
	Encode: func(dst, text []byte, p Params) ([]byte, error) {
		size, err := csvBlockSize(p)
		if err != nil {
			return dst, err
		}
		return tickcsv.EncodeSize(dst, text, size)
	},
	Decode: func(buf, stream []byte, _ Params, limit int) ([]byte, error) {
		return tickcsv.Decode(buf[:0], stream, limit)
	},
	Read: readWithoutParams(plaincsv.Read),
	Write: func(text []byte, p Params, choose plain.Chooser) ([]byte, error) {
		size, err := p.Int(ParamBlock, tickcsv.DefaultBlockSize)
		if err != nil {
			return nil, err
		}
		return plaincsv.Write(text, size, choose)
	},
	StreamParams: func(stream []byte) Params {
		size, err := tickcsv.BlockSize(stream)
		if err != nil {
			return nil
		}
		return Params{}.With(ParamBlock, int64(size))
	},
	Streaming: csvStreaming,
	Inspect: func(stream *io.SectionReader, _ int, each func(any)) (any, error) {
		totals, err := tickcsv.Inspect(stream, func(block tickcsv.Stats) { each(block) })
		if err != nil {
			return nil, err
		}
		return totals, nil
	},
	Repair: tickcsv.Repair,
}

// csvBlockSize returns the block parameter. A value that is out of range is still out
// of range as a 32-bit int, so that the codec refuses it.
func csvBlockSize(p Params) (int, error) {
	size, err := p.Int(ParamBlock, tickcsv.DefaultBlockSize)
	return int(min(max(size, 0), tickcsv.MaxBlockSize+1)), err
}
