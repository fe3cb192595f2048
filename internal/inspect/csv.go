package inspect

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tickproof/tickproof/codec/tickcsv"
)

// csvListedBlocks bounds the table, since a stream can have a block for each byte.
const csvListedBlocks = 1000

var csvDictionaries = []string{"symbol", "esc", "send", "recv", "price", "size"}

func (r *Report) addCSVBlock(block tickcsv.Stats) {
	if len(r.Rows) == csvListedBlocks {
		return
	}
	row := []any{len(r.Rows), block.TextBytes, block.Records, block.KeptBytes}
	for _, dictionary := range block.Dictionaries {
		row = append(row, dictionary.Entries)
	}
	r.addRow(append(row, csvWidths(block), fmt.Sprintf("%.0f", block.BytesPerRecord()),
		block.HeaderBytes(), fmt.Sprintf("%.2fx", block.Ratio()))...)
}

func (r *Report) finishCSV(total tickcsv.Stats) {
	r.Header = slices.Concat([]string{"block", "text bytes", "records", "kept bytes"}, csvDictionaries,
		[]string{"widths", "bytes a record", "header bytes", "ratio"})
	if r.Summary = Summary(total); total.Blocks > csvListedBlocks {
		r.note("The table lists the first %d of %d blocks.", csvListedBlocks, total.Blocks)
	}
}

// Summary describes a stream in a few lines, or in none, from the totals that its encoder gives.
func Summary(totals any) []string {
	total, ok := totals.(tickcsv.Stats)
	if !ok {
		return nil
	}
	lines := []string{
		fmt.Sprintf("text: %d bytes; records: %d; bytes kept as they are: %d", total.TextBytes, total.Records, total.KeptBytes),
		fmt.Sprintf("stream: %d bytes, %d of them headers; blocks: %d", total.StreamBytes, total.HeaderBytes(), total.Blocks),
	}
	if total.TextBytes == 0 {
		return lines
	}
	if total.Records == 0 {
		lines = append(lines, "no line has the form symbol,exchange,side,condition,sendtime,recvtime,price,size "+
			"with whole-number times, so nothing is compressed")
	} else {
		sizes := make([]string, len(csvDictionaries))
		for i, name := range csvDictionaries {
			sizes[i] = fmt.Sprintf("%s %d", name, total.Dictionaries[i].Entries)
		}
		scope := ""
		if total.Blocks > 1 {
			scope = " (fullest block)"
		}
		lines = append(lines,
			fmt.Sprintf("dictionary sizes%s: %s", scope, strings.Join(sizes, ", ")),
			fmt.Sprintf("widths%s: %s bits", scope, csvWidths(total)),
			fmt.Sprintf("bytes a record: %.2f", total.BytesPerRecord()))
	}
	return append(lines, fmt.Sprintf("ratio: %.2fx with headers, %.2fx without", total.Ratio(), total.PayloadRatio()))
}

func csvWidths(stats tickcsv.Stats) string {
	widths := make([]string, len(stats.Dictionaries))
	for i, dictionary := range stats.Dictionaries {
		widths[i] = strconv.Itoa(dictionary.Width)
	}
	return fmt.Sprintf("%s = %d", strings.Join(widths, "+"), stats.RecordBits())
}
