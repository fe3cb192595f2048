package plaintkz

import (
	"bytes"

	"github.com/tickproof/tickproof/codec/codecerr"
	"github.com/tickproof/tickproof/internal/plain"
)

// Mislabelled finds a chunk of ours that is marked as the original's. The two model
// versions differ in one bit, and that bit would switch off every check of the payload.
func Mislabelled(stream []byte, limit int) *codecerr.Error {
	const modelAt = 5
	chunks, _ := headers(stream)
	for _, h := range chunks {
		if h.model != originalModel || h.count == 0 {
			continue
		}
		start := h.bit / 8
		alone := append(bytes.Clone(stream[:fileHeaderSize]), stream[start:start+chunkHeaderSize+h.size]...)
		alone[fileHeaderSize+modelAt] = ourModel
		if Read(alone, plain.Options{Limit: limit, NoValues: true}).Err == nil {
			return codecerr.Corrupt("TKZ-MODEL-WRITTEN", h.bit+8*modelAt,
				"the model version is %d, but the payload and its checksum are those of version %d", originalModel, ourModel)
		}
	}
	return nil
}
