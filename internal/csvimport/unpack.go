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

// packings are the first bytes of compressed files. Only gzip and zstd can be unpacked.
var packings = map[string]string{
	"\x1f\x8b\x08": "gzip", "\x28\xb5\x2f\xfd": "zstd", "\xfd7zXZ\x00": "xz", "\x04\x22\x4d\x18": "lz4",
	"7z\xbc\xaf\x27\x1c": "7z", "Rar!\x1a\x07": "rar", "\xff\x06\x00\x00sNaPpY": "snappy",
}

// Packing names the compression that a file's first ten bytes show, or returns "".
func Packing(head []byte) string {
	for magic, name := range packings {
		if bytes.HasPrefix(head, []byte(magic)) {
			return name
		}
	}
	switch {
	case len(head) >= 4 && head[0]&0xf0 == 0x50 && string(head[1:4]) == "\x2a\x4d\x18": // a skippable frame
		return "zstd"
	case len(head) >= 10 && string(head[:3]) == "BZh" && string(head[4:10]) == "1AY&SY":
		return "bzip2"
	}
	return ""
}

// Unpack removes gzip or zstd compression, if src has any, and refuses any other.
// Closing the result does not close src.
func Unpack(src io.Reader) (io.ReadCloser, error) {
	buffered := bufio.NewReaderSize(src, 64<<10)
	head, err := buffered.Peek(10)
	if err != nil && err != io.EOF {
		return nil, err
	}
	unpacked := unpacker{packing: Packing(head)}
	switch unpacked.packing {
	case "gzip":
		unpacked.ReadCloser, err = gzip.NewReader(buffered)
	case "zstd":
		var decoder *zstd.Decoder
		decoder, err = zstd.NewReader(buffered, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxZstdWindow))
		if err == nil {
			unpacked.ReadCloser = decoder.IOReadCloser()
		}
	case "":
		return io.NopCloser(buffered), nil
	default:
		return nil, fault("the file is compressed with %s, and only gzip and zstd are read; unpack it first",
			unpacked.packing)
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
