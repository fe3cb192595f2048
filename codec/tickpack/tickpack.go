// Package tickpack implements the three tickpack columns: prices, whose decimal
// grid it finds block by block, times and sizes. It works on whole buffers;
// there is no streaming encoder and no random access.
//
// Every call appends to dst and allocates only if dst lacks the room. It may
// use all of dst's spare capacity as scratch space. On an error it returns dst
// at its old length and a [*codecerr.Error]. A decoder gives at most limit
// values; a limit of 0 means [codecerr.DefaultLimit].
package tickpack

import (
	"github.com/tickproof/tickproof/codec/codecerr"
	"github.com/tickproof/tickproof/codec/internal/bitio"
	"github.com/tickproof/tickproof/codec/internal/frame"
)

// DefaultBlockSize is the usual number of values to a block.
const DefaultBlockSize = 1024

func refuseBlockSize() error {
	return codecerr.Refused("BLOCK-SIZE-REFUSE", -1, "the block size must be at least 1")
}

// readHeader returns the count and the block size, which it cuts to the count.
func readHeader(r *bitio.Reader, limit int) (count, blockSize int) {
	count = frame.Count(r, limit)
	at := r.Pos
	size := r.Varint("block size")
	if size == 0 && count > 0 {
		r.Fail(bitio.Invalid, "BLOCK-SIZE-ZERO", at, "the block size is 0 and the count is %d", count)
		return 0, 0
	}
	return count, blockLen(count, size)
}

// blockLen returns the length of the next block when left values remain.
func blockLen(left int, blockSize uint64) int { return int(min(uint64(left), blockSize)) }
