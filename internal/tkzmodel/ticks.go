package tkzmodel

import "math/bits"

// The two sides of a quote.
const (
	bid = 0
	ask = 1
)

// A tick's type is its leaf in the tree of section 5.
const (
	typeNeither = 4
	typeAsk     = 5
	typeBid     = 6
	typeApart   = 14                        // both sides changed, by different amounts
	typeAlike   = 15                        // both sides changed, by the same amount
	typeTree    = 1<<1 | 1<<2 | 1<<3 | 1<<7 // the nodes that are not leaves
)

// A segment's class selects its mixers. Group G of numbers adds 64 × G to the first four.
const (
	classLength     = 0
	classLonger     = 1
	classRaw        = 2
	classBits       = 3
	classType       = 256
	classEscapeFlag = 257 // and 258
	classResidue    = 259 // and 260
	classSign       = 261 // to 266
	classPattern    = 272 // to 335
)

// Groups of numbers.
const (
	groupTime = iota
	groupBid
	groupAsk
	groupSpread
	groups
)

const (
	maxMagnitude = 4 * MaxUnits // the spread cannot change by more between regular prices
	// maxTickDecisions is more than the decisions of any tick.
	maxTickDecisions = 256
)

// side is the state of the bid or the ask.
type side struct {
	level           int64  // the price in price steps
	coarse, residue int64  // level's quotient and remainder by the modulus
	offset          int64  // units = level*step + offset
	lowest, highest int64  // the range of levels that a regular price can have
	move            int64  // the coarse move in this tick
	drift           int64  // if the latest price was irregular, its distance from level
	pattern         uint64 // the bits of the latest irregular price
}

// symbols are a tick as the payload holds it. The encoder fills them in before
// codeTick, and the decoder finds them there after it.
type symbols struct {
	delta    uint64
	levels   [2]int64
	escaped  [2]bool
	patterns [2]uint64

	forceRaw, forceApart bool
}

// tickCoder takes the steps of section 5, the same ones in both directions.
type tickCoder struct {
	model
	grid     Grid
	modulus  int64
	time     int64
	sides    [2]side
	history  history
	features [featureCount]uint32
	used     usage
	fault    Fault
}

func (c *tickCoder) start(grid Grid, ticks int) {
	c.reset(grid.TableBits, ticks)
	c.grid, c.modulus, c.time = grid, int64(grid.Modulus), grid.FirstTime
	c.history, c.used, c.fault = history{}, 0, NoFault
	clear(c.features[:])
	for i, base := range grid.Bases {
		var s side
		s.level, s.offset = FloorDiv(base, grid.PriceStep)
		s.coarse, s.residue = FloorDiv(s.level, c.modulus)
		s.highest, _ = FloorDiv(MaxUnits-s.offset, grid.PriceStep)
		s.lowest, _ = FloorDiv(MaxUnits+s.offset, grid.PriceStep)
		s.lowest = -s.lowest
		c.sides[i] = s
	}
	c.history.meanSpread = c.spread() * 16
	c.vector, c.observe = HasVector, nil
}

// codeTick writes or reads one tick (section 5, "A tick").
func (c *tickCoder) codeTick(s *symbols) {
	c.describeState()
	s.delta = c.number(groupTime, s.delta, s.forceRaw)
	c.time += int64(s.delta * c.grid.TimeStep)
	c.describeDelta(s.delta)

	bids, asks := &c.sides[bid], &c.sides[ask]
	kind := c.tickType(s.levels[bid]-bids.level, s.levels[ask]-asks.level, s.forceApart)
	c.features[fType] = kind
	changed := [2]bool{kind >= typeBid, kind != typeNeither && kind != typeBid}
	if c.grid.Escapes {
		c.escapes(s, changed)
	}

	bids.move, asks.move = 0, 0
	before := *bids
	if changed[bid] {
		coarse, residue := c.split(bid, s.levels[bid])
		move := c.move(groupBid, coarse-bids.coarse, residue != bids.residue, s.forceRaw)
		c.place(bids, bids.coarse+move, residue)
	}
	c.describeBid()
	switch kind {
	case typeAlike:
		coarse, residue := FloorDiv(asks.level+bids.level-before.level, c.modulus)
		c.place(asks, coarse, residue)
	case typeAsk:
		coarse, residue := c.split(ask, s.levels[ask])
		move := c.move(groupAsk, coarse-asks.coarse, residue != asks.residue, s.forceRaw)
		c.place(asks, asks.coarse+move, residue)
	case typeApart:
		coarse, residue := c.split(ask, s.levels[ask])
		mayBeZero := residue-asks.residue != bids.residue-before.residue
		change := c.move(groupSpread, coarse-asks.coarse-bids.move, mayBeZero, s.forceRaw)
		c.place(asks, asks.coarse+bids.move+change, residue)
	}
	c.remember()
}

