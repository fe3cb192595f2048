package csvimport

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

// maxZstdWindow is what the zstd tool itself accepts without being asked.
const maxZstdWindow = 128 << 20

// Packing names the compression that a file's first four bytes show: "gzip",
// "zstd" or "".
func Packing(head []byte) string {
	switch {
	case bytes.HasPrefix(head, []byte("\x1f\x8b\x08")):
		return "gzip"
	case bytes.HasPrefix(head, []byte("\x28\xb5\x2f\xfd")),
		len(head) >= 4 && head[0]&0xf0 == 0x50 && string(head[1:4]) == "\x2a\x4d\x18": // a skippable frame
		return "zstd"
	}
	return ""
}

// Unpack removes gzip or zstd compression, if src has any. Closing the result
// does not close src.
func Unpack(src io.Reader) (io.ReadCloser, error) {
	buffered := bufio.NewReaderSize(src, 64<<10)
	head, err := buffered.Peek(4)
	if err != nil && err != io.EOF {
		return nil, err
	}
	unpacked := unpacker{packing: Packing(head)}
	switch unpacked.packing {
	case "gzip":
		unpacked.ReadCloser, err = gzip.NewReader(buffered)
	case "zstd":
		var decoder *zstd.Decoder
		if decoder, err = zstd.NewReader(buffered, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxZstdWindow)); err == nil {
			unpacked.ReadCloser = decoder.IOReadCloser()
		}
	default:
		return io.NopCloser(buffered), nil
	}
	if err != nil {
		return nil, unpacked.explain(err)
	}
	return unpacked, nil
}

type unpacker struct {
	io.ReadCloser
	packing string
}

func (u unpacker) Read(p []byte) (int, error) {
	n, err := u.ReadCloser.Read(p)
	if err != nil && err != io.EOF {
		err = u.explain(err)
	}
	return n, err
}

func (u unpacker) explain(err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return fault("the %s data is cut short", u.packing)
	}
	return fmt.Errorf("unpacking %s: %w", u.packing, err)
}
