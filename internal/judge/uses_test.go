package judge_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/conformance/adapter"
	"github.com/tickproof/tickproof/internal/judge"
	"github.com/tickproof/tickproof/internal/testport"
	"github.com/tickproof/tickproof/internal/words"
	"github.com/tickproof/tickproof/vectors"
)

var useChecks = vectors.Patterns{"*/append", "*/reads", "*/reuse-*"}

// brokenRules returns the rules that a port breaks, with commas between them.
func brokenRules(report *judge.Report) string {
	var rules []string
	for _, result := range report.Cases {
		if result.Failed() {
			rules = append(rules, result.Rules[len(result.Rules)-1])
		}
	}
	slices.Sort(rules)
	return strings.Join(slices.Compact(rules), ",")
}

func TestFaultsOfUseAreCaughtAndTheirTwinPasses(t *testing.T) {
	for _, format := range []string{"any-ints", "any-floats"} {
		twin := testport.Judge(t, testport.Blocks(format, ""), judge.Options{Patterns: append(useChecks, "*/append-invalid")})
		if !twin.Passed || twin.Totals.Skipped > 0 {
			t.Errorf("the sound twin of %s breaks %q, with %+v", format, brokenRules(twin), twin.Totals)
		}
	}
	for fault, rule := range testport.BlockFaults {
		patterns := map[string]string{"PORT-APPEND": "*/append", "PORT-READS": "*/reads", "PORT-REUSE": "*/reuse-*"}
		options := judge.Options{Patterns: vectors.Patterns{patterns[rule]}, FailFast: true}
		if got := brokenRules(testport.Judge(t, testport.Blocks("any-ints", fault), options)); got != rule {
			t.Errorf("%s breaks %q, want %s", fault, got, rule)
		}
	}
}

func TestAppendReachesEveryBitOfAWord(t *testing.T) {
	format, _ := codec.Lookup(xor)
	c := adapter.BuiltinWithUses().Codecs[xor]
	sound, seen := c.Append, map[int64]bool{}
	c.Open, c.Reusable = nil, nil
	c.Append = func(stream []byte, count int, values []byte, p codec.Params) ([]byte, error) {
		if len(stream) < 256 && len(values) > 0 && count > 0 {
			_, fields := format.Fields(stream, nil, 0)
			for _, field := range slices.Backward(fields) {
				if field.Row >= 0 {
					seen[(field.Bit+field.Width)%64] = true
					break
				}
			}
		}
		return sound(stream, count, values, p)
	}
	report := testport.Judge(t, testport.Of(xor, c), judge.Options{Patterns: useChecks[:1]})
	if !report.Passed || len(seen) != 64 {
		t.Errorf("passed %v, with streams that end at %d of 64 bits", report.Passed, len(seen))
	}
}

func TestAppendToOurStreamsAndPastTheCounter(t *testing.T) {
	const name = "gorilla-prometheus"
	sound := adapter.BuiltinWithUses().Codecs[name]
	// This port ends its own streams with the optional zero byte, and its appender counts on that.
	padded := adapter.Codec{Decode: sound.Decode}
	padded.Encode = func(buf, values []byte, p codec.Params) ([]byte, error) {
		stream, err := sound.Encode(buf, values, p)
		return append(stream, 0), err
	}
	padded.Append = func(stream []byte, count int, values []byte, p codec.Params) ([]byte, error) {
		stream, err := sound.Append(stream[:len(stream)-1], count, values, p)
		return append(stream, 0), err
	}
	dropsWhenFull := sound
	dropsWhenFull.Append = func(stream []byte, count int, values []byte, p codec.Params) ([]byte, error) {
		return sound.Append(stream, count, values[:min(len(values), 16*(65535-count))], p)
	}
	for want, c := range map[string]adapter.Codec{"our stream": padded, "row 65535, which the format cannot": dropsWhenFull} {
		report := testport.Judge(t, testport.Of(name, c), judge.Options{Patterns: useChecks[:1], FailFast: true})
		at := slices.IndexFunc(report.Cases, func(r judge.Result) bool { return r.Failed() })
		if at < 0 || !strings.Contains(report.Cases[at].Message, want) {
			t.Errorf("no failure says %q", want)
		}
	}
}

