package tkzmodel

import "slices"

// Decision is one binary decision as the model saw it, before it learnt from it.
type Decision struct {
	Field            Field
	Class, Key, Node uint32
	Count            int           // of contexts
	Contexts         [lanes]uint32 // the last is the selector
	Counters         [maxContexts]uint32
	Inputs           [lanes]int32
	Weights          [2][lanes]int32
	Logits           [3]int32 // of mixer 1, mixer 2 and the final mixer
	P                int32
	Bit              uint32
}

// Observe reports every decision of the payload just begun, which then takes
// the portable path. The function may be nil, and must not keep the pointer.
func (p *Payload) Observe(observe func(*Decision)) {
	c := &p.c
	c.vector = false
	c.observe = func(d *Decision) {
		d.Field = c.field
		if d.Counters[0]&maxCount == maxCount {
			c.used |= usedFullCount
		}
		if c.used&usedFullWeight == 0 &&
			(slices.Contains(d.Weights[0][:], maxWeight) || slices.Contains(d.Weights[0][:], -maxWeight)) {
			c.used |= usedFullWeight
		}
		if c.replaced {
			c.used |= usedReplacement
		}
		if observe != nil {
			observe(d)
		}
	}
}

// usage is a bit set of the fields, and then the rarer events, that a payload has used.
type usage uint32

const (
	usedLonger usage = 1 << (iota + fieldCount)
	usedRawTime
	usedRawMove
	usedFullCount
	usedFullWeight
	usedReplacement
)

var usageRules = [...]string{
	FieldTimeLength: "TKZ-TIME-DELTA", FieldTimeHigh: "TKZ-TIME-DELTA", FieldTimeLow: "TKZ-TIME-DELTA",
	FieldType: "TKZ-TYPE", FieldEscapeFlag: "TKZ-ESCAPE", FieldPattern: "TKZ-ESCAPE-PATTERN",
	FieldBidResidue: "TKZ-SUB-GRID", FieldAskResidue: "TKZ-SUB-GRID",
	FieldBidSign: "TKZ-BID-MOVE", FieldBidLength: "TKZ-BID-MOVE", FieldBidBits: "TKZ-BID-MOVE",
	FieldAskSign: "TKZ-ASK-MOVE", FieldAskLength: "TKZ-ASK-MOVE", FieldAskBits: "TKZ-ASK-MOVE",
	FieldSpreadSign: "TKZ-SPREAD-MOVE", FieldSpreadLength: "TKZ-SPREAD-MOVE", FieldSpreadBits: "TKZ-SPREAD-MOVE",
	FieldRaw:   "TKZ-NUMBER-RAW",
	fieldCount: "TKZ-NUMBER-LONG", "TKZ-TIME-RAW", "TKZ-MOVE-RAW", "TKZ-COUNT-LIMIT", "TKZ-WEIGHT-LIMIT", "TKZ-REPLACE",
}

// Rule returns the id of the rule that says how the field is coded.
func (f Field) Rule() string { return usageRules[f] }

// Rules returns the ids of the rules that an observed payload has exercised.
func (p *Payload) Rules() (rules []string) {
	for i, rule := range usageRules {
		if p.c.used>>i&1 == 1 && !slices.Contains(rules, rule) {
			rules = append(rules, rule)
		}
	}
	return rules
}
