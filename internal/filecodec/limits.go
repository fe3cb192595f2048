package filecodec

import (
	"errors"
	"fmt"
	"math"
	"math/bits"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/codec/codecerr"
	"github.com/tickproof/tickproof/internal/infile"
)

const (
	// maxRows bounds the formats that are coded in memory: 2^28, or 2^25 with 32-bit addresses.
	maxRows = 1 << (22 + 3*bits.UintSize/32)
	// DefaultRows is the most rows that encode gathers for such a format, unless it is allowed more.
	DefaultRows = min(1<<26, maxRows)
	// streamBytesPerRow is more than any of their encoders spends on a row.
	streamBytesPerRow = 16
)

// RowLimit is the most rows that a stream of some size may claim to hold. It
// is above what the default block size can reach, and encode writes nothing
// beyond it, yet a few hostile bytes cannot ask for gigabytes.
func RowLimit(streamBytes int64) int {
	return max(codecerr.DefaultLimit, 256*int(min(streamBytes, maxRows/256)))
}

// HeldLimit bounds a stream that is read into memory whole. It is 1 GiB, and grows
// with the user's limit on rows, which is 0 if none was given.
func HeldLimit(rows int) infile.Limit {
	bytes := streamBytesPerRow * int64(min(rows, math.MaxInt/2/streamBytesPerRow))
	return infile.Limit{Bytes: max(1<<30, bytes), What: "a stream that is held in memory"}
}

// pipedLimit bounds a stream that is copied from a pipe into a temporary file.
var pipedLimit = infile.Limit{Bytes: 16 << 30, What: "a stream from a pipe; give it as a file"}

// ReadyStream makes a stream of format f readable at any offset, or refuses it for its size.
func ReadyStream(in *infile.File, f *codec.Format, rows int) error {
	if f.Streaming != nil {
		return NameRefusal(in, in.Spool(pipedLimit))
	}
	limit := HeldLimit(rows)
	err := limit.Check(in.Size())
	if err == nil {
		err = in.Spool(limit)
	}
	return NameRefusal(in, err)
}

// NameRefusal adds the input's name, and how to raise the limit, to a refusal for size.
// It returns any other error as it is.
func NameRefusal(in *infile.File, err error) error {
	refusal, ok := errors.AsType[*infile.TooLargeError](err)
	switch {
	case !ok:
		return err
	case refusal.Limit == pipedLimit:
		return fmt.Errorf("%s: %w", in.Name, err)
	}
	return fmt.Errorf("%s: %w\nif there is memory for it, raise %s, which allows %d bytes a row", in.Name, err, OptLimit, streamBytesPerRow)
}