func TestUsedCodecHasToTurnDownWhatANewOneDoes(t *testing.T) {
	const name = "gorilla-tsz"
	sound := adapter.Builtin().Codecs[name]
	// After an error it gives its last result again.
	stale := func(run adapter.Func) adapter.Func {
		return func(buf, input []byte, p codec.Params) ([]byte, error) {
			if output, err := run(nil, input, p); err == nil {
				return output, nil
			}
			return buf[:cap(buf)], nil
		}
	}
	for want, halves := range map[string][2]adapter.Func{
		"":                   {sound.Encode, sound.Decode},
		"PORT-REUSE":         {stale(sound.Encode), sound.Decode},
		"PORT-REUSE-REJECTS": {sound.Encode, stale(sound.Decode)},
	} {
		c := sound
		c.Reusable = func() (encode, decode adapter.Func) { return halves[0], halves[1] }
		if got := brokenRules(testport.Judge(t, testport.Of(name, c), judge.Options{Patterns: useChecks[2:]})); got != want {
			t.Errorf("it breaks %q, want %q", got, want)
		}
	}
}

func TestAppendToAnInvalidStream(t *testing.T) {
	sound := adapter.BuiltinWithUses().Codecs[xor]
	for _, c := range []struct {
		name, want string
		instead    func(stream []byte, count int, values []byte) ([]byte, error) // of a refusal
	}{
		{"refuses", "", func([]byte, int, []byte) ([]byte, error) { return nil, errors.New("no") }},
		{"leaves it invalid", "", func([]byte, int, []byte) ([]byte, error) { return []byte{1}, nil }},
		{"drops the damaged end", "", func(stream []byte, count int, values []byte) ([]byte, error) {
			for end := range stream {
				if longer, err := sound.Append(slices.Clone(stream[:end]), count, values, nil); err == nil {
					return longer, nil
				}
			}
			return sound.Encode(nil, values, nil)
		}},
		{"starts anew", "PORT-APPEND-INVALID", func(_ []byte, _ int, values []byte) ([]byte, error) {
			return sound.Encode(nil, values, nil)
		}},
		{"makes up rows", "PORT-APPEND-INVALID", func(_ []byte, count int, values []byte) ([]byte, error) {
			return sound.Encode(nil, append(make([]byte, 8*count), values...), nil)
		}},
		{"has a runtime fault", "PORT-APPEND-INVALID", func(stream []byte, _ int, _ []byte) ([]byte, error) {
			return stream[:cap(stream)+1], nil
		}},
	} {
		port := sound
		port.Append = func(stream []byte, count int, values []byte, p codec.Params) ([]byte, error) {
			if longer, err := sound.Append(stream, count, values, p); err == nil {
				return longer, nil
			}
			return c.instead(stream, count, values)
		}
		report := testport.Judge(t, testport.Of(xor, port), judge.Options{Patterns: vectors.Patterns{"*/append-invalid"}})
		if got := brokenRules(report); got != c.want || report.Totals.Passed+report.Totals.Failed == 0 {
			t.Errorf("an appender that %s breaks %q, want %q, with %+v", c.name, got, c.want, report.Totals)
		}
	}
}

// aheadReader decodes a whole stream at once. Its Reset keeps the rows that were not read.
type aheadReader struct {
	decode adapter.Func
	rows   []byte
}

func (r *aheadReader) Reset(stream []byte, p codec.Params) error {
	rows, err := r.decode(nil, stream, p)
	r.rows = append(r.rows, rows...)
	return err
}

func (r *aheadReader) Read(dst []byte, n int) ([]byte, error) {
	return append(dst, r.rows[:8*n]...), r.Skip(n)
}

func (r *aheadReader) Skip(n int) error {
	r.rows = r.rows[8*n:]
	return nil
}

func TestReaderIsReusedAfterAPartialRead(t *testing.T) {
	c := adapter.BuiltinWithUses().Codecs[xor]
	c.Open = func(stream []byte, p codec.Params) (codec.RowReader, error) {
		r := &aheadReader{decode: c.Decode}
		return r, r.Reset(stream, p)
	}
	options := judge.Options{Patterns: vectors.Patterns{"*/reads", "*/reuse-decoder"}, FailFast: true}
	if got := brokenRules(testport.Judge(t, testport.Of(xor, c), options)); got != "PORT-REUSE" {
		t.Errorf("it breaks %q, want PORT-REUSE", got)
	}
}

