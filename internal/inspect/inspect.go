// Package inspect describes the blocks or chunks of a stream, as a table for people.
package inspect

import (
	"fmt"
	"io"
	"reflect"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/codec/tickcsv"
	"github.com/tickproof/tickproof/codec/tickpack"
	"github.com/tickproof/tickproof/codec/tkz"
	"github.com/tickproof/tickproof/internal/safetext"
	"github.com/tickproof/tickproof/internal/table"
)

// Options say how to read a stream and what to list.
type Options struct {
	Params codec.Params
	// Limit is the most rows to decode; 0 means the codec's default.
	Limit int
	// EveryBlock also lists the blocks of prices that are coded like the block before.
	EveryBlock bool
}

// Report is a table with some lines above and below it.
type Report struct {
	Summary []string
	Header  []string
	Rows    [][]string
	Notes   []string
}

// Stream describes a stream. For a damaged archive it returns both the error and
// a report on the chunks before the damage.
func Stream(f *codec.Format, stream *io.SectionReader, o Options) (*Report, error) {
	if f.Inspect == nil {
		return spendingByField(f, stream, o)
	}
	r := new(Report)
	prices := priceTable{Report: r, everyBlock: o.EveryBlock}
	totals, err := f.Inspect(stream, o.Limit, func(block any) {
		switch block := block.(type) {
		case tickpack.Block:
			prices.add(block)
		case tickcsv.Stats:
			r.addCSVBlock(block)
		case tkz.Chunk:
			r.addTKZChunk(block)
		default:
			names, cells := fieldsOf(block)
			r.Header, r.Rows = names, append(r.Rows, cells)
		}
	})
	switch totals := totals.(type) {
	case nil:
		return nil, err
	case codec.PriceTotals:
		prices.finish(totals, stream.Size())
	case tickcsv.Stats:
		r.finishCSV(totals)
	case codec.TableTotals:
		r.describeTable(totals, stream.Size())
	case *tkz.Index:
		r.finishTKZ(totals, stream.Size())
	default:
		names, cells := fieldsOf(totals)
		for i, name := range names {
			r.summarize("%s: %s", name, cells[i])
		}
	}
	return r, err
}

// fieldsOf lists the fields of a struct, so that a new format needs no code here.
func fieldsOf(record any) (names, cells []string) {
	for field, value := range reflect.ValueOf(record).Fields() {
		names, cells = append(names, field.Name), append(cells, fmt.Sprint(value))
	}
	return names, cells
}

// Print writes the report.
func (r *Report) Print(w io.Writer) error {
	for _, line := range r.Summary {
		fmt.Fprintln(w, safetext.Line(line))
	}
	if len(r.Rows) > 0 {
		if err := (table.Table{Header: r.Header, Rows: r.Rows}).Terminal(w); err != nil {
			return err
		}
	}
	for _, line := range r.Notes {
		fmt.Fprintln(w, safetext.Line(line))
	}
	return nil
}

func (r *Report) summarize(format string, args ...any) {
	r.Summary = append(r.Summary, fmt.Sprintf(format, args...))
}

func (r *Report) note(format string, args ...any) {
	r.Notes = append(r.Notes, fmt.Sprintf(format, args...))
}

func (r *Report) addRow(cells ...any) {
	row := make([]string, len(cells))
	for i, cell := range cells {
		row[i] = fmt.Sprint(cell)
	}
	r.Rows = append(r.Rows, row)
}

func quotient(total, count int64, decimals int) string {
	if count == 0 {
		return "-"
	}
	return fmt.Sprintf("%.*f", decimals, float64(total)/float64(count))
}
