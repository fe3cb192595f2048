package judge_test

import (
	"testing"

	"github.com/tickproof/tickproof/internal/judge"
	"github.com/tickproof/tickproof/internal/suites"
	"github.com/tickproof/tickproof/internal/testport"
)

func TestTheStarterSetCatchesPublishedFaults(t *testing.T) {
	for _, test := range gorillaFaults {
		if test.fault == testport.Length64Aligned {
			continue // it shows at one bit offset only, which takes the whole corpus
		}
		cases, err := suites.Select(suites.Builtin(), "", []string{test.format}, nil)
		if err != nil {
			t.Fatal(err)
		}
		port := testport.Of(test.format, gorillaPort(test.format, test.fault))
		if run(t, port, judge.Options{Vectors: suites.StarterSet(cases), FailFast: true}).Totals.Failed == 0 {
			t.Errorf("%s passes as %s", test.fault, test.format)
		}
	}
}
