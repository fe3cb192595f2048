package judge_test

import (
	"errors"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/conformance/adapter"
	"github.com/tickproof/tickproof/internal/judge"
	"github.com/tickproof/tickproof/internal/testport"
	"github.com/tickproof/tickproof/internal/words"
)

func parseKnown(t *testing.T, text string) *judge.KnownFailures {
	t.Helper()
	known, err := judge.ParseKnownFailures(text)
	if err != nil {
		t.Fatal(err)
	}
	return known
}

func TestKnownFailuresCannotHideARegression(t *testing.T) {
	const tsz = "gorilla-tsz"
	claims := []string{"max-count=5000"}
	before := run(t, testport.Of(tsz, testport.TSZ(testport.BucketSign)), judge.Options{}, claims...)
	list, id := string(before.KnownFailuresText()), before.Findings[0].ID
	if lines := regexp.MustCompile(`(?m)^(finding|wrong|rej)`).FindAllString(list, -1); len(lines) != len(before.Findings) {
		t.Errorf("%d lines for %d findings", len(lines), len(before.Findings))
	}
	for name, test := range map[string]struct {
		fault            testport.Fault
		list             string
		claims, patterns []string
		passes           bool
		problem          string
	}{
		"unchanged":                  {testport.BucketSign, list, claims, nil, true, ""},
		"saved on Windows":           {testport.BucketSign, "\ufeff" + strings.ReplaceAll(list, "\n", " \r\n"), claims, nil, true, ""},
		"some cases only":            {testport.BucketSign, list, claims, []string{"*/reject"}, true, ""},
		"new failure":                {testport.LeadOverflows, list, claims, nil, false, ""},
		"mended":                     {testport.None, list, claims, nil, false, "is gone"},
		"part of a finding":          {testport.BucketSign, list, claims, []string{before.Findings[0].Smallest.ID}, true, ""},
		"a fault with the same rule": {testport.BucketSign.And(testport.NegativeDodUnsigned), list, claims, nil, false, "the known finding"},
		"id alone":                   {testport.BucketSign, "finding " + id, claims, nil, false, `make the line "finding ` + id + " data-changed "},
		"grouped otherwise":          {testport.BucketSign, strings.ReplaceAll(list, id, "gorilla-tsz/lossless/OTHER"), claims, nil, true, ""},
		"too wide":                   {testport.BucketSign, "wrong-data gorilla-tsz/*", nil, nil, false, "now pass"},
		"misspelt":                   {testport.BucketSign, list + "gorilla-tsz/typo", claims, nil, false, "match no case (1): gorilla-tsz/typo"},
		"claims less":                {testport.BucketSign, list, []string{"floats=no-nan", claims[0]}, nil, false, "now skipped"},
		"claims more":                {testport.BucketSign, list, nil, nil, false, "now judged"},
		"format dropped":             {testport.BucketSign, list + "format gorilla", claims, nil, false, "are not now (1): gorilla"},
	} {
		options := judge.Options{Patterns: test.patterns, Known: parseKnown(t, test.list)}
		report := run(t, testport.Of(tsz, testport.TSZ(test.fault)), options, test.claims...)
		if report.Passed != test.passes || !strings.Contains(strings.Join(report.Problems, "\n"), test.problem) {
			t.Errorf("%s: passed %v with %q", name, report.Passed, report.Problems)
		}
	}
}

// onNaN is a sound any-floats codec, but for what it does with an input that has a NaN.
func onNaN(encode func(values []byte) ([]byte, error)) adapter.Adapter {
	c := adapter.Builtin().Codecs[xor]
	sound := c.Encode
	c.Encode = func(buf, values []byte, p codec.Params) ([]byte, error) {
		if slices.ContainsFunc(words.Rows[float64](values), math.IsNaN) {
			return encode(values)
		}
		return sound(buf, values, p)
	}
	return testport.Of("any-floats", c)
}

func TestKnownFailureKeepsItsCause(t *testing.T) {
	ports := map[string]adapter.Adapter{
		"rejected":   onNaN(func([]byte) ([]byte, error) { return nil, errors.New("NaN") }),
		"unreadable": onNaN(func([]byte) ([]byte, error) { return []byte{9}, nil }),
		"wrong-data": onNaN(func([]byte) ([]byte, error) { return []byte{0}, nil }),
		"error":      onNaN(func(values []byte) ([]byte, error) { return values[len(values)+1:], nil }),
	}
	under := func(list string, a adapter.Adapter) *judge.Report {
		options := judge.Options{Patterns: []string{"*/roundtrip/*nan*"}}
		if list != "" {
			options.Known = parseKnown(t, list)
		}
		return run(t, a, options)
	}
	for before, a := range ports {
		first, list := under("", a), ""
		for _, c := range first.CasesOf(&first.Findings[0]) {
			list += before + " " + c.ID + "\n"
		}
		for now, b := range ports {
			if report := under(string(first.KnownFailuresText()), b); report.Passed != (before == now) {
				t.Errorf("a finding listed as %s, now %s: passed %v with %q", before, now, report.Passed, report.Problems)
			}
			report := under(list, b)
			named := strings.Contains(strings.Join(report.Problems, ""), "("+now+")")
			if same := before == now; report.Passed != same || named == same {
				t.Errorf("listed as %s, now %s: passed %v with %q", before, now, report.Passed, report.Problems)
			}
		}
		causes := regexp.MustCompile("(?m)^" + before + " ")
		expectSound(t, under(causes.ReplaceAllString(list, "Timeout, "+before+" "), a))

		// As 0.1.0 wrote it. The lines still count, but not for lost data or a breakdown.
		if report := under(causes.ReplaceAllString(list, ""), a); report.Passed != (before == "rejected") {
			t.Errorf("%s under lines without a cause: passed %v with %q", before, report.Passed, report.Problems)
		}
		// Its heading names a breakdown, which then stays known.
		headed := "# any-floats: PORT-NO-FAULT ANY-NAN\n" + causes.ReplaceAllString(list, "")
		if report := under(headed, a); report.Passed != (before == "rejected" || before == "error") {
			t.Errorf("%s under a heading of 0.1.0: passed %v with %q", before, report.Passed, report.Problems)
		}
	}
}

func TestBadLineIsNamed(t *testing.T) {
	if _, err := judge.ParseKnownFailures("# fine\na/b\na/b, a/c\n"); err == nil || !strings.Contains(err.Error(), "line 3") {
		t.Errorf("err = %v", err)
	}
}

func FuzzParseKnownFailures(f *testing.F) {
	f.Add("# comment\r\nformat tkz\nskip tkz/decode/*\ntkz/reject/cut/ # why\n")
	f.Fuzz(func(t *testing.T, text string) {
		_, err := judge.ParseKnownFailures(text)
		_, padded := judge.ParseKnownFailures("# title\r\n\r\n" + text + "\n\n")
		if (err == nil) != (padded == nil) {
			t.Errorf("a title and empty lines turn %v into %v", err, padded)
		}
	})
}
