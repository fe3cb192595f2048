package layout

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/tickproof/tickproof/codec/codecerr"
	"github.com/tickproof/tickproof/internal/plain"
	"github.com/tickproof/tickproof/internal/plain/plaincolumns"
)

// writer builds one stream. After an error it goes on to the end of the row, and its bits are dropped.
type writer struct {
	*Codec
	bitWriter
	choose plain.Chooser
	hand   Hand
	rows   []byte
	count  int
	row    int // given to choices and refusals
	now    clock
	state  xorState
	err    error
	// rowStarts are the offsets of the first two rows.
	rowStarts [2]int
}

// Write is the plain writer. Values are in wire form, and start is used only if the head takes one.
// Its choices are those that [plaincolumns] names for varints, padding, buckets and XORs.
func (c *Codec) Write(values []byte, start int64, choose plain.Chooser) ([]byte, error) {
	return (&writer{Codec: c, choose: choose}).write(values, start)
}

func (w *writer) write(values []byte, start int64) ([]byte, error) {
	if len(values) == 0 && w.unknown(OptionEmpty) {
		return nil, fmt.Errorf("%w: %s", ErrUnknown, OptionEmpty)
	}
	if len(values) == 0 && w.layout.Empty == EmptyNoBytes {
		return []byte{}, nil
	}
	if w.writeRows(values, start); w.err == nil {
		w.writeEnd()
	}
	if w.err != nil {
		return nil, w.err
	}
	stream := w.bytes()
	if err := w.checkNoEarlyEnd(stream); err != nil {
		return nil, err
	}
	return stream, nil
}

// Unfinished returns the canonical stream up to the end of its last row.
func (c *Codec) Unfinished(values []byte, start int64) (Bits, error) {
	w := &writer{Codec: c}
	if w.writeRows(values, start); w.err != nil {
		return "", w.err
	}
	return w.text(), nil
}

func (w *writer) writeRows(values []byte, start int64) {
	c := w.Codec
	w.rows, w.row, w.order = values, plain.NoRow, c.layout.BitOrder
	rowBytes := 8 * c.layout.Columns()
	if w.count = len(values) / rowBytes; len(values)%rowBytes != 0 {
		w.err = fmt.Errorf("%d bytes are not whole rows of %d bytes", len(values), rowBytes)
		return
	}
	if c.times != nil {
		w.now.delta = c.times.InitialDelta
	}
	if c.values != nil {
		w.state = c.values.begin(0)
	}
	for _, f := range c.preamble {
		w.preambleField(f, start)
	}
	for row := 0; row < w.count && w.err == nil; row++ {
		w.writeRow(row)
	}
}

func (w *writer) pick(name string, options int) int { return w.choose.Pick(name, w.row, options) }

func (w *writer) refuse(rule string, row int, format string, args ...any) {
	if w.err == nil {
		w.err = codecerr.Refused(rule, row, format, args...)
	}
}

func (w *writer) dependsOn(unknownOption string) {
	if w.err == nil && unknownOption != "" {
		w.err = fmt.Errorf("%w: %s", ErrUnknown, unknownOption)
	}
}

// time returns the time of the current row.
func (w *writer) time() int64 {
	time := int64(binary.LittleEndian.Uint64(w.rows[8*w.layout.Columns()*w.row:]))
	w.checkTime("time", time)
	return time
}

func (w *writer) checkTime(name string, time int64) {
	if w.times.WrapAt32Bits && uint64(time) > math.MaxUint32 {
		w.refuse("TSZ-TIME-RANGE", w.row, "%s %d is outside 0 to 2^32-1", name, time)
	}
}

// value returns the value of the current row.
func (w *writer) value() uint64 {
	value := binary.LittleEndian.Uint64(w.rows[8*w.layout.Columns()*(w.row+1)-8:])
	if w.seeksEnd && w.times == nil && value == w.endValue {
		w.refuse("END-VALUE-REFUSE", w.row, "the value 0x%016x marks the end of a stream", value)
	}
	return value
}

func (w *writer) preambleField(f HeadField, start int64) {
	switch f.Field {
	case Constant:
		w.spell(f, 0)
	case Count:
		if _, most := f.Limits(); int64(w.count) > most {
			w.refuse(w.rangeRule(f), int(most), "a chunk holds %d %s, not %d", most, w.layout.rowsName(), w.count)
		}
		w.store(f, int64(w.count))
	case Start:
		var firstTime int64
		if w.count > 0 {
			firstTime = int64(binary.LittleEndian.Uint64(w.rows))
		}
		w.now.time = f.Source.Pick(start, firstTime)
		w.checkTime("start", w.now.time)
		w.store(f, w.now.time)
	}
}

// store writes a number in a field of the head, or refuses it.
func (w *writer) store(f HeadField, number int64) {
	if least, greatest := f.Limits(); number < least || number > greatest {
		w.refuse(w.rangeRule(f), w.row, "the %s, %d, is outside %d to %d", f.Field.Name(), number, least, greatest)
	}
	if w.err == nil {
		w.spell(f, number)
	}
}

func (w *writer) writeRow(row int) {
	if row < len(w.rowStarts) {
		w.rowStarts[row] = w.offset()
	}
	switch w.row = row; {
	case row == 0:
		for _, f := range w.opening {
			if w.row = f.Field.Row(); w.row < w.count && w.err == nil {
				w.rowField(f)
			}
		}
		return
	case w.times == nil:
	case row > 1:
		w.nextTime(w.time())
	case w.second.Field != "":
		w.rowField(w.second)
	}
	if w.values != nil && w.err == nil {
		w.nextValue(w.value())
	}
}

