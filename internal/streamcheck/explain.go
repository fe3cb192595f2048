package streamcheck

import (
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/tickproof/tickproof/internal/plain"
	"github.com/tickproof/tickproof/internal/safetext"
	"github.com/tickproof/tickproof/internal/streams"
)

const (
	bitsPerLine = 32
	// A longer field, such as a payload, is shown by its first line alone.
	longestShown = 128
)

// Explain prints the file's fields that end after the bit from, up to the first
// broken rule, and says whether the file is valid.
func (file *File) Explain(w io.Writer, from int64) (Answer, error) {
	valid := Answer{Status: Yes}
	printLine(w, "bit", "row", "field", "bits", "meaning", "rule")
	for p, err := range file.parts() {
		if err != nil {
			err = file.noteError(&valid, p, err)
			return valid, err
		}
		explainEnd := explainFrame(w, p.chunk, from)
		if !p.decodable() {
			explainEnd()
			continue
		}
		shown := p
		shown.Stream = file.format.InStreamOrder(p.Stream)
		reading := file.format.Read(p.Stream, file.params, plain.Options{Limit: file.limit, NoValues: true, OnField: func(field plain.Field) {
			repeated := p.Skipped > 0 && field.Bit < 8*p.Shared
			added := p.Added > 0 && field.Bit >= 8*(int64(len(p.Stream))-p.Added)
			if !repeated && !added && p.Bit(field.Bit)+max(field.Width, 1) > from {
				printField(w, shown, field)
			}
		}})
		if err := file.noteReading(&valid, p, reading); err != nil || valid.Status == No {
			return valid, err
		}
		explainEnd()
	}
	file.noteNotJudged(&valid)
	return valid, nil
}

func printField(w io.Writer, p part, field plain.Field) {
	row, stream := "", p.Stream
	if field.Row != plain.NoRow {
		row = strconv.FormatInt(p.firstRow+int64(field.Row), 10)
	}
	line := func(from int64) string {
		return streams.BitText(stream, field.Bit+from, min(bitsPerLine, field.Width-from))
	}
	printLine(w, strconv.FormatInt(p.Bit(field.Bit), 10), row, field.Name, line(0), safetext.Line(field.Value), field.Rule)
	if field.Width > longestShown {
		printLine(w, "", "", "", fmt.Sprintf("and %d more", field.Width-bitsPerLine), "", "")
		return
	}
	for from := int64(bitsPerLine); from < field.Width; from += bitsPerLine {
		printLine(w, "", "", "", line(from), "", "")
	}
}

func printLine(w io.Writer, bit, row, name, bits, meaning, rule string) {
	line := fmt.Sprintf("%5s %4s  %-14s  %-*s  %-30s  %s", bit, row, name, bitsPerLine, bits, meaning, rule)
	fmt.Fprintln(w, strings.TrimRight(line, " "))
}
