package layout

import (
	"math/bits"

	"github.com/tickproof/tickproof/internal/plain"
)

// peekValue returns the next value, which would be that row's.
func (r *reader) peekValue(row int) uint64 {
	if row == 0 {
		if f, stored := r.storesFirstValue(); stored {
			number, _ := r.peekField(f)
			return uint64(number)
		}
	}
	return r.state.previous ^ r.peekXOR().xor
}

func (r *reader) firstValue() uint64 {
	f, stored := r.storesFirstValue()
	if !stored {
		value := r.nextValue()
		r.Also(r.FieldRule(f))
		return value
	}
	value := uint64(r.field(f))
	r.Means("%s", plain.FloatText(value))
	r.floatRules(value, value)
	r.state = r.values.begin(value)
	return value
}

// peekXOR looks ahead, because the rules of a value's first fields depend on its last.
func (r *reader) peekXOR() xorCode {
	v, control := r.values, r.Peek(2)
	if control < 0b10 {
		return xorCode{form: formZero}
	}
	code, skip := xorCode{form: formOldWindow, window: r.state.window}, 2
	if control != v.Control.reuseCode() {
		leadBits, lengthBits := v.LeadingZeros.Bits(), v.Length.Bits()
		lead, length := r.peekNumber(skip, leadBits), r.peekNumber(skip+leadBits, lengthBits)
		code = xorCode{form: formNewWindow, window: window{int(lead), v.Length.decode(length)}}
		skip += leadBits + lengthBits
	} else if code.window.length == 0 && v.ImpliedWindow {
		code.window = wholeWord
	}
	if code.window.trail() >= 0 {
		code.xor = r.peekNumber(skip, code.window.length) << code.window.trail()
	}
	return code
}

func (r *reader) nextValue() uint64 {
	code := r.peekXOR()
	switch code.form {
	case formZero:
		r.Skip("XOR control", 1, "XOR-ZERO")
		if r.Describing() {
			r.Means("repeat: value %s", plain.FloatText(r.state.previous))
		}
		r.controlRules(code)
	case formOldWindow:
		r.oldWindow(code)
	case formNewWindow:
		r.newWindow(code)
	}
	r.values.advance(&r.state, code)
	return r.state.previous
}

func (r *reader) oldWindow(code xorCode) {
	s := &r.state
	implied := s.window.length == 0
	r.Skip("XOR control", 2, "XOR-OLD-WINDOW")
	r.Means("old window")
	if code.window.length == 0 {
		r.Invalid("XOR-NO-WINDOW", "`%b` reuses a window and there is none yet", r.values.Control.reuseCode())
	}
	r.RefineIf(implied, "PROM-IMPLIED-WINDOW")
	r.AlsoIf(!implied && s.repeated, "XOR-WINDOW-KEPT")
	r.AlsoIf(!implied && !s.changed && r.values.FirstWindow != NoWindow, "XOR-WINDOW-INITIAL")
	r.AlsoIf(!implied && r.values.Window != WindowKept, "XOR-WINDOW-DERIVED")
	r.controlRules(code)
	r.xorBits(code, "XOR-OLD-WINDOW")
	r.RefineIf(s.window.length == 64, "XOR-WINDOW-64")
	r.RefineIf(implied, "PROM-IMPLIED-WINDOW")
}

// controlRules names the rule by which the encoder picks the form of this XOR.
func (r *reader) controlRules(code xorCode) {
	if !r.Annotating() {
		return
	}
	s, v := &r.state, r.values
	switch fits := s.window.holds(code.xor); {
	case code.xor == 0:
		r.Choice("XOR-ZERO-SHORT")
	case fits && v.Slack != nil:
		r.Choice("XOR-WINDOW-SLACK")
	case fits:
		r.Choice("XOR-WINDOW-REUSE")
	case s.window.length == 0 && v.ImpliedWindow:
		r.Choice("PROM-FIRST-WINDOW")
	}
	r.floatRules(s.previous^code.xor, s.previous)
}

func (r *reader) newWindow(code xorCode) {
	v, current, opened := r.values, r.state.window, code.window
	r.Skip("XOR control", 2, "XOR-NEW-WINDOW")
	r.Means("new window")
	r.RefineIf(current.length > 0 && !current.holds(code.xor), "XOR-WINDOW-FIT")
	r.AlsoIf(current.holds(code.xor), "XOR-WINDOW-LOOSE")
	r.controlRules(code)
	r.dependsOn(r.unknownWindow)

	trueLead, tight := bits.LeadingZeros64(code.xor), v.tight(code.xor)
	manyZeros := code.xor != 0 && trueLead > 31 && opened.lead == tight.lead
	r.Skip("leading zeros", int64(v.LeadingZeros.Bits()), "XOR-NEW-WINDOW")
	switch {
	case !r.Describing():
	case manyZeros && v.LeadingZeros == Lead5Capped:
		r.Means("31, capped from %d", trueLead)
	default:
		r.Means("%d", opened.lead)
	}
	r.RefineIf(manyZeros, v.LeadingZeros.manyZerosRule())
	r.Choice("XOR-WINDOW-TIGHT")

	r.Skip("length", int64(v.Length.Bits()), "XOR-NEW-WINDOW")
	if r.Describing() {
		r.Means("%d", opened.length)
	}
	r.RefineIf(opened.length == 64, v.Length.fullRule())
	switch {
	case opened.trail() < 0:
		r.Invalid("XOR-WINDOW-RANGE", "%d leading zeros and a length of %d make more than 64 bits", opened.lead, opened.length)
	case opened.length == 0:
		r.Invalid("XOR-LENGTH-ZERO", "a new window has a length of 0")
	}
	r.RefineIf(manyZeros, v.LeadingZeros.manyZerosRule())
	r.AlsoIf(code.xor != 0 && opened != tight, "XOR-WINDOW-LOOSE")
	r.Choice("XOR-WINDOW-TIGHT")

	r.xorBits(code, "XOR-NEW-WINDOW")
	r.RefineIf(manyZeros, v.LeadingZeros.manyZerosRule())
	r.RefineIf(opened.length == 64, v.Length.fullRule())
}

func (r *reader) xorBits(code xorCode, rule string) {
	value := r.state.previous ^ code.xor
	r.floating("XOR bits", code.window.length, rule)
	if r.Describing() {
		r.Means("value %s", plain.FloatText(value))
	}
	r.RefineIf(code.xor == 0, "XOR-ZERO-BITS")
	r.floatRules(value, r.state.previous)
}

// floatRules is [plain.Cursor.FloatRules] for every value but that of an end mark.
func (r *reader) floatRules(value, previous uint64) {
	if !r.closing {
		r.FloatRules(value, previous)
	}
}
