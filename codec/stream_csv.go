package codec

import (
	"io"

	"github.com/tickproof/tickproof/codec/tickcsv"
)

var csvStreaming = &Streaming{
	NewEncoder: func(dst io.Writer, p Params) (io.WriteCloser, error) {
		size, err := csvBlockSize(p)
		if err != nil {
			return nil, err
		}
		w, err := tickcsv.NewWriterSize(dst, size)
		return csvEncoder{w}, err
	},
	Decode: func(dst io.Writer, src io.Reader, _ int) error {
		_, err := tickcsv.NewReader(src).WriteTo(dst)
		return err
	},
}

type csvEncoder struct{ *tickcsv.Writer }

func (e csvEncoder) Totals() any { return e.Stats() }
