package judge

import (
	"fmt"
	"math/bits"

	"github.com/tickproof/tickproof/internal/plain"
	"github.com/tickproof/tickproof/internal/streams"
)

// streamDiff is the first place where the port's stream differs from the expected one.
type streamDiff struct {
	want, got     dissection
	wantAt, gotAt int
	divergence    *plain.Divergence
	evidence      *Evidence
}

// compareStreams finds the first field that differs. The evidence marks row in
// the input, or else that field's row.
func (t *Trial) compareStreams(want, got []byte, row int) streamDiff {
	d := streamDiff{want: t.dissect(want), got: t.dissect(got)}
	if t.Format.Diverge != nil && d.want.reading.Opaque == "" {
		d.divergence = t.Format.Diverge(want, got)
	}
	same := streams.CommonPrefix(want, got)
	if d.divergence != nil {
		// The payload's size may differ before it, but only as a consequence.
		same, row = int(d.divergence.Offset), d.divergence.Row
	}
	bit := int64(same) * 8
	if same < min(len(want), len(got)) {
		bit += int64(bits.LeadingZeros8(d.want.stream[same] ^ d.got.stream[same]))
	}
	d.want.focus, d.got.focus = bit, bit
	if !t.Format.KnownBytes() {
		d.want.bytesAround(bit)
		d.got.bytesAround(bit)
	}
	d.wantAt, d.gotAt = d.want.fieldAt(bit), d.got.fieldAt(bit)
	if d.divergence == nil {
		d.passDerivedFields()
	}

	difference := &Difference{Field: "the end of the stream", Row: noRow, Bit: bit, Want: d.want.describe(d.wantAt), Got: d.got.describe(d.gotAt)}
	if d.wantAt < len(d.want.fields) {
		field := d.want.fields[d.wantAt]
		difference.Field, difference.Row, difference.Bit = field.Name, field.Row, field.Bit
	}
	if d.divergence != nil {
		difference.Row, difference.Bit = row, bit
		difference.Want, difference.Got = bytesFrom(want, same), bytesFrom(got, same)
	}
	if row == noRow || row >= t.Format.Schema.Rows(t.c.Values) {
		row = difference.Row
	}
	d.evidence = t.inputEvidence(row)
	d.evidence.Stream, d.evidence.Fields = excerptBytes(want), d.want.window(d.wantAt, d.wantAt+1)
	d.evidence.GotStream, d.evidence.GotFields = excerptBytes(got), d.got.window(d.gotAt, d.gotAt+1)
	d.evidence.Difference = difference
	return d
}

// passDerivedFields moves on from a length or a checksum to the later field that makes it differ.
// If there is none, a derived field is itself wrong: the one at which the port's stream is invalid,
// or else the innermost length, which changes the lengths and checksums around it.
func (d *streamDiff) passDerivedFields() {
	if d.wantAt >= len(d.want.fields) || d.want.fields[d.wantAt].Derived == 0 {
		return
	}
	err := d.got.reading.Err
	for w, g := d.wantAt, d.gotAt; w < len(d.want.fields) && g < len(d.got.fields); w, g = w+1, g+1 {
		want, got := d.want.fields[w], d.got.fields[g]
		if want.Name != got.Name {
			return // the reader has lost its way
		}
		same := d.sameBits(want, got)
		if same == min(want.Width, got.Width) {
			continue // the field is right, though a wrong length may have cut or extended it
		}
		isCause := !followsFromOthers(want, got) || err != nil && err.Bit == got.Bit
		if isCause || want.Derived == plain.Length {
			d.wantAt, d.gotAt, d.want.focus, d.got.focus = w, g, want.Bit+same, got.Bit+same
		}
		if isCause {
			return
		}
	}
}

// followsFromOthers reports whether a field differs as a derived one does. Another spelling of its value is a choice.
func followsFromOthers(want, got plain.Field) bool {
	return want.Derived != 0 && want.Value != got.Value
}

// sameBits returns how many first bits a field of each stream have in common.
func (d *streamDiff) sameBits(want, got plain.Field) (same int64) {
	bitAt := func(stream []byte, at int64) byte { return stream[at/8] >> (7 - at%8) & 1 }
	for same < min(want.Width, got.Width) && bitAt(d.want.stream, want.Bit+same) == bitAt(d.got.stream, got.Bit+same) {
		same++
	}
	return same
}

func bytesFrom(stream []byte, at int) string {
	return fmt.Sprintf("%x from byte %d", stream[min(at, len(stream)):min(at+8, len(stream))], at)
}

func (d streamDiff) summary() string {
	if v := d.divergence; v != nil {
		return fmt.Sprintf("its payload leaves ours at tick %d, in %q: %s", v.Row, v.Field, v.Detail)
	}
	return d.evidence.Difference.String()
}

func (d *Difference) String() string {
	if d.Field == "" {
		return fmt.Sprintf("the first difference is in row %d: expected %s, got %s", d.Row, d.Want, d.Got)
	}
	of := ""
	if d.Row != noRow {
		of = fmt.Sprint(" of row ", d.Row)
	}
	return fmt.Sprintf("the first difference is %q%s at bit %d: expected %s, got %s", d.Field, of, d.Bit, d.Want, d.Got)
}

// choiceRule names the canonical rule that a lossless stream breaks: that of the first choice that differs.
func (d streamDiff) choiceRule() string {
	for w, g := d.wantAt, d.gotAt; w < len(d.want.fields) || g < len(d.got.fields); w, g = w+1, g+1 {
		var want, got plain.Field
		if w < len(d.want.fields) {
			want = d.want.fields[w]
		}
		if g < len(d.got.fields) {
			got = d.got.fields[g]
		}
		switch differs := w == d.wantAt || d.want.describe(w) != d.got.describe(g); {
		case followsFromOthers(want, got):
		case differs && got.Choice != "" && want.Name == got.Name && want.Value == got.Value:
			return got.Choice // only the spelling differs
		case differs && want.Choice != "":
			return want.Choice
		case differs && got.Choice != "":
			return got.Choice
		}
	}
	return ruleBytes
}
