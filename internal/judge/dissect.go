package judge

import (
	"fmt"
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
