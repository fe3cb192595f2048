package tkzmodel

// Field is a part of a tick with its own contexts.
type Field uint8

// The fields.
const (
	FieldTimeLength Field = iota
	FieldTimeHigh
	FieldTimeLow
	FieldType
	FieldEscapeFlag
	FieldPattern
	FieldBidResidue
	FieldAskResidue
	FieldBidSign
	FieldBidLength
	FieldBidBits
	FieldAskSign
	FieldAskLength
	FieldAskBits
	FieldSpreadSign
	FieldSpreadLength
	FieldSpreadBits
	FieldRaw
	fieldCount
)

var groupFields = [...]struct{ sign, length, bits Field }{
	groupTime:   {length: FieldTimeLength, bits: FieldTimeHigh},
	groupBid:    {FieldBidSign, FieldBidLength, FieldBidBits},
	groupAsk:    {FieldAskSign, FieldAskLength, FieldAskBits},
	groupSpread: {FieldSpreadSign, FieldSpreadLength, FieldSpreadBits},
}

// fieldTable has the weight that each of a field's contexts starts with, in 32nds.
var fieldTable = [fieldCount]struct {
	name    string
	weights []int32
}{
	FieldTimeLength:   {"time-length", []int32{4, 8, 4, 8, 6, 6, 4}},
	FieldTimeHigh:     {"time-high", []int32{4, 3, 6, 2, 2, 1}},
	FieldTimeLow:      {"time-low", []int32{10, 4, 3, 1}},
	FieldType:         {"type", []int32{14, 3, 5, 4, 6, 6, 3}},
	FieldEscapeFlag:   {"escape-flag", []int32{8, 9, 9, 8}},
	FieldPattern:      {"pattern", []int32{10, 8, 8, 8}},
	FieldBidResidue:   {"bid-residue", []int32{6, 6, 6, 6, 4, 6}},
	FieldAskResidue:   {"ask-residue", []int32{6, 6, 6, 6, 4, 6}},
	FieldBidSign:      {"bid-sign", []int32{6, 6, 14, 6, 6, 5, 2}},
	FieldBidLength:    {"bid-length", []int32{15, 9, 5, 5, 3, 5}},
	FieldBidBits:      {"bid-bits", []int32{6, 8, 8, 6}},
	FieldAskSign:      {"ask-sign", []int32{6, 10, 8, 6, 6, 6, 2}},
	FieldAskLength:    {"ask-length", []int32{6, 10, 14, 6, 4}},
	FieldAskBits:      {"ask-bits", []int32{8, 6, 6, 6}},
	FieldSpreadSign:   {"spread-sign", []int32{3, 9, 5, 5, 7, 6}},
	FieldSpreadLength: {"spread-length", []int32{8, 5, 14, 4, 4, 4}},
	FieldSpreadBits:   {"spread-bits", []int32{7, 5, 6, 6}},
	FieldRaw:          {"raw", []int32{8, 8, 9, 9}},
}

func (f Field) String() string { return fieldTable[f].name }

