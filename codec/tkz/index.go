package tkz

import (
	"io"

	"github.com/tickproof/tickproof/codec/internal/archive"
)

var framing = archive.Framing[Chunk]{
	Magic: chunkMagic, HeaderSize: chunkHeaderSize, End: (*Chunk).End, Torn: torn,
	Parse: func(data []byte, offset int64) (Chunk, error) {
		if len(data) == 0 {
			return Chunk{}, io.EOF
		}
		return parseChunkHeader(data, offset)
	},
}

// Index is an archive's headers.
type Index struct {
	Header Header
	Chunks []Chunk

	archive io.ReaderAt
	err     error // what ended the walk early
}

// ReadIndex walks the chunk headers of an archive of size bytes, and decodes
// nothing. If a chunk is torn or its header is damaged, it returns the chunks
// before that one with the error. The index is nil if the file header is bad.
func ReadIndex(r io.ReaderAt, size int64) (*Index, error) {
	data, err := readFileHeader(r, size)
	if err != nil {
		return nil, err
	}
	index := &Index{archive: r}
	if index.Header, err = parseFileHeader(data); err != nil {
		return nil, err
	}
	index.Chunks, index.err = framing.Walk(r, fileHeaderSize, size)
	return index, index.err
}

// readFileHeader returns as much of the file header as there is.
func readFileHeader(r io.ReaderAt, size int64) ([]byte, error) {
	return archive.ReadAt(r, make([]byte, min(max(size, 0), fileHeaderSize)), 0)
}

// Range returns a reader of the ticks with from <= Time <= to, in the archive's
// order. It passes over the chunks whose headers show beyond doubt that they lie
// outside that range, and decodes the others. The limit is as for [NewReader].
//
// If the index is incomplete, the reader ends with the index's error rather than
// io.EOF, since the chunks that it lacks may be in the range.
func (x *Index) Range(from, to int64, limit int) *Reader {
	chunks := x.Chunks
	next := func() (Chunk, io.Reader, error) {
		for len(chunks) > 0 {
			c := chunks[0]
			chunks = chunks[1:]
			if !c.surelyOutside(from, to) {
				return c, io.NewSectionReader(x.archive, c.Offset+chunkHeaderSize, c.PayloadSize), nil
			}
		}
		if x.err != nil {
			return Chunk{}, nil, x.err
		}
		return Chunk{}, nil, io.EOF
	}
	return &Reader{header: x.Header, next: next, limit: orDefault(limit), from: from, to: to}
}

// surelyOutside reports whether a range read may pass over the chunk. It believes the least or
// the greatest time only where the first or the last repeats it, so that one damaged field
// cannot hide ticks.
func (c *Chunk) surelyOutside(from, to int64) bool {
	after := c.MinTime > to && c.MinTime == min(c.FirstTime, c.LastTime)
	before := c.MaxTime < from && c.MaxTime == max(c.FirstTime, c.LastTime)
	return from > to || !c.inconsistent() && (c.Ticks == 0 || after || before)
}
