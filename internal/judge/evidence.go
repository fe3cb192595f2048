package judge

import (
	"encoding/hex"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/codec/codecerr"
)

// Evidence shows a failure. It holds excerpts only, so that a report stays small
// whatever the port sends.
type Evidence struct {
	// Op says which is the input: Rows to encode, or Stream to decode. The
	// other is what was expected.
	Op     codec.Op     `json:"op"`
	Params codec.Params `json:"params,omitempty"`
	Rows   *Rows        `json:"rows,omitempty"`
	Stream *Bytes       `json:"stream,omitempty"`
	// Fields are those of Stream around the difference.
	Fields []Field `json:"fields,omitempty"`

	// These are what the port gave.
	GotRows   *Rows   `json:"got_rows,omitempty"`
	GotStream *Bytes  `json:"got_stream,omitempty"`
	GotFields []Field `json:"got_fields,omitempty"`

	Difference *Difference `json:"difference,omitempty"`

	size int
}

// Difference is the first field at which the port's answer differs from the expected one.
type Difference struct {
	// Field is empty where only the row is known. Bit is then where the row begins.
	Field string `json:"field"`
	Row   int    `json:"row"` // -1 outside any row
	Bit   int64  `json:"bit"`
	Want  string `json:"want"`
	Got   string `json:"got"`
}

// Field is a field of a stream, for people.
type Field struct {
	Bit   int64  `json:"bit"`
	Width int64  `json:"width"`
	Name  string `json:"name"`
	Row   int    `json:"row"`
	// Bits are at most 64 of its bits, from Skipped on.
	Bits    string `json:"bits"`
	Skipped int64  `json:"skipped,omitempty"`
	Value   string `json:"value,omitempty"`
	Marked  bool   `json:"marked,omitempty"`
}

// Bytes is the start of a stream.
type Bytes struct {
	Length int    `json:"length"`
	Hex    string `json:"hex"`
}

const bytesKept = 256

func excerptBytes(stream []byte) *Bytes {
	return &Bytes{len(stream), hex.EncodeToString(stream[:min(len(stream), bytesKept)])}
}

func (t *Trial) inputEvidence(row int) *Evidence {
	return &Evidence{Op: codec.Encode, Params: t.passable(t.c), Rows: excerptRows(t.Format.Schema, t.c.Values, row), size: len(t.c.Values)}
}

func (t *Trial) streamEvidence(stream []byte) *Evidence {
	return &Evidence{Op: codec.Decode, Params: t.Format.ParamsFor(codec.Decode, t.c.Params), Stream: excerptBytes(stream), size: len(stream)}
}

// faultEvidence adds the field at which a stream breaks a rule.
func (t *Trial) faultEvidence(evidence *Evidence, d dissection, err *codecerr.Error) *Evidence {
	at := d.fieldAt(err.Bit)
	evidence.Fields, evidence.Difference = d.window(at, at+1), &Difference{Field: "the end of the stream", Row: noRow, Bit: err.Bit}
	if at < len(d.fields) {
		evidence.Difference.Field, evidence.Difference.Row = d.fields[at].Name, d.fields[at].Row
	}
	return evidence
}

// faultyStreamEvidence shows the port's stream alone, for when we have no stream to compare it with.
func (t *Trial) faultyStreamEvidence(got []byte, err *codecerr.Error) *Evidence {
	evidence := t.faultEvidence(t.inputEvidence(noRow), t.dissect(got), err)
	evidence.GotStream, evidence.GotFields, evidence.Fields = excerptBytes(got), evidence.Fields, nil
	evidence.Difference.Want, evidence.Difference.Got = "what the rule prescribes", err.Detail
	return evidence
}
