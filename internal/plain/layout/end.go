package layout

import (
	"github.com/tickproof/tickproof/codec/codecerr"
	"github.com/tickproof/tickproof/internal/plain"
	"github.com/tickproof/tickproof/internal/plain/plaincolumns"
)

// paddingAfter returns the padding of a stream of that many rows.
func (c *Codec) paddingAfter(rows int) Padding {
	if rows == 0 && c.layout.Empty == EmptyHeadOnly && c.layout.Padding != PadOnes {
		return PadZeros
	}
	return c.layout.Padding
}

func (w *writer) writeEnd() {
	switch w.row = plain.NoRow; {
	case w.count == 0 && w.layout.Empty != "":
		w.run(w.empty)
	case w.marker.all != "":
		w.run(w.marker.all)
	case w.layout.End.Value != "" && w.count == 0:
		w.firstValue(w.endValue)
	case w.layout.End.Value != "":
		w.nextValue(w.endValue)
	}
	padding, free := w.paddingAfter(w.count), -w.offset()&7
	if free == 0 && padding.extraByte(w.newest) {
		w.code(0, 8)
	}
	fill := uint64(w.pick(plaincolumns.ChoicePadding, 1<<free))
	if padding == PadOnes {
		fill = ^fill
	}
	w.number(fill, free)
}

// checkNoEarlyEnd refuses a series whose fields in the head would be taken for the end of a shorter one.
func (w *writer) checkNoEarlyEnd(stream []byte) error {
	// A decoder takes a field of the head for the end only if little of the stream is left.
	const longestInDoubt = 4 * maxRunBits
	if !w.seeksEnd || w.offset()-w.rowStarts[0] > longestInDoubt {
		return nil
	}
	for row := range min(w.count, len(w.rowStarts)) {
		r := w.newReader(stream, plain.Options{NoRules: true})
		r.Skip("", int64(w.rowStarts[row]), "")
		// The writer has refused a value that is the end's already.
		if (row == 0 || w.times != nil) && r.endsBefore(row) {
			return codecerr.Refused("END-MARKER-REFUSE", row, "the row would read as the end of the stream")
		}
	}
	return nil
}

// comesNext reports whether the stream goes on with these bits, where it has zeros past its end.
func (r *reader) comesNext(run Bits) bool {
	for at := 0; at < len(run); at += 64 {
		part := run[at:min(at+64, len(run))]
		// The first bit settles it for most rows.
		if r.PeekAt(int64(at), 1) != part[:1].word() || r.PeekAt(int64(at), len(part)) != part.word() {
			return false
		}
	}
	return true
}

// endsBefore reports whether a stream without a count ends here, where a row would begin.
func (r *reader) endsBefore(row int) bool {
	switch {
	case row == 0 && r.layout.Empty == EmptyNoBytes:
		return false
	case row == 0 && r.layout.Empty == EmptyHeadOnly:
		return r.Left() < 8
	case row == 0 && r.empty != "":
		return r.comesNext(r.empty) && r.Left() <= int64(len(r.empty))+8
	case r.times == nil:
		return r.peekValue(row) == r.endValue
	case !r.comesNext(r.marker.needed):
		return false
	case row == 0:
		return r.markerInPlaceOf(r.opening...)
	case row == 1:
		return r.markerInPlaceOf(r.second)
	}
	return true
}

// markerInPlaceOf reports whether bits that look like the marker are one, where fields of the head could
// stand. Such fields can hold any bits, so it is the marker only if there is no room for them and another.
func (r *reader) markerInPlaceOf(fields ...HeadField) bool {
	if fields[0].Coding == LikeLaterRows && fields[0].Field != FirstValue {
		return true
	}
	fieldBits := 0
	for _, f := range fields {
		fieldBits += f.leastBits()
	}
	return r.Left() < int64(fieldBits) || r.Left() <= int64(len(r.marker.all))+8
}

