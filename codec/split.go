package codec

import (
	"errors"
	"fmt"
	"io"

	"github.com/tickproof/tickproof/codec/codecerr"
	"github.com/tickproof/tickproof/internal/infile"
)

// splitter does the work of [Archive.Split], once an archive's headers have been walked.
type splitter struct {
	archive    *io.SectionReader
	maxBytes   int64
	headerSize int64
	endMark    string // what a complete stream has after its last chunk
	chunks     []chunkExtent
	walkErr    error // what ended the walk early
}

type chunkExtent struct{ end, rows int64 }

// longestTail is how much is kept after the last whole chunk. What follows a bad header is
// never read, and a cut payload is invalid however much of it is kept.
const longestTail = 64 << 20

func (s splitter) parts(yield func(Part, error) bool) {
	if s.walkErr != nil && !errors.As(s.walkErr, new(*codecerr.Error)) {
		yield(Part{}, s.walkErr)
		return
	}
	from := s.headerSize
	for i, c := range s.chunks {
		to, added := c.end, s.endMark
		if i == len(s.chunks)-1 && s.walkErr == nil { // it has the archive's own end mark
			to, added = s.archive.Size(), ""
		}
		if p, err := s.part(from, to, c.rows, added); !yield(p, err) || err != nil {
			return
		}
		from = c.end
	}
	if s.walkErr != nil || len(s.chunks) == 0 {
		yield(s.part(from, min(s.archive.Size(), from+longestTail), 0, ""))
	}
}

func (s splitter) part(from, to, rows int64, added string) (Part, error) {
	if err := (infile.Limit{Bytes: s.maxBytes, What: "one chunk"}).Check(to - from); err != nil {
		return Part{}, fmt.Errorf("the chunk at byte %d is %w", from, err)
	}
	stream := make([]byte, s.headerSize+to-from, s.headerSize+to-from+int64(len(added)))
	header, chunk := io.NewSectionReader(s.archive, 0, s.headerSize), io.NewSectionReader(s.archive, from, to-from)
	_, err := io.ReadFull(io.MultiReader(header, chunk), stream)
	return Part{
		Stream: append(stream, added...), Shared: s.headerSize, Skipped: from - s.headerSize,
		Added: int64(len(added)), Rows: rows,
	}, err
}
