package bench

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"image/png"
	"io"
	"strings"
	"testing"

	"github.com/sebdah/goldie/v2"
)

// sampleReport has every kind of row, and names that must stay text.
func sampleReport() *Report {
	speed := func(ns ...float64) *Speed { return newSpeed(8000, ns) }
	quick, slow := speed(4000, 4100, 4200, 3900, 4000, 4000), speed(90000, 91000, 99000, 90000, 90000, 92000)
	entropy := 1.75
	const name = "<b>|$x$\x1b[2J"
	r := &Report{
		Machine: Machine{"linux", "amd64", "Some CPU", "go1.26.0"}, Subject: Port,
		Tables: []*Table{{Data: "my ticks/a.csv", Column: "bid price", Rows: 1000, Bytes: 8000, Entropy: &entropy, Results: []*Result{
			{Format: "gorilla", Role: Port, Name: name, Skipped: "the data is outside its claim floats=finite"},
			{Format: "gorilla-xor", Role: Builtin, Size: 2500, Encode: quick, Decode: quick, PeakHeap: 3 << 20},
			{Format: "gorilla-xor", Role: Port, Name: name, Failure: "loses data"},
			{Format: "tickpack-price", Role: Builtin, Size: 320, Blocks: 2, GridBlocks: 1, Encode: quick, Decode: quick},
			{Format: "tickpack-price", Role: Port, Name: name, Size: 330, Blocks: 2, Encode: slow, Decode: quick, PeakResident: 40 << 20},
			{Format: "any-floats", Role: Port, Name: name, Size: 999},
			{Format: "copy", Role: General, Size: 8000, Encode: quick, Decode: quick},
		}}},
		Gates: []*Gate{{Against: "baseline", Threshold: 0.12, Sizes: 1, Speeds: 2, Failures: []Finding{
			{"my ticks/a.csv", "bid price", "tickpack-price", "size", "grew from 320 to 330 bytes"},
		}}},
	}
	r.compare()
	return r
}

func TestPrintedForms(t *testing.T) {
	report := sampleReport()
	for name, write := range map[string]func(io.Writer) error{
		"terminal": report.WriteTerminal, "markdown": report.WriteMarkdown, "go": report.WriteGo,
	} {
		var out bytes.Buffer
		if err := write(&out); err != nil {
			t.Fatal(err)
		}
		goldie.New(t).Assert(t, name, out.Bytes())
	}
}

func TestOverviewSetsDataSetsSideBySide(t *testing.T) {
	on := func(data, format string, size int64) *Table {
		return &Table{Data: data, Column: "c", Rows: 10, Results: []*Result{{Format: format, Size: size}}}
	}
	report := Report{Tables: []*Table{on("a", "x", 5), on("a", "y", 7), on("b", "x", 0), on("a", "y", 9)}}
	got := report.overviews()
	if want := "[{Bytes a row {[data x] [[a c 0.500] [b c -]]} []}]"; fmt.Sprint(got) != want {
		t.Errorf("%v, want %s", got, want)
	}
}

func TestBusyMachineIsNamed(t *testing.T) {
	report := sampleReport()
	report.Tables[0].find(General, "copy").Encode.MBPerSecond.High *= 2 // most rows share this speed
	expect(t, report, true, "the machine was busy")
}

func TestPlots(t *testing.T) {
	var svg, picture bytes.Buffer
	if err := sampleReport().WritePlot(&svg, "svg"); err != nil {
		t.Fatal(err)
	}
	var document struct {
		Texts []string `xml:"g>text"`
	}
	if err := xml.Unmarshal(svg.Bytes(), &document); err != nil {
		t.Fatal(err)
	}
	for _, label := range []string{"gorilla-xor", "copy", "MB/s", `tickpack-price (<b>|$x$\x1b[2J)`} {
		if !strings.Contains(strings.Join(document.Texts, "\n"), label) {
			t.Errorf("no %s among %q", label, document.Texts)
		}
	}
	if err := sampleReport().WritePlot(&picture, "png"); err != nil {
		t.Fatal(err)
	}
	if _, err := png.Decode(&picture); err != nil {
		t.Error(err)
	}
	if err := new(Report).WritePlot(io.Discard, "svg"); err == nil {
		t.Error("an empty plot is no error")
	}
}
