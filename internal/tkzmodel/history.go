package tkzmodel

import "math/bits"

// feature is one of the numbers that contexts are made of; see section 6.
type feature uint8

const (
	// Known at the start of a tick.
	fClock100 feature = iota
	fClock200
	fHour
	fLength1
	fLength2
	fDelta1
	fDeltaPair
	fFastPace
	fSlowPace
	fType1
	fType2
	fType3
	fBid1
	fBid2
	fAsk1
	fAsk2
	fBidLast
	fAskLast
	fBidTrend
	fAskTrend
	fSigns
	fVolatility
	fSpreadMove
	fSpread
	fSpreadSize
	fSpreadGap
	fBidLevel
	fAskLevel
	fBidResidue
	fAskResidue
	fDrifts

	// Known once a part of the tick is coded.
	fLength
	fPause
	fDelta
	fType
	fBidMove
	fBidSign
	fNewResidue
	fResidueMove
	fSign
	fLastSize

	// Set for each segment of a number's bits.
	fPrefix
	fEcho
	fPhase100
	fPhase200
	fTarget
	fNibble

	// Set while an irregular price is coded.
	fEscaped
	fOwnLevel
	fOwnDrift
	fGuess
	fGuessNext
	fZone

	featureCount
)

// history holds the running averages and earlier values from which features are computed.
type history struct {
	fastPace, slowPace, volatility, meanSpread int64
	trend                                      [2]int64
	latest                                     [groups]int64 // each group's last number
	spread                                     int64         // at the start of the tick
}

// maxDelta bounds a time delta as the features see it.
const maxDelta = 1 << 29

// bucketOf keeps a number's sign, its length and its top three bits.
func bucketOf(v int64) uint32 {
	size := uint64(max(v, -v))
	extra := max(bits.Len64(size), 3) - 3
	b := uint32(4*extra) + uint32(size>>extra)
	if v < 0 {
		return -b
	}
	return b
}

func signedLength(v int64) uint32 {
	n := uint32(bits.Len64(uint64(max(v, -v))))
	if v < 0 {
		return -n
	}
	return n
}

func (c *tickCoder) spread() int64 { return c.sides[ask].coarse - c.sides[bid].coarse }

// describeState sets the features that are known before a tick's first decision.
func (c *tickCoder) describeState() {
	f, h := &c.features, &c.history
	bids, asks := &c.sides[bid], &c.sides[ask]
	clock := uint32(uint64(c.time) % 200)
	f[fClock100], f[fClock200] = clock%100>>2, clock>>4
	f[fHour] = uint32(uint64(c.time) / 3600000 % 24)
	f[fFastPace], f[fSlowPace] = uint32(h.fastPace>>12), uint32(h.slowPace>>11)
	h.spread = c.spread()
	f[fSpread], f[fSpreadSize] = uint32(h.spread), bucketOf(h.spread)
	f[fSpreadGap] = signedLength((h.spread*16 - h.meanSpread) / 8)
	f[fVolatility] = bucketOf(h.volatility>>5) >> 1
	f[fBidTrend], f[fAskTrend] = signedLength(h.trend[bid]/8), signedLength(h.trend[ask]/8)
	f[fBidLevel], f[fAskLevel] = uint32(bids.level), uint32(asks.level)
	f[fBidResidue], f[fAskResidue] = uint32(bids.residue), uint32(asks.residue)
	f[fDrifts] = signedLength(bids.drift)*64 + signedLength(asks.drift)
}

func (c *tickCoder) describeDelta(delta uint64) {
	f, h := &c.features, &c.history
	delta = min(delta, maxDelta)
	f[fLength] = uint32(bits.Len64(delta))
	f[fPause] = f[fLength] / 3
	f[fDelta] = bucketOf(int64(delta))
	f[fDeltaPair] = bucketOf(int64(delta) + h.latest[groupTime]) // only the next tick uses it
	h.latest[groupTime] = int64(delta)
}

func (c *tickCoder) describeBid() {
	f, bids := &c.features, &c.sides[bid]
	f[fBidMove], f[fBidSign], f[fNewResidue] = bucketOf(bids.move), uint32(clamp(bids.move, 1)), uint32(bids.residue)
}

// describeBits sets the features for the next width bits of a number that is length bits long.
// prefix holds the bits coded so far, and left more bits follow these.
func (c *tickCoder) describeBits(group, length, prefix, width, left uint32) {
	f, h := &c.features, &c.history
	top := int64(prefix) << width
	f[fPrefix] = length<<12 | prefix&0xFFF
	f[fEcho] = uint32(max(min(h.latest[group]>>left-top, 24), -8))
	switch least := top << left; group {
	case groupTime:
		// Feeds are polled at round intervals, so some times are likelier than others.
		clock := uint32((uint64(c.time) + uint64(least)*c.grid.TimeStep) % 200)
		f[fPhase100], f[fPhase200] = clock%100>>left, clock>>left
	case groupSpread:
		f[fTarget] = uint32((h.spread + signed(least, f[fSign])) >> left)
	}
}

// remember updates the history after a tick (section 6, "State").
func (c *tickCoder) remember() {
	f, h := &c.features, &c.history
	bids, asks := &c.sides[bid], &c.sides[ask]
	f[fDelta1] = f[fDelta]
	f[fLength2], f[fLength1] = f[fLength1], f[fLength]
	f[fType3], f[fType2], f[fType1] = f[fType2], f[fType1], f[fType]
	f[fBid2], f[fBid1] = f[fBid1], f[fBidMove]
	f[fAsk2], f[fAsk1] = f[fAsk1], bucketOf(asks.move)
	if bids.move != 0 {
		f[fBidLast] = f[fBid1]
	}
	if asks.move != 0 {
		f[fAskLast] = f[fAsk1]
	}
	f[fSpreadMove] = bucketOf(asks.move - bids.move)
	f[fSigns] = (f[fSigns]<<2 | uint32(clamp(bids.move+asks.move, 1)&3)) & 63
	for i := range c.sides {
		h.trend[i] += c.sides[i].move * 16
		h.trend[i] -= h.trend[i] >> 2
	}
	length := int64(f[fLength]) << 12
	h.fastPace += (length - h.fastPace) >> 3
	h.slowPace += (length - h.slowPace) >> 6
	h.volatility += (max(bids.move, -bids.move)<<8 - h.volatility) >> 4
	h.meanSpread += (c.spread()*16 - h.meanSpread + 8) >> 4
}
