package layoutprobe

import (
	"bytes"
	"encoding/binary"
	"errors"
	"flag"
	"fmt"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tickproof/tickproof/internal/plain"
	"github.com/tickproof/tickproof/internal/plain/layout"
	"github.com/tickproof/tickproof/internal/words"
)

var (
	randomLayouts = flag.Int("layouts", 8, "how many layouts to draw at random")
	firstSeed     = flag.Int("first-seed", 0, "the seed of the first of them")
)

func compile(t *testing.T, l layout.Layout) *layout.Codec {
	t.Helper()
	codec, err := l.Compile()
	if err != nil {
		t.Fatal(err)
	}
	return codec
}

func portOf(codec *layout.Codec) Port {
	l := codec.Layout()
	return Port{
		Times: l.Times != nil, Values: l.Values != nil,
		Encode: func(rows []byte, start int64) ([]byte, bool) {
			stream, err := codec.Write(rows, start, nil)
			return stream, err == nil
		},
		Decode: func(stream []byte, count int) ([]byte, bool) {
			read := codec.Read(stream, uint64(count), plain.Options{NoRules: true})
			return read.Values, read.Err == nil
		},
	}
}

func named(t *testing.T, name string) *layout.Codec {
	t.Helper()
	l, ok := layout.Lookup(name)
	if !ok {
		t.Fatal("no layout " + name)
	}
	return compile(t, l)
}

// freshRows shares nothing with the probe's own generator.
func freshRows(random *rand.Rand, l layout.Layout) (rows []byte, start int64) {
	start = random.Int64N(1 << (1 + random.IntN(40)))
	time, gap := start+random.Int64N(1<<random.IntN(20)), random.Int64N(1<<random.IntN(20))
	value := math.Float64bits(float64(random.IntN(20000)) / 100)
	for range random.IntN(1 << random.IntN(7)) {
		if l.Times != nil {
			rows = binary.LittleEndian.AppendUint64(rows, uint64(time))
		}
		if l.Values != nil {
			rows = binary.LittleEndian.AppendUint64(rows, value)
		}
		gap += (1<<random.IntN(1+random.IntN(34)) + random.Int64N(5) - 2) * (random.Int64N(3) - 1)
		time += gap
		value ^= random.Uint64() >> random.IntN(64) << random.IntN(40) >> random.IntN(30) * uint64(min(1, random.IntN(5)))
	}
	return rows, start
}

// disagreement compares two layouts on what their encoders write, and on unusual streams of the one that was found.
func disagreement(t *testing.T, truth *layout.Codec, found layout.Layout) string {
	codec, random := compile(t, found), rand.New(rand.NewPCG(7, 7))
	for range 400 {
		rows, start := freshRows(random, found)
		want, err := truth.Write(rows, start, nil)
		if err != nil {
			continue
		}
		if got, err := codec.Write(rows, start, nil); !bytes.Equal(got, want) {
			return fmt.Sprintf("start %d, rows %x: wrote %x (%v), want %x", start, words.Rows[uint64](rows), got, err, want)
		}
		unusual, err := codec.Write(rows, start, func(c plain.Choice) int { return random.IntN(c.Options) })
		read := truth.Read(unusual, uint64(len(rows)/8/found.Columns()), plain.Options{NoRules: true})
		if err == nil && (read.Err != nil || !bytes.Equal(read.Values, rows)) {
			return fmt.Sprintf("the port would not read %x as %x: %v", unusual, words.Rows[uint64](rows), read.Err)
		}
	}
	return ""
}

func TestNamedLayoutsAreRecognised(t *testing.T) {
	for _, n := range layout.All() {
		result, err := Find(portOf(compile(t, n.Layout)))
		if err != nil {
			t.Errorf("%s: %v", n.Name, err)
			continue
		}
		name, differences := result.Layout.Nearest()
		if name != n.Name || len(differences) > 0 || len(result.Layout.Unknown) > 0 || result.Lost > 0 {
			t.Errorf("%s was taken for %s with %v, unknown %v, lost %d", n.Name, name, differences, result.Layout.Unknown, result.Lost)
		}
	}
}

// M3's encoder, with its default options, announces the unit of time after the start.
func TestBitsThatAreNoWholeBytesInTheHead(t *testing.T) {
	l, _ := layout.Lookup("gorilla-tsz-rs")
	l.Head = []layout.HeadField{
		{Field: layout.Start, Bits: 64}, {Field: layout.Constant, Pattern: "1000000001000000100"},
		{Field: layout.FirstDelta, Bits: 64, KeepsInitialDelta: true}, {Field: layout.FirstValue, Bits: 64},
	}
	if result, err := Find(portOf(compile(t, l))); err != nil || !slices.Equal(result.Layout.Head, l.Head) {
		t.Errorf("found %+v, %v", result.Layout.Head, err)
	}
}

func pick[T any](random *rand.Rand, options ...T) T { return options[random.IntN(len(options))] }

