package codec

import (
	"fmt"
	"io"
	"iter"

	"github.com/tickproof/tickproof/codec/internal/archive"
)

// ParamSymbol names an archive's instrument. Its text is percent-encoded.
const ParamSymbol = "symbol"

// Streaming encodes and decodes files that are larger than memory. Values are
// written in wire form, whole rows at a time.
type Streaming struct {
	// NewEncoder starts a stream that is complete once the encoder is closed. If the
	// encoder has a method Totals() any, that then returns what [Format.Inspect] would.
	NewEncoder func(dst io.Writer, p Params) (io.WriteCloser, error)
	// Decode writes all the values of src to dst. The limit bounds the rows of
	// any part that must be held at once; 0 means the codec's default.
	Decode func(dst io.Writer, src io.Reader, limit int) error
}

// Archive is what a format of independent chunks of timed rows offers.
type Archive struct {
	// Range writes some of the rows, decoding no other chunks.
	Range func(dst io.Writer, archive *io.SectionReader, want Selection, limit int) error
	// Salvage writes an archive of the intact chunks, and returns the stretches that it left out.
	Salvage func(dst io.Writer, archive *io.SectionReader, limit int) ([]Loss, error)
	// AppendPoint says where a stream that was encoded with p can continue an archive,
	// or why it cannot.
	AppendPoint func(archive *io.SectionReader, p Params) (AppendPoint, error)
	// FirstTime returns an early time of an archive that begins with head, or 0. A format has
	// it if a stream need not state its unit of time, which can then be guessed from that time.
	FirstTime func(head []byte) int64
	// Split gives each chunk as an archive of its own. A damaged archive ends
	// with a part that is invalid in the same way. Errors are those of reading,
	// and the refusal of a chunk of more than maxBytes.
	Split func(archive *io.SectionReader, maxBytes int64) iter.Seq2[Part, error]
}

// Selection is the rows with From <= time <= To.
type Selection struct {
	From, To int64
	// Columns, if there are any, name those of a table that the rows are to have.
	Columns []string
}

// AppendPoint is the place where an archive can be continued.
type AppendPoint struct {
	// End is where the last whole chunk ends, or 0 if even the file header is torn.
	End int64
	// Torn says that what follows End was left by an interrupted write. Otherwise EndMark follows.
	Torn bool
	// EndMark is what every complete stream has after its last chunk. It may be empty.
	EndMark string
	// Chunks are the offsets of the chunks before End.
	Chunks []int64
	// HeaderSize is how many bytes a stream has before its first chunk.
	HeaderSize int64
}

// Loss is a damaged stretch of an archive.
type Loss struct {
	Offset, Size int64
	Err          error
}

// salvaged returns the results of [Archive.Salvage], given how many chunks were kept.
func salvaged(chunks int, stretches []archive.Loss, err error) (lost []Loss, _ error) {
	if err != nil {
		return nil, err
	}
	if chunks == 0 && len(stretches) > 0 {
		return nil, fmt.Errorf("no chunk can be saved: %w", stretches[0].Err)
	}
	for _, loss := range stretches {
		lost = append(lost, Loss(loss))
	}
	return lost, nil
}

// Part is a stream made of the first Shared bytes of an archive, and then of
// those from Shared+Skipped on.
type Part struct {
	Stream          []byte
	Shared, Skipped int64
	// Added is how many of its last bytes are an end mark that the archive has only further on.
	Added int64
	// Rows is what the part claims to hold.
	Rows int64
}

// Bit returns where a bit of the part lies in the archive.
func (p Part) Bit(bit int64) int64 {
	if bit < 8*p.Shared {
		return bit
	}
	return bit + 8*p.Skipped
}
