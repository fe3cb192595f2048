package main

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/klauspost/compress/gzip"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/codec/codecerr"
)

const threeQuotes = "time_msc,bid,ask\n1700000000000,1.5,1.75\n1700000060000,1.25,2\n1700090000000,1.125,3\n"

// tickDir is an empty working directory for tests of encode and decode.
type tickDir struct{ *testing.T }

func newTickDir(t *testing.T) tickDir {
	t.Chdir(t.TempDir())
	d := tickDir{t}
	d.put("in.csv", threeQuotes)
	return d
}

func (d tickDir) put(name, content string) {
	d.Helper()
	if err := os.WriteFile(name, []byte(content), 0o666); err != nil {
		d.Fatal(err)
	}
}

func (d tickDir) get(name string) string {
	d.Helper()
	content, err := os.ReadFile(name)
	if err != nil {
		d.Fatal(err)
	}
	return string(content)
}

func (d tickDir) run(line string, status int, texts ...string) outcome {
	d.Helper()
	return tickproof(d.T, strings.Fields(line)...).expect(d.T, status, texts...)
}

func (d tickDir) prints(line, want string) {
	d.Helper()
	if got := d.run(line, 0).stdout; got != want {
		d.Errorf("%s printed\n%s\nwant\n%s", line, got, want)
	}
}

func (d tickDir) holdsOnly(want string) {
	d.Helper()
	var names []string
	entries, _ := os.ReadDir(".")
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	if got := strings.Join(names, " "); got != want {
		d.Errorf("the directory holds %s, want %s", got, want)
	}
}

func TestDecodeGivesWhatEncodeTook(t *testing.T) {
	odd := []string{"NaN", "NaN(0x7ff0000000000001)", "NaN(0xfff8000000000000)", "-0.0", "Inf", "-Inf", "5e-324", "0.30000000000000004"}
	for _, f := range codec.Implemented() {
		t.Run(f.Name, func(t *testing.T) {
			d := newTickDir(t)
			var header, row string
			switch f.Schema {
			case codec.FloatSchema:
				header, row = "value", "%[2]s"
			case codec.TimeSchema, codec.SizeSchema:
				header, row = string(f.Schema.Columns()[0].Role), "%[1]d"
			case codec.PointSchema:
				header, row = "time_"+strings.TrimPrefix(f.TimeUnit.String(), "1")+",value", "%d,%s"
			default:
				header, row = "time_msc,bid,ask", "%d,%s,1.5"
			}
			text := header + "\n"
			for i, value := range odd {
				text += fmt.Sprintf(row+"\n", 100+i*i%7, value)
			}
			for rows, text := range map[int]string{len(odd): text, 0: header + "\n"} {
				d.put("in.csv", text)
				summary := d.run("encode --force in.csv -o out --format "+f.Name, 0).stdout
				flags := ""
				if f.Magic == "" {
					d.run("decode out", 2, "--format")
					flags = " --format " + f.Name
				}
				if f.Takes(codec.Decode, codec.ParamCount) {
					d.run("decode out"+flags, 2, "--count")
					if flags += fmt.Sprint(" --count ", rows); !strings.Contains(summary, flags) {
						t.Errorf("%q lacks %q", summary, flags)
					}
				}
				d.prints("decode out"+flags, text)

				stream := tickproofWithInput(t, text, "encode", "--format", f.Name, "-", "-o", "-").expect(t, 0, "standard output").stdout
				if stream != d.get("out") {
					t.Error("a pipe gives another stream")
				}
				if rows > 0 {
					tickproofWithInput(t, stream[:len(stream)-3], strings.Fields("decode - -o cut.csv"+flags)...).expect(t, 1, "standard input")
				}
			}
			d.holdsOnly("in.csv out")
		})
	}
}

func TestEncodeNamesTheFlagThatItNeeds(t *testing.T) {
	d := newTickDir(t)
	for line, want := range map[string]string{
		"--format gorilla-xor":                            "--columns bid or --columns ask",
		"--format tickpack-time":                          "--drop-columns",
		"--format tickpack-size":                          "needs a size column",
		"--format gorilla --columns time,bid --start 5":   "cannot hold tick 1",
		"--format gorilla-xor --columns bid --block 5":    "takes no --block",
		"--format tickpack-price --columns bid --block 0": "BLOCK-SIZE-REFUSE",
		"--format tickpack-csv --columns bid":             "as they are",
		"--format tickpack-csv --append":                  "no archive",
		"--format any-floats":                             "someone else's",
		"":                                                "give --format",
	} {
		d.run("encode in.csv -o out "+line, 2, want)
	}
	d.put("long.csv", "time_ms,value\n"+strings.Repeat("1,1\n", 1<<16))
	d.run("encode long.csv -o out --format gorilla-prometheus", 2, "at most 65535 rows")
	d.holdsOnly("in.csv long.csv")

	d.run("encode in.csv -o out --format tickpack-time --drop-columns", 0, "3 rows of time", "bytes a row", "left out: bid, ask", "--time-unit ms")
	d.prints("decode out --format tickpack-time --time-unit ms", "time_ms\n1700000000000\n1700000060000\n1700090000000\n")
	d.run("encode in.csv -o out --force --format gorilla-tsz --columns time,ask --start 1699999999", 0)
	d.run("decode out --format gorilla-tsz", 0, "1700000060,2\n", "start=1699999999")
}

