package fuzz_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/conformance/adapter"
	"github.com/tickproof/tickproof/fuzz"
)

func TestABufferThatRandomFloatsOverflowIsFoundSoon(t *testing.T) {
	f := codec.All()[slices.IndexFunc(codec.All(), func(f *codec.Format) bool { return f.Name == xor })]
	// The port sets aside as many bytes as the input has, and at least 8,000.
	encode := func(buf, values []byte, p codec.Params) ([]byte, error) {
		stream, err := f.Encode(buf, values, p)
		if len(stream) > max(8000, len(values)) {
			return nil, errors.New("the buffer is full")
		}
		return stream, err
	}
	for seed := range uint64(3) {
		report := fuzzPort(t, inProcess(xor, adapter.Codec{Encode: encode}), fuzz.Options{Seed: seed, Cases: 50})
		if report.Passed || !strings.Contains(describe(report), "the buffer is full") {
			t.Errorf("seed %d: the overflow was missed\n%s", seed, describe(report))
		}
	}
}
