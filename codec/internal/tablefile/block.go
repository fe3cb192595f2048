package tablefile

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"strings"

	"github.com/tickproof/tickproof/codec/codecerr"
	"github.com/tickproof/tickproof/codec/internal/archive"
	"github.com/tickproof/tickproof/codec/internal/tableblock"
	"github.com/tickproof/tickproof/internal/appending"
)

const (
	blockMark      = "TBLK"
	maxBlockLength = 1 << 25
)

// Where the fields of a block header are.
const (
	rowsAt           = 4
	lengthAt         = 8
	leastAt          = 12
	greatestAt       = 20
	blockChecksumAt  = 28
	headerChecksumAt = 32
	blockHeaderSize  = 36
)

// Block is a block's header, and where it is.
type Block struct {
	Offset int64 // of the header, in the file
	Size   int64 // in bytes, with the header
	Rows   int
	// MinTime and MaxTime are the range of the first column of times. If the
	// block has no times, MinTime is the greater.
	MinTime, MaxTime int64

	checksum uint32
}

// End returns the offset of the byte after the block.
func (b *Block) End() int64 { return b.Offset + b.Size }

func (b *Block) corrupt(rule string, at int64, format string, args ...any) error {
	return codecerr.Corrupt(rule, 8*(b.Offset+at), "in the block at byte %d, %s", b.Offset, fmt.Sprintf(format, args...))
}

func torn(offset, have int64) error {
	return codecerr.Truncated("STREAM-CUT", 8*offset,
		"the block at byte %d is torn: the stream ends %d bytes into it", offset, have)
}

func (h *Header) framing() archive.Framing[Block] {
	return archive.Framing[Block]{
		Magic: blockMark, HeaderSize: blockHeaderSize, Parse: h.parseBlock, End: (*Block).End, Torn: torn,
	}
}

// parseBlock reads the block header with which data begins. It returns io.EOF if data is the end mark.
func (h *Header) parseBlock(data []byte, offset int64) (Block, error) {
	b := Block{Offset: offset}
	switch mark := string(data[:min(len(data), len(blockMark))]); {
	case string(data) == EndMark:
		return b, io.EOF
	case mark == EndMark:
		return b, codecerr.Corrupt("TABLE-TRAILING", 8*(offset+int64(len(EndMark))), "bytes follow the end mark")
	case appending.IsMark(data):
		return b, codecerr.Corrupt("TABLE-BLOCK-MARK", 8*offset, "the append that began at byte %d has not finished", offset)
	case strings.HasPrefix(EndMark, mark):
		return b, codecerr.Truncated("STREAM-CUT", 8*offset, "the stream has no end mark, so blocks may be missing")
	case !strings.HasPrefix(blockMark, mark):
		return b, codecerr.Corrupt("TABLE-BLOCK-MARK", 8*offset, "byte %d begins neither a block nor the end mark", offset)
	case len(data) < blockHeaderSize:
		return b, torn(offset, int64(len(data)))
	}
	rows, length := le.Uint32(data[rowsAt:]), le.Uint32(data[lengthAt:])
	switch {
	case le.Uint32(data[headerChecksumAt:]) != h.headerChecksum(data):
		return b, b.corrupt("TABLE-CHECKSUM-MISMATCH", headerChecksumAt, "the header is damaged, or is from another table")
	case rows < 1 || rows > tableblock.MaxRows:
		return b, b.corrupt("TABLE-ROWS-RANGE", rowsAt, "there are %d rows", rows)
	case int(rows) > h.MaxBlockRows():
		return b, b.corrupt("TABLE-CELLS-RANGE", rowsAt, "there are %d rows of %d columns", rows, len(h.Columns))
	case length > maxBlockLength:
		return b, b.corrupt("TABLE-LENGTH-RANGE", lengthAt, "the length is %d", length)
	}
	b.Rows, b.Size, b.checksum = int(rows), blockHeaderSize+int64(length), le.Uint32(data[blockChecksumAt:])
	b.MinTime, b.MaxTime = int64(le.Uint64(data[leastAt:])), int64(le.Uint64(data[greatestAt:]))
	return b, nil
}

// FirstTime returns the least time in the first block of a file that begins with head, or 0 if it shows none.
func FirstTime(head []byte) int64 {
	h, err := ParseHeader(head)
	if err != nil {
		return 0
	}
	b, err := h.parseBlock(head[h.Size():], h.Size())
	if err != nil || b.MinTime > b.MaxTime {
		return 0
	}
	return b.MinTime
}

func (h *Header) headerChecksum(header []byte) uint32 {
	return crc32.Update(h.checksum, crc32.IEEETable, header[:headerChecksumAt])
}

// appendBlock appends the rows from..to-1 of src as a block with its header.
func appendBlock[S source](dst []byte, h *Header, src S, from, to int) ([]byte, error) {
	encoder := h.encoders.Get().(*tableblock.Encoder)
	defer h.encoders.Put(encoder)
	out, err := src.encode(append(dst, make([]byte, blockHeaderSize)...), encoder, from, to)
	if err != nil {
		return dst, afterRows(err, from)
	}
	header, data := out[len(dst):][:blockHeaderSize], out[len(dst)+blockHeaderSize:]
	copy(header, blockMark)
	le.PutUint32(header[rowsAt:], uint32(to-from))
	le.PutUint32(header[lengthAt:], uint32(len(data)))
	le.PutUint64(header[leastAt:], uint64(encoder.Span().Least))
	le.PutUint64(header[greatestAt:], uint64(encoder.Span().Greatest))
	le.PutUint32(header[blockChecksumAt:], crc32.ChecksumIEEE(data))
	le.PutUint32(header[headerChecksumAt:], h.headerChecksum(header))
	return out, nil
}

// afterRows adds the number of earlier rows to a refusal's row, so that it counts from the start of the table.
func afterRows(err error, rows int) error {
	if refusal, ok := errors.AsType[*codecerr.Error](err); ok && refusal.Row >= 0 {
		refusal.Row += rows
	}
	return err
}

// decodeBlock checks a block's data, which is without the header, and decodes it into dst from a row on.
func decodeBlock[D destination](dst D, row int, h *Header, b *Block, data []byte) error {
	if crc32.ChecksumIEEE(data) != b.checksum {
		return b.corrupt("TABLE-CHECKSUM-MISMATCH", blockChecksumAt, "the data is damaged")
	}
	decoder := h.decoders.Get().(*tableblock.Decoder)
	defer h.decoders.Put(decoder)
	if err := dst.decode(decoder, data, row, row+b.Rows); err != nil {
		if broken, ok := errors.AsType[*codecerr.Error](err); ok {
			broken.Bit += 8 * (b.Offset + blockHeaderSize)
		}
		return err
	}
	column, span := tableblock.TimeColumn(h.Columns), decoder.Span()
	if (column < 0 || dst.has(column)) && (span.Least != b.MinTime || span.Greatest != b.MaxTime) {
		return b.corrupt("TABLE-TIME-MISMATCH", leastAt, "the times are %d to %d, not %d to %d",
			span.Least, span.Greatest, b.MinTime, b.MaxTime)
	}
	return nil
}