func (c *tickCoder) tickType(bidMove, askMove int64, forceApart bool) uint32 {
	path := flag(bidMove != 0)<<31 | flag(askMove != 0 || forceApart && bidMove != 0)<<30 | flag(bidMove == askMove)<<29
	c.enter(FieldType)
	return segment(&c.model, classType, classType, typeTree, path)
}

// split codes a level's residue, and returns it with the coarse part. When decoding,
// level is unknown and the coarse part means nothing.
func (c *tickCoder) split(which uint32, level int64) (coarse, residue int64) {
	if c.modulus == 1 {
		return level, 0
	}
	coarse, residue = FloorDiv(level, c.modulus)
	c.enter(FieldBidResidue + Field(which))
	residue = int64(c.bits(classResidue+which, classResidue+which, 4, uint32(residue)))
	if residue >= c.modulus {
		c.fail(BadResidue)
	}
	c.features[fResidueMove] = uint32(residue - c.sides[which].residue)
	return coarse, residue
}

func (c *tickCoder) place(s *side, coarse, residue int64) {
	s.move, s.coarse, s.residue = coarse-s.coarse, coarse, residue
	s.level, s.drift = coarse*c.modulus+residue, 0
	if s.level < s.lowest || s.level > s.highest {
		c.fail(BadPrice)
	}
}

func (c *tickCoder) fail(fault Fault) {
	if c.fault == NoFault {
		c.fault = fault
	}
}

// move codes a signed number.
func (c *tickCoder) move(group uint32, value int64, mayBeZero, forceRaw bool) int64 {
	c.enter(groupFields[group].sign)
	class := classSign + 2*(group-groupBid)
	negative := flag(value < 0)
	if mayBeZero {
		leaf := segment(&c.model, class+1, class+1, 1<<1|1<<3, flag(value != 0)<<31|negative<<30)
		if leaf == 2 {
			return 0
		}
		negative = leaf & 1
	} else {
		negative = c.bits(class, class, 1, negative)
	}
	c.features[fSign], c.features[fLastSize] = negative, bucketOf(c.history.latest[group])
	magnitude := c.number(group, uint64(max(value, -value))-1, forceRaw)
	if magnitude >= maxMagnitude {
		c.fail(BadPrice)
		return 0 // the chunk is invalid
	}
	c.history.latest[group] = int64(magnitude)
	return signed(int64(magnitude)+1, negative)
}

func signed(size int64, negative uint32) int64 { return size * (1 - 2*int64(negative)) }

// number codes an unsigned number: its length, then the bits below the top one.
func (c *tickCoder) number(group uint32, value uint64, forceRaw bool) uint64 {
	fields, base := &groupFields[group], 64*group
	want := uint32(bits.Len64(value))
	if forceRaw {
		want = 64
	}
	c.enter(fields.length)
	length := c.bits(base+classLength, base+classLength, 4, min(want, 15))
	if length == 15 {
		c.used |= usedLonger
		length += c.bits(base+classLonger, base+classLonger, 4, min(want-15, 15))
	}
	if length < 2 {
		return uint64(length)
	}
	if length == 30 {
		return c.raw(base+classRaw, value)
	}

	prefix := uint32(1)
	for index, left := uint32(0), length-1; left > 0; index++ {
		key, width := base+classBits+left<<9, min(left, 4)
		left -= width
		c.describeBits(group, length, prefix, width, left)
		if index > 0 && group == groupTime {
			c.enter(FieldTimeLow)
		} else {
			c.enter(fields.bits)
		}
		class := base + classBits + 3*(min(length, 21)-2) + min(index, 2)
		prefix = prefix<<width | c.bits(class, key, width, uint32(value>>left))
	}
	return uint64(prefix)
}

func (c *tickCoder) raw(class uint32, value uint64) (got uint64) {
	c.used |= usedRawTime << min(class/64, 1)
	for index := range uint32(16) {
		c.features[fPrefix] = Mix(uint32(got), uint32(got>>32))
		c.features[fNibble] = uint32(got & 15)
		c.enter(FieldRaw)
		got = got<<4 | uint64(c.bits(class, class+index<<9, 4, uint32(value>>(60-4*index))))
	}
	return got
}

// bits codes the low bits of value as one segment.
func (c *tickCoder) bits(class, key, width, value uint32) uint32 {
	leaves := uint32(1) << (width & 7)
	return segment(&c.model, class, key, 1<<(leaves&31)-2, value<<((32-width)&31)) - leaves
}

func flag(set bool) uint32 {
	if set {
		return 1
	}
	return 0
}
