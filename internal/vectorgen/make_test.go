package vectorgen

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/conformance/adapter"
	"github.com/tickproof/tickproof/internal/csvimport"
	"github.com/tickproof/tickproof/internal/judge"
	"github.com/tickproof/tickproof/internal/suites"
	"github.com/tickproof/tickproof/internal/synthetic/scenario"
	"github.com/tickproof/tickproof/internal/testport"
	"github.com/tickproof/tickproof/internal/words"
	"github.com/tickproof/tickproof/vectors"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func small(s Sources) *Sources {
	s.N, s.Count, s.Rows = 250, 12, 100
	return &s
}

func quoteFile(t *testing.T, rows int) *csvimport.File {
	text := "time_msc,bid,ask\n"
	for i := range rows {
		text += fmt.Sprintf("%d,1.%04d,1.%04d\n", 1758499200000+1000*int64(i), 1700+i%7, 1710+i%5)
	}
	return must(csvimport.Load(t.Context(), "-", strings.NewReader(text), csvimport.Options{}))
}

func joinedValues(cases []*vectors.Case) (values []byte) {
	for _, c := range cases {
		values = append(values, c.Values...)
	}
	return values
}

func TestEveryFormatGetsVectorsThatOurCodecsPass(t *testing.T) {
	for name, sources := range map[string]*Sources{
		"scenarios": small(Sources{Scenarios: []string{"artefacts+nan-gaps", "futures-small"}}),
		"seed":      small(Sources{Seed: new(uint64(3))}),
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			if err := vectors.WriteDir(dir, must(sources.Make(t.Context(), suites.Builtin(), suites.Builtin().Names())).Cases, suites.Builtin()); err != nil {
				t.Fatal(err)
			}
			report := must(judge.Run(t.Context(), connect(t, adapter.Builtin()), judge.Options{Vectors: must(vectors.ReadDir(dir, suites.Builtin()))}))
			if !report.Passed || len(report.Formats) != len(codec.Implemented())+len(codec.Described()) || report.Totals.Skipped > 0 {
				t.Errorf("passed: %v, with %d formats and %+v", report.Passed, len(report.Formats), report.Totals)
			}
		})
	}
}

func TestScenarioIsSplitWithoutLoss(t *testing.T) {
	market := must(scenario.Lookup("fx-0.00001"))
	for _, seed := range []*uint64{nil, new(uint64(0)), new(uint64(99))} {
		if seed != nil {
			market.Seed = *seed
		}
		sources := small(Sources{Scenarios: []string{market.Name}, Seed: seed, Params: codec.Params{"block": "16"}})
		cases := must(sources.Make(t.Context(), suites.Builtin(), []string{"tickpack-price"})).Cases
		if want := words.Wire(market.Generate(250).Price); !bytes.Equal(cases[0].Values, want) || !bytes.Equal(joinedValues(cases[1:]), want) {
			t.Errorf("seed %d: the cases do not hold the scenario's prices, whole and in pieces", market.Seed)
		}
		last := cases[len(cases)-1]
		if want := fmt.Sprintf("scenario/fx-0.00001/seed-%d-n-250/price/rows-200-249", market.Seed); last.Name != want || last.Params["block"] != "16" {
			t.Errorf("the last case is %s with %v, want %s with block=16", last.Name, last.Params, want)
		}
	}
}

