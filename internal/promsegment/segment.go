// Package promsegment reads the framing of a Prometheus segment file, such as chunks/000001
// of a block. It verifies each chunk's checksum, and decodes no chunk.
package promsegment

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
	"iter"

	"github.com/tickproof/tickproof/codec/codecerr"
)

// XORFormat is the format of the chunks whose encoding is [XOR].
const XORFormat = "gorilla-prometheus"

const (
	magic = "\x85\xbd\x40\xdd"
	// headMagic is followed by the version and padding here, since four bytes alone could begin a bare chunk.
	headMagic = "\x01\x30\xbc\x91\x01\x00\x00\x00"
	version   = 1

	// HeaderBytes are the magic, the version and three bytes of padding.
	HeaderBytes   = 8
	checksumBytes = 4
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// Begins reports whether head is the start of a segment file.
func Begins(head []byte) bool { return bytes.HasPrefix(head, []byte(magic)) }

// BeginsHeadChunks reports whether head is the start of a file in chunks_head, which is framed in another way.
func BeginsHeadChunks(head []byte) bool { return bytes.HasPrefix(head, []byte(headMagic)) }

// Encoding says how a chunk's data is coded.
type Encoding byte

// XOR is the one encoding that we decode.
const XOR Encoding = 1

var encodingNames = map[Encoding]string{
	XOR: "XOR", 2: "histogram", 3: "float histogram", 4: "XOR2", 5: "histogram ST", 6: "float histogram ST",
}

func (e Encoding) String() string {
	if name, known := encodingNames[e]; known {
		return name
	}
	return fmt.Sprintf("encoding %d", byte(e))
}

// Chunk is one chunk whose checksum is right.
type Chunk struct {
	Index int
	// Offset is where its length stands in the file, and DataOffset where Data does.
	Offset, DataOffset int64
	Encoding           Encoding
	// Frame is every byte from the length to the checksum, and Data a part of that.
	// Both hold until the next chunk is read.
	Frame, Data []byte
}

func (c Chunk) String() string { return fmt.Sprintf("chunk %d (at byte %d)", c.Index, c.Offset) }

// Chunks reads a segment file to its end or its first fault, which is a [codecerr.Error] without a rule.
func Chunks(file *io.SectionReader) iter.Seq2[Chunk, error] {
	return func(yield func(Chunk, error) bool) {
		in := bufio.NewReaderSize(io.NewSectionReader(file, 0, file.Size()), 1<<16)
		if err := readHeader(in, file.Size()); err != nil {
			yield(Chunk{}, err)
			return
		}
		for c := (Chunk{Offset: HeaderBytes}); c.Offset < file.Size(); c.Index++ {
			err := c.read(in, file.Size()-c.Offset)
			if !yield(c, err) || err != nil {
				return
			}
			c.Offset += int64(len(c.Frame))
		}
	}
}

func readHeader(in io.Reader, size int64) error {
	if size < HeaderBytes {
		return codecerr.Truncated("", 0, "the segment's header needs %d bytes and the file has %d", HeaderBytes, size)
	}
	var header [HeaderBytes]byte
	if _, err := io.ReadFull(in, header[:]); err != nil {
		return err
	}
	if got := header[len(magic)]; got != version {
		return codecerr.Corrupt("", 8*int64(len(magic)), "the segment's version is %d, and only %d is known", got, version)
	}
	return nil
}

// read takes the chunk at c.Offset, from which so many bytes are left in the file.
func (c *Chunk) read(in *bufio.Reader, left int64) error {
	start, err := in.Peek(int(min(left, binary.MaxVarintLen32)))
	if err != nil {
		return err
	}
	length, width := binary.Uvarint(start)
	if width <= 0 {
		return codecerr.Corrupt("", 8*c.Offset, "the length of %s does not end within %d bytes", c, len(start))
	}
	size := int64(width) + 1 + int64(length) + checksumBytes
	if size > left {
		return codecerr.Truncated("", 8*c.Offset, "%s needs %d bytes and %d are left", c, size, left)
	}
	c.Frame = append(c.Frame[:0], make([]byte, size)...)
	if _, err := io.ReadFull(in, c.Frame); err != nil {
		return err
	}
	end := size - checksumBytes
	c.Encoding, c.Data, c.DataOffset = Encoding(c.Frame[width]), c.Frame[width+1:end:end], c.Offset+int64(width)+1

	stored, computed := binary.BigEndian.Uint32(c.Frame[end:]), crc32.Checksum(c.Frame[width:end], castagnoli)
	switch {
	case stored == computed:
		return nil
	case length == 0 && c.Encoding == 0 && stored == 0:
		return codecerr.Corrupt("", 8*c.Offset, "%s is only zeros, as in a file that was never finished", c)
	}
	return codecerr.Corrupt("", 8*(c.Offset+end), "the checksum of %s is %08x, and its bytes give %08x", c, stored, computed)
}