// lateReader gives a row of zeros at a fault if it is hasty, and fails only on the call after.
type lateReader struct {
	codec.RowReader
	hasty bool
}

func (r *lateReader) Read(dst []byte, n int) ([]byte, error) {
	for range n {
		longer, err := r.RowReader.Read(dst, 1)
		if err != nil && !r.hasty {
			return nil, err
		} else if err != nil {
			longer, r.hasty = append(dst, make([]byte, 8)...), false
		}
		dst = longer
	}
	return dst, nil
}

func TestReadingACutStreamInParts(t *testing.T) {
	for hasty, want := range map[bool]string{false: "", true: "PORT-READS-CUT"} {
		for _, format := range []string{xor, "any-floats"} {
			c := adapter.BuiltinWithUses().Codecs[xor]
			open := c.Open
			c.Open = func(stream []byte, p codec.Params) (codec.RowReader, error) {
				r, err := open(stream, p)
				return &lateReader{r, hasty}, err
			}
			report := testport.Judge(t, testport.Of(format, c), judge.Options{Patterns: vectors.Patterns{"*/reads", "*/reads-cut"}})
			if got := brokenRules(report); got != want {
				t.Errorf("as %s, a reader with hasty=%t breaks %q, want %q", format, hasty, got, want)
			} else if hasty && report.Findings[0].Gravity != judge.InvalidAccepted {
				t.Errorf("as %s, the finding is ranked as %s", format, report.Findings[0].Gravity)
			}
		}
	}
}

func TestUsesShareAFindingOnlyIfTheyFailAlike(t *testing.T) {
	sound := adapter.BuiltinWithUses().Codecs[xor]
	always := func([]byte) bool { return true }
	hasNegative := func(stream []byte) bool {
		values, _ := sound.Decode(nil, stream, nil)
		return slices.ContainsFunc(words.Rows[float64](values), math.Signbit)
	}
	for _, c := range []struct {
		name                   string
		appendFails, openFails func(stream []byte) bool
		want                   int
	}{{"on the same streams", hasNegative, hasNegative, 1}, {"on other streams", hasNegative, always, 2}, {"always", always, always, 2}} {
		port := sound
		port.Append = func(stream []byte, count int, values []byte, p codec.Params) ([]byte, error) {
			if c.appendFails(stream) {
				return nil, errors.New("no")
			}
			return sound.Append(stream, count, values, p)
		}
		port.Open = func(stream []byte, p codec.Params) (codec.RowReader, error) {
			if c.openFails(stream) {
				return nil, errors.New("no")
			}
			return sound.Open(stream, p)
		}
		if report := testport.Judge(t, testport.Of(xor, port), judge.Options{Patterns: useChecks[:2]}); len(report.Findings) != c.want {
			t.Errorf("two uses that fail %s give %d findings, want %d", c.name, len(report.Findings), c.want)
		}
	}
}

func TestAFaultOfTheWholeCodecIsNotBlamedOnAUse(t *testing.T) {
	port := testport.Blocks("any-ints", "")
	c := port.Codecs["any-ints"]
	// It cannot read a stream of one row, or one that begins with an odd number.
	spoil := func(decode adapter.Func) adapter.Func {
		return func(buf, stream []byte, p codec.Params) ([]byte, error) {
			values, err := decode(buf, stream, p)
			if len(values) == 8 || len(values) > 0 && binary.LittleEndian.Uint64(values)%2 == 1 {
				return nil, errors.New("no")
			}
			return values, err
		}
	}
	c.Decode = spoil(c.Decode)
	reusable := c.Reusable
	c.Reusable = func() (adapter.Func, adapter.Func) {
		encode, decode := reusable()
		return encode, spoil(decode)
	}
	report := testport.Judge(t, testport.Of("any-ints", c), judge.Options{Patterns: useChecks})
	if report.Totals.Failed > 0 || report.Totals.Skipped == 0 || report.Totals.Passed == 0 {
		t.Errorf("it breaks %q, with %+v", brokenRules(report), report.Totals)
	}
}