func drawField(random *rand.Rand, field layout.Field, widths ...int) layout.HeadField {
	f := layout.HeadField{Field: field, Coding: pick(random, layout.Fixed, layout.Fixed, layout.LittleEndian, layout.Varint, layout.ZigzagVarint)}
	if f.Coding == layout.Fixed || f.Coding == layout.LittleEndian {
		f.Bits = pick(random, widths...)
	}
	return f
}

func drawTimes(random *rand.Rand) *layout.Times {
	times := &layout.Times{InitialDelta: pick[int64](random, 0, 0, 60, 1000)}
	sign, width := pick(random, layout.Signs...), 1
	for range 1 + random.IntN(5) {
		width += 1 + random.IntN(5)
		b := layout.Bucket{Bits: width + 1, Sign: sign}
		if least, greatest := b.Limits(); random.IntN(3) == 0 {
			b.Range = &layout.Range{Min: least + random.Int64N(3), Max: greatest - pick(random, 0, 1, 2, greatest/3),
				Except: pick(random, nil, nil, []int64{-1})}
		}
		times.Buckets = append(times.Buckets, b)
	}
	last := layout.Bucket{Bits: pick(random, 32, 32, 64, 64, 40), Sign: pick(random, sign, layout.TwosComplement)}
	times.Buckets = append(times.Buckets, last)
	return times
}

func drawLayout(random *rand.Rand) layout.Layout {
	for {
		l := layout.Layout{BitOrder: pick(random, layout.BitOrders...), Padding: pick(random, layout.Paddings...)}
		shape := random.IntN(4)
		maybe := func(f layout.HeadField) {
			if random.IntN(3) > 0 {
				l.Head = append(l.Head, f)
			}
		}
		maybe(layout.HeadField{Field: layout.Constant, Hex: pick(random, "10", "0800", "00", "ff01a5")})
		maybe(drawField(random, layout.Count, 8, 16, 20, 32, 64))
		if shape > 0 {
			l.Times = drawTimes(random)
			maybe(drawField(random, layout.Start, 32, 48, 64))
		}
		random.Shuffle(len(l.Head), func(i, j int) { l.Head[i], l.Head[j] = l.Head[j], l.Head[i] })
		if shape > 0 {
			maybe(pick(random, drawField(random, layout.FirstTime, 31, 32, 64), drawField(random, layout.FirstDelta, 14, 16, 27, 64)))
		}
		if shape < 3 {
			l.Values = &layout.Values{
				Control: pick(random, layout.Controls...), LeadingZeros: pick(random, layout.Leads...), Length: pick(random, layout.Lengths...),
				FirstWindow: pick(random, layout.FirstWindows...), Window: pick(random, layout.Windows...),
				Slack:            pick(random, nil, nil, new(0), new(10), new(random.IntN(63))),
				ReuseByTrueZeros: random.IntN(3) == 0, DerivedWindowsCapped: random.IntN(3) == 0,
			}
			maybe(drawField(random, layout.FirstValue, 64))
		}
		if shape > 0 {
			maybe(pick(random, drawField(random, layout.SecondTime, 32, 64), drawField(random, layout.SecondDelta, 16, 21, 32, 64)))
		}
		switch end := random.IntN(3); {
		case end == 0 && shape > 0:
			last := len(l.Times.Buckets) - 1
			l.End.Marker = string(l.Times.Prefix(last)) + strings.Repeat(pick(random, "0", "1"), l.Times.Buckets[last].Bits) + pick(random, "", "0")
		case end == 1:
			l.End.Value = pick(random, "7ff8000000000001", "7ff8000000000000", "fff00000deadbeef")
		}
		l.Empty = pick(random, "", "", "", layout.EmptyNoBytes, layout.EmptyHeadOnly, "11111111111111"+strings.Repeat("0", 64))
		if l.Validate() == nil {
			return l
		}
	}
}

func TestRandomLayoutsAreRecovered(t *testing.T) {
	// These have zero bits that could belong to either of two fields.
	seeds := []int{38, 1052, 1082}
	for i := range *randomLayouts {
		seeds = append(seeds, *firstSeed+i)
	}
	for _, seed := range seeds {
		truth := compile(t, drawLayout(rand.New(rand.NewPCG(uint64(seed), 1))))
		result, err := Find(portOf(truth))
		if err != nil {
			t.Errorf("seed %d: %v\n%v", seed, err, truth.Layout())
		} else if problem := disagreement(t, truth, result.Layout); problem != "" {
			t.Errorf("seed %d: %.400s\n%v", seed, problem, truth.Layout().Differences(result.Layout))
		}
	}
}

// changing returns a port whose encoder first changes each value, given the one before.
func changing(port Port, change func(previous, value uint64) uint64) Port {
	encode := port.Encode
	port.Encode = func(rows []byte, start int64) ([]byte, bool) {
		cells := slices.Clone(words.Rows[uint64](rows))
		for i := 3; i < len(cells); i += 2 {
			cells[i] = change(cells[i-2], cells[i])
		}
		return encode(words.Wire(cells), start)
	}
	return port
}

