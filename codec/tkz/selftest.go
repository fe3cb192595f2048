package tkz

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	"github.com/tickproof/tickproof/internal/tkzmodel"
	"github.com/tickproof/tickproof/internal/tkzsample"
	"github.com/tickproof/tickproof/internal/words"
)

// SelfTestHash is the SHA-256 of the archives that [SelfTest] writes. It belongs
// to model version 129, and is not the MQL5 original's.
const SelfTestHash = "63598e3e4f1a98dd1d7d98b864b881dc4d52d77b824f375883c025afb208014b"

// SelfTest checks that this build, on this processor, writes and reads the same
// archives as every other. It codes a built-in stream that reaches every branch
// of the model, compares the bytes' hash with [SelfTestHash], and decodes them.
// Where the processor has a faster path than the portable one, it checks both.
func SelfTest() error {
	payload := tkzmodel.Get()
	defer payload.Release()
	parts := tkzsample.Parts()
	for _, portable := range slices.Compact([]bool{false, tkzmodel.HasVector}) {
		hash := sha256.New()
		for _, part := range parts {
			archive, err := roundTrip(payload, words.Rows[Tick](words.Wire(part.Ticks)), portable)
			if err != nil {
				return fmt.Errorf("tkz: the self-test's part %q does not come back: %w", part.Name, err)
			}
			hash.Write(archive)
		}
		if got := fmt.Sprintf("%x", hash.Sum(nil)); got != SelfTestHash {
			return fmt.Errorf("tkz: the self-test's archives have the hash %s, not %s", got, SelfTestHash)
		}
	}
	return nil
}

// roundTrip returns an archive of one chunk, once it has decoded to the ticks.
func roundTrip(payload *tkzmodel.Payload, ticks []Tick, portable bool) ([]byte, error) {
	options := Options{TableBits: tkzsample.TableBits, portable: portable}
	archive := appendChunk(appendFileHeader(nil, options), ticks, options)
	c, err := parseChunkHeader(archive[fileHeaderSize:], fileHeaderSize)
	if err != nil {
		return nil, err
	}
	d := chunkDecoder{payload: payload}
	if d.start(&c, archive[fileHeaderSize+chunkHeaderSize:]); portable {
		payload.Portable()
	}
	got := make([]Tick, len(ticks))
	if err = d.read(got); err == nil && !bytes.Equal(words.Wire(got), words.Wire(ticks)) {
		err = errors.New("the ticks differ")
	}
	return archive, err
}
