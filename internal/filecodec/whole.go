package filecodec

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/codec/codecerr"
)

// wholeEncoder gathers the values of a format that is coded in one call.
type wholeEncoder struct {
	format *codec.Format
	params codec.Params
	dst    io.Writer
	limit  int      // the user's, on rows; 0 if none was given
	pieces [][]byte // joined only at the end, so that a refusal costs no more than the limit
	rows   int
}

func (w *wholeEncoder) Write(values []byte) (int, error) {
	w.rows += w.format.Schema.Rows(values)
	if most := cmp.Or(w.format.MaxRows, maxRows); w.rows > most {
		return 0, fmt.Errorf("a %s stream takes at most %d rows, and the input has more; split it", w.format.Name, most)
	}
	if limit := cmp.Or(w.limit, DefaultRows); w.rows > limit {
		return 0, fmt.Errorf("a %s stream is coded in memory, and the input has more than the limit of %d rows; "+
			"split it or, if there is memory for it, raise %s", w.format.Name, limit, OptLimit)
	}
	w.pieces = append(w.pieces, slices.Clone(values))
	return len(values), nil
}

func (w *wholeEncoder) Close() error {
	values := slices.Concat(w.pieces...)
	w.pieces = nil
	stream, err := w.format.Encode(nil, values, w.params)
	if refusal := new(codecerr.Error); errors.As(err, &refusal) && refusal.Row >= 0 && refusal.Row < w.rows {
		return fmt.Errorf("%s cannot hold tick %d of the input (%s): %s (%s)", w.format.Name, refusal.Row+1,
			w.format.Schema.FormatRow(values, refusal.Row), refusal.Detail, refusal.Rule)
	}
	if err != nil {
		return err
	}
	if w.rows > RowLimit(int64(len(stream))) {
		return fmt.Errorf("decode would not believe %d rows in %d bytes; use a smaller %s", w.rows, len(stream), ParamOption(codec.ParamBlock))
	}
	_, err = w.dst.Write(stream)
	return err
}
