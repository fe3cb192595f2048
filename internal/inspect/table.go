package inspect

import (
	"fmt"
	"time"

	"github.com/tickproof/tickproof/codec"
)

func (r *Report) describeTable(t codec.TableTotals, size int64) {
	r.Header = []string{"block", "offset", "rows", "bytes", "bytes a row", "from", "to"}
	var rows int64
	for i, b := range t.Blocks {
		from, to := "-", "-"
		if b.MinTime <= b.MaxTime {
			from, to = showTime(b.MinTime, t.Unit), showTime(b.MaxTime, t.Unit)
		}
		r.addRow(i, b.Offset, b.Rows, b.Size, quotient(b.Size, int64(b.Rows), 3), from, to)
		rows += int64(b.Rows)
	}
	r.summarize("blocks: %d; rows: %d; bytes: %d; bytes a row: %s", len(t.Blocks), rows, size, quotient(size, rows, 3))
	width := 0
	for _, column := range t.Columns {
		width = max(width, len(column.String()))
	}
	for i, column := range t.Columns {
		r.summarize("  %-*s  %s bytes a row", width, column, quotient(t.ColumnBytes[i], rows, 3))
	}
	if t.Unit != 0 {
		r.note("Times count in steps of %v, and are shown in UTC.", t.Unit)
	}
}

// showTime shows a count since 1970 as a date, if the unit is known and the year has four digits.
func showTime(count int64, unit time.Duration) string {
	const startOf10000 = 253402300800
	if unit == 0 || count < 0 || count/int64(time.Second/unit) >= startOf10000 {
		return fmt.Sprint(count)
	}
	perSecond := int64(time.Second / unit)
	layout := time.DateTime + map[int64]string{1e3: ".000", 1e6: ".000000", 1e9: ".000000000"}[perSecond]
	return time.Unix(count/perSecond, count%perSecond*int64(unit)).UTC().Format(layout)
}
