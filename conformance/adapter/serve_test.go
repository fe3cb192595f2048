package adapter

import (
	"errors"
	"regexp"
	"strings"
	"testing"

	"github.com/tickproof/tickproof/codec"
)

func serve(t *testing.T, a Adapter, requests string) string {
	t.Helper()
	var out strings.Builder
	if err := Serve(strings.NewReader(requests), &out, a); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestServe(t *testing.T) {
	calls := 0
	a := Adapter{Name: "my port", Claims: map[string]string{"max-count": "9"}, Codecs: map[string]Codec{
		"any-csv": {Encode: func(_, input []byte, _ codec.Params) ([]byte, error) {
			calls++
			switch input[0] {
			case 1:
				return nil, errors.New("no")
			case 2:
				panic("no")
			case 3:
				return nil, ErrUnsupported
			}
			return []byte{0xff}, nil
		}},
	}}
	for request, want := range map[string]string{
		"1 hello - x\r\n":             `1 ok x any-csv.ops=encode formats=any-csv max-count=9 name=my-port protocol=1`,
		"2 encode any-csv x00 new=1":  `2 ok xff`,
		"3 encode any-csv x01\n":      `3 reject x6e6f`,
		"4 encode any-csv x02\n":      `4 reject x70616e69633a206e6f`,
		"5 encode any-csv x03\n":      `5 unsupported x\w+`,
		"6 encode any-csv x\n":        `6 error x\w+`,
		"7 decode any-csv x\n":        `7 unsupported x\w+`,
		"8 encode any-csv x0\n":       `8 error x\w+`,
		"9 reverse any-floats x00 \n": `9 unsupported x\w+`,
	} {
		if got := serve(t, a, request); !regexp.MustCompile("^\n@tick " + want + ` \.\n$`).MatchString(got) {
			t.Errorf("%q got %q", request, got)
		}
	}
	calls = 0
	if got := serve(t, a, "1 encode any-csv x00 repeat=5\n"); !strings.Contains(got, " ns=") || calls != 6 {
		t.Errorf("after %d calls got %q", calls, got)
	}
}
