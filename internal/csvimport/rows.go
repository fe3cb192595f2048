package csvimport

import (
	"io"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/internal/safetext"
)

// rowFilter is what a Reader needs to tell which rows belong to the series.
type rowFilter struct {
	started       bool     // a row below the header has been seen
	symbolColumns []int    // those that name the instrument
	firstRow      []string // whose symbol all rows must have, unless the user has picked one
	otherSymbols  []string // a few that were not picked, for a message
	tradeColumns  []int    // MetaTrader's last price and volume, if only its trades are read
	skippedQuotes bool
}

// nextRow moves to the next row of the series. It returns io.EOF after the last.
func (r *Reader) nextRow() error {
	for {
		err := r.next()
		switch {
		case err == io.EOF && r.rows == 0 && r.skippedQuotes:
			return fault("the export has quotes and no trades, so it has no last price or volume").asMisfit()
		case err == io.EOF && r.rows == 0 && r.otherSymbols != nil:
			return fault("no row has the symbol %s that %s asks for; the first symbols are %s",
				show(r.symbol), onlySymbolOption, strings.Join(r.otherSymbols, ", "))
		case err != nil:
			return err
		}
		if wanted, err := r.wantsRow(); wanted || err != nil {
			return r.blameSecondHeader(err)
		}
	}
}

func (r *Reader) wantsRow() (bool, error) {
	// A row without even a time is a spreadsheet's empty row. Where rows have no time, its cells are just empty.
	if !slices.ContainsFunc(r.cells, filled) && len(r.layout) > 1 && slices.ContainsFunc(r.layout, column.isTime) {
		return false, nil
	}
	if r.afterBlank && len(r.layout) == 1 && r.fields[0].nullable && r.empty == emptyIsFault {
		return false, lineFault(r.line-1, `a blank line may be a null or no row at all; write "" for a null, or delete the line`)
	}
	if r.afterBlank && len(r.layout) == 1 && r.empty != emptyIsFault {
		return false, lineFault(r.line-1, `a blank line may be an empty cell or no row at all; `+
			`write "" for an empty cell, or leave out %s to pass over blank lines`, emptyOption)
	}
	if err := r.fitWidth(); err != nil {
		return false, err
	}
	if r.named && slices.Equal(r.names, r.cells) { // the header again, in files that were joined
		return false, nil
	}
	if !r.started {
		if r.started = true; r.takeUnitsRow() {
			return false, nil
		}
	}
	if wanted, err := r.hasWantedSymbol(); !wanted {
		return false, err
	}
	if r.tradeColumns == nil || r.anyFilled(r.tradeColumns) {
		return true, nil
	}
	if r.checkUnused(); !r.skippedQuotes {
		r.skippedQuotes = true
		r.note("only trades are read: rows with neither a last price nor a volume are quotes")
	}
	return false, nil
}

func (r *Reader) anyFilled(columns []int) bool {
	return slices.ContainsFunc(columns, func(column int) bool { return filled(r.cells[column]) })
}

// blameSecondHeader replaces an error in the current row by its cause, if the row is a header.
func (r *Reader) blameSecondHeader(err error) error {
	if err != nil && knownNames(r.cells, nil) > 1 {
		return lineFault(r.line, "a second header differs from the first; read the joined files one at a time")
	}
	return err
}

// fitWidth accepts a row that differs from the header only by separators at its end.
func (r *Reader) fitWidth() error {
	have, width, hint := len(r.cells), len(r.layout), ""
	inUse := func(c column) bool { return c.name != "" || c.role != noRole }
	switch {
	case have >= width && !slices.ContainsFunc(r.cells[width:], filled):
		r.cells = r.cells[:width]
		return nil
	case have < width && !slices.ContainsFunc(r.layout[have:], inUse):
		r.cells = append(r.cells, make([]string, width-have)...)
		return nil
	case have > width && r.separator == ',':
		hint = "; a cell with a comma in it, such as a number, needs quotes"
	}
	return lineFault(r.line, "the row %s has %d cell(s), and the table has %d%s",
		show(strings.Join(r.cells, string(r.separator))), have, width, hint)
}