func TestAFaultIsNoLayout(t *testing.T) {
	truth := named(t, "gorilla-tsc-1")
	// As when 32 or more leading zeros overflow their field.
	overflowing := changing(portOf(truth), func(previous, value uint64) uint64 {
		if xor := previous ^ value; bits.LeadingZeros64(xor) >= 32 {
			return previous ^ xor<<32
		}
		return value
	})
	neverDecodes := portOf(truth)
	neverDecodes.Decode = func([]byte, int) ([]byte, bool) { return nil, false }
	for name, port := range map[string]Port{"encoder": overflowing, "decoder": neverDecodes} {
		result, err := Find(port)
		if err != nil {
			t.Errorf("a faulty %s: %v", name, err)
		} else if got, differences := result.Layout.Nearest(); got != "gorilla-tsc-1" || len(differences) > 0 || (result.Lost > 0) != (name == "encoder") {
			t.Errorf("a faulty %s was taken for %s with %v, and lost %d", name, got, differences, result.Lost)
		}
	}
}

// within returns a port that refuses falling times, gaps above a limit, and NaN.
func within(port Port, maxGap int64) Port {
	encode := port.Encode
	port.Encode = func(rows []byte, start int64) ([]byte, bool) {
		cells, before := words.Rows[int64](rows), start
		for i := 0; i < len(cells); i += 2 {
			if gap := cells[i] - before; gap < 0 || gap > maxGap || math.IsNaN(math.Float64frombits(uint64(cells[i+1]))) {
				return nil, false
			}
			before = cells[i]
		}
		return encode(rows, start)
	}
	return port
}

func TestWhatTheEncoderNeverShows(t *testing.T) {
	// Its windows are never replaced, and within these gaps its last bucket is never used.
	l, _ := layout.Lookup("gorilla-tstorage")
	l.Values.LeadingZeros, l.Values.Length = layout.Lead6, layout.Length7
	l.Times.Buckets[3] = layout.Bucket{Bits: 40, Sign: layout.Zigzag}
	port := within(portOf(compile(t, l)), 2000)

	result, err := Find(port)
	if err != nil || len(l.Differences(result.Layout)) > 0 || len(result.Layout.Unknown) > 0 {
		t.Errorf("with a decoder: %v, %v, unknown %v", err, l.Differences(result.Layout), result.Layout.Unknown)
	}
	port.Decode = nil
	result, err = Find(port)
	for _, option := range []string{layout.OptionBucket(3), layout.OptionLeadingZeros, layout.OptionLength} {
		if err != nil || !slices.Contains(result.Layout.Unknown, option) {
			t.Errorf("without a decoder, %s is not unknown: %v, %v", option, result.Layout.Unknown, err)
		}
	}
}

func TestCodecsOutsideTheOptions(t *testing.T) {
	truth := named(t, "gorilla-xor")
	raw := Port{Values: true, Encode: func(rows []byte, _ int64) ([]byte, bool) { return rows, true }}
	// It opens a new window in every fifth row, whatever fits.
	restless := portOf(truth)
	restless.Encode = func(rows []byte, start int64) ([]byte, bool) {
		stream, err := truth.Write(rows, start, func(c plain.Choice) int {
			if c.Name == "xor-form" && c.Row%5 == 4 && !bytes.Equal(rows[8*c.Row:8*c.Row+8], rows[8*c.Row-8:8*c.Row]) {
				return 1
			}
			return 0
		})
		return stream, err == nil
	}
	for _, test := range []struct {
		port    Port
		problem string
		found   int
	}{
		{raw, "no Gorilla", 0},
		{restless, "series in other bytes", len(truth.Layout().Words())},
		{Port{Times: true, Encode: func([]byte, int64) ([]byte, bool) { return nil, false }}, "took none", 0},
	} {
		_, err := Find(test.port)
		if notFound, ok := errors.AsType[*NotFound](err); !ok || !strings.Contains(notFound.Problem, test.problem) || len(notFound.Found) != test.found {
			t.Errorf("got %v, want %q and %d parts", err, test.problem, test.found)
		}
	}
}

func TestAConstantThatTheDecoderLetsVaryIsNotDemanded(t *testing.T) {
	port := portOf(named(t, "gorilla-influxdb"))
	decode := port.Decode
	port.Decode = func(stream []byte, count int) ([]byte, bool) {
		return decode(append([]byte{stream[0] & 0xf0}, stream[1:]...), count)
	}
	result, err := Find(port)
	if err != nil || !slices.Equal(result.Layout.Unknown, []string{layout.OptionOtherConstants}) {
		t.Fatalf("unknown %v, %v", result.Layout.Unknown, err)
	}
	codec := compile(t, result.Layout)
	stream, _ := codec.Write(make([]byte, 16), 0, nil)
	stream[0] |= 1
	if read := codec.Read(stream, 2, plain.Options{}); read.Err != nil || read.Opaque == "" {
		t.Errorf("another constant is read as %+v", read)
	}
}
