package csvimport

import (
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/tickproof/tickproof/codec"
)

func shownRows(r *Reader) (string, error) {
	defer r.Close()
	values, err := r.ReadAll()
	var rows []string
	for row := range r.Schema().Rows(values) {
		rows = append(rows, r.Schema().FormatRow(values, row))
	}
	return strings.Join(rows, "; "), err
}

func readTable(columns, text string, o Options) (string, error) {
	table := &codec.Format{Name: "table", Params: []codec.Param{{Name: codec.ParamColumns, Op: codec.Encode}}}
	f, err := table.For(codec.Params{codec.ParamColumns: columns})
	if err != nil {
		return "", err
	}
	r, err := NewReader(strings.NewReader(text), f, o)
	if err != nil {
		return "", err
	}
	return shownRows(r)
}

func TestATableIsFilledByNameAndRole(t *testing.T) {
	const trades = "Side;Qty;Price;Timestamp\n1;300;182,1;2024-01-02 00:00:00.5\n0;;182,06;2024-01-02 00:00:01\n"
	for _, c := range []struct {
		columns, text string
		o             Options
		want          string
	}{
		{"at:time,px:i32,size:u16?,side:u8", trades, Options{PriceScale: "2"}, "1704153600500, 18210, 300, 1; 1704153601000, 18206, null, 0"},
		{"side:i8,at_us:time,price:f32,qty:u32", trades, Options{Empty: "previous"},
			"1, 1704153600500000, 182.1 (0x4336199a), 300; 0, 1704153601000000, 182.06 (0x43360f5c), 300"},
		{"price:u8,ask:u8", "bid,ask\n1,2\n", Options{Columns: "price=bid"}, "1, 2"},
		{"id:u64,x:f32", "id,x\n18446744073709551615,NaN(0x7f800001)\n1e19,-inf\n", Options{},
			"18446744073709551615, NaN (0x7f800001); 10000000000000000000, -Inf (0xff800000)"},
	} {
		if got, err := readTable(c.columns, c.text, c.o); got != c.want || err != nil {
			t.Errorf("%s gives %q, %v; want %q", c.columns, got, err, c.want)
		}
	}
}

func TestAValueThatDoesNotFitItsColumnIsAnError(t *testing.T) {
	for _, c := range [][3]string{
		{"n:u8", "256", "from 0 to 255"}, {"n:i8", "-129", "from -128 to 127"}, {"n:u64", "-1", "from 0 to"},
		{"n:u64", "18446744073709551616", "from 0 to"}, {"n:i32", "1.5", "whole numbers"},
		{"n:f32", "16777217", "more digits than a 32-bit float"}, {"other:u8", "1", "nothing in the file fills the column other:u8"},
	} {
		_, err := readTable(c[0], "n\n"+c[1]+"\n", Options{})
		if !errors.Is(err, ErrMisfit) || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%s in %s: %v, want %q", c[1], c[0], err, c[2])
		}
	}
	if _, err := readTable("price:i64", "price\n1.005\n", Options{PriceScale: "2"}); err == nil || !strings.Contains(err.Error(), "price-scale") {
		t.Errorf("a price with too many decimals: %v", err)
	}
}

func TestAFilesOwnColumnsAreFound(t *testing.T) {
	const one, two = "1 (0x3ff0000000000000)", "2 (0x4000000000000000)"
	for _, c := range [][3]string{
		{"time_ns,price,size\n1381236469457000000,1,300\n", "time_ns:time,price:f64,size:i64", "1381236469457000000, " + one + ", 300"},
		{"Event time,Ask Volume,id,expiry\n2024-01-02 00:00:00.5,1,18446744073709551615,\n2024-01-02 00:00:01,2.0,1,2024-01-03\n",
			"event_time_ms:time,Ask_Volume:f64,id:u64,expiry_s:time?",
			"1704153600500, " + one + ", 18446744073709551615, null; 1704153601000, " + two + ", 1, 1704240000"},
		{"<DATE>\t<TIME>\t<BID>\t<ASK>\t<LAST>\n2024.01.02\t00:00:00\t1\t2\t\n2024.01.02\t00:00:01\t\t2\t1\n",
			"time_s:time,BID:f64?,ASK:f64,LAST:f64?", "1704153600, " + one + ", " + two + ", null; 1704153601, null, " + two + ", " + one},
		{"a,A,цена\n1,-2,3\n", "a:i64,column2:i64,column3:i64", "1, -2, 3"},
	} {
		r, err := NewTableReader(struct{ io.Reader }{strings.NewReader(c[0])}, "table", Options{})
		if err != nil {
			t.Fatalf("%s: %v", c[1], err)
		}
		columns := r.Schema().ColumnList()
		if got, err := shownRows(r); !strings.EqualFold(columns, c[1]) || got != c[2] || err != nil {
			t.Errorf("got %s with %q, %v; want %s with %q", columns, got, err, c[1], c[2])
		}
		if again, err := readTable(columns, c[0], Options{}); again != c[2] || err != nil {
			t.Errorf("%s, given by name: %q, %v", columns, again, err)
		}
	}
}

func TestADateWithoutItsTimeIsNoNull(t *testing.T) {
	r, err := NewTableReader(strings.NewReader("date,time,size\n2024-01-02,09:30:00,5\nTotal,,5\n"), "table", Options{})
	if err == nil {
		_, err = shownRows(r)
	}
	if err == nil || !strings.Contains(err.Error(), "line 3") {
		t.Error(err)
	}
}

func TestTextIsLeftOutOnlyOnRequest(t *testing.T) {
	read := func(text string, o Options) (rows string, notes []string, err error) {
		r, err := NewTableReader(strings.NewReader(text), "table", o)
		if err != nil {
			t.Fatal(err)
		}
		rows, err = shownRows(r)
		return rows, r.Notes(), err
	}
	for _, text := range []string{"side,n\nbuy,1\nsell,2\n", "side,n\nnone,1\n0.5,2\n", "side,n\n,1\nsell,2\n"} {
		if _, _, err := read(text, Options{}); !errors.Is(err, ErrMisfit) || !strings.Contains(err.Error(), "no place for side") {
			t.Errorf("%q, unasked: %v", text, err)
		}
		rows, notes, err := read(text, Options{Allow: LoseColumns})
		if rows != "1; 2" || err != nil || len(notes) != 1 || !strings.Contains(notes[0], "side") {
			t.Errorf("%q, on request: %q, %v, with the notes %q", text, rows, err, notes)
		}
	}
}
