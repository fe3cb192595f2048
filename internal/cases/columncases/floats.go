package columncases

import (
	"fmt"
	"slices"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/cases"
	"github.com/tickproof/tickproof/internal/cases/edges"
	"github.com/tickproof/tickproof/internal/plain/layout"
)

func (h builder) floatEdges() {
	for _, e := range slices.Concat(edges.Windows(offGrid), edges.EveryWindow(offGrid), edges.Fits(offGrid), edges.SpecialFloats(),
		edges.ShortForUses(codec.Float64)) {
		d := h.Case(e.Family, e.Name, e.Note).Likely(e.Rule)
		if h.PriceGrid {
			d = d.Likely("PRICE-GRID-EXACT", "PRICE-TAG-GRID") // a few edges lie on a grid
		}
		d.Canonical(h.Floats(e.Values))
	}
}

// longLeadIn is the first pad that has two XORs, which shift the rest where the width of one makes no difference.
const longLeadIn = 256

// leadIn returns floats whose stream grows by a bit or so with each pad.
func leadIn(pad int) *edges.Chain {
	if pad >= longLeadIn {
		return leadIn(pad - longLeadIn).XOR(edges.Nudge(false))
	}
	return edges.NewChain(offGrid, uint64(pad)).XOR(edges.Nudge(pad%2 == 1)).Repeat(pad / 2)
}

func (h builder) floatAlignments() {
	const note = "A field is lost only where it straddles a byte or a word in one way."
	sweeps := append(edges.Sweeps(),
		edges.Sweep{Name: "every-length", Note: note, Rule: "BITS-ALIGNMENT", Add: func(c *edges.Chain) {
			for length := 1; length <= 64; length++ {
				c.Window(0, length).Window(0, length)
			}
		}},
		edges.Sweep{Name: "reused-window-last", Note: note, Rule: "XOR-OLD-WINDOW", Add: func(c *edges.Chain) { c.Window(3, 58).Window(3, 58) }},
		edges.Sweep{Name: "repeat-last", Note: "The last bits are not flushed, or a byte too many is.", Rule: "XOR-ZERO", Add: func(c *edges.Chain) { c.Repeat(1) }},
	)
	for _, s := range sweeps {
		draft := func(suffix string) cases.Draft { return h.Case("float-alignments", s.Name+suffix, s.Note, s.Rule) }
		h.sweep(draft, h.params(), func(pad int) ([]byte, int) {
			chain := leadIn(pad)
			row := len(chain.Values)
			s.Add(chain)
			return h.Floats(chain.Values), row
		})
	}
}

// spelled is a hand-made run of XOR values, with the floats that it stands for.
type spelled struct {
	rows    []rowBits
	chain   *edges.Chain
	speller *layout.XORSpeller
}

// spell starts with one value. Until a window is opened, reuse takes 64 bits.
func (h builder) spell() *spelled { return h.spellFrom(offGrid) }

func (h builder) spellFrom(first uint64) *spelled {
	coding := h.Format
	if h.Fallback != "" {
		coding, _ = codec.Lookup(h.Fallback)
	}
	return &spelled{[]rowBits{{value: cases.Uint(first, 64)}}, edges.NewChain(first, 0), coding.Layout.SpellXORs(first)}
}

func (s *spelled) add(code layout.Bits, xor uint64) *spelled {
	s.rows = append(s.rows, rowBits{value: cases.Bits(code)})
	s.chain.XOR(xor)
	return s
}

func (s *spelled) repeat(count int) *spelled {
	for range count {
		s.add(s.speller.Repeat())
	}
	return s
}

func (s *spelled) open(lead, length int, bits uint64) *spelled {
	return s.add(s.speller.Open(lead, length, bits))
}

func (s *spelled) reuse(bits uint64) *spelled { return s.add(s.speller.Reuse(bits)) }

// reuseWith has the code that reuses a window, and then a 1 in that many bits.
func (s *spelled) reuseWith(width int) *spelled {
	return s.add(s.speller.ReuseCode()+layout.Bits(cases.Uint(1, width)), 0)
}

func (h builder) acceptWindows(name, note, rule string, s *spelled) {
	h.Case("loose-windows", name, note, rule).Accept(h.handMade(s.rows, s.chain.Values), h.Floats(s.chain.Values))
}

func (h builder) rejectWindows(name, note, rule string, s *spelled) {
	h.withCount(h.Case("bad-windows", name, note, rule), len(s.rows)).Reject(h.handMade(s.rows, s.chain.Values))
}

