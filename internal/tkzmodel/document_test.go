package tkzmodel

import (
	"fmt"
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

func (c context) String() string {
	var names []string
	for _, f := range c {
		if f != fNone {
			names = append(names, featureNames[f])
		}
	}
	return "(" + strings.Join(names, " ") + ")"
}

func TestDocumentHasTheFieldTable(t *testing.T) {
	table := "| Field | Selector | Contexts |\n|---|---|---|\n"
	for _, field := range fieldTable {
		var inputs []string
		for _, input := range field.inputs {
			inputs = append(inputs, fmt.Sprintf("%d `%v`", input.weight, input.features))
		}
		table += fmt.Sprintf("| %s | `%v` | %s |\n", field.name, field.selector, strings.Join(inputs, ", "))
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
