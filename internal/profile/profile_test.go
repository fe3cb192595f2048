package profile

import (
	"bytes"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/tickproof/tickproof/internal/claims"
	"github.com/tickproof/tickproof/internal/plain/layout"
)

func TestWrittenProfileReadsBack(t *testing.T) {
	want := Profile{
		Format: "any-points", Claims: claims.Set{"time-max": "9223372036854775806"},
		Notes: []string{"a < b"}, Layout: &layout.All()[0].Layout,
	}
	var text bytes.Buffer
	if err := want.Write(&text); err != nil {
		t.Fatal(err)
	}
	asNotepadSaves := "\ufeff" + strings.ReplaceAll(text.String(), "\n", "\r\n")
	unquoted := strings.Replace(text.String(), `"9223372036854775806"`, "9223372036854775806", 1)
	for _, text := range []string{text.String(), asNotepadSaves, unquoted} {
		if got, err := Parse([]byte(text)); err != nil || !reflect.DeepEqual(*got, want) {
			t.Errorf("got %+v, %v from\n%s", got, err, text)
		}
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	for text, want := range map[string]string{
		``:                                 "line 1 is not valid JSON",
		"{\n\"claims\": {},\n}":            "line 3 is not valid JSON",
		`{} {}`:                            "not valid JSON",
		"\xff\xfe{\x00}\x00":               "not UTF-8",
		`null`:                             "must be a JSON object",
		`{"claim": {}}`:                    `unknown key "claim"`,
		`{"claims": ["a=b"]}`:              `"claims" must be a JSON object`,
		`{"claims": {"max-cuont": "1"}}`:   `unknown claim "max-cuont=1"`,
		`{"claims": {"max-count": "1e3"}}`: "whole number",
		`{"claims": {"order": true}}`:      "must be a string",
		`{"claims": {}, "claims": {}}`:     "twice",
		`{"format": ["any-ints"]}`:         "one name",
		`{"layout": {"bits": 1}}`:          `layout: json: unknown field "bits"`,
	} {
		if _, err := Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestOverridesBeatTheProfile(t *testing.T) {
	p := &Profile{Format: "any-ints", Claims: claims.Set{"any-ints.max-count": "5", "any-ints.min-count": "1"}}
	if got := p.ClaimsWith([]string{"max-count=9"}); !slices.Equal(got, []string{"any-ints.min-count=1", "max-count=9"}) {
		t.Error(got)
	}
	if p.FormatsOr(nil)[0] != "any-ints" || p.FormatsOr([]string{"tkz"})[0] != "tkz" {
		t.Error("a named format must beat the profile's, which must beat none")
	}
}
