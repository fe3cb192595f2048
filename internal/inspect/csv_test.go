package inspect

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/codec/codecerr"
)

func inspectText(t *testing.T, text string, p codec.Params) *Report {
	t.Helper()
	f, _ := codec.Lookup("tickpack-csv")
	stream, err := f.Encode(nil, []byte(text), p)
	if err != nil || codec.Detect(stream) != f {
		t.Fatalf("%q, %v", stream, err)
	}
	if again, _ := f.Encode(nil, []byte(text), f.StreamParams(stream)); !bytes.Equal(again, stream) {
		t.Errorf("the stream's own parameters give %q, not %q", again, stream)
	}
	size := int64(len(stream))
	if _, err := Stream(f, io.NewSectionReader(bytes.NewReader(stream), 0, size-1), Options{}); !errors.Is(err, codecerr.ErrTruncated) {
		t.Errorf("inspecting a cut stream gives %v", err)
	}
	inspection, err := Stream(f, io.NewSectionReader(bytes.NewReader(stream), 0, size), Options{})
	if err != nil {
		t.Fatal(err)
	}
	return inspection
}

// The text and the sizes are those of the document's worked example.
func TestInspectCSV(t *testing.T) {
	got := inspectText(t, "# open\nESH8,F,B,0,60300000,60300002,2681.50,10\r\nGEM8-GEU8,F,A,0,60299990,60299992,-0.14,5", nil)
	summary := []string{
		"text: 89 bytes; records: 2; bytes kept as they are: 7",
		"stream: 197 bytes, 186 of them headers; blocks: 1",
		"dictionary sizes: symbol 2, esc 2, send 2, recv 1, price 2, size 2",
		"widths: 2+2+2+1+2+2 = 11 bits",
		"bytes a record: 2.00",
		"ratio: 0.45x with headers, 8.09x without",
	}
	row := []string{"0", "89", "2", "7", "2", "2", "2", "1", "2", "2", "2+2+2+1+2+2 = 11", "2", "149", "0.56x"}
	if !slices.Equal(got.Summary, summary) || len(got.Rows) != 1 || !slices.Equal(got.Rows[0], row) || len(got.Header) != len(row) {
		t.Errorf("%+v", got)
	}
}

func TestInspectCSVBoundsItsTableAndExplainsKeptText(t *testing.T) {
	got := inspectText(t, strings.Repeat("x", 1001), codec.Params{codec.ParamBlock: "1"})
	if len(got.Rows) != 1000 || len(got.Notes) != 1 || !strings.Contains(got.Summary[2], "nothing is compressed") {
		t.Errorf("%d rows, %q, %q", len(got.Rows), got.Summary, got.Notes)
	}
}
