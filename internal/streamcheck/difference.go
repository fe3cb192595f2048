package streamcheck

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/internal/plain"
	"github.com/tickproof/tickproof/internal/safetext"
	"github.com/tickproof/tickproof/internal/streams"
)

const (
	// The choice behind a difference is looked for in so many fields and bytes after it.
	fieldsSearched = 1 << 12
	bytesSearched  = 1 << 20
)

// difference says where a valid part is not the canonical stream want.
func (file *File) difference(p part, want []byte) Answer {
	answer := file.firstOtherChoice(p, want)
	if file.format.Diverge != nil {
		if d := file.format.Diverge(want, p.Stream); d != nil {
			answer.Detail = fmt.Sprintf("the payload leaves the encoder's at row %d, in %q", p.firstRow+int64(d.Row), d.Field)
		}
	}
	return answer
}

// firstOtherChoice passes over lengths and checksums, which differ only because something later does.
func (file *File) firstOtherChoice(p part, want []byte) Answer {
	wantBits, gotBits := file.format.InStreamOrder(want), file.format.InStreamOrder(p.Stream)
	same := streams.CommonPrefix(want, p.Stream)
	bit := 8 * int64(same)
	if same < min(len(want), len(p.Stream)) {
		bit += int64(bits.LeadingZeros8(wantBits[same] ^ gotBits[same]))
	}
	ours, theirs := file.fieldsFrom(want, bit), file.fieldsFrom(p.Stream, bit)
	// A whole chunk that the encoder leaves out is there for its count.
	if at := slices.IndexFunc(theirs, func(f plain.Field) bool { return strings.HasSuffix(f.Name, "count") }); len(ours) == 0 && at > 0 {
		theirs = theirs[at:]
	}
	for i := range max(len(ours), len(theirs)) {
		a, b := fieldAt(ours, i), fieldAt(theirs, i)
		rule := cmp.Or(b.Choice, a.Choice)
		if rule == "" || i > 0 && a.Name == b.Name && a.Width == b.Width && a.Value == b.Value {
			continue
		}
		where := fmt.Sprintf("at bit %d", p.Bit(cmp.Or(b.Bit, a.Bit)))
		if b.Row != plain.NoRow {
			where += fmt.Sprintf(", in row %d", p.firstRow+int64(b.Row))
		}
		return Answer{Status: No, Detail: fmt.Sprintf("%s, the file has %s where the encoder writes %s", where, describe(gotBits, b), describe(wantBits, a)), Rule: rule}
	}
	return Answer{Status: No, Detail: fmt.Sprintf("from bit %d on, it is not what the encoder writes", p.Bit(bit))}
}

// fieldsFrom returns the field that holds a bit, and some after it.
func (file *File) fieldsFrom(stream []byte, bit int64) (fields []plain.Field) {
	stream = stream[:min(int64(len(stream)), bit/8+bytesSearched)]
	file.format.Read(stream, file.params, plain.Options{Limit: file.limit, NoValues: true, OnField: func(field plain.Field) {
		if field.Bit+field.Width > bit && len(fields) < fieldsSearched {
			fields = append(fields, field)
		}
	}})
	return fields
}

func fieldAt(fields []plain.Field, i int) plain.Field {
	if i < len(fields) {
		return fields[i]
	}
	return plain.Field{Row: plain.NoRow}
}

func describe(stream []byte, field plain.Field) string {
	meaning := safetext.Clip(field.Value, 60)
	switch {
	case field.Name == "":
		return "nothing more"
	case field.Width > bitsPerLine || field.Width == 0:
		return fmt.Sprintf("%s (%s) in %d bits", field.Name, meaning, field.Width)
	}
	return fmt.Sprintf("%s %s (%s)", field.Name, streams.BitText(stream, field.Bit, field.Width), meaning)
}
