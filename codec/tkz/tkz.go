// Package tkz reads and writes TKZ archives of quotes, as spec/tkz.md defines
// them. It writes model version 129, whose payloads are not interchangeable with
// the MQL5 original's model version 1: those it can index but not decode.
//
// Chunks are coded on all cores, with the same bytes whatever their number.
// Errors about an archive or an option are of type [*codecerr.Error].
package tkz

import (
	"bytes"
	"cmp"
	"math/bits"
	"runtime"
	"slices"

	"github.com/tickproof/tickproof/codec/codecerr"
	"github.com/tickproof/tickproof/codec/internal/archive"
	"github.com/tickproof/tickproof/internal/tkzmodel"
)

// Tick is one quote. Every value of every field comes back bit for bit.
type Tick struct {
	Time     int64 // in milliseconds
	Bid, Ask float64
}

// The bounds of [Options].
const (
	DefaultChunk = 100_000
	MaxChunk     = codecerr.DefaultLimit
	MinTableBits = 16
	MaxTableBits = 26
)

// maxDefaultTableBits keeps the table near the size of a core's own cache.
const maxDefaultTableBits = 20

// Options are the encoder's own choices. The zero value gives the defaults.
type Options struct {
	// Chunk is the number of ticks in a chunk, at most [MaxChunk].
	Chunk int
	// TableBits is log2 of the counter table's size. By default it follows
	// each chunk's tick count.
	TableBits int
	// Symbol is informational, and is cut to the characters that fit 32 bytes.
	Symbol string
	// Digits is informational; nil means unknown.
	Digits *int32

	portable bool // keeps the self-test's second round off the AVX2 path
}

func (o Options) check() error {
	if o.Chunk < 0 || o.Chunk > MaxChunk {
		return codecerr.Refused("TKZ-PARAMETER-RANGE", -1, "a chunk holds 1 to %d ticks, not %d", MaxChunk, o.Chunk)
	}
	if o.TableBits != 0 && (o.TableBits < MinTableBits || o.TableBits > MaxTableBits) {
		return codecerr.Refused("TKZ-PARAMETER-RANGE", -1,
			"table_bits is %d to %d, not %d", MinTableBits, MaxTableBits, o.TableBits)
	}
	return nil
}

func (o Options) chunk() int { return cmp.Or(o.Chunk, DefaultChunk) }

func (o Options) tableBits(ticks int) int {
	if o.TableBits == 0 {
		return min(max(bits.Len(uint(ticks-1))+5, MinTableBits), maxDefaultTableBits)
	}
	return o.TableBits
}

// Encode appends a whole archive of ticks to dst.
func Encode(dst []byte, ticks []Tick, options Options) ([]byte, error) {
	if err := options.check(); err != nil {
		return dst, err
	}
	if len(ticks) <= options.chunk() {
		dst = appendFileHeader(dst, options)
		if len(ticks) > 0 {
			dst = appendChunk(dst, ticks, options)
		}
		return dst, nil
	}
	parts := slices.Collect(slices.Chunk(ticks, options.chunk()))
	chunks := make([][]byte, len(parts))
	_ = archive.InParallel(len(parts), runtime.GOMAXPROCS(0), func(i int) error {
		chunks[i] = slices.Clone(appendChunk(nil, parts[i], options))
		return nil
	})
	dst = appendFileHeader(dst, options)
	for _, chunk := range chunks {
		dst = append(dst, chunk...)
	}
	return dst, nil
}

// Decode appends all the ticks of an archive to dst. It refuses an archive of
// more than limit ticks before decoding any; 0 means [codecerr.DefaultLimit].
// On an error it returns dst as it was: [Salvage] rescues the intact chunks.
func Decode(dst []Tick, data []byte, limit int) ([]Tick, error) {
	index, indexErr := ReadIndex(bytes.NewReader(data), int64(len(data)))
	if index == nil {
		return dst, indexErr
	}
	starts := []int{0}
	workers := runtime.GOMAXPROCS(0)
	for _, c := range index.Chunks {
		total := starts[len(starts)-1]
		if err := c.checkDecodable(orDefault(limit) - total); err != nil {
			return dst, err
		}
		starts = append(starts, total+int(c.Ticks))
		if c.TableBits > tkzmodel.MaxDenseBits {
			workers = 1
		}
	}

	total := starts[len(starts)-1]
	out := slices.Grow(dst, total)[:len(dst)+total]
	err := archive.InParallel(len(index.Chunks), workers, func(i int) error {
		c := &index.Chunks[i]
		return decodeChunk(out[len(dst):][starts[i]:starts[i+1]], c, data[c.Offset+chunkHeaderSize:c.End()])
	})
	if err := cmp.Or(err, indexErr); err != nil {
		return dst, err
	}
	return out, nil
}

func orDefault(limit int) int {
	if limit <= 0 {
		return codecerr.DefaultLimit
	}
	return limit
}
