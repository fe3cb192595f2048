// Package corpusline defines a line of the embedded corpus, which internal/cases
// writes and package vectors reads. A long case is stored as a recipe and a hash.
package corpusline

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/plain"
	"github.com/tickproof/tickproof/internal/synthetic/series"
)

// Line is one case. Its format and family are those of its file.
type Line struct {
	Name    string            `json:"name"`
	Kind    string            `json:"kind"`
	Rules   []string          `json:"rules"`
	Params  map[string]string `json:"params,omitempty"`
	Lenient string            `json:"lenient,omitempty"`
	Cut     bool              `json:"cut,omitempty"`
	Damage  bool              `json:"damage,omitempty"`
	// Note is left out where it is that of the line above.
	Note   string `json:"note,omitempty"`
	Values Hex    `json:"values,omitempty"`
	Stream Hex    `json:"stream,omitempty"`

	// The rest is a recipe for what the line leaves out.

	ValuesOf string  `json:"valuesOf,omitempty"` // an earlier case of the file
	Series   *Series `json:"series,omitempty"`
	Steps    Steps   `json:"steps,omitempty"`
	Decode   bool    `json:"decode,omitempty"` // the values come from the plain reader
	Encode   bool    `json:"encode,omitempty"` // the stream comes from the plain writer
	Hash     string  `json:"hash,omitempty"`
}

// Series is a call of series.Make, with Patch written over its bytes from At on.
type Series struct {
	Name  string `json:"name"`
	Seed  uint64 `json:"seed"`
	Rows  int    `json:"rows"`
	At    int    `json:"at,omitempty"`
	Patch Hex    `json:"patch,omitempty"`
}

// Expand fills in the values or the stream that the line holds as a recipe, and
// checks the hash. The caller has already resolved ValuesOf.
//
// It uses the plain reader and writer, so that a fault in a tuned codec fails cases
// instead of stopping the corpus from loading. The exception is the payload of tkz:
// its plain reader and its tuned codec share one model, internal/tkzmodel.
func (l *Line) Expand(f *codec.Format) (err error) {
	if s := l.Series; s != nil {
		if l.Values, err = series.Make(s.Name, s.Seed, s.Rows); err != nil {
			return err
		}
		copy(l.Values[s.At:], s.Patch)
	}
	switch {
	case l.Steps != nil:
		l.Values = l.Steps.Values()
	case l.Decode:
		reading := f.Read(l.Stream, f.ParamsFor(codec.Decode, l.Params), plain.Options{NoRules: true})
		if reading.Err != nil {
			return reading.Err
		}
		l.Values = reading.Values
	case l.Encode:
		if l.Stream, err = f.Write(l.Values, f.ParamsFor(codec.Encode, l.Params), nil); err != nil {
			return err
		}
	}
	if l.Hash != "" && l.Hash != Hash(l.Values, l.Stream) {
		return fmt.Errorf("its recipe gives hash %s, not %s: this build of tickproof is at fault", Hash(l.Values, l.Stream), l.Hash)
	}
	return nil
}

// Hash identifies a case's values and stream.
func Hash(values, stream []byte) string {
	hash := sha256.New()
	hash.Write(binary.LittleEndian.AppendUint64(nil, uint64(len(values))))
	hash.Write(values)
	hash.Write(stream)
	return hex.EncodeToString(hash.Sum(nil)[:8])
}