// enter works out a field's selector and contexts for the segments that follow.
// It is the table of section 6, as code because that is faster.
func (c *tickCoder) enter(field Field) {
	c.field, c.count = field, len(fieldTable[field].weights)
	c.used |= 1 << field
	const empty = 0 // the value of a list of no features
	const unused = 0
	switch f := &c.features; field {
	case FieldTimeLength:
		c.set(f[fAskTrend],
			f[fSlowPace], two(f[fLength1], f[fSpreadSize]), f[fDelta1], f[fClock100], two(f[fFastPace], f[fSpreadMove]),
			two(f[fType1], f[fSpreadGap]), f[fDeltaPair])
	case FieldTimeHigh:
		c.set(empty,
			f[fHour], f[fLength1], f[fPhase100], f[fClock200], f[fClock100], f[fEcho], unused)
	case FieldTimeLow:
		c.set(empty,
			f[fPrefix], f[fPhase100], f[fPhase200], f[fEcho], unused, unused, unused)
	case FieldType:
		c.set(two(f[fType1], f[fType2]),
			two(f[fSpreadSize], f[fPause]), two(f[fSpreadMove], f[fSigns]), two(f[fType1], f[fDelta]),
			two(f[fType3], f[fDrifts]), two(f[fBid1], f[fSpreadGap]), two(f[fAsk1], f[fSpreadSize]), f[fVolatility])
	case FieldEscapeFlag:
		c.set(f[fType],
			two(f[fType], f[fEscaped]), two(f[fOwnLevel], f[fType]), three(f[fOwnDrift], f[fType], f[fEscaped]),
			four(f[fDrifts], f[fSpreadSize], f[fType], f[fEscaped]), unused, unused, unused)
	case FieldPattern:
		c.set(f[fZone],
			two(f[fGuess], f[fZone]), three(f[fGuess], f[fGuessNext], f[fZone]), f[fPrefix],
			three(f[fNibble], f[fGuess], f[fZone]), unused, unused, unused)
	case FieldBidResidue:
		c.set(f[fBidResidue],
			empty, f[fBidResidue], three(f[fBidResidue], f[fAskResidue], f[fType]), two(f[fBidResidue], f[fBid1]),
			f[fBidLevel], three(f[fBidResidue], f[fVolatility], f[fType]), unused)
	case FieldAskResidue:
		c.set(f[fAskResidue],
			empty, f[fAskResidue], two(f[fNewResidue], f[fType]), three(f[fNewResidue], f[fBidResidue], f[fAskResidue]),
			f[fAskLevel], three(f[fAskResidue], f[fSpread], f[fBidMove]), unused)
	case FieldBidSign:
		c.set(two(f[fPause], f[fType]),
			three(f[fBid1], f[fPause], f[fResidueMove]), two(f[fAskTrend], f[fType]),
			three(f[fSpreadSize], f[fSpreadGap], f[fType]), four(f[fDrifts], f[fSigns], f[fPause], f[fType]),
			two(f[fSpreadMove], f[fType]), two(f[fBidLast], f[fType]), f[fBid2])
	case FieldBidLength:
		c.set(three(f[fPause], f[fType], f[fSign]),
			four(f[fSpreadSize], f[fType], f[fResidueMove], f[fSign]), two(f[fBidLast], f[fSign]),
			two(f[fVolatility], f[fLength]), three(f[fSigns], f[fPause], f[fSign]),
			three(f[fBidTrend], f[fDrifts], f[fSign]), three(f[fSpreadMove], f[fType], f[fSign]), unused)
	case FieldBidBits:
		c.set(empty,
			f[fPrefix], three(f[fSpreadSize], f[fType], f[fSign]), f[fEcho], two(f[fLength], f[fType]), unused, unused,
			unused)
	case FieldAskSign:
		c.set(f[fType1],
			two(f[fBid1], f[fResidueMove]), f[fSpreadSize], f[fSpreadMove], f[fSpreadGap],
			three(f[fDrifts], f[fSigns], f[fLength]), f[fAskLast], f[fAsk2])
	case FieldAskLength:
		c.set(f[fSign],
			two(f[fDelta], f[fResidueMove]), three(f[fAsk1], f[fAskLast], f[fSign]), two(f[fSpreadSize], f[fSign]),
			four(f[fSpreadGap], f[fDrifts], f[fPause], f[fSign]), two(f[fVolatility], f[fLength2]), unused, unused)
	case FieldAskBits:
		c.set(empty,
			f[fPrefix], two(f[fSpreadSize], f[fSign]), f[fEcho], f[fDelta], unused, unused, unused)
	case FieldSpreadSign:
		c.set(two(f[fPause], f[fBidSign]),
			three(f[fFastPace], f[fLength], f[fResidueMove]), f[fSpread], f[fSpreadMove], f[fSpreadGap],
			three(f[fSpreadSize], f[fDrifts], f[fBidMove]), two(f[fSigns], f[fBidMove]), unused)
	case FieldSpreadLength:
		c.set(f[fSign],
			two(f[fResidueMove], f[fLastSize]), three(f[fSigns], f[fBidMove], f[fSign]),
			three(f[fSpreadSize], f[fBidMove], f[fSign]), two(f[fDelta], f[fSign]), two(f[fDrifts], f[fSign]),
			two(f[fBidMove], f[fSign]), unused)
	case FieldSpreadBits:
		c.set(f[fSign],
			f[fPrefix], f[fTarget], two(f[fBidMove], f[fSign]), two(f[fDelta], f[fSign]), unused, unused, unused)
	case FieldRaw:
		c.set(empty,
			empty, f[fNibble], f[fPrefix], two(f[fPrefix], f[fLength1]), unused, unused, unused)
	}
}

func (m *model) set(selector, c0, c1, c2, c3, c4, c5, c6 uint32) {
	x := &m.contexts
	x[0], x[1], x[2], x[3], x[4], x[5], x[6], x[maxContexts] = c0, c1, c2, c3, c4, c5, c6, selector
}

// The functions two, three and four hash that many features into one context.
func two(a, b uint32) uint32        { return a + b*0x2545F491 }
func three(a, b, c uint32) uint32   { return two(a, b) + c*0x6C8E9CF5 }
func four(a, b, c, d uint32) uint32 { return three(a, b, c) + d*0x1B873593 }
