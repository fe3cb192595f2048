package filecodec

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/csvimport"
	"github.com/tickproof/tickproof/internal/option"
)

const timeUnitOption option.Name = "time-unit"

// CSVWriter writes a format's values as CSV that a [csvimport.Reader] for the same format
// turns into the same bits, with no options.
type CSVWriter struct {
	dst    io.Writer
	schema *codec.Schema
	buf    []byte
}

// NewCSVWriter starts a file. For a format that has no unit of time, timeUnit may
// name the one to put in the header.
func NewCSVWriter(dst io.Writer, f *codec.Format, timeUnit string) (*CSVWriter, error) {
	given, err := csvimport.ParseUnit(timeUnit)
	if err != nil {
		return nil, err
	}
	own, columns := csvimport.UnitOf(f), f.Schema.Columns()
	names := make([]string, len(columns))
	for i, column := range columns {
		switch names[i] = column.Name; {
		case f.IsTable() && column.Type == codec.Time:
			if name := csvimport.NameWithUnit(column.Name, max(own, given)); !slices.ContainsFunc(columns,
				func(c codec.Column) bool { return strings.EqualFold(c.Name, name) }) {
				names[i] = name
			}
		case f.IsTable(): // the names are the user's
		case column.Takes(codec.RoleTime) && column.Unit == 0:
			names[i] = strings.TrimSuffix("time_"+max(own, given).Symbol(), "_")
		case column.Role == codec.RoleSize:
			names[i] = "size"
		}
	}
	switch {
	case given != 0 && own != 0 && given != own:
		return nil, fmt.Errorf("the times of %s are in %v; leave out %s", f.Name, own, timeUnitOption)
	case given != 0 && !f.Schema.Has(codec.RoleTime):
		return nil, fmt.Errorf("%s holds no times; leave out %s", f.Name, timeUnitOption)
	}
	return &CSVWriter{dst, f.Schema, []byte(strings.Join(names, ",") + "\n")}, nil
}

// Write takes whole rows in wire form.
func (w *CSVWriter) Write(values []byte) (int, error) {
	rowBytes := w.schema.RowBytes()
	if len(values)%rowBytes != 0 {
		return 0, fmt.Errorf("%d bytes are not whole rows of %d", len(values), rowBytes)
	}
	for row := range len(values) / rowBytes {
		for i, column := range w.schema.Columns() {
			switch word := w.schema.Word(values, row, i); {
			case w.schema.IsNull(values, row, i):
				if len(w.schema.Columns()) == 1 { // a blank line would be no row
					w.buf = append(w.buf, `""`...)
				}
			case column.IsFloat():
				w.buf = appendFloat(w.buf, word, column.Type)
			case column.Type.Signed:
				w.buf = strconv.AppendInt(w.buf, int64(word), 10)
			default:
				w.buf = strconv.AppendUint(w.buf, word, 10)
			}
			w.buf = append(w.buf, ',')
		}
		w.buf[len(w.buf)-1] = '\n'
		if len(w.buf) >= 256<<10 {
			if err := w.Flush(); err != nil {
				return row * rowBytes, err
			}
		}
	}
	return len(values), nil
}

// Flush writes what is buffered. It must follow the last Write.
func (w *CSVWriter) Flush() error {
	_, err := w.dst.Write(w.buf)
	w.buf = w.buf[:0]
	return err
}

func appendFloat(dst []byte, bits uint64, t *codec.ColumnType) []byte {
	v := t.Float(bits)
	switch size := math.Abs(v); {
	case t.Bits == 64 && bits == csvimport.QuietNaN, t.Bits == 32 && bits == csvimport.QuietNaN32:
		return append(dst, "NaN"...)
	case math.IsNaN(v):
		return fmt.Appendf(dst, "NaN(0x%x)", bits)
	case math.IsInf(v, 1):
		return append(dst, "Inf"...)
	case v == 0 && bits != 0: // programs that take "-0" for an integer lose its sign
		return append(dst, "-0.0"...)
	case size == 0 || size >= 1e-9 && size < 1e15:
		return strconv.AppendFloat(dst, v, 'f', -1, t.Bits)
	}
	return strconv.AppendFloat(dst, v, 'e', -1, t.Bits)
}
