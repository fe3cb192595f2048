package tkzmodel

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tickproof/tickproof/spec"
)

var featureNames = map[feature]string{
	fClock100: "clock100", fClock200: "clock200", fHour: "hour", fLength1: "length1", fLength2: "length2",
	fDelta1: "delta1", fDeltaPair: "deltaPair", fFastPace: "fastPace", fSlowPace: "slowPace", fType1: "type1",
	fType2: "type2", fType3: "type3", fBid1: "bid1", fBid2: "bid2", fAsk1: "ask1",
	fAsk2: "ask2", fBidLast: "bidLast", fAskLast: "askLast", fBidTrend: "bidTrend", fAskTrend: "askTrend",
	fSigns: "signs", fVolatility: "volatility", fSpreadMove: "spreadMove", fSpread: "spread", fSpreadSize: "spreadSize",
	fSpreadGap: "spreadGap", fBidLevel: "bidLevel", fAskLevel: "askLevel", fBidResidue: "bidResidue", fAskResidue: "askResidue",
	fDrifts: "drifts", fLength: "length", fPause: "pause", fDelta: "delta", fType: "type",
	fBidMove: "bidMove", fBidSign: "bidSign", fNewResidue: "newResidue", fResidueMove: "residueMove", fSign: "sign",
	fLastSize: "lastSize", fPrefix: "prefix", fEcho: "echo", fPhase100: "phase100", fPhase200: "phase200",
	fTarget: "target", fNibble: "nibble", fEscaped: "escaped", fOwnLevel: "ownLevel", fOwnDrift: "ownDrift",
	fGuess: "guess", fGuessNext: "guessNext", fZone: "zone",
}

// listOf finds the features in one of a field's lists by setting each to 1 in turn.
func listOf(field Field, lane int) string {
	var names [4]string
	c := new(tickCoder)
	for f := range featureCount {
		c.features = [featureCount]uint32{}
		c.features[f] = 1
		if c.enter(field); c.contexts[lane] != 0 {
			names[slices.Index([]uint32{1, 0x2545F491, 0x6C8E9CF5, 0x1B873593}, c.contexts[lane])] = featureNames[f]
		}
	}
	return "`(" + strings.TrimRight(strings.Join(names[:], " "), " ") + ")`"
}

func TestDocumentHasTheFieldTable(t *testing.T) {
	table := "| Field | Selector | Contexts |\n|---|---|---|\n"
	for field := range fieldCount {
		var contexts []string
		for lane, weight := range fieldTable[field].weights {
			contexts = append(contexts, fmt.Sprint(weight, " ", listOf(field, lane)))
		}
		table += fmt.Sprintf("| %v | %s | %s |\n", field, listOf(field, maxContexts), strings.Join(contexts, ", "))
	}
	if document, _ := spec.Find("tkz"); !strings.Contains(document.Text, table) {
		t.Errorf("the document lacks:\n%s", table)
	}
	for _, name := range featureNames {
		if !strings.Contains(strings.NewReplacer("(", " ", ")", " ").Replace(table), " "+name+" ") {
			t.Errorf("no context uses %s", name)
		}
	}
}

func TestDocumentHasEveryRuleOfTheModel(t *testing.T) {
	rules := usageRules[:]
	for _, fault := range []Fault{BadResidue, BadPrice, Overrun} {
		rules = append(rules, fault.Rule())
	}
	for _, id := range rules {
		if _, ok := spec.FindRule(id); !ok {
			t.Errorf("no document has %q", id)
		}
	}
}
