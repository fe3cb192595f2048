package tablefile

import (
	"io"
	"runtime"
	"slices"

	"github.com/tickproof/tickproof/codec/codecerr"
	"github.com/tickproof/tickproof/codec/internal/archive"
)

// DefaultLimit is the most cells that a whole file may claim, unless the caller allows more: 512 MiB of them.
const DefaultLimit = 1 << 26

// EncodeWire appends a whole file of rows in wire form. On an error it returns dst as it was.
func (h *Header) EncodeWire(dst, rows []byte, blockRows int) ([]byte, error) {
	if err := h.checkWhole(rows); err != nil {
		return dst, err
	}
	return encode(dst, h, wire{rows, h.RowBytes()}, len(rows)/h.RowBytes(), blockRows)
}

func (h *Header) checkWhole(rows []byte) error {
	if len(rows)%h.RowBytes() != 0 {
		return codecerr.Refused("TABLE-REFUSE", -1, "%d bytes are not whole rows of %d bytes", len(rows), h.RowBytes())
	}
	return nil
}

// Encode is [Header.EncodeWire] for a batch.
func (h *Header) Encode(dst []byte, batch Batch, blockRows int) ([]byte, error) {
	return encode(dst, h, batch, batch.Rows, blockRows)
}

func encode[S source](dst []byte, h *Header, src S, rows, blockRows int) (out []byte, err error) {
	out = append(dst, h.Bytes...)
	if rows > blockRows && runtime.GOMAXPROCS(0) > 1 {
		out, err = encodeInParallel(out, h, src, rows, blockRows)
	} else { // straight into dst, with no allocation
		for from := 0; from < rows && err == nil; from += blockRows {
			out, err = appendBlock(out, h, src, from, min(from+blockRows, rows))
		}
	}
	if err != nil {
		return dst, err
	}
	return append(out, EndMark...), nil
}

func encodeInParallel[S source](dst []byte, h *Header, src S, rows, blockRows int) ([]byte, error) {
	blocks := make([][]byte, (rows-1)/blockRows+1)
	err := archive.InParallel(len(blocks), runtime.GOMAXPROCS(0), func(i int) (err error) {
		blocks[i], err = appendBlock(nil, h, src, i*blockRows, min((i+1)*blockRows, rows))
		return err
	})
	for _, block := range blocks {
		dst = append(dst, block...)
	}
	return dst, err
}

// Whole is a file in memory whose headers are all valid.
type Whole struct {
	*Header
	Rows int

	data   []byte
	blocks int
}

// Open checks the headers of a whole file, and decodes nothing. It refuses more than maxRows
// rows or maxCells cells (STREAM-LIMIT).
func Open(data []byte, maxRows, maxCells int) (Whole, error) {
	h, err := ParseHeader(data)
	if err != nil {
		return Whole{}, err
	}
	file := Whole{Header: h, data: data}
	maxRows = min(maxRows, maxCells/len(h.Columns))
	err = file.eachBlock(func(b Block, row int) error {
		if b.Rows > maxRows-row {
			return codecerr.Limit("STREAM-LIMIT", 8*(b.Offset+rowsAt),
				"the table has more than the limit of %d rows of %d columns", maxRows, len(h.Columns))
		}
		file.Rows, file.blocks = row+b.Rows, file.blocks+1
		return nil
	})
	return file, err
}

// eachBlock calls do with each block and its first row. Unlike an [Index], it allocates nothing.
func (f Whole) eachBlock(do func(b Block, row int) error) error {
	for offset, row := f.Size(), 0; ; {
		b, err := f.parseBlock(f.data[offset:], offset)
		switch size := int64(len(f.data)); {
		case err == io.EOF:
			return nil
		case err != nil:
			return err
		case b.End() > size:
			return torn(offset, size-offset)
		}
		if err := do(b, row); err != nil {
			return err
		}
		offset, row = b.End(), row+b.Rows
	}
}

// DecodeWire returns the rows in wire form, overwriting buf if they fit there.
func (f Whole) DecodeWire(buf []byte) ([]byte, error) {
	size := f.Rows * f.RowBytes()
	rows := slices.Grow(buf[:0], size)[:size]
	if err := decode(wire{rows, f.RowBytes()}, f); err != nil {
		return nil, err
	}
	return rows, nil
}

// Decode fills a batch that has room for the rows.
func (f Whole) Decode(batch Batch) error { return decode(batch, f) }

func decode[D destination](dst D, f Whole) error {
	if f.blocks > 1 && runtime.GOMAXPROCS(0) > 1 {
		return decodeInParallel(dst, f)
	}
	return f.eachBlock(func(b Block, row int) error { return decodeBlock(dst, row, f.Header, &b, f.dataOf(&b)) })
}

func decodeInParallel[D destination](dst D, f Whole) error {
	blocks, firstRows := make([]Block, 0, f.blocks), make([]int, 0, f.blocks)
	_ = f.eachBlock(func(b Block, row int) error { // Open has seen that there is no error
		blocks, firstRows = append(blocks, b), append(firstRows, row)
		return nil
	})
	return archive.InParallel(len(blocks), runtime.GOMAXPROCS(0), func(i int) error {
		return decodeBlock(dst, firstRows[i], f.Header, &blocks[i], f.dataOf(&blocks[i]))
	})
}

func (f Whole) dataOf(b *Block) []byte { return f.data[b.Offset+blockHeaderSize : b.End()] }