func (h builder) looseWindows() {
	add := func(name, note, rule string, s *spelled) {
		h.acceptWindows(name, note, rule, s)
		s.open(12, 40, 1<<39|1)
		for range edges.TailRows {
			s.reuse(1<<39 | 1)
		}
		h.acceptWindows(name+"/far-from-the-end", note, rule, s)
	}
	const loose = "A decoder counts on a window being as narrow as its XOR, or works the window out again from the value."
	for length := 2; length <= 64; length++ {
		// The XOR has one bit; the next one needs the whole window.
		lead := min(31, 64-length)
		add(fmt.Sprintf("length-%d", length), loose, "XOR-WINDOW-LOOSE", h.spell().open(lead, length, 1<<(length/2)).reuse(1<<(length-1)|1).repeat(1))
	}
	const again = "A decoder counts on a window being reused whenever it fits."
	add("same-window-again", again, "XOR-WINDOW-LOOSE", h.spell().open(14, 6, 0b101101).open(14, 6, 0b100001).reuse(0b11))
	add("narrower-window-inside", again, "XOR-WINDOW-LOOSE", h.spell().open(10, 40, 1<<39|1).open(20, 3, 0b111).reuse(0b101).repeat(1))
	add("narrow-after-whole-word", again, "XOR-WINDOW-LOOSE", h.spell().open(0, 64, edges.FullMask).open(31, 1, 1).reuse(1))
	add("always-a-whole-word", again, "XOR-WINDOW-LOOSE", h.spell().open(0, 64, 1<<40).open(0, 64, 1).open(0, 64, 1<<63))

	const zero = "A decoder counts on a written XOR not being zero."
	add("zero-in-a-new-window", zero, "XOR-ZERO-BITS", h.spell().open(12, 5, 0).reuse(0b10011).repeat(1))
	add("zero-in-the-old-window", zero, "XOR-ZERO-BITS", h.spell().open(12, 5, 0b10001).reuse(0).reuse(0b110))
	add("zero-in-a-whole-word", zero, "XOR-ZERO-BITS", h.spell().open(0, 64, 0).reuse(0).reuse(edges.FullMask))
	add("zero-in-one-bit-at-the-top", zero, "XOR-ZERO-BITS", h.spell().open(0, 1, 0).reuse(1).open(31, 33, 0).reuse(1))

	if !h.ImpliedWindow {
		return
	}
	const implied = "Prometheus can write `10` before any window, and means all 64 bits."
	for repeats := range 4 {
		add(fmt.Sprintf("implied-window/after-%d-repeats", repeats), implied, "PROM-IMPLIED-WINDOW",
			h.spell().repeat(repeats).reuse(edges.FullMask).reuse(1<<40).open(20, 2, 3).reuse(1))
	}
	add("implied-window/narrow-xor-last", implied, "PROM-IMPLIED-WINDOW", h.spell().reuse(1<<40))
}

func (h builder) badWindows() {
	reject := h.rejectWindows
	const past = "A window that passes the end of the word gives a negative shift. All its bits are there."
	for lead := 1; lead <= 31; lead++ {
		reject(fmt.Sprintf("sum-65/lead-%d", lead), past, "XOR-WINDOW-RANGE", h.spell().open(lead, 65-lead, 1<<(64-lead)).repeat(lead%3))
	}
	reject("lead-31-length-64", past, "XOR-WINDOW-RANGE", h.spell().open(31, 64, 1<<40).repeat(2))
	reject("lead-31-length-63", past, "XOR-WINDOW-RANGE", h.spell().open(31, 63, 1<<40).repeat(2))
	reject("zero-bits", past, "XOR-WINDOW-RANGE", h.spell().open(20, 50, 0).repeat(2))
	reject("after-a-good-window", past, "XOR-WINDOW-RANGE", h.spell().open(12, 20, 77).reuse(5).open(20, 45, 1<<44).reuse(2))
	// A decoder's fast loop runs only while plenty of bytes are left.
	busy := func(s *spelled) *spelled {
		for i := range 40 {
			s.open(12, 30, 1<<29|uint64(i))
		}
		return s
	}
	reject("in-a-long-stream", past, "XOR-WINDOW-RANGE", busy(busy(h.spell()).open(20, 45, 1<<44)))
	reject("whole-word-in-a-long-stream", past, "XOR-WINDOW-RANGE", busy(busy(h.spell()).open(1, 64, 1<<44)))

	if h.ImpliedWindow {
		return
	}
	none := "`" + string(h.spell().speller.ReuseCode()) +
		"` comes before any window, with as many bits as a decoder without the check would take."
	for _, repeats := range []int{0, 1, 2, 70} {
		for _, width := range []int{0, 1, 64} {
			s := h.spell().repeat(repeats).reuseWith(width)
			reject(fmt.Sprintf("no-window/after-%d-repeats/%d-bits", repeats, width), none, "XOR-NO-WINDOW", s.repeat(repeats%2))
		}
	}
	for _, width := range []int{0, 64} {
		reject(fmt.Sprintf("no-window/in-a-long-stream/%d-bits", width), none, "XOR-NO-WINDOW", busy(h.spell().repeat(9).reuseWith(width)))
	}
	// A reader that works in batches starts a later one without a window, and the rest is sound.
	reject("no-window/after-a-long-run", none, "XOR-NO-WINDOW", busy(h.spell().repeat(520).reuseWith(0)))
}
