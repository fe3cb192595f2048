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

// input is a context and the weight that it starts with, in 32nds.
type input struct {
	weight   int32
	features context
}

// fieldTable is the table of section 6.
var fieldTable = [fieldCount]struct {
	name     string
	selector context
	inputs   []input
}{
	FieldTimeLength: {"time-length", context{fAskTrend}, []input{
		{4, context{fSlowPace}}, {8, context{fLength1, fSpreadSize}}, {4, context{fDelta1}},
		{8, context{fClock100}}, {6, context{fFastPace, fSpreadMove}}, {6, context{fType1, fSpreadGap}},
		{4, context{fDeltaPair}},
	}},
	FieldTimeHigh: {"time-high", context{}, []input{
		{4, context{fHour}}, {3, context{fLength1}}, {6, context{fPhase100}},
		{2, context{fClock200}}, {2, context{fClock100}}, {1, context{fEcho}},
	}},
	FieldTimeLow: {"time-low", context{}, []input{
		{10, context{fPrefix}}, {4, context{fPhase100}}, {3, context{fPhase200}},
		{1, context{fEcho}},
	}},
	FieldType: {"type", context{fType1, fType2}, []input{
		{14, context{fSpreadSize, fPause}}, {3, context{fSpreadMove, fSigns}}, {5, context{fType1, fDelta}},
		{4, context{fType3, fDrifts}}, {6, context{fBid1, fSpreadGap}}, {6, context{fAsk1, fSpreadSize}},
		{3, context{fVolatility}},
	}},
	FieldEscapeFlag: {"escape-flag", context{fType}, []input{
		{8, context{fType, fEscaped}}, {9, context{fOwnLevel, fType}}, {9, context{fOwnDrift, fType, fEscaped}},
		{8, context{fDrifts, fSpreadSize, fType, fEscaped}},
	}},
	FieldPattern: {"pattern", context{fZone}, []input{
		{10, context{fGuess, fZone}}, {8, context{fGuess, fGuessNext, fZone}}, {8, context{fPrefix}},
		{8, context{fNibble, fGuess, fZone}},
	}},
	FieldBidResidue: {"bid-residue", context{fBidResidue}, []input{
		{6, context{}}, {6, context{fBidResidue}}, {6, context{fBidResidue, fAskResidue, fType}},
		{6, context{fBidResidue, fBid1}}, {4, context{fBidLevel}}, {6, context{fBidResidue, fVolatility, fType}},
	}},
	FieldAskResidue: {"ask-residue", context{fAskResidue}, []input{
		{6, context{}}, {6, context{fAskResidue}}, {6, context{fNewResidue, fType}},
		{6, context{fNewResidue, fBidResidue, fAskResidue}}, {4, context{fAskLevel}}, {6, context{fAskResidue, fSpread, fBidMove}},
	}},
	FieldBidSign: {"bid-sign", context{fPause, fType}, []input{
		{6, context{fBid1, fPause, fResidueMove}}, {6, context{fAskTrend, fType}}, {14, context{fSpreadSize, fSpreadGap, fType}},
		{6, context{fDrifts, fSigns, fPause, fType}}, {6, context{fSpreadMove, fType}}, {5, context{fBidLast, fType}},
		{2, context{fBid2}},
	}},
	FieldBidLength: {"bid-length", context{fPause, fType, fSign}, []input{
		{15, context{fSpreadSize, fType, fResidueMove, fSign}}, {9, context{fBidLast, fSign}}, {5, context{fVolatility, fLength}},
		{5, context{fSigns, fPause, fSign}}, {3, context{fBidTrend, fDrifts, fSign}}, {5, context{fSpreadMove, fType, fSign}},
	}},
	FieldBidBits: {"bid-bits", context{}, []input{
		{6, context{fPrefix}}, {8, context{fSpreadSize, fType, fSign}}, {8, context{fEcho}},
		{6, context{fLength, fType}},
	}},
	FieldAskSign: {"ask-sign", context{fType1}, []input{
		{6, context{fBid1, fResidueMove}}, {10, context{fSpreadSize}}, {8, context{fSpreadMove}},
		{6, context{fSpreadGap}}, {6, context{fDrifts, fSigns, fLength}}, {6, context{fAskLast}},
		{2, context{fAsk2}},
	}},
	FieldAskLength: {"ask-length", context{fSign}, []input{
		{6, context{fDelta, fResidueMove}}, {10, context{fAsk1, fAskLast, fSign}}, {14, context{fSpreadSize, fSign}},
		{6, context{fSpreadGap, fDrifts, fPause, fSign}}, {4, context{fVolatility, fLength2}},
	}},
	FieldAskBits: {"ask-bits", context{}, []input{
		{8, context{fPrefix}}, {6, context{fSpreadSize, fSign}}, {6, context{fEcho}},
		{6, context{fDelta}},
	}},
	FieldSpreadSign: {"spread-sign", context{fPause, fBidSign}, []input{
		{3, context{fFastPace, fLength, fResidueMove}}, {9, context{fSpread}}, {5, context{fSpreadMove}},
		{5, context{fSpreadGap}}, {7, context{fSpreadSize, fDrifts, fBidMove}}, {6, context{fSigns, fBidMove}},
	}},
	FieldSpreadLength: {"spread-length", context{fSign}, []input{
		{8, context{fResidueMove, fLastSize}}, {5, context{fSigns, fBidMove, fSign}}, {14, context{fSpreadSize, fBidMove, fSign}},
		{4, context{fDelta, fSign}}, {4, context{fDrifts, fSign}}, {4, context{fBidMove, fSign}},
	}},
	FieldSpreadBits: {"spread-bits", context{fSign}, []input{
		{7, context{fPrefix}}, {5, context{fTarget}}, {6, context{fBidMove, fSign}},
		{6, context{fDelta, fSign}},
	}},
	FieldRaw: {"raw", context{}, []input{
		{8, context{}}, {8, context{fNibble}}, {9, context{fPrefix}},
		{9, context{fPrefix, fLength1}},
	}},
}

func (f Field) String() string { return fieldTable[f].name }

// enter works out a field's contexts for the segments that follow.
func (c *tickCoder) enter(field Field) {
	table := &fieldTable[field]
	c.field, c.count = field, len(table.inputs)
	c.used |= 1 << field
	for i := range table.inputs {
		c.contexts[i%lanes] = c.fold(&table.inputs[i].features)
	}
	c.contexts[maxContexts] = c.fold(&table.selector)
}

func (c *tickCoder) fold(list *context) uint32 {
	f := &c.features
	return f[list[0]] + f[list[1]]*0x2545F491 + f[list[2]]*0x6C8E9CF5 + f[list[3]]*0x1B873593
}