func TestAFaultInAnAppendedBlockJoinsTheFindingOfTheWholeCodec(t *testing.T) {
	// It copies the rows, but not the sign of a zero that is the first in its call.
	encode := func(buf, values []byte, _ codec.Params) ([]byte, error) {
		stream := append(buf, values...)
		if len(values) > 0 && binary.LittleEndian.Uint64(values)<<1 == 0 {
			stream[len(buf)+7] = 0
		}
		return stream, nil
	}
	port := testport.Of("any-floats", adapter.Codec{
		Encode: encode,
		Decode: func(buf, stream []byte, _ codec.Params) ([]byte, error) { return append(buf, stream...), nil },
		Append: func(stream []byte, _ int, values []byte, p codec.Params) ([]byte, error) {
			return encode(stream, values, p)
		},
	})
	if alone := testport.Judge(t, port, judge.Options{Patterns: useChecks[:1]}); alone.Passed {
		t.Error("the appends pass")
	}
	report := testport.Judge(t, port, judge.Options{Patterns: vectors.Patterns{"*/roundtrip", "*/append"}})
	if len(report.Findings) != 1 || report.Findings[0].Rule == "PORT-APPEND" {
		t.Errorf("it breaks %q in %d findings", brokenRules(report), len(report.Findings))
	}
}

func TestWritingIntoTheInputFailsAPortThatOffersNoUse(t *testing.T) {
	scribbling := func(run adapter.Func) adapter.Func {
		return func(buf, input []byte, p codec.Params) ([]byte, error) {
			defer clear(input)
			return run(buf, bytes.Clone(input), p)
		}
	}
	sound := adapter.Builtin().Codecs[xor]
	for half, c := range map[string]adapter.Codec{
		"the encoder": {Encode: scribbling(sound.Encode), Decode: sound.Decode},
		"the decoder": {Encode: sound.Encode, Decode: scribbling(sound.Decode)},
	} {
		report := testport.Judge(t, testport.Of(xor, c), judge.Options{Patterns: vectors.Patterns{"*/*/windows/lead-6*"}})
		if len(report.Findings) != 1 || brokenRules(report) != "PORT-INPUT-KEPT" || !strings.Contains(report.Findings[0].Message, half) {
			t.Errorf("%s: the findings are %+v", half, report.Findings)
		}
	}
}

// storedAsIs is a port of tables whose stream is a marker and then the rows. If it is
// faulty, its reused decoder only ever sets the bits that mark nulls.
func storedAsIs(faulty bool) adapter.Adapter {
	const rowBytes = 4 * 8
	encode := func(buf, values []byte, _ codec.Params) ([]byte, error) {
		return append(append(buf, 1), values...), nil
	}
	decode := func(buf, stream []byte, _ codec.Params) ([]byte, error) {
		if len(stream)%rowBytes != 1 {
			return nil, errors.New("cut")
		}
		old := bytes.Clone(buf[:cap(buf)])
		values := append(buf, stream[1:]...)
		for at := 0; faulty && at < min(len(old), len(values)); at += rowBytes {
			values[at] |= old[at]
		}
		return values, nil
	}
	return testport.Claiming(testport.Of("any-table", adapter.Codec{
		Encode: encode, Decode: decode,
		Append: func(stream []byte, _ int, values []byte, _ codec.Params) ([]byte, error) {
			return append(stream, values...), nil
		},
		Reusable: func() (_, _ adapter.Func) { return encode, decode },
	}), "columns=at:time,price:f32,size:u16?")
}

func TestUsesTakeATablesOwnColumns(t *testing.T) {
	for want, port := range map[string]adapter.Adapter{"": storedAsIs(false), "PORT-REUSE": storedAsIs(true)} {
		options := judge.Options{Patterns: vectors.Patterns{"*/append", "*/reuse-*"}, FailFast: true}
		report, err := judge.Run(t.Context(), testport.Connect(t, adapter.InProcess(port, 0)), options)
		if err != nil {
			t.Fatal(err)
		}
		if got := brokenRules(report); got != want || want == "" && report.Totals.Skipped > 0 {
			t.Errorf("it breaks %q, want %q, with %+v", got, want, report.Totals)
		}
	}
}
