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
const SelfTestHash = "91937543deb064777ec8c2158be11e5e260bb969708bb953128475e581424631"

// SelfTest checks that this build, on this processor, writes and reads the same
// archives as every other. It codes a built-in stream that reaches every branch
// of the model, compares the bytes' hash with [SelfTestHash], and decodes them,
// on the portable path too if the processor has a faster one.
func SelfTest() error {
	parts := tkzsample.Parts()
	archives := make([][]byte, len(parts))
	for i, part := range parts {
		options := Options{Chunk: len(part.Ticks), TableBits: tkzsample.TableBits}
		archives[i] = appendChunk(appendFileHeader(nil, options), words.Rows[Tick](words.Wire(part.Ticks)), options)
	}
	if got := fmt.Sprintf("%x", sha256.Sum256(bytes.Join(archives, nil))); got != SelfTestHash {
		return fmt.Errorf("tkz: the self-test's archives have the hash %s, not %s", got, SelfTestHash)
	}
	for i, part := range parts {
		if err := decodesTo(archives[i], words.Wire(part.Ticks)); err != nil {
			return fmt.Errorf("tkz: the self-test's part %q does not come back: %w", part.Name, err)
		}
	}
	return nil
}

func decodesTo(archive, want []byte) error {
	c, err := parseChunkHeader(archive[fileHeaderSize:], fileHeaderSize)
	if err != nil {
		return err
	}
	d := chunkDecoder{payload: tkzmodel.Get()}
	defer d.payload.Release()
	for _, portable := range slices.Compact([]bool{false, tkzmodel.HasVector}) {
		if d.start(&c, archive[fileHeaderSize+chunkHeaderSize:]); portable {
			d.payload.Portable()
		}
		got := make([]Tick, c.Ticks)
		if err := d.read(got); err != nil {
			return err
		}
		if !bytes.Equal(words.Wire(got), want) {
			return errors.New("the ticks differ")
		}
	}
	return nil
}
