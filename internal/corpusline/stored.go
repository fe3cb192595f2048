// Package corpusline is a line of the embedded corpus, as its builder writes it and
// its loader reads it.
package corpusline

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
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
	Decode   bool    `json:"decode,omitempty"` // the values come from our decoder
	Encode   bool    `json:"encode,omitempty"` // the stream comes from our encoder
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

// Hash identifies a case's values and stream.
func Hash(values, stream []byte) string {
	hash := sha256.New()
	hash.Write(binary.LittleEndian.AppendUint64(nil, uint64(len(values))))
	hash.Write(values)
	hash.Write(stream)
	return hex.EncodeToString(hash.Sum(nil)[:8])
}

// Hex is bytes that JSON holds as hexadecimal text.
type Hex []byte

// MarshalText gives lower-case digits.
func (h Hex) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, h), nil }

// UnmarshalText takes digits of either case.
func (h *Hex) UnmarshalText(text []byte) (err error) {
	*h, err = hex.AppendDecode(nil, text)
	return err
}
