package tkz

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"

	"github.com/tickproof/tickproof/internal/tkzsample"
	"github.com/tickproof/tickproof/internal/words"
)

// SelfTestHash is the SHA-256 of the archives that [SelfTest] writes. It belongs
// to model version 129, and is not the MQL5 original's.
const SelfTestHash = "91937543deb064777ec8c2158be11e5e260bb969708bb953128475e581424631"

// SelfTest checks that this build, on this processor, writes and reads the same
// archives as every other. It codes a built-in stream that reaches every branch
// of the model, compares the bytes' hash with [SelfTestHash], and decodes them.
func SelfTest() error {
	hash := sha256.New()
	var wrongTicks error
	for _, part := range tkzsample.Parts() {
		want := words.Wire(part.Ticks)
		archive, err := Encode(nil, words.Rows[Tick](want), Options{Chunk: len(part.Ticks), TableBits: tkzsample.TableBits})
		if err != nil {
			return err
		}
		hash.Write(archive)
		if got, err := Decode(nil, archive, 0); err != nil {
			wrongTicks = fmt.Errorf("tkz: the self-test's part %q does not decode: %w", part.Name, err)
		} else if !bytes.Equal(words.Wire(got), want) {
			wrongTicks = fmt.Errorf("tkz: the self-test's part %q decodes to other ticks", part.Name)
		}
	}
	if got := hex.EncodeToString(hash.Sum(nil)); got != SelfTestHash {
		return fmt.Errorf("tkz: the self-test's archives have the hash %s, not %s", got, SelfTestHash)
	}
	return wrongTicks
}
