package filecodec

import (
	"errors"
	"fmt"
	"io"
	"math/bits"
	"slices"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/codec/codecerr"
)

// wholeEncoder gathers the values of a format that is coded in one call.
type wholeEncoder struct {
	format *codec.Format
	params codec.Params
	dst    io.Writer
	values []byte
}

func (w *wholeEncoder) Write(values []byte) (int, error) {
	limit := maxRows
	if w.format.MaxRows > 0 {
		limit = w.format.MaxRows
	}
	if w.format.Kind.Rows(w.values)+w.format.Kind.Rows(values) > limit {
		return 0, fmt.Errorf("a %s stream takes at most %d rows, and the input has more; split it", w.format.Name, limit)
	}
	if len(w.values)+len(values) > cap(w.values) {
		w.values = slices.Grow(w.values, max(len(values), len(w.values)/2))
	}
	w.values = append(w.values, values...)
	return len(values), nil
}

func (w *wholeEncoder) Close() error {
	stream, err := w.format.Encode(nil, w.values, w.params)
	if refusal := new(codecerr.Error); errors.As(err, &refusal) && refusal.Row >= 0 && refusal.Row < w.format.Kind.Rows(w.values) {
		return fmt.Errorf("%s cannot hold tick %d of the input (%s): %s (%s)", w.format.Name, refusal.Row+1,
			w.format.Kind.FormatRow(w.values, refusal.Row), refusal.Detail, refusal.Rule)
	}
	if err != nil {
		return err
	}
	if rows := w.format.Kind.Rows(w.values); rows > RowLimit(len(stream)) {
		return fmt.Errorf("decode would not believe %d rows in %d bytes; use a smaller --block", rows, len(stream))
	}
	_, err = w.dst.Write(stream)
	return err
}

func (*wholeEncoder) Summary() []string { return nil }

// maxRows bounds the formats that are coded in memory: 2^28, or 2^25 with 32-bit addresses.
const maxRows = 1 << (22 + 3*bits.UintSize/32)

// RowLimit is the most rows that a stream of some size is believed to hold. It
// is above what the default block size can reach, and encode writes nothing
// beyond it, yet a few hostile bytes cannot ask for gigabytes.
func RowLimit(streamBytes int) int {
	return max(codecerr.DefaultLimit, 256*min(streamBytes, maxRows/256))
}
