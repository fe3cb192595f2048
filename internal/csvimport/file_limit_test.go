package csvimport

import (
	"bytes"
	"errors"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/tickproof/tickproof/internal/infile"
)

func TestTextIsLimitedAfterUnpacking(t *testing.T) {
	encoder, err := zstd.NewWriter(nil)
	if err != nil {
		t.Fatal(err)
	}
	text := bytes.Repeat([]byte("1.5\n"), 1000)
	for _, stored := range [][]byte{text, encoder.EncodeAll(text, nil)} {
		if got, err := readText(bytes.NewReader(stored), infile.Limit{Bytes: 4000}); err != nil || !bytes.Equal(got, text) {
			t.Errorf("at the limit: %d bytes, error %v", len(got), err)
		}
		_, err := readText(bytes.NewReader(stored), infile.Limit{Bytes: 3999})
		if !errors.As(err, new(*infile.TooLargeError)) {
			t.Errorf("past the limit: %v", err)
		}
	}
}
