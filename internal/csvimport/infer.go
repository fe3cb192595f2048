package csvimport

import (
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/codec"
)

// NewTableReader prepares to read every column of src that holds numbers or times, under its
// own name; [Reader.Schema] has the columns. target is the format's name, for messages.
//
// Whole numbers are i64, or u64 if they need it, and prices and all other numbers f64. A column
// with empty cells allows nulls. The name of a time ends in its unit, if that is known. To learn
// this the file is read twice, from a temporary copy if src cannot seek.
func NewTableReader(src io.Reader, target string, o Options) (*Reader, error) {
	first, again, kept := twice(src)
	columns, fields, err := survey(first, target, o)
	var schema *codec.Schema
	if err == nil {
		schema, err = codec.ParseColumns(strings.Join(columns, ","))
	}
	if err == nil {
		src, err = again()
	}
	var r *Reader
	if err == nil {
		r, err = open(src, o)
	}
	if err != nil {
		kept.close()
		return nil, err
	}
	r.spools = append(r.spools, kept)
	r.setFields(target, schema, fields)
	return r, nil
}

// twice returns src, and a function that gives its bytes again once they have been read.
func twice(src io.Reader) (first io.Reader, again func() (io.Reader, error), kept *spool) {
	kept = new(spool)
	if seeker, ok := src.(io.Seeker); ok {
		if start, err := seeker.Seek(0, io.SeekCurrent); err == nil {
			return src, func() (io.Reader, error) {
				_, err := seeker.Seek(start, io.SeekStart)
				return src, err
			}, kept
		}
	}
	return io.TeeReader(src, kept), func() (io.Reader, error) { return kept.replay(), nil }, kept
}

// sighting is what the cells of one column have been so far.
type sighting struct {
	filled, empty, text bool
	// notInt64, notUint64 and notFloat64 are set by a number that the type does not keep.
	notInt64, notUint64, notFloat64 bool
}

// survey reads a whole file. It returns its columns as NAME:TYPE, and the fields that read them.
func survey(src io.Reader, target string, o Options) (columns []string, fields []field, err error) {
	r, err := open(src, o)
	if err != nil {
		return nil, nil, err
	}
	defer r.Close()
	time, date, err := r.layout.timeColumns()
	if err != nil {
		return nil, nil, err
	}
	for i, c := range r.layout {
		if picks := r.symbol != "" && slices.Contains(r.symbolColumns, i); !c.leftOut && !picks && i != date {
			column := codec.Column{Name: c.name, Type: codec.Float64, Nullable: true}
			if i == time || c.role == timeRole {
				column.Type = codec.Time
			}
			fields = append(fields, r.fieldFor(column, i, 0))
		}
	}
	r.target, r.fields, r.lost = target, fields, LoseTime // losses are reported when the rows are read
	seen := make([]sighting, len(fields))
	for ; len(fields) > 0; r.rows++ {
		if err = r.nextRow(); err == io.EOF {
			break
		}
		for i := 0; i < len(fields) && err == nil; i++ {
			err = r.blameSecondHeader(r.sight(&fields[i], &seen[i]))
		}
		if err != nil {
			return nil, nil, err
		}
	}

	var kept []field
	for i, f := range fields {
		if c := r.layout[f.column]; seen[i].text || !seen[i].filled && c.name == "" && c.role == noRole {
			continue
		}
		if !f.isTime {
			f.holds = seen[i].bestType(f.isPrice)
		} else if f.times != nil {
			f.unit = f.times.to
		}
		f.nullable, f.isPrice, f.times = seen[i].empty, false, nil
		columns = append(columns, codec.Column{Name: r.nameFor(f, columns), Type: f.holds, Nullable: f.nullable}.String())
		kept = append(kept, f)
	}
	if len(kept) == 0 {
		return nil, nil, fault("no column holds numbers or times; %s", r.describe()).asMisfit()
	}
	return columns, kept, nil
}

// sight looks at one cell. The first that is filled says whether its column is of times, numbers or text.
func (r *Reader) sight(f *field, seen *sighting) error {
	cell := r.cells[f.column]
	if cell == "" || seen.text {
		seen.empty = seen.empty || r.isNull(f)
		seen.notInt64 = seen.notInt64 || r.empty == emptyIsNaN
		return nil
	}
	_, special := specialFloat(cell, 64)
	if !seen.filled && !f.isTime && !special && !isNumber(cell) {
		if isStamp(cell, r.order) {
			f.isTime, f.holds = true, codec.Time
		} else if role := r.layout[f.column].role; !role.isPrice() && role != sizeRole {
			seen.text = true
			return nil
		}
	}
	first := !seen.filled
	switch seen.filled = true; {
	case f.isTime && first: // which settles the unit
		_, err := r.readTime(f)
		return err
	case f.isTime:
		return nil
	case special:
		seen.notInt64, seen.notUint64 = true, true
		return nil
	}
	plain, err := r.number(f.column)
	if err != nil {
		return err
	}
	// 1.0 is written as a float, and no integer has the sign of -0.
	whole := !strings.ContainsAny(strings.TrimSuffix(plain, "."), ".e") && strings.Trim(plain, "0.") != "-"
	n, signed := wholeNumber(plain, 0, codec.Int64)
	_, unsigned := wholeNumber(plain, 0, codec.Uint64)
	seen.notInt64 = seen.notInt64 || !whole || !signed
	seen.notUint64 = seen.notUint64 || !whole || !unsigned
	seen.notFloat64 = seen.notFloat64 || whole && (!signed || max(int64(n), -int64(n)) > 1<<53)
	return nil
}

func (s sighting) bestType(isPrice bool) *codec.ColumnType {
	switch {
	case !s.filled || isPrice && !s.notFloat64: // tomorrow's prices may have decimals
		return codec.Float64
	case !s.notInt64:
		return codec.Int64
	case !s.notUint64 && s.notFloat64:
		return codec.Uint64
	}
	return codec.Float64
}

var notInName = regexp.MustCompile(`[^A-Za-z0-9_.-]+`)

// nameFor returns a name that a schema allows and that is not among the columns so far.
func (r *Reader) nameFor(f field, columns []string) string {
	c := r.layout[f.column]
	name := strings.Trim(notInName.ReplaceAllString(c.name, "_"), "_.-")
	if !sameName(name, c.name) || len(name) > 60 { // it has other letters than ASCII's, or none
		name = roleNames[c.role]
	}
	taken := func(column string) bool {
		return strings.HasPrefix(strings.ToLower(column), strings.ToLower(NameWithUnit(name, f.unit))+":")
	}
	if name == "" || slices.ContainsFunc(columns, taken) {
		name = numberedName(f.column)
	}
	return NameWithUnit(name, f.unit)
}