func (r *reader) readEnd(rows int) {
	r.Row = plain.NoRow
	switch {
	case rows == 0 && r.unknown(OptionEmpty):
		r.dependsOn(OptionEmpty)
	case rows == 0 && r.empty != "":
		r.expect("empty series", r.empty, "EMPTY-FORM")
		r.Also("SERIES-EMPTY")
	case rows == 0 && r.layout.Empty == EmptyHeadOnly:
		r.Also("EMPTY-FORM")
		r.Also("SERIES-EMPTY")
	case r.marker.all != "":
		r.readMarker(rows)
	case r.layout.End.Value != "":
		r.readEndValue(rows)
	}
}

// expect reads bits that say only that the rows are over. A decoder that has the count need not look at them.
func (r *reader) expect(name string, run Bits, rule string) {
	matches := r.comesNext(run)
	if r.seeksEnd {
		r.Skip(name, int64(len(run)), rule)
	} else {
		matches = matches && r.Left() >= int64(len(run))
		r.Skip(name, min(int64(len(run)), r.Left()), rule)
	}
	r.Means("no more %s", r.layout.rowsName())
	if !matches {
		r.Means("not as the layout has it")
		r.Lenient("END-UNCHECKED")
	}
}

func (r *reader) readMarker(rows int) {
	rules := r.markerRules()
	r.expect("end marker", r.marker.needed, rules.marker)
	r.RefineIf(rows == 0, "SERIES-EMPTY")
	r.AlsoIf(rows == 1, "SERIES-SINGLE")
	tail := r.marker.all[len(r.marker.needed):]
	if tail == "" {
		return
	}
	name, width, matches := "last end bits", min(int64(len(tail)), r.Left()), r.comesNext(tail)
	if len(tail) == 1 {
		name = "last end bit"
	}
	found := r.Peek(int(min(width, 64)))
	r.Skip(name, width, rules.marker)
	r.Means("%0*b", int(min(width, 64)), found)
	r.Choice(rules.tailChoice)
	missing := width < int64(len(tail))
	if missing {
		r.Means("missing")
	}
	if missing || !matches {
		r.Refine(rules.tailLenient)
		r.Lenient(rules.tailLenient)
	}
}

func (r *reader) readEndValue(rows int) {
	var value uint64
	if r.closing = true; rows == 0 {
		value = r.firstValue()
	} else {
		value = r.nextValue()
	}
	r.Refine("END-VALUE")
	r.AlsoIf(rows == 0, "SERIES-EMPTY")
	r.AlsoIf(rows == 1, "SERIES-SINGLE")
	if value != r.endValue {
		r.Lenient("END-UNCHECKED")
	}
}

func (r *reader) readPadding(rows int) {
	padding, width, lastField := r.paddingAfter(rows), int(r.Left()%8), int(r.NewestWidth())
	mayHaveSpareByte := r.layout.AcceptsSpareByte && rows > 0 && PadSpareByte.extraByte(lastField)
	switch {
	case width > 0:
		fill, rule := r.Bits("padding", width, "PADDING-TO-BYTE"), "PADDING-ZERO"
		if padding == PadOnes {
			fill, rule = fill^plain.Ones(width), "PADDING-ONES"
		}
		r.Means("ignored")
		r.RefineIf(fill != 0, "PADDING-IGNORED")
		r.Choice(rule)
	case padding.extraByte(lastField):
		missing := r.Left() == 0
		fill := r.Bits("padding", int(min(8, r.Left())), "PADDING-EXTRA-BYTE")
		r.Means("ignored")
		r.RefineIf(fill != 0, "PADDING-IGNORED")
		r.Choice("PADDING-ZERO")
		if missing {
			r.Means("missing")
			r.Lenient("PADDING-BYTE-MISSING")
		}
	case mayHaveSpareByte && r.Left() == 8 && r.Peek(8) == 0:
		r.Bits("zero byte", 8, "PROM-ZERO-BYTE")
		r.Means("as Prometheus before 3.0 wrote")
		r.Choice("STREAM-END")
	}
	if left := r.Left(); left > 0 {
		r.Skip("trailing bytes", left, "STREAM-TRAILING")
		r.Means("%d after the end", left/8)
		r.Choice("STREAM-END")
		r.Lenient("STREAM-TRAILING")
	}
}
