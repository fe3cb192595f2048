package csvimport

import (
	"io"
	"slices"
	"strings"
)

// symbolFilter keeps the rows of different instruments out of one series.
type symbolFilter struct {
	columns []int    // those that name the instrument
	first   []string // their cells in the first row
	others  []string // a few symbols that were not picked, for a message
}

// findSymbols finds the columns that name the instrument, including those that the user has left out.
func (r *Reader) findSymbols() error {
	for i, c := range r.layout {
		if c.role == symbolRole || c.role == noRole && recognise(c.name).role == symbolRole {
			r.symbols.columns = append(r.symbols.columns, i)
			r.layout[i].leftOut = c.leftOut || r.symbol != ""
		}
	}
	if r.symbol != "" && r.symbols.columns == nil {
		return fault("--only-symbol needs a symbol column; name one with --columns symbol=NAME; %s", r.describe())
	}
	return nil
}

// wantsSymbol reports whether the current row belongs to the instrument that is being read.
func (r *Reader) wantsSymbol() (bool, error) {
	f, cells := &r.symbols, r.scanner.cells
	if r.symbol != "" {
		return r.isPicked()
	}
	for i, column := range f.columns {
		if i == len(f.first) {
			f.first = append(f.first, string(cells[column]))
		}
		if f.first[i] != string(cells[column]) {
			return false, r.cellMisfit(column, "%s follows %s, and a series holds one instrument; pick one with --only-symbol", show(cells[column]), show(f.first[i]))
		}
	}
	return true, nil
}

func (r *Reader) isPicked() (bool, error) {
	f, symbol := &r.symbols, ""
	for _, column := range f.columns {
		if cell := string(r.scanner.cells[column]); cell == r.symbol {
			return true, nil
		} else if cell != "" {
			symbol = cell
		}
	}
	if symbol == "" {
		return false, r.cellFault(f.columns[0], "the symbol is empty, so --only-symbol cannot tell whose row this is")
	}
	if len(f.others) < 10 && !slices.Contains(f.others, show(symbol)) {
		f.others = append(f.others, show(symbol))
	}
	return false, nil
}

// atEnd returns io.EOF, or the reason why none of the file's rows was wanted.
func (r *Reader) atEnd() error {
	switch {
	case r.rows == 0 && r.skippedQuotes:
		return misfit("the export has quotes and no trades, so it has no last price or volume")
	case r.rows == 0 && r.symbols.others != nil:
		return fault("no row has the symbol %s that --only-symbol asks for; the first symbols are %s", show(r.symbol), strings.Join(r.symbols.others, ", "))
	}
	return io.EOF
}
