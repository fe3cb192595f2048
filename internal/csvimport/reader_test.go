package csvimport

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/option"
)

// The tests expect messages as the command's user sees them.
func init() {
	option.Spell = func(name option.Name, value string) string {
		return strings.TrimSpace("--" + string(name) + " " + value)
	}
}

func format(t testing.TB, name string) *codec.Format {
	t.Helper()
	f, err := codec.Lookup(name)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func read(src io.Reader, f *codec.Format, o Options) ([]byte, error) {
	r, err := NewReader(src, f, o)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return r.ReadAll()
}

// spell shows rows as "1 1.5 2.5|2 1.5 2.5".
func spell(schema *codec.Schema, values []byte) string {
	var rows []string
	for row := range schema.Rows(values) {
		var cells []string
		for i, column := range schema.Columns() {
			if word := schema.Word(values, row, i); column.IsFloat() {
				cells = append(cells, codec.FormatFloat(math.Float64frombits(word)))
			} else {
				cells = append(cells, fmt.Sprint(int64(word)))
			}
		}
		rows = append(rows, strings.Join(cells, " "))
	}
	return strings.Join(rows, "|")
}

type example struct {
	name, text string
	options    Options
	want       string // the rows, or after "!" parts of the error, separated by "..."
}

func check(t *testing.T, formatName string, examples []example) {
	t.Helper()
	f := format(t, formatName)
	for _, e := range examples {
		t.Run(e.name, func(t *testing.T) {
			values, err := read(iotest.OneByteReader(strings.NewReader(e.text)), f, e.options)
			parts, fails := strings.CutPrefix(e.want, "!")
			if got := spell(f.Schema, values); fails != (err != nil) || !fails && got != e.want {
				t.Fatalf("got %q, %v; want %s", got, err, e.want)
			}
			for part := range strings.SplitSeq(parts, "...") {
				if fails && !strings.Contains(err.Error(), part) {
					t.Errorf("%q lacks %q", err, part)
				}
			}
		})
	}
}

const (
	clean     = "time_msc,bid,ask\n1700000000123,1.5,1.75\n1700000000456,1.25,2\n"
	cleanRows = "1700000000123 1.5 1.75|1700000000456 1.25 2"
)

func swap(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }

func packed(t *testing.T, text string, pack func(io.Writer) io.WriteCloser) string {
	var out bytes.Buffer
	w := pack(&out)
	if _, err := io.WriteString(w, text); err != nil || w.Close() != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestSavedInOtherWays(t *testing.T) {
	utf16 := func(order unicode.Endianness, bom unicode.BOMPolicy) string {
		text, _ := unicode.UTF16(order, bom).NewEncoder().String(clean)
		return text
	}
	gz := func(w io.Writer) io.WriteCloser { return gzip.NewWriter(w) }
	zst := func(w io.Writer) io.WriteCloser { z, _ := zstd.NewWriter(w); return z }
	var examples []example
	for name, text := range map[string]string{
		"clean":            clean,
		"CRLF":             swap("\n", "\r\n"),
		"CR":               swap("\n", "\r"),
		"no last line end": strings.TrimSpace(clean),
		"Ctrl-Z":           clean + "\x1a",
		"tabs":             swap(",", "\t"),
		"bars":             swap(",", "|"),
		"spaces":           swap(",", "  "),
		"padded":           swap(",", " , ", "\n", " \n"),
		"decimal commas":   swap(",", ";", ".", ","),
		"quoted commas":    `"` + strings.TrimSuffix(swap(",", `","`, "\n", "\"\n\"", ".", ","), `"`),
		"padded quotes":    swap("bid", `"bid" `, "1.5", ` "1.5" `, "1.75", `"1.75" `),
		"sep line":         "sep=;\r\n" + swap(",", ";"),
		"odd sep line":     "sep=~\n" + swap(",", "~"),
		"upper case":       strings.ToUpper(clean),
		"words":            swap("time_msc", "Time (ms)", "bid", "Bid Price", "ask", "Ask [USD]"),
		"empty rows":       "\n,,\n" + swap("\n", "\n\n,,\n  \n"),
		"title":            "Bid and ask, by \"time\nExported,2024-01-05,\n\n" + clean,
		"lone title":       "Prices\n" + clean,
		"group names":      ",Price,Price\n" + clean,
		"units row":        swap("time_msc", "time", "ask\n", "ask\n[ms],USD,USD\n"),
		"last separator":   swap("\n", ",\n"),
		"joined files":     swap("75\n", "75\n\ufefftime_msc,bid,ask\n"),
		"UTF-8 mark":       "\ufeff" + clean,
		"UTF-16LE":         utf16(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16BE":         utf16(unicode.BigEndian, unicode.UseBOM),
		"gzip":             packed(t, clean[:30], gz) + packed(t, clean[30:], gz),
		"zstd":             packed(t, utf16(unicode.LittleEndian, unicode.UseBOM), zst),
		"grouped time":     swap("1700000000", `"1,700,000,000,`, "123", `123"`, "456", `456"`),
		"exponents":        swap("1700000000123", "1.700000000123E+12", "1.5", "15e-1"),
	} {
		examples = append(examples, example{name: name, text: text, want: cleanRows})
	}
	check(t, "any-quotes", append(examples, []example{
		{name: "header only", text: "time,bid,ask\n"},
		{name: "empty", text: "\n", want: "!empty"},
		{name: "no mark", text: utf16(unicode.LittleEndian, unicode.IgnoreBOM), want: "!byte-order mark"},
		{name: "workbook", text: "PK\x03\x04", want: "!save it as CSV"},
		{name: "cut gzip", text: packed(t, clean, gz)[:40], want: "!gzip data is cut short"},
		{name: "cut row", text: clean + "1700000000789,1.", want: "!line 4...2 cell(s)"},
		{name: "bare commas", text: swap(".", ","), want: "!line 2...needs quotes"},
		{name: "open quote", text: swap("1.25", `"1.25`), want: "!line 3...column 2 is never closed"},
		{name: "stray quote", text: "time,bid,ask,note\n1700000000,1,2,5\" disk\n", options: Options{Allow: LoseColumns}, want: "1700000000000 1 2"},
		{name: "no units", text: swap("ask\n", "ask\n#N/A,#N/A,#N/A\n"), want: "!line 2"},
		{name: "total", text: clean + "Total,3,4\n", want: `!line 4, column 1 (time_msc): "Total"`},
		{name: "data above header", text: "1700000000000,1,2\n" + clean, want: "!line 1...above the header"},
		{name: "lines in a cell", text: "time,bid,ask,note\n1700000000,1,2,\"a\n\"\"b\"\n1700000001,x,2,\n", want: "!line 4, column 2 (bid)"},
	}...))
}

func TestColumns(t *testing.T) {
	const row = "1700000000,1,2\n"
	const want, swapped = "1700000000000 1 2", "1700000000000 2 1"
	const histData = "19691231 190001000,1,2,0\n"
	columns := func(flag string) Options { return Options{Columns: flag} }
	check(t, "any-quotes", []example{
		{"ask first", "time,ask,bid\n" + row, Options{}, swapped},
		{"a list of names selects", "time,ask,bid\n" + row, columns("time,bid,ask"), swapped},
		{"pairs overrule names", "time,ask,bid\n" + row, columns("bid=2,ask=bid"), want},
		{"a list does not", "when,ask,bid\n" + row, columns("time,bid,ask"), "!column 2 (ask) the bid"},
		{"no header", row, Options{}, `!no header...--columns a role...1="1700000000" 2="1" 3="2"`},
		{"roles in order", row, columns("time,ask,bid"), swapped},
		{"padded title, no header", "Report,,\n,,\n" + row, columns("time,ask,bid"), swapped},
		{"padded title over HistData", "Report,,,\n19691231 190001000,1,2,0\n", Options{Allow: LoseColumns}, "1000 1 2"},
		{"first row of a time alone", "1700000000,,\n" + row, columns("time,bid,ask"), "!line 1, column 2"},
		{"bad first row", "1700000000,x,y\n" + row, columns("time,bid,ask"), "!line 1, column 2"},
		{"unknown names", "Title\nZeit,Geld,Brief\n" + row, Options{}, "!needs a time column...Zeit, Geld, Brief"},
		{"unknown names in order", "Zeit,Geld,Brief\n" + row, columns("time,bid,ask"), want},
		{"unknown names in pairs", "x\nZeit,Geld,Brief\n" + row, columns("time=zeit,bid=Geld,ask=3"), want},
		{"no such name", "time,bid,ask\n" + row, columns("bid=b"), `!called "b"`},
		{"no ask", "time,bid\n", Options{}, "!needs an ask column...--columns ask="},
		{"two bids", "time,bid,Bid,ask\n", Options{}, "!column 2 (bid) and column 3 (Bid)...--columns bid="},
		{"finer time wins", "time,bid,ask,time_msc\n1700000000,1,2,1700000000007\n", Options{Allow: LoseColumns}, "1700000000007 1 2"},
		{"extra", "time,bid,ask,v\n1700000000,1,2,\n1700000000,1,2,3\n", Options{}, "!no place for v...--drop-columns"},
		{"extra is empty", "time,bid,ask,v\n1700000000,1,2,\n", Options{}, want},
		{"extra left out", "1700000000,1,2,3\n", columns("time,bid,ask,-"), want},
		{"extra not named", "1700000000,1,2,3\n", columns("time,bid,ask"), "!column 4...--drop-columns"},
		{"all flags at once", "time,bid,ask,v\n1700000000.0001,1,2.00000000000000000001,3\n", Options{}, "!--drop-columns...--truncate-time...--round-digits"},
	})
	check(t, "gorilla-xor", []example{
		{"which", clean, Options{}, "!--columns bid or --columns ask"},
		{"this", clean, columns("ASK"), "1.75|2"},
		{"a pair drops nothing", clean, columns("price=ask"), "!--drop-columns"},
		{"any name", "a,b\n1,2\n", columns("b"), "2"},
		{"lone column", "close\n1,5\n", Options{}, "1.5"},
		{"lone numbers", "1.234\n5\n", Options{}, "1.234|5"},
		{"sizes", "price,amount\n1,0.5\n", columns("amount"), "0.5"},
	})
	check(t, "gorilla", []example{
		{"which", clean, Options{}, "!--columns time,bid or --columns time,ask"},
		{"seconds", clean, columns("time,ask"), "!line 2...whole seconds...--truncate-time"},
		{"rounded down", "time_ms,value\n-1,1\n1999,2\n", Options{Allow: LoseTime}, "-1 1|1 2"},
		{"HistData, which", histData, Options{}, "!--columns time,bid or --columns time,ask"},
		{"HistData, by name", histData, columns("time,ask"), "1 2"},
		{"HistData, in order", histData, columns("time,-,bid,-"), "1 2"},
		{"unknown names, which", "Tag,Zeit,Geld,Brief\n1970-01-01,00:00:01,1,2\n", columns("date,time,bid,ask"), "!--columns date=1,time=2,value=4"},
		{"date comes along", "date,time,bid,ask\n1970-01-02,00:00:01,1,2\n", columns("time,bid"), "86401 1"},
	})
	check(t, "tickpack-size", []example{
		{"whole", "price,qty\n1,-3\n1,1E+06\n1,12.0\n", columns("size"), "-3|1000000|12"},
		{"decimal", "size\n0.5\n", Options{}, "!whole numbers"},
		{"ends", "size\n-9223372036854775808\n9223372036854775807\n", Options{}, "-9223372036854775808|9223372036854775807"},
		{"past the end", "size\n9223372036854775808\n", Options{}, "!64-bit"},
		{"none", clean, Options{}, "!needs a size column"},
	})
}

func TestNumbers(t *testing.T) {
	var examples []example
	add := func(o Options, want string, cells ...string) {
		for _, cell := range cells {
			examples = append(examples, example{cell, "value;x\n" + strings.ReplaceAll(cell, "|", ";\n") + ";\n", o, want})
		}
	}
	none := Options{}
	add(none, "1234.5", "1234.5", "1,234.5", "1.234,5", "1 234,5", "1\u00a0234,5", "1'234.5", "+1.2345E+03", "1234.50000000000000000000")
	add(none, "-0.5", "-.5", "-$0.50", "-0,5\u00a0€", "−0,500")
	add(none, "1.234|1.5", "1,234|1,5", "1.234|1.5")
	add(none, "1234|1.5", "1,234|1.5", "1.234|1,5")
	add(none, "!line 2...--decimal point or --decimal comma", "1,234|7", "1.234")
	add(Options{Decimal: "comma"}, "1234", "1.234")
	add(none, "!line 3...decimal mark", "1.5|1,5")
	add(none, "!is not a number", "n/a", "#N/A", "0x10", "1_0", "1e", "--1", ".", "1.2.3", "12,34.5", "NaN(0x1)", "5%")
	add(none, "-0|+Inf|-Inf|NaN", "-0.0|inf|-Infinity|nan")
	add(none, "1.17403", "1.1740299999999999", "1.174029999999999907e+00")
	add(none, "!--round-digits", "9007199254740993", "0.10000000000000000001", "1e-999", "1.23456e-323")
	add(Options{Allow: LoseDigits}, "0.1", "0.10000000000000000001")
	add(Options{Allow: LoseDigits}, "!too large", "1e999")
	check(t, "gorilla-xor", examples)
}

func TestEmptyCells(t *testing.T) {
	const rows = "1970.01.01\t00:00:01\t\t2.125\n1970.01.01\t00:00:02\t1.125\t\n"
	const terminal = "<DATE>\t<TIME>\t<BID>\t<ASK>\n" + rows
	check(t, "any-quotes", []example{
		{"no earlier value", terminal, Options{}, "!line 2, column 3 (<BID>)...--empty previous"},
		{"previous", terminal, Options{Empty: "previous"}, "1000 NaN 2.125|2000 1.125 2.125"},
		{"nan", terminal, Options{Empty: "nan"}, "1000 NaN 2.125|2000 1.125 NaN"},
		{"other files", swap("1.25", ""), Options{}, "!line 3, column 2 (bid)...--empty"},
		{"time", swap("1700000000456", ""), Options{Empty: "previous"}, "!time is empty"},
	})
}

func TestReadingAheadPastTheSpoolsMemory(t *testing.T) {
	const doubtful = "04/09/2023;1,234;2\n"
	rows := spoolMemory/len(doubtful) + 20000
	text := "time;bid;ask\n" + strings.Repeat(doubtful, rows) + "13/09/2023;1;2\n" + strings.Repeat(doubtful, 20000) + "13/09/2023;1,5;2"
	values, err := read(strings.NewReader(text), format(t, "any-quotes"), Options{})
	if err != nil || codec.QuoteSchema.Rows(values) != rows+20002 {
		t.Fatal(codec.QuoteSchema.Rows(values), err)
	}
	if got := spell(codec.QuoteSchema, values[:24]); got != "1693785600000 1.234 2" || bytes.Count(values, values[:24]) != rows+20000 {
		t.Error(got)
	}
}

func TestEndlessRowIsRefused(t *testing.T) {
	_, err := read(strings.NewReader(clean+strings.Repeat("1", 3*maxRow)), format(t, "any-quotes"), Options{})
	if err == nil || !strings.Contains(err.Error(), "line 4: the row is longer") {
		t.Error(err)
	}
}

func TestSeries(t *testing.T) {
	file, err := Load(t.Context(), "-", strings.NewReader(clean), Options{})
	if err != nil {
		t.Fatal(err)
	}
	all, err := file.Series(format(t, "gorilla-xor"))
	if err != nil || len(all) != 2 || all[1].Columns != "ask" || spell(codec.FloatSchema, all[1].Values) != "1.75|2" {
		t.Error(all, err)
	}
	for _, name := range []string{"tickpack-size", "gorilla"} {
		if _, err := file.Series(format(t, name)); !errors.Is(err, ErrMisfit) {
			t.Error(name, err)
		}
	}
	if text, err := file.Values(format(t, "any-csv")); err != nil || string(text.Values) != clean {
		t.Error(text, err)
	}
	file.Text = []byte(swap("1.75", "x"))
	if _, err := file.Series(format(t, "gorilla-xor")); err == nil || errors.Is(err, ErrMisfit) {
		t.Error("a bad cell is a fault of the file:", err)
	}
}
