package conformance_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/codec/codecerr"
	"github.com/tickproof/tickproof/conformance/adapter"
	"github.com/tickproof/tickproof/fuzz"
	"github.com/tickproof/tickproof/internal/claims"
	"github.com/tickproof/tickproof/internal/judge"
	"github.com/tickproof/tickproof/internal/plain"
	"github.com/tickproof/tickproof/internal/port"
	"github.com/tickproof/tickproof/internal/randomcase"
	"github.com/tickproof/tickproof/internal/report"
	"github.com/tickproof/tickproof/internal/suites"
	"github.com/tickproof/tickproof/internal/synthetic/series"
	"github.com/tickproof/tickproof/internal/testport"
	"github.com/tickproof/tickproof/spec"
	"github.com/tickproof/tickproof/vectors"
)

// The toy format is in no table. It holds throws of a die, a byte each, and then a zero byte.

const diceDocument = `
- **DICE-FACE** (lossless): Each throw MUST be written as one byte.
- **DICE-END** (hardened): A decoder MUST reject a stream that is not throws and then one zero byte.
- **DICE-COPY** (lossless): A copy of a stream MUST hold the same throws.
`

var dieType = &codec.ColumnType{
	Name:       "die",
	Show:       func(word uint64) string { return fmt.Sprint(word, " pips") },
	Valid:      func(word uint64) bool { return word >= 1 && word <= 6 },
	Simpler:    func(word, _ uint64) []uint64 { return []uint64{1, word - 1} },
	Complexity: func(word uint64) int { return int(word) },
	Draw: func(r codec.Random) (throws []uint64) {
		for range r.Rows() {
			throws = append(throws, 1+r.Word()%6)
		}
		return throws
	},
}

var diceSchema, _ = codec.NewSchema("throws", codec.Column{Name: "face", Type: dieType})

var diceFormat = &codec.Format{
	Name: "dice", Schema: diceSchema,
	Write: func(values []byte, _ codec.Params, _ plain.Chooser) (stream []byte, _ error) {
		for row := range diceSchema.Rows(values) {
			stream = append(stream, byte(diceSchema.Word(values, row, 0)))
		}
		return append(stream, 0), nil
	},
	Read: func(stream []byte, _ codec.Params, options plain.Options) *plain.Reading {
		reading := &plain.Reading{Rules: []string{"DICE-FACE"}}
		for at, face := range stream {
			if !dieType.Valid(uint64(face)) {
				if face != 0 || at != len(stream)-1 {
					reading.Err = codecerr.Corrupt("DICE-END", int64(at)*8, "no throw and not the end")
				}
				return reading
			}
			if options.OnField != nil {
				options.OnField(plain.Field{Bit: int64(at) * 8, Width: 8, Name: "face", Row: at, Rule: "DICE-FACE"})
			}
			reading.Values = append(reading.Values, diceSchema.Join([]uint64{uint64(face)})...)
		}
		reading.Err = codecerr.Truncated("DICE-END", int64(len(stream))*8, "no zero byte")
		return reading
	},
}

// copyCheck uses an operation of its own, which takes the stream as a key.
var copyCheck = &judge.Check{
	Name: "copy", Level: spec.Lossless, Rule: "DICE-COPY", Tests: codec.Encode,
	Needs:   judge.Ops(codec.Encode, codec.Decode, "copy"),
	Applies: func(_ *judge.Subject, c *vectors.Case) bool { return c.Kind == vectors.Canonical },
	Judge: func(t *judge.Trial, r judge.Result) judge.Result {
		copied := t.Ask(port.Request{Op: "copy", Keys: map[string]string{"stream": fmt.Sprintf("x%x", t.Encode().Payload)}})
		return t.ExpectValues(r, t.Decode(copied.Payload, ""), copied.Payload, "a copy", "copying")
	},
}

func diceSuite() *judge.Suite {
	suite := suites.New(diceFormat, spec.Parse("dice", diceDocument), func() ([]*vectors.Case, error) {
		format := diceFormat.WithCodec()
		cases := []*vectors.Case{
			randomcase.FromInput(format, diceSchema.Join([]uint64{1, 2}), nil),
			randomcase.FromInput(format, diceSchema.Join([]uint64{3, 6, 4}), nil),
			randomcase.FromStream(format, []byte{1, 2}, nil),
		}
		for i, name := range []string{"throws/low", "throws/six", "end/missing"} {
			cases[i].Name = name
		}
		return cases, nil
	})
	suite.Checks = []*judge.Check{copyCheck}
	return suite
}

