package plaincsv_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tickproof/tickproof/internal/plain"
	"github.com/tickproof/tickproof/internal/plain/plaincsv"
	"github.com/tickproof/tickproof/spec"
)

const example = "# open\n" +
	"ESH8,F,B,0,60300000,60300002,2681.50,10\r\n" +
	"GEM8-GEU8,F,A,0,60299990,60299992,-0.14,5"

func TestWorkedExampleMatchesTheDocument(t *testing.T) {
	stream, _ := plaincsv.Write([]byte(example), 1<<23, nil)
	empty, _ := plaincsv.Write(nil, 1<<23, nil)
	var text, hex, trace strings.Builder
	for line := range strings.Lines(example) {
		fmt.Fprintf(&text, "%q\n", line)
	}
	for line := range slices.Chunk(stream, 48) {
		fmt.Fprintf(&hex, "%x\n", line)
	}
	trace.WriteString("| Byte.bit | Bits | Field | Value |\n|---|---|---|---|\n")
	reading := plaincsv.Read(stream, plain.Options{OnField: func(f plain.Field) {
		fmt.Fprintf(&trace, "| %d.%d | %d | %s | `%s` |\n", f.Bit/8, f.Bit%8, f.Width, f.Name, f.Value)
	}})
	if reading.Err != nil || string(reading.Values) != example {
		t.Fatalf("the example comes back as %q, %v", reading.Values, reading.Err)
	}
	document, _ := spec.Find("tickpack-csv")
	for _, part := range []string{text.String(), hex.String(), trace.String(), fmt.Sprintf("%q", empty)} {
		if !strings.Contains(document.Text, part) {
			t.Errorf("the document lacks:\n%s", part)
		}
	}
}

// The judge goes from a wrong byte of text to a field by its row, and from a
// wrong bit of the stream by its offset.
func TestFieldsTileTheStreamAndPointAtTheirText(t *testing.T) {
	stream, _ := plaincsv.Write([]byte(example), 1<<23, nil)
	var next int64
	var rows []string
	plaincsv.Read(stream, plain.Options{OnField: func(f plain.Field) {
		if f.Bit != next {
			t.Errorf("%s starts at bit %d, want %d", f.Name, f.Bit, next)
		}
		next += f.Width
		if f.Row != plain.NoRow && f.Rule != "CSV-RUNS" && f.Name != "padding" {
			rows = append(rows, fmt.Sprintf("%.3q %s", example[f.Row:], f.Rule))
		}
	}})
	want := []string{
		`"# o" CSV-KEPT`,
		`"ESH" CSV-RECORD`, `"F,B" CSV-RECORD`, `"603" CSV-SEND-FIRST`, `"603" CSV-RECV-TIME`,
		`"268" CSV-VALUE-SPELLING`, `"10\r" CSV-RECORD`, `"\r\nG" CSV-END-CRLF`,
		`"GEM" CSV-RECORD`, `"F,A" CSV-RECORD`, `"602" CSV-TIME-BACK`, `"602" CSV-RECV-TIME`,
		`"-0." CSV-RECORD`, `"5" CSV-RECORD`, `"" CSV-END-NONE`,
	}
	if next != 8*int64(len(stream)) || !slices.Equal(rows, want) {
		t.Errorf("%d bits of %d, with the rows\n%s", next, 8*len(stream), strings.Join(rows, "\n"))
	}
}
