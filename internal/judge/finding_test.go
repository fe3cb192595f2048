package judge_test

import (
	"bytes"
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/conformance/adapter"
	"github.com/tickproof/tickproof/internal/judge"
	"github.com/tickproof/tickproof/internal/port"
	"github.com/tickproof/tickproof/internal/testport"
	"github.com/tickproof/tickproof/spec"
)

var losslessOnly = judge.Options{Require: []spec.Level{spec.Lossless}}

func onlyLossless(t *testing.T, report *judge.Report) judge.Finding {
	t.Helper()
	findings := slices.DeleteFunc(slices.Clone(report.Findings), func(f judge.Finding) bool { return f.Level != spec.Lossless })
	if len(findings) != 1 {
		t.Fatalf("want one finding, got:\n%s", listFindings(findings))
	}
	return findings[0]
}

func TestFindingSaysWhatTheFailingInputsShare(t *testing.T) {
	t.Parallel()
	a := planted{tsz, points, testport.StepOf128Lost, ""}.adapter()
	f := onlyLossless(t, run(t, a, losslessOnly, "max-count=20"))
	if want := "Every failing input has a step of 128 (column time), and no passing one has."; f.Common != want {
		t.Errorf("got %q, want %q", f.Common, want)
	}
	if f.Half != "" || f.Smallest.Evidence.Rows.Total > 3 || !strings.Contains(strings.Join(f.Observed, ""), "the column value") {
		t.Errorf("the half %q, %d rows, and %q", f.Half, f.Smallest.Evidence.Rows.Total, f.Observed)
	}
}

func TestFindingNamesTheHalfAndMarksAWholeRow(t *testing.T) {
	t.Parallel()
	for fault, half := range map[testport.Fault]judge.Half{
		testport.LeadOverflows: judge.Encoder, testport.NegativeDodUnsigned: judge.Decoder, testport.SecondBucketNarrow: judge.Both,
	} {
		f := onlyLossless(t, run(t, testport.Of(tsz, testport.TSZ(fault)), losslessOnly, "max-count=20"))
		if f.Half != half {
			t.Errorf("%s is in the half %q", fault, f.Half)
		}
		if e := f.Smallest.Evidence; half == judge.Decoder {
			wronglyMarked := func(field judge.Field) bool { return field.Marked != (field.Row == e.Difference.Row) }
			if e.Difference.Field != "" || slices.ContainsFunc(e.Fields, wronglyMarked) {
				t.Errorf("%+v among %+v", e.Difference, e.Fields)
			}
		}
	}
}

// restartable is an in-process port whose memory a restart clears.
type restartable struct {
	port.Port
	forget func()
}

func (p restartable) Restart() { p.forget() }

func TestFindingHasTheEarlierRequestsThatItNeeds(t *testing.T) {
	t.Parallel()
	// After an input of 7 rows, the encoder loses the last row of the next input.
	sound, poisoned := adapter.Builtin().Codecs[xor], false
	a := testport.Of(floats, adapter.Codec{Decode: sound.Decode, Encode: func(buf, values []byte, p codec.Params) ([]byte, error) {
		kept := bytes.Clone(values)
		if poisoned {
			kept = kept[:max(0, len(kept)-8)]
		}
		poisoned = len(values) == 7*8
		return sound.Encode(buf, kept, p)
	}})
	open := func(ctx context.Context) (port.Port, error) {
		p, err := adapter.InProcess(a, 0)(ctx)
		return restartable{p, func() { poisoned = false }}, err
	}
	report, err := judge.Run(t.Context(), testport.Connect(t, open, "max-count=20"), losslessOnly)
	if err != nil {
		t.Fatal(err)
	}
	f := onlyLossless(t, report)
	if requests := f.Smallest.Requests; f.Rule != judge.RuleStateless || len(requests) != 4 || len(strings.Fields(requests[0])[3]) != 1+7*16 {
		t.Errorf("%s after %q", f.Rule, requests)
	}
}

func TestExperimentsStayWithinTheirBudget(t *testing.T) {
	t.Parallel()
	calls := func(options judge.Options, fault testport.Fault) (n int) {
		c := testport.TSZ(fault)
		decode := c.Decode
		c.Decode = func(buf, stream []byte, p codec.Params) ([]byte, error) {
			n++
			return decode(buf, stream, p)
		}
		run(t, testport.Of(tsz, c), options, "max-count=100")
		return n
	}
	sound := calls(losslessOnly, testport.None)
	if extra := calls(losslessOnly, testport.Length64Aligned) - sound; extra < 10 || extra > 12_500 {
		t.Errorf("%d requests more than for a sound port", extra)
	}
	if extra := calls(judge.Options{Require: []spec.Level{spec.Canonical}}, testport.Length64Aligned) - sound; extra > 0 {
		t.Errorf("%d requests went to a level that is not required", extra)
	}
}
