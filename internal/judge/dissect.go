package judge

import (
	"fmt"
	"math/bits"
	"sort"

	"github.com/tickproof/tickproof/internal/plain"
	"github.com/tickproof/tickproof/internal/safetext"
	"github.com/tickproof/tickproof/internal/streams"
	"github.com/tickproof/tickproof/vectors"
)

const (
	fieldsBefore = 8
	fieldsAfter  = 4
	// fieldsUnmarked is how many fields are shown if none is known to be at fault.
	fieldsUnmarked = 32
	bitsShown      = 64
)

// dissection is a stream with its fields. Where the bytes are unknown, each byte is one.
type dissection struct {
	stream  []byte
	reading *plain.Reading
	fields  []plain.Field
	// focus is the bit to show if its field is too wide to show whole.
	focus int64
}

func (t *Trial) dissect(stream []byte) dissection {
	if !t.Format.KnownBytes() {
		return dissection{stream: stream, reading: new(plain.Reading)}
	}
	reading, fields := t.Format.Fields(stream, t.c.Params, vectors.MaxRows)
	return dissection{stream: t.Format.InStreamOrder(stream), reading: reading, fields: fields}
}

// bytesAround makes a field of each byte near a bit, for a format whose fields are unknown.
func (d *dissection) bytesAround(bit int64) {
	for at := max(0, bit/8-fieldsBefore); at < min(int64(len(d.stream)), bit/8+fieldsAfter+1); at++ {
		d.fields = append(d.fields, plain.Field{Bit: at * 8, Width: 8, Name: fmt.Sprint("byte ", at), Row: noRow, Value: fmt.Sprintf("0x%02x", d.stream[at])})
	}
}

// fieldAt returns the index of the field that holds a bit, or that was cut short
// there; past the last field, their number.
func (d dissection) fieldAt(bit int64) int {
	at := sort.Search(len(d.fields), func(i int) bool { return d.fields[i].Bit+d.fields[i].Width > bit })
	if last := len(d.fields) - 1; at > last && last >= 0 && d.reading.Err != nil && d.reading.Err.Bit == d.fields[last].Bit {
		return last
	}
	return at
}

// fieldsOfRow returns the range of the fields that give a row. For a row that has none, as
// in a run, it is the last field before. It is empty for noRow.
func (d dissection) fieldsOfRow(row int) (from, to int) {
	for i, field := range d.fields {
		switch {
		case field.Row > row || row == noRow:
			return from, to
		case field.Row == row && to > 0 && d.fields[from].Row == row:
			to = i + 1
		case field.Row != noRow || to == 0:
			from, to = i, i+1
		}
	}
	return from, to
}

// rulesAt returns the rules of a range of fields.
func (d dissection) rulesAt(from, to int) (rules []string) {
	for _, field := range d.fields[min(from, len(d.fields)):min(to, len(d.fields))] {
		rules = append(append(rules, field.Rule), field.Also...)
	}
	return rules
}

// window returns the fields around a range, which is marked.
func (d dissection) window(from, to int) []Field {
	var fields []Field
	end := max(min(to, from+fieldsUnmarked)+fieldsAfter, fieldsBefore)
	if from == to {
		end = fieldsUnmarked
	}
	for i := max(0, from-fieldsBefore); i < min(len(d.fields), end); i++ {
		fields = append(fields, d.show(i))
		fields[len(fields)-1].Marked = i >= from && i < to
	}
	return fields
}

func (d dissection) show(i int) Field {
	f := d.fields[i]
	shown := Field{Bit: f.Bit, Width: f.Width, Name: f.Name, Row: f.Row, Value: safetext.Clip(f.Value, 120)}
	if into := d.focus - f.Bit; into >= bitsShown && into < f.Width {
		shown.Skipped = into/8*8 - bitsShown/2
	}
	shown.Bits = streams.BitText(d.stream, f.Bit+shown.Skipped, min(f.Width-shown.Skipped, bitsShown))
	return shown
}

// describe gives the field at an index as bits and meaning.
func (d dissection) describe(at int) string {
	if at >= len(d.fields) {
		return "the end of the stream"
	}
	field := d.show(at)
	switch {
	case field.Width > bitsShown && field.Value != "":
		return field.Value
	case field.Value == "":
		return field.Bits
	}
	return field.Bits + " (" + field.Value + ")"
}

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

// choiceRule names the canonical rule that a lossless stream breaks. A length
// or a checksum differs only because something later does, so it has no Choice
// and is passed over.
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
		case differs && want.Choice != "":
			return want.Choice
		case differs && got.Choice != "":
			return got.Choice
		}
	}
	return ruleBytes
}
