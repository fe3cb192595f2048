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

// context lists up to four features.
type context [4]feature

type fieldContexts struct {
	name     string
	selector context
	contexts []context
}

var fieldTable = [fieldCount]fieldContexts{
	FieldTimeLength:   {"time-length", context{fLength1}, []context{{}, {fDeltaBucket1}, {fLength1, fLength2}, {fFastPace, fSlowPace}, {fType1, fType2, fLength1}, {fMilli64, fFastPace}, {fSpread, fType1}}},
	FieldTimeHigh:     {"time-high", context{}, []context{{}, {fDeltaBucket1}, {fMilli8}, {fFastPace}, {fType1}, {fHour}}},
	FieldTimeLow:      {"time-low", context{}, []context{{}, {fDeltaBucket1}, {fMilli}, {fHour}}},
	FieldType:         {"type", context{fType1}, []context{{fSpread}, {fType1, fType2, fType3}, {fBid1, fAsk1, fSpread}, {fDeltaBucket, fType1}, {fSpreadGap, fVolatility}, {fBidLevel, fAskLevel}, {fDrifts, fSpread}}},
	FieldEscapeFlag:   {"escape-flag", context{fType}, []context{{fType, fEscaped}, {fOwnLevel, fType}, {fOwnDrift, fType, fEscaped}, {fDrifts, fSpread, fType, fEscaped}}},
	FieldPattern:      {"pattern", context{fGuess}, []context{{fGuess, fZone}, {fGuess, fGuessNext, fZone}, {fPrefix}, {fNibble, fGuess, fZone}, {fPrefix, fOwnLevel}, {fIndex, fNibble}}},
	FieldBidResidue:   {"bid-residue", context{fBidResidue}, []context{{}, {fBidResidue}, {fBidResidue, fAskResidue, fType}, {fBidResidue, fBid1}, {fBidLevel}, {fBidResidue, fVolatility, fType}}},
	FieldAskResidue:   {"ask-residue", context{fAskResidue}, []context{{}, {fAskResidue}, {fNewResidue, fType}, {fNewResidue, fBidResidue, fAskResidue}, {fAskLevel}, {fAskResidue, fSpread, fBidMove}}},
	FieldBidSign:      {"bid-sign", context{fType}, []context{{fType, fResidueMove}, {fType, fSpread}, {fType, fBid1, fAsk1}, {fType, fSpreadGap, fBidTrend}, {fBidLevel}, {fType, fDrifts}}},
	FieldBidLength:    {"bid-length", context{fType}, []context{{fType, fSign, fResidueMove}, {fType, fSign, fSpread}, {fSign, fBidLast}, {fVolatility, fLength}, {fBidLevel, fSign}, {fSign, fDrifts}}},
	FieldBidBits:      {"bid-bits", context{}, []context{{}, {fType, fSign, fSpread}, {fSign, fBidLast}, {fVolatility}, {fBidLevel, fSign}}},
	FieldAskSign:      {"ask-sign", context{}, []context{{fResidueMove}, {fSpread}, {fBid1, fAsk1}, {fSpreadGap, fAskTrend}, {fAskLevel}, {fDrifts}}},
	FieldAskLength:    {"ask-length", context{}, []context{{fSign, fResidueMove}, {fSign, fSpread}, {fSign, fAskLast}, {fVolatility, fLength}, {fAskLevel, fSign}, {fSign, fDrifts}}},
	FieldAskBits:      {"ask-bits", context{}, []context{{}, {fSign, fSpread}, {fSign, fAskLast}, {fAskLevel, fSign}}},
	FieldSpreadSign:   {"spread-sign", context{}, []context{{fResidueMove, fBidSign}, {fSpread, fBidMove}, {fSpreadMove1, fBidSign}, {fSpreadGap, fBidMove}, {fSpreadGapFine}, {fDrifts}}},
	FieldSpreadLength: {"spread-length", context{}, []context{{fSign, fResidueMove}, {fSign, fSpread}, {fSign, fSpreadMove1}, {fSign, fBidMove}, {fSign, fSpreadGapFine}, {fSign, fDrifts}}},
	FieldSpreadBits:   {"spread-bits", context{}, []context{{}, {fSign, fSpread}, {fSign, fSpreadMove1}, {fSign, fSpreadGapFine}}},
	FieldRaw:          {"raw", context{}, []context{{}, {fNibble}, {fPrefix}, {fPrefix, fLength1}}},
}

func (f Field) String() string { return fieldTable[f].name }

// enter works out a field's contexts for the segments that follow.
func (c *tickCoder) enter(field Field) {
	table := &fieldTable[field]
	c.field, c.count = field, len(table.contexts)
	c.used |= 1 << field
	for i := range table.contexts {
		c.contexts[i%lanes] = c.fold(&table.contexts[i])
	}
	c.contexts[maxContexts] = c.fold(&table.selector)
}

func (c *tickCoder) fold(list *context) uint32 {
	f := &c.features
	return f[list[0]] + f[list[1]]*0x2545F491 + f[list[2]]*0x6C8E9CF5 + f[list[3]]*0x1B873593
}