func (w *writer) rowField(f HeadField) {
	if f.Field == FirstValue {
		w.firstValue(w.value())
		return
	}
	time := w.time()
	next := clock{time, time - w.now.time}
	switch {
	case f.Coding == LikeLaterRows:
		w.nextTime(time)
		return
	case f.Field == FirstDelta, f.Field == SecondDelta:
		w.store(f, next.delta)
	default:
		w.store(f, time)
	}
	if f.Field == FirstTime || f.KeepsInitialDelta {
		next.delta = w.now.delta
	}
	w.now = next
}

func (w *writer) firstValue(value uint64) {
	f, stored := w.storesFirstValue()
	if !stored {
		w.nextValue(value)
		return
	}
	w.spell(f, int64(value))
	w.state = w.values.begin(value)
}

// zeroBucket stands for the code `0` among the indexes of buckets.
const zeroBucket = -1

func (w *writer) nextTime(time int64) {
	dod := w.times.toward(w.now, time)
	if code := w.hand.row(w.row).Time; code != "" {
		w.run(code)
		w.now, _ = w.times.after(w.now, dod)
		return
	}
	index := zeroBucket
	if dod != 0 {
		index = w.canonicalBucket(dod)
	}
	if w.err != nil {
		return
	}
	if w.choose != nil {
		index = w.pickBucket(index, dod)
	}
	if index == zeroBucket {
		w.code(0, 1)
	} else {
		b := &w.times.Buckets[index]
		w.code(w.times.prefix(index))
		w.code(b.encode(w.order, dod), b.Bits)
	}
	w.now, _ = w.times.after(w.now, dod)
}

func (w *writer) canonicalBucket(dod int64) int {
	index := w.times.BucketFor(dod)
	if index < 0 {
		widest := w.times.Buckets[len(w.times.Buckets)-1].Bits
		w.refuse(w.times.RangeRule(), w.row, "the delta of delta, %d, needs more than %d bits", dod, widest)
		return index
	}
	w.dependsOn(w.unknownIn(index, dod))
	if w.spellsMarker(index, dod) {
		w.refuse("END-MARKER-REFUSE", w.row, "the delta of delta, %d, would read as the end marker", dod)
	}
	return index
}

func (w *writer) pickBucket(canonical int, dod int64) int {
	indexes := append(make([]int, 0, maxBuckets+1), canonical)
	for i, b := range w.times.Buckets {
		if i != canonical && b.Holds(dod) && !w.spellsMarker(i, dod) && w.unknownIn(i, dod) == "" {
			indexes = append(indexes, i)
		}
	}
	return indexes[w.pick(plaincolumns.ChoiceBucket, len(indexes))]
}

func (w *writer) spellsMarker(index int, dod int64) bool {
	if !w.seeksEnd || index != w.marker.bucket {
		return false
	}
	b := w.times.Buckets[index]
	return b.encode(w.order, dod)>>(b.Bits-len(w.marker.field)) == w.marker.field.word()
}

func (w *writer) nextValue(value uint64) {
	if code := w.hand.row(w.row).Value; code != "" {
		w.run(code)
		w.state = xorState{previous: value} // with no window known, the next XOR opens one
		return
	}
	v := w.values
	code := xorCode{xor: value ^ w.state.previous, window: w.state.window}
	switch code.form = w.pickForm(code.xor); code.form {
	case formOldWindow:
		if code.window.length == 0 {
			code.window = wholeWord
		}
	case formNewWindow:
		w.dependsOn(w.unknownWindow)
		tight := v.tight(code.xor)
		above := w.pick(plaincolumns.ChoiceWindowLead, tight.lead+1)
		below := w.pick(plaincolumns.ChoiceWindowTrail, tight.trail()+1)
		code.window = window{tight.lead - above, tight.length + above + below}
	}
	if v.writeControl(&w.bitWriter, code); code.form != formZero {
		w.number(code.xor>>code.window.trail(), code.window.length)
	}
	v.advance(&w.state, code)
}

// writeControl writes all of an XOR's code that stands before its bits.
func (v *Values) writeControl(w *bitWriter, code xorCode) {
	switch code.form {
	case formZero:
		w.code(0, 1)
	case formOldWindow:
		w.code(v.Control.reuseCode(), 2)
	case formNewWindow:
		w.code(v.Control.reuseCode()^1, 2)
		w.number(uint64(code.window.lead), v.LeadingZeros.Bits())
		w.number(v.Length.encode(code.window.length), v.Length.Bits())
	}
}

// pickForm offers the canonical form of an XOR, and then the others that hold it.
func (w *writer) pickForm(xor uint64) xorForm {
	current := w.state.window
	fits := current.holds(xor)
	canonical := formNewWindow
	switch {
	case xor == 0:
		canonical = formZero
	case fits && w.values.reuses(current, xor):
		canonical = formOldWindow
	}
	if w.choose == nil {
		return canonical
	}
	forms := append(make([]xorForm, 0, 3), canonical)
	if fits && canonical != formOldWindow {
		forms = append(forms, formOldWindow)
	}
	if canonical != formNewWindow && w.unknownWindow == "" {
		forms = append(forms, formNewWindow)
	}
	if current.length == 0 && w.values.ImpliedWindow {
		forms = append(forms, formOldWindow)
	}
	return forms[w.pick(plaincolumns.ChoiceXORForm, len(forms))]
}
