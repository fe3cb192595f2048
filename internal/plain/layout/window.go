package layout

import "math/bits"

// window is the part of a word that an XOR's bits fill. Length 0 is no window.
type window struct{ lead, length int }

var wholeWord = window{0, 64}

func (w window) trail() int { return 64 - w.lead - w.length }

func (w window) holds(xor uint64) bool {
	return w.length > 0 && bits.LeadingZeros64(xor) >= w.lead && bits.TrailingZeros64(xor) >= w.trail()
}

// trueWindow returns the narrowest window around the set bits of a word.
func trueWindow(word uint64) window {
	lead := min(bits.LeadingZeros64(word), 63)
	return window{lead, max(1, 64-lead-bits.TrailingZeros64(word))}
}

// Bits returns the width of the field.
func (z LeadingZeros) Bits() int {
	switch z {
	case Lead6:
		return 6
	case Lead7:
		return 7
	}
	return 5
}

// Bits returns the width of the field.
func (n Length) Bits() int {
	if n == Length7 {
		return 7
	}
	return 6
}

// encode returns the number whose low bits are the field.
func (n Length) encode(length int) uint64 {
	if n == Length6LessOne {
		return uint64(length - 1)
	}
	return uint64(length)
}

func (n Length) decode(field uint64) int {
	switch {
	case n == Length6LessOne:
		return int(field) + 1
	case n == Length6Modulo && field == 0:
		return 64
	}
	return int(field)
}

// reuseCode returns the two bits that reuse a window. The code that opens one differs in the last bit.
func (c Control) reuseCode() uint64 {
	if c == Reuse11 {
		return 0b11
	}
	return 0b10
}

// tight returns the window that the encoder opens for an XOR.
func (v *Values) tight(xor uint64) window {
	lead := trueWindow(xor).lead
	switch v.LeadingZeros {
	case Lead5Capped:
		lead = min(lead, 31)
	case Lead5Modulo:
		lead %= 32
	}
	return window{lead, max(1, 64-lead-bits.TrailingZeros64(xor))}
}

// reuses reports whether the encoder reuses a window that holds an XOR.
func (v *Values) reuses(current window, xor uint64) bool {
	needed := v.tight(xor)
	if v.ReuseByTrueZeros {
		needed = trueWindow(xor)
	}
	return needed.lead >= current.lead && (v.Slack == nil || current.length-needed.length <= *v.Slack)
}

// derived returns the window that comes from an earlier XOR or value.
func (v *Values) derived(word uint64) window {
	switch {
	case word == 0:
		return window{}
	case v.DerivedWindowsCapped:
		return v.tight(word)
	}
	return trueWindow(word)
}

// xorState is what the XOR coder carries from one value to the next.
type xorState struct {
	previous uint64
	window   window
	repeated bool // the last XOR was written as `0`
	changed  bool // some XOR was not written as `0`
}

// begin returns the state before the first XOR, which is against first.
func (v *Values) begin(first uint64) xorState {
	s := xorState{previous: first}
	switch v.FirstWindow {
	case FullWindow:
		s.window = wholeWord
	case WindowOfFirstValue:
		s.window = v.derived(first)
	}
	return s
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

func (v *Values) advance(s *xorState, code xorCode) {
	s.previous ^= code.xor
	s.repeated = code.form == formZero
	s.changed = s.changed || !s.repeated
	switch {
	case v.Window == WindowKept:
		if !s.repeated {
			s.window = code.window
		}
	case v.Window == WindowOfValue:
		s.window = v.derived(s.previous)
	case v.Window == WindowOfXOR || code.xor != 0:
		s.window = v.derived(code.xor)
	}
}
