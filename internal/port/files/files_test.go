package files

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/judge"
	"github.com/tickproof/tickproof/internal/port"
	"github.com/tickproof/tickproof/internal/suites"
	"github.com/tickproof/tickproof/internal/testport"
	"github.com/tickproof/tickproof/vectors"
)

var (
	canonical = &vectors.Case{Format: "gorilla", Kind: vectors.Canonical, Name: "f/a", Params: codec.Params{"start": "7", "count": "1"}, Values: []byte("values"), Stream: []byte("stream")}
	roundTrip = &vectors.Case{Format: "any-csv", Kind: vectors.RoundTrip, Name: "f/b", Params: codec.Params{"count": "4"}, Values: []byte("text"), Damage: true}
)

type testFolder struct {
	*testing.T
	dir string
}

func exported(t *testing.T, cases ...*vectors.Case) testFolder {
	f := testFolder{t, t.TempDir()}
	for _, c := range cases {
		if err := Export(f.dir, []*vectors.Case{c}, suites.Builtin()); err != nil {
			t.Fatal(err)
		}
	}
	return f
}

func (f testFolder) read(name string) string {
	data, err := os.ReadFile(filepath.Join(f.dir, name))
	if err != nil {
		f.Fatal(err)
	}
	return string(data)
}

func (f testFolder) write(name, text string) {
	if err := os.WriteFile(filepath.Join(f.dir, name), []byte(text), 0o666); err != nil {
		f.Fatal(err)
	}
}

func TestExportsAddUp(t *testing.T) {
	f := exported(t, canonical, roundTrip, canonical)
	want := `op,format,input,output,params
encode,gorilla,raw/gorilla/encode/f/a.in,raw/gorilla/encode/f/a.out,start=7
decode,gorilla,raw/gorilla/decode/f/a.in,raw/gorilla/decode/f/a.out,count=1
encode,any-csv,raw/any-csv/roundtrip/f/b.in,raw/any-csv/roundtrip/f/b.out,
decode,any-csv,raw/any-csv/roundtrip/f/b.out,raw/any-csv/roundtrip/f/b.back.out,count=4
`
	if got := f.read(manifestName); got != want {
		t.Errorf("the manifest is\n%swant\n%s", got, want)
	}
	if got := f.read("raw/gorilla/encode/f/a.in") + " " + f.read("raw/gorilla/decode/f/a.in"); got != "values stream" {
		t.Errorf("the inputs are %q", got)
	}
}

func TestExportReplacesNothing(t *testing.T) {
	for name, text := range map[string]string{
		manifestName:                "sku,price\n",
		"raw/gorilla/decode/f/a.in": "other bytes",
		"./" + manifestName:         "op,format,input,output,params\nencode,gorilla,raw/gorilla/encode/f/a.in,raw/gorilla/encode/f/a.out,start=8\n",
	} {
		f := exported(t, canonical)
		f.write(name, text)
		err := Export(f.dir, []*vectors.Case{roundTrip, canonical}, suites.Builtin())
		if err == nil || !strings.Contains(err.Error(), "another folder") || f.read(name) != text {
			t.Errorf("%s: error %v, and the file holds %q", name, err, f.read(name))
		}
		if _, err := os.Stat(filepath.Join(f.dir, "raw/any-csv")); err == nil {
			t.Errorf("%s: a refused export wrote inputs", name)
		}
	}
}

func TestResults(t *testing.T) {
	f := exported(t, canonical, roundTrip)
	for dir, want := range map[string]string{f.dir: "no results yet", t.TempDir(): "it has no raw/"} {
		if _, err := Results(dir)(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	f.write("raw/gorilla/encode/f/a.out", "result")
	f.write("raw/any-csv/roundtrip/f/b.reject", "too long")
	f.write("raw/any-csv/roundtrip/f/c.error", "bad index")
	p, err := Results(f.dir)(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if got := strings.Join(p.Info().Formats, ","); got != "any-csv,gorilla" {
		t.Errorf("the formats with results are %s", got)
	}
	expect := func(id, input string, status port.Status, text string) {
		t.Helper()
		got, err := p.Call(t.Context(), port.Request{Case: id, Payload: []byte(input)})
		if err != nil || got.Status != status || !strings.HasSuffix(string(got.Payload)+got.Message, text) {
			t.Errorf("%s: got %+v, %v; want %s ending in %q", id, got, err, status, text)
		}
	}
	expect("gorilla/encode/f/a", "values", port.OK, "result")
	expect("gorilla/encode/f/a", "other values", port.Missing, "option vectors too")
	expect("gorilla/decode/f/a", "stream", port.Missing, ".error file")
	expect("gorilla/decode/f/unknown", "stream", port.Missing, "option vectors too")
	expect("", "a damaged copy", port.Unasked, "new inputs")
	expect("any-csv/roundtrip/f/b", "text", port.Reject, "too long")
	expect("any-csv/roundtrip/f/c", "text", port.Error, "bad index")
}

func TestResultsOfTwoRunsAreRefused(t *testing.T) {
	type ages map[string]time.Duration
	for _, test := range []struct {
		files ages
		want  string
	}{
		{ages{".out": 0, ".reject": time.Hour}, "two results"},
		{ages{".out": 0, ".error": 0}, "two results"},
		{ages{".reject": 0, ".error": 0}, "two results"},
		{ages{".out": 0, ".back.out": 0, ".back.reject": 0}, "two results"},
		{ages{".reject": 0, ".back.out": 0}, "was not written"},
		{ages{".out": 0, ".back.out": time.Minute}, "is older than"},
		{ages{".out": 0, ".back.out": time.Second}, ""},
		{ages{".out": time.Hour, ".back.out": 0}, ""},
	} {
		f, now := exported(t, roundTrip), time.Now()
		for suffix, age := range test.files {
			name := rawPath(roundTrip.ID(), suffix)
			f.write(name, "result")
			if err := os.Chtimes(filepath.Join(f.dir, name), now, now.Add(-age)); err != nil {
				t.Fatal(err)
			}
		}
		_, err := Results(f.dir)(t.Context())
		if (err == nil) != (test.want == "") || err != nil && !strings.Contains(err.Error(), test.want) {
			t.Errorf("%v: got %v, want %q", test.files, err, test.want)
		}
	}
}

func TestCasesOutsideAClaimAreSkipped(t *testing.T) {
	short := &vectors.Case{Format: "any-csv", Kind: vectors.RoundTrip, Name: "f/a", Params: codec.Params{"count": "1"}, Values: []byte("t")}
	long := &vectors.Case{Format: "any-csv", Kind: vectors.RoundTrip, Name: "f/b", Params: codec.Params{"count": "4"}, Values: []byte("text")}
	f := exported(t, short, long)
	for _, c := range []*vectors.Case{short, long} {
		f.write(rawPath(c.ID(), ".out"), "stream")
		f.write(rawPath(c.ID()+port.OwnStream, ".out"), string(c.Values))
	}
	report, err := judge.Run(t.Context(), testport.Connect(t, Results(f.dir), "max-count=2"), judge.Options{Vectors: []*vectors.Case{short, long}})
	if err != nil || !report.Passed || report.Cases[1].Cause != judge.Claimed {
		t.Errorf("%v: %+v", err, report)
	}
}
