package filecodec

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/csvimport"
)

// settleColumns finds the columns of a table before its input is read: those of the file that is
// appended to, or else those that the user has listed with their types. It may find none.
func (e *Encoding) settleColumns() error {
	e.Params = maps.Clone(e.Params)
	if e.Params == nil {
		e.Params = codec.Params{}
	}
	if schema, err := typedColumns(e.Ticks.Columns); err != nil {
		return err
	} else if schema != nil {
		e.Params[codec.ParamColumns], e.Ticks.Columns = schema.ColumnList(), ""
		e.Format, _ = e.Format.For(e.Params)
	}
	if !e.Append {
		return nil
	}
	head, err := headOf(e.Out)
	stored := e.Format.StreamParams(head)
	if err != nil || stored == nil { // a damaged header is refused once the file is locked
		return err
	}
	if listed, given := e.Params[codec.ParamColumns]; given && listed != stored[codec.ParamColumns] {
		return fmt.Errorf("%s has the columns %s; leave out %s", e.Out, stored[codec.ParamColumns], optColumns)
	}
	e.Params[codec.ParamColumns], e.Params[codec.ParamUnit] = stored[codec.ParamColumns], stored[codec.ParamUnit]
	if e.Format = e.Format.ForStream(head); csvimport.UnitOfFirstTime(e.Format) == 0 {
		e.storedUnit = csvimport.LikelyUnit(e.Format.Archive.FirstTime(head))
	}
	return nil
}

// typedColumns parses a list of columns with their types. It returns nil for any other list.
func typedColumns(list string) (*codec.Schema, error) {
	if !strings.Contains(list, ":") || strings.Contains(list, "=") {
		return nil, nil
	}
	schema, err := codec.ParseColumns(list)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", optColumns, err)
	}
	return schema, nil
}

// TicksForStored returns the options that read a tick file for a stored stream of format f.
// A table has its types already, so a list of typed columns can only repeat them.
func TicksForStored(f *codec.Format, o csvimport.Options) (csvimport.Options, error) {
	if !f.IsTable() {
		return o, nil
	}
	schema, err := typedColumns(o.Columns)
	if schema == nil {
		return o, err
	}
	if stored := f.Schema.ColumnList(); schema.ColumnList() != stored {
		return o, fmt.Errorf("the table has the columns %s; leave out %s", stored, optColumns)
	}
	o.Columns = ""
	return o, nil
}

// timeColumn returns the column that a range of times goes by, or -1.
func timeColumn(f *codec.Format) int {
	return slices.IndexFunc(f.Schema.Columns(), func(c codec.Column) bool { return c.Type == codec.Time })
}

// checkUnit refuses first rows whose times are plainly in another unit than those that they would follow.
func (e *Encoding) checkUnit(values []byte) error {
	if e.storedUnit == 0 || len(values) == 0 {
		return nil
	}
	added := csvimport.LikelyUnit(int64(e.Format.Schema.Word(values, 0, timeColumn(e.Format))))
	if added == 0 || added == e.storedUnit {
		return nil
	}
	return fmt.Errorf("nothing was appended: the times in %s look like %v, and the new ones like %v\n"+
		"times are converted only for a table that states its unit, as one does that is made with %s",
		e.Out, e.storedUnit, added, optTimeUnit)
}

// headOf returns the first bytes of a file, or none if there is no such file.
func headOf(path string) ([]byte, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // only read
	return io.ReadAll(io.LimitReader(file, codec.HeadBytes))
}

// takesFileColumns reports whether the input's own columns are to be stored.
func (e *Encoding) takesFileColumns() bool {
	return e.Format.IsTable() && e.Params[codec.ParamColumns] == ""
}

// adoptColumns completes the parameters of a table from a reader that has given its first rows.
func (e *Encoding) adoptColumns(reader *csvimport.Reader) {
	e.Params[codec.ParamColumns] = reader.Schema().ColumnList()
	if _, stored := e.Params[codec.ParamUnit]; !stored {
		e.Params[codec.ParamUnit] = reader.Unit().Symbol()
	}
	e.Format, _ = e.Format.For(e.Params)
}

// selectColumns narrows the format to the columns that the user wants.
func (r *decodingRun) selectColumns() error {
	all := r.Format.Schema.Columns()
	var items []string
	for name := range strings.SplitSeq(r.Columns, ",") {
		name = strings.TrimSpace(name)
		i := slices.IndexFunc(all, func(c codec.Column) bool { return strings.EqualFold(c.Name, name) })
		if i < 0 {
			return fmt.Errorf("%s: %s has no column %q; it has %s", optColumns, r.src.in.Name, name, r.Format.Schema.ColumnList())
		}
		r.want.Columns, items = append(r.want.Columns, name), append(items, all[i].String())
	}
	narrowed, err := r.Format.For(codec.Params{codec.ParamColumns: strings.Join(items, ",")})
	r.Format = narrowed
	return err
}

// noteNarrowTypes says how to get back the types that encode would not choose for a CSV file.
func (r *decodingRun) noteNarrowTypes() {
	if slices.ContainsFunc(r.Format.Schema.Columns(), func(c codec.Column) bool { return c.Type.Bits < 64 }) {
		r.notes = append(r.notes, "CSV does not hold the columns' types; encode takes them as "+
			optColumns.With(r.Format.Schema.ColumnList()))
	}
}