// takeUnitsRow reads the current row as one of units, such as "ms,USD,USD", if it can be nothing else.
func (r *Reader) takeUnitsRow() bool {
	time, _, _ := r.layout.timeColumns()
	mayBeData := func(cell string) bool { return strings.ContainsAny(cell, "0123456789#") || looksLikeData(cell) }
	if !r.named || time < 0 || len(r.layout) < 2 || slices.ContainsFunc(r.cells, mayBeData) {
		return false
	}
	c := &r.layout[time]
	if c.unitsCell = strings.Trim(r.cells[time], "()[]"); c.unit == 0 {
		c.unit = unitWords[fold(c.unitsCell)]
	}
	r.note("line %d has no numbers and is read as a row of units", r.line)
	return true
}

// findTradeColumns makes the reader keep to MetaTrader's trades if it reads their price or volume.
// Repeating those on the quotes between, as its other empty cells ask, would invent trades.
func (r *Reader) findTradeColumns() {
	for i, c := range r.layout {
		if r.empty == emptyIsUnchanged && (sameName(c.name, "last") || sameName(c.name, "volume")) {
			r.tradeColumns = append(r.tradeColumns, i)
		}
	}
	repeatsTrade := func(f field) bool { return !f.nullable && slices.Contains(r.tradeColumns, f.column) }
	if !slices.ContainsFunc(r.fields, repeatsTrade) {
		r.tradeColumns = nil
	}
}

// findSymbolColumns finds the columns that name the instrument, including those that the user has left out.
func (r *Reader) findSymbolColumns() error {
	for i, c := range r.layout {
		if c.role == symbolRole || c.role == noRole && recognise(c.name).role == symbolRole {
			r.symbolColumns = append(r.symbolColumns, i)
		}
	}
	if r.symbol != "" && r.symbolColumns == nil {
		return fault("%s needs a symbol column; name one with %s; %s",
			onlySymbolOption, columnsOption.With("symbol=NAME"), r.describe())
	}
	return nil
}

// hasWantedSymbol reports whether the current row belongs to the one instrument that is being read.
func (r *Reader) hasWantedSymbol() (bool, error) {
	if r.firstRow == nil {
		r.firstRow = slices.Clone(r.cells)
	}
	other := ""
	for _, column := range r.symbolColumns {
		switch cell := r.cells[column]; {
		case r.symbol == "" && cell != r.firstRow[column]:
			return false, r.cellFault(column, "follows %s, and a series holds one instrument; pick one with %s",
				show(r.firstRow[column]), onlySymbolOption).asMisfit()
		case r.symbol != "" && cell == r.symbol:
			return true, nil
		case cell != "":
			other = cell
		}
	}
	switch {
	case r.symbol == "":
		return true, nil
	case other == "":
		return false, r.columnFault(r.symbolColumns[0], "the symbol is empty, so %s cannot place this row", onlySymbolOption)
	case r.rows == 0 && len(r.otherSymbols) < 10 && !slices.Contains(r.otherSymbols, show(other)):
		r.otherSymbols = append(r.otherSymbols, show(other))
	}
	return false, nil
}

// checkUnused records a loss if the current row has content in a column that is not read.
func (r *Reader) checkUnused() {
	if r.lost&LoseColumns != 0 || !r.anyFilled(r.unused) {
		return
	}
	var names []string
	for _, column := range r.unused {
		if name := r.layout[column].name; name != "" {
			names = append(names, name)
		} else if filled(r.cells[column]) {
			names = append(names, r.layout.label(column))
		}
	}
	list := safetext.Clip(strings.Join(names, ", "), 200)
	refusal := fault("%s has no place for %s; %s keeps only %s", r.target, list, dropColumnsOption, r.Columns())
	r.lose(LoseColumns, refusal, "left out: "+list)
}
