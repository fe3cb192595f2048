package plaincolumns

import (
	"math/bits"

	"github.com/tickproof/tickproof/internal/plain"
)

// window is the part of a word that an XOR's bits fill. Length 0 is no window.
type window struct{ lead, length int }

func (w window) trail() int { return 64 - w.lead - w.length }

func (w window) holds(xor uint64) bool {
	return w.length > 0 && bits.LeadingZeros64(xor) >= w.lead && bits.TrailingZeros64(xor) >= w.trail()
}

// tightWindow returns the narrowest window that holds xor.
func tightWindow(xor uint64) window {
	lead := min(bits.LeadingZeros64(xor), 31)
	return window{lead, max(1, 64-lead-bits.TrailingZeros64(xor))}
}

// xorState is what the XOR coder carries from one value to the next.
type xorState struct {
	started  bool
	previous uint64
	window   window

	// Only the reader keeps these, to name rules.
	repeated   bool   // the last XOR was written as `0`
	valueFrom  string // the rule by which previous came from an earlier block
	windowFrom string // the same for the window
}

// advance moves past value as the canonical encoder would, and returns the bits
// that it would write.
func (s *xorState) advance(value uint64) int {
	xor, started := value^s.previous, s.started
	s.started, s.previous = true, value
	switch {
	case !started:
		return 64
	case xor == 0:
		return 1
	case s.window.holds(xor):
		return 2 + s.window.length
	}
	s.window = tightWindow(xor)
	return 2 + 5 + 6 + s.window.length
}

type xorForm int

const (
	formZero xorForm = iota
	formOldWindow
	formNewWindow
)

// xorCode is one XOR as a stream spells it.
type xorCode struct {
	form   xorForm
	window window
	xor    uint64
}

// peekXOR looks ahead, because the rules of a value's first fields depend on its last.
func (r *reader) peekXOR(s *xorState) xorCode {
	if r.Peek(1) == 0 {
		return xorCode{form: formZero}
	}
	code, skip := xorCode{form: formOldWindow, window: s.window}, int64(2)
	if r.Peek(2) == 0b11 {
		code, skip = xorCode{form: formNewWindow, window: window{int(r.PeekAt(2, 5)), int(r.PeekAt(7, 6))}}, 13
		if code.window.length == 0 {
			code.window.length = 64
		}
	}
	if code.window.trail() >= 0 {
		code.xor = r.PeekAt(skip, code.window.length) << code.window.trail()
	}
	return code
}

func (r *reader) xorValue(s *xorState) uint64 {
	if !s.started {
		s.started, s.previous = true, r.Bits("first value", 64, "XOR-FIRST")
		r.Means("%s", plain.FloatText(s.previous))
		r.FloatRules(s.previous, s.previous)
		return s.previous
	}
	code := r.peekXOR(s)
	r.xorControl(s, code)
	switch code.form {
	case formOldWindow:
		r.xorBits(s, code, "XOR-OLD-WINDOW")
		r.RefineIf(s.window.length == 64, "XOR-WINDOW-64")
	case formNewWindow:
		r.newWindow(s, code)
		s.window, s.windowFrom = code.window, ""
	}
	s.previous ^= code.xor
	s.repeated, s.valueFrom = code.form == formZero, ""
	return s.previous
}

func (r *reader) xorControl(s *xorState, code xorCode) {
	hasWindow := s.window.length > 0
	switch code.form {
	case formZero:
		r.Skip("XOR control", 1, "XOR-ZERO")
		if r.Describing() {
			r.Means("repeat: value %s", plain.FloatText(s.previous))
		}
	case formOldWindow:
		r.Skip("XOR control", 2, "XOR-OLD-WINDOW")
		r.Means("old window")
		if code.window.length == 0 {
			r.Invalid("XOR-NO-WINDOW", "`10` reuses a window and there is none yet")
		}
		r.AlsoIf(hasWindow && s.repeated, "XOR-WINDOW-KEPT")
	case formNewWindow:
		r.Skip("XOR control", 2, "XOR-NEW-WINDOW")
		r.Means("new window")
		r.RefineIf(hasWindow && !s.window.holds(code.xor), "XOR-WINDOW-FIT")
		r.AlsoIf(s.window.holds(code.xor), "XOR-WINDOW-LOOSE")
	}
	switch {
	case code.xor == 0:
		r.Choice("XOR-ZERO-SHORT")
	case s.window.holds(code.xor):
		r.Choice("XOR-WINDOW-REUSE")
	}
	r.AlsoIf(s.valueFrom != "", s.valueFrom)
	r.AlsoIf(s.windowFrom != "" && hasWindow && code.form != formZero, s.windowFrom)
	r.FloatRules(s.previous^code.xor, s.previous)
}

func (r *reader) newWindow(s *xorState, code xorCode) {
	clamped := code.xor != 0 && bits.LeadingZeros64(code.xor) > 31 && code.window.lead == 31
	loose := code.xor != 0 && code.window != tightWindow(code.xor)

	r.Bits("leading zeros", 5, "XOR-NEW-WINDOW")
	if clamped {
		r.Means("31, capped from %d", bits.LeadingZeros64(code.xor))
		r.Refine("XOR-LEAD-CLAMP")
	}
	r.Choice("XOR-WINDOW-TIGHT")

	r.Bits("length", 6, "XOR-NEW-WINDOW")
	if code.window.length == 64 {
		r.Means("64")
		r.Refine("XOR-LENGTH-64")
	}
	if code.window.trail() < 0 {
		r.Invalid("XOR-WINDOW-RANGE", "%d leading zeros and a length of %d make more than 64 bits", code.window.lead, code.window.length)
	}
	r.RefineIf(clamped, "XOR-LEAD-CLAMP")
	r.AlsoIf(loose, "XOR-WINDOW-LOOSE")
	r.Choice("XOR-WINDOW-TIGHT")

	r.xorBits(s, code, "XOR-NEW-WINDOW")
	r.RefineIf(clamped, "XOR-LEAD-CLAMP")
	r.RefineIf(code.window.length == 64, "XOR-LENGTH-64")
}

func (r *reader) xorBits(s *xorState, code xorCode, rule string) {
	r.floating("XOR bits", code.window.length, rule)
	if r.Describing() {
		r.Means("value %s", plain.FloatText(s.previous^code.xor))
	}
	r.RefineIf(code.xor == 0, "XOR-ZERO-BITS")
	r.AlsoIf(s.valueFrom != "", s.valueFrom)
	r.FloatRules(s.previous^code.xor, s.previous)
}

func (w *writer) xorValue(s *xorState, value uint64) {
	xor, started := value^s.previous, s.started
	s.started, s.previous = true, value
	if !started {
		w.bits(value, 64)
		return
	}
	forms := make([]xorForm, 0, 3)
	if xor == 0 {
		forms = append(forms, formZero)
	}
	if s.window.holds(xor) {
		forms = append(forms, formOldWindow)
	}
	forms = append(forms, formNewWindow)
	switch forms[w.pick(ChoiceXORForm, len(forms))] {
	case formZero:
		w.bits(0, 1)
		return
	case formOldWindow:
		w.bits(0b10, 2)
	case formNewWindow:
		tight := tightWindow(xor)
		above := w.pick(ChoiceWindowLead, tight.lead+1)
		below := w.pick(ChoiceWindowTrail, tight.trail()+1)
		s.window = window{tight.lead - above, tight.length + above + below}
		w.bits(0b11, 2)
		w.bits(uint64(s.window.lead), 5)
		w.bits(uint64(s.window.length%64), 6)
	}
	w.bits(xor>>s.window.trail(), s.window.length)
}