// dicePort has a copy operation that turns the face lost into a one.
func dicePort(lost byte) adapter.Adapter {
	c := adapter.Of(diceFormat).Codecs["dice"]
	c.Others = map[codec.Op]adapter.Func{"copy": func(stream, _ []byte, p codec.Params) ([]byte, error) {
		_, err := fmt.Sscanf(p["stream"], "x%x", &stream)
		return bytes.ReplaceAll(stream, []byte{lost}, []byte{1}), err
	}}
	return testport.Of("dice", c)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func connect(t *testing.T, a adapter.Adapter, suite *judge.Suite, claims ...string) *judge.Target {
	return must(judge.Connect(t.Context(), adapter.InProcess(a, 0), judge.Catalog{suite}, nil, claims))
}

func TestToyFormatIsJudgedAndReported(t *testing.T) {
	for checks, sound := range map[int]adapter.Adapter{9: dicePort(1), 7: adapter.Of(diceFormat)} {
		r := must(judge.Run(t.Context(), connect(t, sound, diceSuite()), judge.Options{}))
		if !r.Passed || r.Totals != (judge.Counts{Passed: checks}) {
			t.Errorf("passed %v with %+v, want %d checks", r.Passed, r.Totals, checks)
		}
	}
	r := must(judge.Run(t.Context(), connect(t, dicePort(6), diceSuite()), judge.Options{}))
	if r.Passed || r.Totals.Failed != 1 {
		t.Fatalf("passed %v with %+v", r.Passed, r.Totals)
	}
	var saved, text, page bytes.Buffer
	must(0, report.JSON(&saved, r, report.Style{}))
	r = must(report.ParseJSON(saved.Bytes()))
	must(0, report.Text(&text, r, report.Style{Examples: 1}))
	must(0, report.HTML(&page, []report.Named{{Name: "saved", Report: r}}))
	const sentence = "A copy of a stream MUST hold the same throws."
	for _, want := range []string{sentence, "dice/copy/throws/six", "gives 1 pips at row 1 instead of 6 pips"} {
		if !strings.Contains(text.String(), want) {
			t.Errorf("the report lacks %q:\n%s", want, &text)
		}
	}
	if !strings.Contains(page.String(), sentence) {
		t.Error("the page lacks the rule")
	}
}

func TestToyFormatIsFuzzedAndShrunk(t *testing.T) {
	options := fuzz.Options{Cases: 300, Folder: t.TempDir()}
	if r := must(fuzz.Run(t.Context(), connect(t, dicePort(1), diceSuite()), options)); !r.Passed {
		t.Errorf("a sound port fails: %+v", r.Formats)
	}
	target := connect(t, dicePort(6), diceSuite())
	r := must(fuzz.Run(t.Context(), target, options))
	if r.Passed || len(r.Cases) != 1 || r.Cases[0].Rules[0] != "DICE-COPY" {
		t.Fatalf("passed %v with %+v", r.Passed, r.Cases)
	}
	saved := must(vectors.ReadDir(options.Folder, target.Catalog))
	if !bytes.Equal(saved[0].Values, diceSchema.Join([]uint64{6})) {
		t.Errorf("shrunk to %x, not to one six", saved[0].Values)
	}
	if must(judge.Run(t.Context(), target, judge.Options{Vectors: saved})).Passed {
		t.Error("the saved vector does not fail again")
	}
}

func TestHintsLeadTheFuzzerToARareInput(t *testing.T) {
	rare := diceSchema.Join(slices.Repeat([]uint64{5}, 40))
	hints := randomcase.Hints{Input: func(*series.Rand) ([]byte, codec.Params) { return rare, nil }}
	suite, a := diceSuite(), adapter.Of(diceFormat)
	sound := a.Codecs["dice"]
	a.Codecs["dice"] = adapter.Codec{Decode: sound.Decode, Encode: func(buf, values []byte, p codec.Params) ([]byte, error) {
		return sound.Encode(buf, bytes.TrimPrefix(values, rare), p)
	}}
	for _, hinted := range []bool{false, true} {
		if r := must(fuzz.Run(t.Context(), connect(t, a, suite), fuzz.Options{Cases: 100})); r.Passed == hinted {
			t.Errorf("with hints %v, passed %v", hinted, r.Passed)
		}
		suite.Hints = hints
	}
}

func TestPortIsJudgedByAnotherSuiteThanItDeclares(t *testing.T) {
	anyPoints := must(suites.Builtin().Find("any-points")).Format
	layout := *must(suites.Builtin().Find("gorilla-tsz"))
	layout.DeclaredAs = anyPoints
	deferred := &judge.Suite{Format: anyPoints, ForClaims: func(claims.Set) (*judge.Suite, error) { return &layout, nil }}

	c := testport.TSZ(testport.None)
	decode := c.Decode
	c.Decode = func(buf, stream []byte, p codec.Params) ([]byte, error) {
		if p[codec.ParamCount] == "" {
			t.Error("a port of any-points was given no count")
		}
		return decode(buf, stream, p)
	}
	target := connect(t, testport.Of("any-points", c), deferred, "any-points.max-count=9")
	r := must(judge.Run(t.Context(), target, judge.Options{}))
	canonical := r.Formats[0].Levels[1]
	if !r.Passed || r.Formats[0].Format != "gorilla-tsz" || canonical.Passed == 0 || canonical.Skipped == 0 {
		t.Errorf("passed %v with %+v", r.Passed, r.Formats)
	}
}

func TestUnknownKindOfCaseIsAnError(t *testing.T) {
	odd := []*vectors.Case{{Format: "dice", Kind: "golden", Name: "a/b"}}
	_, err := judge.Run(t.Context(), connect(t, dicePort(1), diceSuite()), judge.Options{Vectors: odd})
	if err == nil || !strings.Contains(err.Error(), `unknown kind "golden"`) {
		t.Error(err)
	}
}