func TestTextIsSplitAtLineEnds(t *testing.T) {
	var got []string
	for _, piece := range split(codec.TextSchema, []byte("a\nb\nc\nddddddddddd\ne"), 2, 8) {
		got = append(got, piece.name+" "+string(piece.values))
	}
	if want := []string{"bytes-0-3 a\nb\n", "bytes-4-5 c\n", "bytes-6-13 dddddddd", "bytes-14-18 ddd\ne"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAnyFileNameMakesACaseName(t *testing.T) {
	for _, name := range []string{"EUR USD (1).csv", "..", "nul.csv", "--con", "курс", "\x1b[2J", strings.Repeat("a.", 150)} {
		file := quoteFile(t, 3)
		file.Name = name
		if _, err := small(Sources{Files: []*csvimport.File{file}}).Make(t.Context(), suites.Builtin(), []string{"any-quotes"}); err != nil {
			t.Errorf("%q: %v", name, err)
		}
	}
}

func TestMakeRefuses(t *testing.T) {
	file := quoteFile(t, 3)
	for want, test := range map[string]struct {
		sources *Sources
		formats []string
	}{
		"unknown scenario":                    {small(Sources{Scenarios: []string{"bonds"}}), nil},
		"there is no input for tickpack-size": {small(Sources{Files: []*csvimport.File{file}}), []string{"tkz", "tickpack-size"}},
		"futures-small is text":               {small(Sources{Scenarios: []string{"futures-small", "fx-0.00001"}}), []string{"tkz"}},
		"the same names":                      {small(Sources{Files: []*csvimport.File{file, file}}), nil},
		"has no rows":                         {small(Sources{Files: []*csvimport.File{quoteFile(t, 0)}}), []string{"tkz"}},
		"block is not a parameter of tkz":     {small(Sources{Files: []*csvimport.File{file}, Params: codec.Params{"block": "8"}}), []string{"tkz"}},
		"not a 64-bit integer":                {small(Sources{Files: []*csvimport.File{file}, Params: codec.Params{"start": "x"}}), []string{"any-points"}},
	} {
		if _, err := test.sources.Make(t.Context(), suites.Builtin(), test.formats); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// masking is a codec whose streams are its values, each byte XORed with mask.
func masking(format string, mask byte, claims map[string]string) adapter.Adapter {
	code := func(buf, input []byte, _ codec.Params) ([]byte, error) {
		for _, b := range input {
			buf = append(buf, b^mask)
		}
		return buf, nil
	}
	return adapter.Adapter{Name: "masking", Claims: claims, Codecs: map[string]adapter.Codec{format: {Encode: code, Decode: code}}}
}

func connect(t *testing.T, a adapter.Adapter) *judge.Target {
	return testport.Connect(t, adapter.InProcess(a, 0))
}

func TestRecordingCatchesAChangeInBothHalves(t *testing.T) {
	file := quoteFile(t, 130)
	original := masking("any-quotes", 1, map[string]string{"max-count": "60"})
	recording := must(small(Sources{Files: []*csvimport.File{file}}).Record(t.Context(), connect(t, original), judge.Options{}))
	if want := must(file.Values(must(codec.Lookup("any-quotes")))).Values; len(recording.Cases) != 3 || !bytes.Equal(joinedValues(recording.Cases), want) {
		t.Fatalf("the file is not kept whole in 3 cases within max-count, but in %d", len(recording.Cases))
	}
	options := judge.Options{Vectors: recording.Cases}
	if report := must(judge.Run(t.Context(), connect(t, original), options)); !report.Passed {
		t.Errorf("the original fails its own recording: %+v", report.Totals)
	}
	var broken []string
	for _, finding := range must(judge.Run(t.Context(), connect(t, masking("any-quotes", 2, nil)), options)).Findings {
		broken = append(broken, finding.Rule)
	}
	if want := []string{"ANY-RECORDED-DECODE", "ANY-RECORDED-BYTES"}; !slices.Equal(broken, want) {
		t.Errorf("the changed codec breaks %v, want %v", broken, want)
	}
}

func TestRecordingNeverBendsAFileToTheClaims(t *testing.T) {
	original := masking("any-quotes", 1, map[string]string{"time-max": "1758499300000"})
	recording := must(small(Sources{Files: []*csvimport.File{quoteFile(t, 130)}}).Record(t.Context(), connect(t, original), judge.Options{}))
	if notes := strings.Join(recording.Notes, "\n"); len(recording.Cases) != 1 || !strings.Contains(notes, "rows-100-129: outside the claim time-max") {
		t.Errorf("%d cases, and the notes:\n%s", len(recording.Cases), notes)
	}
}

func TestRecordingCountsWhatTheOriginalLoses(t *testing.T) {
	original := masking("any-floats", 0, nil)
	copying := original.Codecs["any-floats"].Encode
	original.Codecs["any-floats"] = adapter.Codec{Encode: copying, Decode: func(buf, stream []byte, p codec.Params) ([]byte, error) {
		if len(stream) < 100*8 {
			return nil, errors.New("too short")
		}
		return copying(buf, stream, p)
	}}
	recording := must(small(Sources{Scenarios: []string{"fx-0.00001"}}).Record(t.Context(), connect(t, original), judge.Options{}))
	if notes := strings.Join(recording.Notes, "\n"); len(recording.Cases) != 3 || recording.LeftOut != 1 || !strings.Contains(notes, "rows-200-249: the codec breaks ANY-") {
		t.Errorf("%d cases, %d left out, and the notes:\n%s", len(recording.Cases), recording.LeftOut, notes)
	}
}

func TestTooManyLinesAreRefusedUnparsed(t *testing.T) {
	file := &csvimport.File{Name: "long", Text: bytes.Repeat([]byte("\n"), MaxBytes/24+1)}
	if _, err := small(Sources{Files: []*csvimport.File{file}}).Make(t.Context(), suites.Builtin(), []string{"tkz"}); !errors.Is(err, errTooMuch) {
		t.Error(err)
	}
}
