package tkzmodel

import "math/bits"

type feature uint8

const (
	fNone feature = iota
	fDelta1
	fDelta2
	fDeltaBucket1
	fDeltaBucket2
	fDeltaSum
	fLength1
	fLength2
	fFastPace
	fSlowPace
	fMilli
	fMilli8
	fMilli64
	fMod100
	fMod250
	fSecond
	fHour
	fDeltaMod
	fPhaseLag
	fType1
	fType2
	fType3
	fBid1
	fBid2
	fAsk1
	fAsk2
	fSpreadMove1
	fSpread
	fSpreadBucket
	fSpreadGap
	fSpreadGapFine
	fVolatility
	fBidTrend
	fAskTrend
	fBidLast
	fAskLast
	fBidBack
	fAskBack
	fBidLevel
	fAskLevel
	fBidMod10
	fAskMod10
	fBidResidue
	fAskResidue
	fDrifts
	fSigns
	fLength
	fLengthHalf
	fDeltaBucket
	fType
	fEscaped
	fBidMove
	fBidSign
	fNewResidue
	fResidueMove
	fSign
	fOwnLevel
	fOwnDrift
	fGuess
	fGuessNext
	fGuesses
	fZone
	fIndex
	fPrefix
	fNibble
	featureCount
)

type history struct {
	fastPace, slowPace, volatility, spread int64
	trend                                  [2]int64
	last                                   [2]int64
	lag                                    int64
}

func bucketOf(v int64) int32 {
	size := uint64(max(v, -v))
	extra := max(bits.Len64(size), 3) - 3
	b := int32(4*extra) + int32(size>>(extra&63))
	if v < 0 {
		return -b
	}
	return b
}

func signedLength(v int64) uint32 {
	n := int32(bits.Len64(uint64(max(v, -v))))
	if v < 0 {
		return uint32(-n)
	}
	return uint32(n)
}

func (c *tickCoder) spread() int64 { return c.sides[ask].coarse - c.sides[bid].coarse }

func (c *tickCoder) startHistory() { c.history.spread = c.spread() * 16 }

func (c *tickCoder) describeState() {
	f, h := &c.features, &c.history
	bids, asks := &c.sides[bid], &c.sides[ask]
	milli := uint32(uint64(c.time) % 1000)
	f[fMilli], f[fMilli8], f[fMilli64], f[fMod100], f[fMod250] = milli, milli/8, milli/64, milli%100, milli%250
	f[fSecond] = uint32(uint64(c.time) / 1000 % 60)
	f[fHour] = uint32(uint64(c.time) / 3600000 % 24)
	f[fFastPace], f[fSlowPace] = uint32(h.fastPace>>12), uint32(h.slowPace>>11)
	spread := c.spread()
	f[fSpread], f[fSpreadBucket] = uint32(spread), uint32(bucketOf(spread))
	f[fSpreadGap] = signedLength((spread*16 - h.spread) / 8)
	f[fSpreadGapFine] = uint32(bucketOf((spread*16 - h.spread + 8) >> 4))
	f[fVolatility] = uint32(bucketOf(h.volatility>>5)) / 2
	f[fBidTrend], f[fAskTrend] = signedLength(h.trend[bid]/8), signedLength(h.trend[ask]/8)
	f[fBidLevel], f[fAskLevel] = uint32(bids.level), uint32(asks.level)
	f[fBidMod10], f[fAskMod10] = uint32(uint64(bids.coarse)%10), uint32(uint64(asks.coarse)%10)
	f[fBidResidue], f[fAskResidue] = uint32(bids.residue), uint32(asks.residue)
	f[fDrifts] = signedLength(bids.drift)*64 + signedLength(asks.drift)
}

func (c *tickCoder) describeDelta(delta uint64) {
	f := &c.features
	f[fLength] = uint32(min(bits.Len64(delta), 30))
	f[fLengthHalf] = f[fLength] / 3
	f[fDeltaBucket] = uint32(bucketOf(int64(min(delta, 1<<30))))
}

func (c *tickCoder) describeBid() {
	f := &c.features
	f[fBidMove] = uint32(bucketOf(c.sides[bid].move))
	f[fBidSign] = uint32(clamp(c.sides[bid].move, 1))
	f[fNewResidue] = uint32(c.sides[bid].residue)
}

func (c *tickCoder) remember(delta uint64, kind uint32) {
	f, h := &c.features, &c.history
	bids, asks := &c.sides[bid], &c.sides[ask]
	d := uint32(min(delta, 1<<30))
	f[fDelta2], f[fDelta1] = f[fDelta1], d
	f[fDeltaSum] = f[fDelta1] + f[fDelta2]
	f[fDeltaMod] = d % 1000
	f[fPhaseLag] = uint32(bucketOf(int64(f[fDeltaSum])))
	f[fDeltaBucket2], f[fDeltaBucket1] = f[fDeltaBucket1], f[fDeltaBucket]
	f[fLength2], f[fLength1] = f[fLength1], f[fLength]
	f[fType3], f[fType2], f[fType1] = f[fType2], f[fType1], kind
	f[fBid2], f[fBid1] = f[fBid1], f[fBidMove]
	f[fAsk2], f[fAsk1] = f[fAsk1], uint32(bucketOf(asks.move))
	f[fSpreadMove1] = uint32(bucketOf(asks.move - bids.move))
	f[fSigns] = (f[fSigns]<<2 | uint32(clamp(bids.move+asks.move, 1)&3)) & 63
	for i := range c.sides {
		move := c.sides[i].move
		h.trend[i] += move * 16
		h.trend[i] -= h.trend[i] >> 2
		if move != 0 {
			f[int(fBidLast)+i] = uint32(bucketOf(move))
			f[int(fBidBack)+i] = uint32(bucketOf(move + h.last[i]))
			h.last[i] = move
		}
	}
	length := int64(f[fLength]) << 12
	h.fastPace += (length - h.fastPace) >> 3
	h.slowPace += (length - h.slowPace) >> 6
	h.volatility += (min(max(bids.move, -bids.move), 1<<20)<<8 - h.volatility) >> 4
	h.spread += (c.spread()*16 - h.spread + 8) >> 4
}