func TestOutputIsNotReplacedUnasked(t *testing.T) {
	d := newTickDir(t)
	d.put("out", "precious")
	d.run("encode --format tickpack-csv in.csv -o out", 2, "--force")
	d.run("encode --format tickpack-csv in.csv -o ./in.csv --force", 2, "is the input")
	d.run("encode --format tickpack-size in.csv -o out --force", 2)
	d.run("decode --format tickpack-csv in.csv -o out --force", 1)
	if d.get("out") != "precious" || d.get("in.csv") != threeQuotes {
		t.Error("a file was changed")
	}
	d.holdsOnly("in.csv out")
}

func TestTextIsStoredAsItIs(t *testing.T) {
	d := newTickDir(t)
	const text = "\ufeffES,F,A,0,100,101,4500.25,3\r\nES,F,B,0,102,103,4500.5,1\r\n\r\n"
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	if _, err := io.WriteString(w, text); err != nil || w.Close() != nil {
		t.Fatal(err)
	}
	d.put("in.gz", packed.String())
	d.run("encode --format tickpack-csv in.gz -o own", 0, "--unpack")
	d.prints("decode own", packed.String())
	d.run("encode --format tickpack-csv in.gz -o text --unpack", 0, "dictionary sizes", "widths", "with headers")
	d.prints("decode text", text)
}

func TestFullDiskIsAnError(t *testing.T) {
	d := newTickDir(t)
	d.run("encode --format tickpack-csv in.csv -o out", 0)
	for _, line := range []string{"encode --format tickpack-csv in.csv -o -", "encode --format gorilla-xor --columns bid in.csv -o -", "decode out"} {
		var stderr strings.Builder
		if status := execute(t.Context(), strings.Fields(line), nil, fullDisk{}, &stderr); status != 2 || !strings.Contains(stderr.String(), "disk full") {
			t.Errorf("%s: status %d, %s", line, status, &stderr)
		}
	}
}

// interrupt runs a command whose input gives some rows and then waits, and interrupts it.
func (d tickDir) interrupt(line string) {
	d.Helper()
	ctx, cancel := context.WithCancel(d.Context())
	stdin, feed := io.Pipe()
	defer feed.Close() //nolint:errcheck // cannot fail
	go func() {
		_, _ = io.WriteString(feed, threeQuotes+strings.Repeat("1700090000000,1,2\n", 100000))
		cancel()
	}()
	var stderr strings.Builder
	if status := execute(ctx, strings.Fields(line), stdin, io.Discard, &stderr); status != 2 || !strings.Contains(stderr.String(), "interrupted") {
		d.Errorf("%s: status %d, %s", line, status, &stderr)
	}
}

func TestInterruptLosesNothing(t *testing.T) {
	d := newTickDir(t)
	d.interrupt("encode --format tickpack-csv - -o in.csv --force")
	d.interrupt("encode --format gorilla-xor --columns bid - -o out")
	if d.holdsOnly("in.csv"); d.get("in.csv") != threeQuotes {
		t.Error("the old file was changed")
	}
}

func TestDecodeBelievesLongStreamsButNoBombs(t *testing.T) {
	d := newTickDir(t)
	d.put("bomb", "\x80\x80\x80\x80\x80\x20\x80\x80\x80\x80\x80\x20\x00\x00\x18\x00\x00")
	d.run("decode bomb --format tickpack-price", 1, "--limit")
	if testing.Short() {
		return
	}
	// One price again and again is the densest that the default block size gets.
	const rows = codecerr.DefaultLimit + 1
	f, _ := codec.Lookup("tickpack-price")
	stream, err := f.Encode(nil, bytes.Repeat(binary.LittleEndian.AppendUint64(nil, 0), rows), nil)
	if err != nil {
		t.Fatal(err)
	}
	d.put("long", string(stream))
	d.run("decode long --format tickpack-price -o long.csv", 0, fmt.Sprint(rows, " rows"))
}
