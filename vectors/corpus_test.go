package vectors

import (
	"bytes"
	"errors"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/codec/codecerr"
	"github.com/tickproof/tickproof/internal/corpusline"
)

// The tuned codecs over the whole corpus, in process, so that it runs under an emulator too.
func TestOurCodecsPassTheCorpus(t *testing.T) {
	short := func(line *corpusline.Line) bool {
		return !testing.Short() || len(line.Stream) <= 4096 && (line.Series == nil || line.Series.Rows <= 4096)
	}
	for _, f := range codec.All() {
		t.Run(f.Name, func(t *testing.T) {
			cases, err := loadFormat(corpus, f, short)
			if err != nil {
				t.Fatal(err)
			}
			for _, c := range cases {
				if err := c.Validate(f); err != nil {
					t.Errorf("%s: %v", c.ID(), err)
				}
				if f.KnownBytes() {
					checkEncoder(t, f, c)
					checkDecoder(t, f, c)
				}
			}
		})
	}
}

func checkEncoder(t *testing.T, f *codec.Format, c *Case) {
	if c.Kind != Canonical && c.Kind != Refuse {
		return
	}
	stream, err := f.Encode(nil, c.Values, f.ParamsFor(codec.Encode, c.Params))
	if c.Kind == Refuse && !errors.Is(err, codecerr.ErrRefused) || c.Kind == Canonical && (err != nil || !bytes.Equal(stream, c.Stream)) {
		t.Errorf("%s: encoded to %.100x (error: %v), want %.100x", c.ID(), stream, err, c.Stream)
	}
}

func checkDecoder(t *testing.T, f *codec.Format, c *Case) {
	if !c.hasStream() {
		return
	}
	values, err := f.Decode(nil, c.Stream, f.ParamsFor(codec.Decode, c.Params), MaxRows)
	_, rejected := errors.AsType[*codecerr.Error](err)
	switch {
	case rejected && (c.Kind == Reject || c.Lenient != ""):
	case c.Kind == Reject:
		t.Errorf("%s: not rejected by a rule (error: %v)", c.ID(), err)
	case err != nil || !bytes.Equal(values, c.Values):
		t.Errorf("%s: decoded to %.100x (error: %v), want %.100x", c.ID(), values, err, c.Values)
	}
}

func TestRecipeWithAnotherHashDoesNotLoad(t *testing.T) {
	f, _ := codec.Lookup("any-floats")
	files := fstest.MapFS{"corpus/any-floats/long.jsonl": {Data: []byte(
		`{"name":"walk","kind":"roundtrip","series":{"name":"walk-floats","seed":1,"rows":9},"hash":"0123456789abcdef"}`)}}
	_, err := loadFormat(files, f, func(*corpusline.Line) bool { return true })
	if err == nil || !strings.Contains(err.Error(), "any-floats/roundtrip/long/walk: its recipe gives hash") {
		t.Error(err)
	}
}

func TestCorpusLoadsWithoutTheTunedCodecs(t *testing.T) {
	recipes := func(line *corpusline.Line) bool {
		return (line.Decode || line.Encode) && (line.Series == nil || line.Series.Rows <= 4096)
	}
	for _, f := range codec.Implemented() {
		bare := *f
		bare.Encode, bare.Decode = nil, nil
		// Loading checks each rebuilt case against its stored hash.
		if cases, err := loadFormat(corpus, &bare, recipes); err != nil || len(cases) == 0 {
			t.Errorf("%s: %d cases were rebuilt (error: %v)", f.Name, len(cases), err)
		}
	}
}
