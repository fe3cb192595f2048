package plaincolumns_test

import (
	"bytes"
	"encoding/hex"
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/codec/codecerr"
	"github.com/tickproof/tickproof/internal/plain"
	"github.com/tickproof/tickproof/internal/words"
)

func format(t *testing.T, name string) *codec.Format {
	t.Helper()
	f, err := codec.Lookup(name)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func floats(values ...float64) []byte { return words.Wire(values) }

func ints(values ...int64) []byte { return words.Wire(values) }

// points gives each time the value 1.
func points(times ...int64) (wire []byte) {
	for _, time := range times {
		wire = slices.Concat(wire, ints(time), floats(1))
	}
	return wire
}

func TestFigure2(t *testing.T) {
	const start, want = 1427162400, "000000005510c52000f900a0000000000002fc6b06"
	values := slices.Concat(ints(start+62), floats(12), ints(start+122), floats(12), ints(start+182), floats(24))
	f := format(t, "gorilla")
	stream, err := f.Write(values, nil, nil)
	if err != nil || hex.EncodeToString(stream) != want {
		t.Fatalf("wrote %x, %v", stream, err)
	}
	reading, fields := f.Fields(stream, codec.Params{"count": "3"}, 0)
	if padding := fields[len(fields)-1]; !bytes.Equal(reading.Values, values) || padding.Bit != 167 {
		t.Errorf("read %x, ending with %+v", reading.Values, padding)
	}
}

func TestRulesAreExercisedOnlyWhereTheyApply(t *testing.T) {
	negativeZero := math.Copysign(0, -1)
	for _, c := range []struct {
		format, rule string
		with, near   []byte
	}{
		{"gorilla-xor", "XOR-LEAD-CLAMP", floats(2097152, 2097153), floats(2097152, 2097154)},
		{"gorilla-xor", "XOR-LENGTH-64", ints(0, math.MinInt64+1), ints(0, math.MinInt64+2)},
		{"gorilla-xor", "XOR-WINDOW-KEPT", floats(12, 24, 24, 12), floats(12, 24, 12, 12)},
		{"gorilla-xor", "FLOAT-NEGATIVE-ZERO", floats(1, negativeZero), floats(1, 0)},
		{"gorilla-xor", "FLOAT-NAN", floats(1, math.NaN()), floats(1, math.Inf(1))},
		{"gorilla", "DOD-POSITIVE-EDGE", points(0, 64), points(0, 63)},
		{"gorilla", "DOD-NEGATIVE-EDGE", points(100, 136), points(100, 137)},
		{"gorilla", "GORILLA-START-DEFAULT", points(-1), nil},
		{"gorilla-tsz", "TSZ-TIME-WRAP", points(0, 1<<32-1), points(0, 1<<31-1)},
		{"gorilla-tsz", "TIME-ZERO", points(0, 1), points(1, 2)},
		{"gorilla-tsz", "SERIES-SINGLE", points(1), points(1, 2)},
		{"gorilla-prometheus", "DOD-BEYOND-32", points(0, 0, 1<<31), points(0, 0, 1<<31-1)},
		{"tickpack-time", "TIME-WRAP", ints(math.MaxInt64, math.MinInt64), ints(math.MaxInt64, 0)},
		{"tickpack-size", "SIZE-WRAP", ints(math.MinInt64, 0), ints(math.MinInt64, -1)},
		{"tickpack-price", "PRICE-DIVIDE", floats(0.3), floats(0.2)},
		{"tickpack-price", "PRICE-GRID-EXACT", floats(1, negativeZero), floats(1, 0)},
		{"tickpack-price", "PRICE-MANTISSA-RANGE", floats(0x1p63), floats(-0x1p63)},
		{"tickpack-price", "PRICE-DIFFERENCE-OVERFLOW", floats(-0x1p63, 0), floats(0, -0x1p63)},
	} {
		f := format(t, c.format)
		exercises := func(values []byte) bool {
			stream, err := f.Write(values, nil, nil)
			if err != nil {
				t.Fatal(err)
			}
			return slices.Contains(f.Read(stream, f.WithCount(nil, values), plain.Options{}).Rules, c.rule)
		}
		if !exercises(c.with) || c.near != nil && exercises(c.near) {
			t.Errorf("%s %s: exercised %v by its input and %v by one near it", c.format, c.rule, exercises(c.with), exercises(c.near))
		}
	}
}

func TestOddStreams(t *testing.T) {
	for _, c := range []struct {
		description, format, stream string
		rows                        int
		lenient, broken             string
	}{
		{"empty block", "gorilla-tsz", "00000000fffffffff0", 0, "", ""},
		{"last end bit set", "gorilla-tsz", "00000000fffffffff8", 0, "TSZ-END-LAST-BIT", ""},
		{"empty block and a byte", "gorilla-tsz", "00000000fffffffff000", 0, "STREAM-TRAILING", ""},
		{"header alone", "gorilla-tsz", "00000000", 0, "", "STREAM-CUT"},
		{"zero byte after a chunk", "gorilla-prometheus", "000000", 0, "STREAM-TRAILING", ""},
		{"no window yet", "gorilla-xor", "02000000000000000080", 1, "", "XOR-NO-WINDOW"},
		{"window of 1 + 64", "gorilla-xor", "020000000000000000c200", 1, "", "XOR-WINDOW-RANGE"},
		{"tenth byte of 2", "gorilla-xor", "80808080808080808002", 0, "", "VARINT-OVERFLOW"},
		{"unused block size of 0", "tickpack-size", "0000", 0, "", ""},
		{"block size of 0", "tickpack-size", "0100", 0, "", "BLOCK-SIZE-ZERO"},
		{"trailing byte", "tickpack-size", "000100", 0, "", "SIZE-TRAILING"},
		{"endless values", "tickpack-price", "8080808080208080808080200000180000", 0, "", "STREAM-LIMIT"},
	} {
		stream, _ := hex.DecodeString(c.stream)
		f := format(t, c.format)
		got, broken := f.Read(stream, nil, plain.Options{}), ""
		if got.Err != nil {
			broken = got.Err.Rule
		}
		if f.Schema.Rows(got.Values) != c.rows || got.Lenient != c.lenient || broken != c.broken {
			t.Errorf("%s, %s: got %+v", c.format, c.description, got)
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		format, rule string
		params       codec.Params
		values       []byte
	}{
		{"gorilla", "GORILLA-FIRST-DELTA-RANGE", codec.Params{"start": "0"}, points(16384)},
		{"gorilla", "GORILLA-FIRST-DELTA-RANGE", codec.Params{"start": "1"}, points(0)},
		{"gorilla", "GORILLA-DOD-RANGE", nil, points(0, 1<<31)},
		{"gorilla-tsz", "TSZ-TIME-RANGE", nil, points(0, 1<<32)},
		{"gorilla-tsz", "TSZ-TIME-RANGE", codec.Params{"start": "-1"}, nil},
		{"gorilla-prometheus", "PROM-COUNT-RANGE", nil, make([]byte, 16<<16)},
		{"tickpack-price", "BLOCK-SIZE-REFUSE", codec.Params{"block": "0"}, floats(1)},
	} {
		_, err := format(t, c.format).Write(c.values, c.params, nil)
		if refusal, ok := errors.AsType[*codecerr.Error](err); !ok || refusal.Rule != c.rule {
			t.Errorf("%s: got %v, want %s", c.format, err, c.rule)
		}
	}
}

// A port that claims cuts=prefix may give every row that the cut stream holds.
func TestCutGridHeaderHoldsItsFirstRow(t *testing.T) {
	f := format(t, "tickpack-price")
	stream, err := f.Write(floats(101.25, 101.5, 101.75, 101.5), nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	_, fields := f.Fields(stream, nil, 0)
	first := fields[slices.IndexFunc(fields, func(field plain.Field) bool { return field.Name == "first mantissa" })]
	whole := (first.Bit + first.Width + 7) / 8
	for length, want := range map[int64][]byte{whole - 1: nil, whole: floats(101.25)} {
		if reading := f.Read(stream[:length], nil, plain.Options{}); reading.Err == nil || !bytes.Equal(reading.Values, want) {
			t.Errorf("%d bytes: read %x, %v", length, reading.Values, reading.Err)
		}
	}
}
