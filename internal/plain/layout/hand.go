package layout

import "github.com/tickproof/tickproof/internal/plain"

// Hand holds bits to write in place of the encoder's, for streams that are unusual or invalid.
type Hand struct {
	// Head replaces the stored numbers of the head.
	Head map[Field]Bits
	// Rows replace the deltas of deltas and the XORs of the first rows.
	Rows []HandRow
}

// HandRow is the code of a row's time and that of its value. An empty one is left to the encoder.
type HandRow struct{ Time, Value Bits }

func (h *Hand) row(row int) HandRow {
	if row < 0 || row >= len(h.Rows) {
		return HandRow{}
	}
	return h.Rows[row]
}

// WriteByHand is [Codec.Write] with some bits replaced. Only the reader can tell what the stream then holds.
func (c *Codec) WriteByHand(values []byte, start int64, hand Hand) ([]byte, error) {
	return (&writer{Codec: c, hand: hand}).write(values, start)
}

// XORSpeller spells the XORs after a first value in any form, and follows the window as a decoder would.
type XORSpeller struct {
	*Codec
	state xorState
}

// SpellXORs starts after a first value, as the encoder writes it.
func (c *Codec) SpellXORs(first uint64) *XORSpeller {
	w := writer{Codec: c, state: c.values.begin(0)}
	w.firstValue(first)
	return &XORSpeller{c, w.state}
}

// Repeat returns the code of a repeated value.
func (s *XORSpeller) Repeat() (code Bits, xor uint64) { return s.spell(formZero, window{}, 0) }

// Open returns the code of a new window with these bits in it, and its XOR. The window need not be valid.
func (s *XORSpeller) Open(lead, length int, bits uint64) (code Bits, xor uint64) {
	return s.spell(formNewWindow, window{lead, length}, bits)
}

// Reuse returns the code of the low bits of a number in the current window, and its XOR.
// Where there is no window, it takes all 64 bits.
func (s *XORSpeller) Reuse(bits uint64) (code Bits, xor uint64) {
	if s.state.window.length == 0 {
		return s.spell(formOldWindow, wholeWord, bits)
	}
	return s.spell(formOldWindow, s.state.window, bits)
}

// ReuseCode returns the control bits that reuse a window.
func (s *XORSpeller) ReuseCode() Bits { return Bits(s.values.Control[:2]) }

func (s *XORSpeller) spell(form xorForm, in window, bits uint64) (Bits, uint64) {
	w, length := bitWriter{order: s.layout.BitOrder}, min(in.length, 64)
	code := xorCode{form, in, bits & plain.Ones(length) << max(0, in.trail())}
	s.values.writeControl(&w, code)
	w.number(bits, length)
	w.code(0, in.length-length)
	s.values.advance(&s.state, code)
	return w.text(), code.xor
}
