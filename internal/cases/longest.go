package cases

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"
	"sync"

	"github.com/tickproof/tickproof/internal/synthetic/series"
	"github.com/tickproof/tickproof/vectors"
)

// Longest starts the case of the most rows that a case may have, and returns its values.
// The series should be the format's cheapest, so that a slow port can afford it.
func (b *Builder) Longest(seriesName, rule string) (Draft, []byte) {
	values, unit := b.Series(seriesName, 0, vectors.MaxRows), "bytes"
	if schema := b.Format.Schema; !schema.IsText() {
		// The last row breaks the pattern, so a port that only continues the pattern fails.
		last := values[len(values)-schema.RowBytes():]
		binary.LittleEndian.PutUint64(last, binary.LittleEndian.Uint64(last)+series.Step)
		unit = "rows"
	}
	const note = "The end of a long input is dropped, at a fixed buffer or a limit that is not reported."
	return b.Case(fmt.Sprintf("longest/%d-%s", vectors.MaxRows, unit), note, rule), values
}

// longValues are those of the longest cases so far. Most Gorilla layouts have the same 16 MiB of them.
var longValues struct {
	sync.Mutex
	copies [][]byte
}

// sharedCopy returns a copy of values that must not be changed, since cases of other formats may have it too.
func sharedCopy(values []byte) []byte {
	if len(values) < 8*vectors.MaxRows {
		return slices.Clone(values)
	}
	longValues.Lock()
	defer longValues.Unlock()
	at := slices.IndexFunc(longValues.copies, func(other []byte) bool { return bytes.Equal(other, values) })
	if at < 0 {
		at, longValues.copies = len(longValues.copies), append(longValues.copies, slices.Clip(slices.Clone(values)))
	}
	return longValues.copies[at]
}
