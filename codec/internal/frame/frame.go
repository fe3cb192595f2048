// Package frame begins and ends the decoding of a column: it checks the count against
// the caller's limit, and turns the reader's fault into the codecs' error.
package frame

import (
	"github.com/tickproof/tickproof/codec/codecerr"
	"github.com/tickproof/tickproof/codec/internal/bitio"
)

// Count reads the varint that says how many values follow, and checks it against limit.
func Count(r *bitio.Reader, limit int) int {
	at := r.Pos
	return Limit(r, r.Varint("count"), limit, at)
}

// Limit returns count, or fails at the given bit if it is above limit. A limit
// of 0 or less means [codecerr.DefaultLimit].
func Limit(r *bitio.Reader, count uint64, limit int, at uint64) int {
	if limit <= 0 {
		limit = codecerr.DefaultLimit
	}
	if count > uint64(limit) {
		r.Fail(bitio.TooMany, "STREAM-LIMIT", at, "%d values are more than the limit of %d", count, limit)
		return 0
	}
	return int(count)
}

var kinds = [...]error{
	bitio.Cut:     codecerr.ErrTruncated,
	bitio.Invalid: codecerr.ErrCorrupt,
	bitio.TooMany: codecerr.ErrLimit,
}

// End skips the padding, fails with rule if whole bytes are left, and returns
// the reader's first fault.
func End(r *bitio.Reader, rule string) error {
	if extra := r.Left() / 8; extra > 0 {
		r.Fail(bitio.Invalid, rule, (r.Pos+7)&^7, "%d byte(s) follow the end of the stream", extra)
	}
	if f := r.Fault; f != nil {
		return &codecerr.Error{Kind: kinds[f.Condition], Rule: f.Rule, Bit: int64(f.Bit), Row: -1, Detail: f.Detail}
	}
	return nil
}
