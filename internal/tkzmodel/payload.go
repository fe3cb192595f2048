package tkzmodel

import (
	"math"
	"sync"
)

// Payload codes one payload at a time, in either direction. Its tables are
// kept from one to the next.
type Payload struct {
	c tickCoder
}

var payloads = sync.Pool{New: func() any { return new(Payload) }}

// Get returns a Payload, if possible one whose tables exist already.
func Get() *Payload { return payloads.Get().(*Payload) }

// Release hands p back for reuse.
func (p *Payload) Release() {
	p.c.coder, p.c.observe = Coder{}, nil
	payloads.Put(p)
}

// StartEncoding begins a payload of that many ticks at the end of dst.
func (p *Payload) StartEncoding(dst []byte, grid Grid, ticks int) {
	p.c.start(grid, ticks)
	p.c.coder.StartEncoding(dst)
}

// StartDecoding begins to read a payload of that many ticks.
func (p *Payload) StartDecoding(payload []byte, grid Grid, ticks int) {
	p.c.start(grid, ticks)
	p.c.coder.startDecoding(payload)
}

// Portable makes the current payload use the Go code instead of the AVX2 assembly.
func (p *Payload) Portable() { p.c.vector = false }

// Detours force valid but longer codings of a tick, for making test streams. A canonical
// encoder uses those codings only when no shorter one can hold the tick.
type Detours struct {
	Raw    bool    // numbers as 16 nibbles
	Apart  bool    // a bid that changes alone as if the ask had changed too
	Escape [2]bool // prices as patterns; the grid must have Escapes
}

// Encode adds a tick, whose time and regular prices must lie on the grid.
func (p *Payload) Encode(t Tick, detours Detours) {
	c := &p.c
	s := symbols{delta: c.delta(t.Time), forceRaw: detours.Raw}
	for i, price := range [...]float64{t.Bid, t.Ask} {
		if units, regular := Units(price, c.grid.Digits); regular && !detours.Escape[i] {
			s.levels[i], _ = FloorDiv(units, c.grid.PriceStep)
		} else {
			s.levels[i], s.escaped[i], s.patterns[i] = c.sides[i].level, true, math.Float64bits(price)
		}
	}
	s.forceApart = detours.Apart && !s.escaped[ask]
	c.coder.Reserve(maxTickDecisions)
	c.codeTick(&s)
}

// EncodeLevels adds a tick by its levels, which may be out of range: it is how
// invalid payloads are made.
func (p *Payload) EncodeLevels(time int64, levels [2]int64) {
	p.c.coder.Reserve(maxTickDecisions)
	p.c.codeTick(&symbols{delta: p.c.delta(time), levels: levels})
}

func (c *tickCoder) delta(time int64) uint64 {
	difference := time - c.time
	switch {
	case c.grid.TimeStep == 1:
		return uint64(difference)
	case difference < 0:
		return -(-uint64(difference) / c.grid.TimeStep)
	}
	return uint64(difference) / c.grid.TimeStep
}

// Flush ends the payload, and returns it after the bytes that dst had.
func (p *Payload) Flush() []byte { return p.c.coder.Flush() }

// Fault is a way in which a payload is invalid.
type Fault int

// The faults.
const (
	NoFault Fault = iota
	BadResidue
	BadPrice
	Overrun // more than four bytes were read past the end
)

// Decode returns the next tick. After a fault it must not be called again.
func (p *Payload) Decode() (Tick, Fault) {
	c := &p.c
	var s symbols
	c.codeTick(&s)
	if p.Unread() < -flushBytes {
		c.fail(Overrun)
	}
	var prices [2]float64
	for i := range prices {
		if s.escaped[i] {
			prices[i] = math.Float64frombits(s.patterns[i])
		} else {
			prices[i] = Price(c.sides[i].level*c.grid.PriceStep+c.sides[i].offset, c.grid.Digits)
		}
	}
	return Tick{c.time, prices[bid], prices[ask]}, c.fault
}

// Unread returns how many bytes the decoder has not read; less than 0 if it has
// read zeros past the end.
func (p *Payload) Unread() int { return len(p.c.coder.buf) - p.c.coder.pos }

var faultTable = [...]struct{ rule, words string }{
	BadResidue: {"TKZ-RESIDUE-RANGE", "a residue is not below the modulus"},
	BadPrice:   {"TKZ-PRICE-RANGE", "a price is beyond 4e15 units"},
	Overrun:    {"TKZ-PAYLOAD-OVERRUN", "the decoder is more than 4 bytes past the payload's end"},
}

// Rule returns the id of the rule that the fault breaks.
func (f Fault) Rule() string { return faultTable[f].rule }

func (f Fault) String() string { return faultTable[f].words }

// Range returns the coder's interval. The payload's last four bytes, as a number, must lie in it.
func (p *Payload) Range() (low, high uint32) { return p.c.coder.Range() }
