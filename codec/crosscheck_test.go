package codec_test

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"errors"
	"os"
	"strconv"
	"testing"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/codec/codecerr"
)

type hexPayload []byte

func (h *hexPayload) UnmarshalText(text []byte) (err error) {
	*h, err = hex.DecodeString(string(text))
	return err
}

// recording is what an original implementation did with one input.
type recording struct {
	Format, Name, Error   string
	Input, Stream, Values hexPayload
	Block, Start          *int64
	Trailing              bool
}

func recordings(t *testing.T, name string, want int) []recording {
	t.Helper()
	data, err := os.ReadFile("testdata/crosscheck/" + name)
	if err != nil {
		t.Fatal(err)
	}
	var all []recording
	for line := range bytes.Lines(data) {
		var r recording
		if err := json.Unmarshal(line, &r); err != nil {
			t.Fatal(err)
		}
		all = append(all, r)
	}
	if len(all) != want {
		t.Fatalf("%s has %d records, want %d", name, len(all), want)
	}
	return all
}

func formatNamed(t testing.TB, name string) *codec.Format {
	t.Helper()
	f, err := codec.Lookup(name)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func TestEncodersWriteTheOriginalsBytes(t *testing.T) {
	for _, r := range recordings(t, "encode.jsonl", 821) {
		f, p := formatNamed(t, r.Format), codec.Params{}
		if r.Block != nil {
			p = p.With(codec.ParamBlock, *r.Block)
		}
		if r.Start != nil {
			p = p.With(codec.ParamStart, *r.Start)
		}
		if got, err := f.Encode(nil, r.Input, p); err != nil || !bytes.Equal(got, r.Stream) {
			t.Errorf("%s %s: encoded to %x, %v; want %x", r.Format, r.Name, got, err, r.Stream)
		}
		if got, err := f.Decode(nil, r.Stream, nil, 0); err != nil || !bytes.Equal(got, r.Input) {
			t.Errorf("%s %s: decoded to %x, %v; want %x", r.Format, r.Name, got, err, r.Input)
		}
		if f.StreamParams != nil && f.StreamParams(r.Stream).String() != p.String() {
			t.Errorf("%s %s: the stream shows %v, want %v", r.Format, r.Name, f.StreamParams(r.Stream), p)
		}
	}
}

func TestDecodersAgreeWithTheOriginalsOnDamagedStreams(t *testing.T) {
	kinds := map[string]error{"truncated": codecerr.ErrTruncated, "corrupt": codecerr.ErrCorrupt}
	for line, r := range recordings(t, "decode.jsonl", 500) {
		f := formatNamed(t, r.Format)
		// The originals have no limit.
		got, err := f.Decode(nil, r.Stream, nil, 1<<(strconv.IntSize-1)-1)
		if r.Trailing {
			// They also ignore trailing bytes, which we reject at their first bit.
			var broken *codecerr.Error
			if !errors.As(err, &broken) || broken.Rule != "STREAM-TRAILING" {
				t.Errorf("line %d: got %v, want STREAM-TRAILING", line+1, err)
				continue
			}
			got, err = f.Decode(nil, r.Stream[:broken.Bit/8], nil, 0)
		}
		if strconv.IntSize == 32 && r.Error != "" && errors.Is(err, codecerr.ErrLimit) {
			continue
		}
		if !errors.Is(err, kinds[r.Error]) || !bytes.Equal(got, r.Values) {
			t.Errorf("line %d, %s %x: got %x, %v; want %x, %q", line+1, r.Format, r.Stream, got, err, r.Values, r.Error)
		}
	}
}
