package tablefile

import (
	"bufio"
	"encoding/binary"
	"io"

	"github.com/tickproof/tickproof/codec/internal/archive"
)

// Index is a file's headers.
type Index struct {
	*Header
	Blocks []Block

	file io.ReaderAt
	err  error // what ended the walk early
}

// ReadIndex walks the block headers of a file of size bytes, and decodes nothing. If a block
// is torn, its header is damaged or the end mark is missing, it returns the blocks before
// that place with the error. The index is nil if the file header is bad.
func ReadIndex(file io.ReaderAt, size int64) (*Index, error) {
	h, err := readHeaderAt(file, size)
	if err != nil {
		return nil, err
	}
	index := &Index{Header: h, file: file}
	index.Blocks, index.err = h.framing().Walk(file, h.Size(), size)
	return index, index.err
}

func readHeaderAt(file io.ReaderAt, size int64) (*Header, error) {
	return ReadHeader(bufio.NewReaderSize(io.NewSectionReader(file, 0, size), 256))
}

// End returns the offset of the byte after the last block.
func (x *Index) End() int64 {
	if len(x.Blocks) == 0 {
		return x.Size()
	}
	return x.Blocks[len(x.Blocks)-1].End()
}

// verifier reads blocks and checks them in full.
type verifier struct {
	*Header
	file io.ReaderAt
	rows Batch
}

// verify returns the block with its header.
func (v *verifier) verify(b *Block) ([]byte, error) {
	whole, err := archive.ReadAt(v.file, make([]byte, b.Size), b.Offset)
	if err != nil {
		return nil, err
	}
	v.rows.resize(v.Header, b.Rows, allColumns)
	return whole, decodeBlock(v.rows, 0, v.Header, b, whole[blockHeaderSize:])
}

// Measure checks every block in full, and calls each with the bytes of its columns.
func (x *Index) Measure(each func(b Block, columnBytes []int64)) error {
	v := verifier{Header: x.Header, file: x.file}
	sizes := make([]int64, len(x.Columns))
	for _, b := range x.Blocks {
		whole, err := v.verify(&b)
		if err != nil {
			return err
		}
		rest := whole[blockHeaderSize:]
		for i := range sizes {
			length, lengthBytes := binary.Uvarint(rest)
			sizes[i] = int64(lengthBytes) + int64(length)
			rest = rest[sizes[i]:]
		}
		each(b, sizes)
	}
	return x.err
}
