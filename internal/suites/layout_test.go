package suites_test

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/sebdah/goldie/v2"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/conformance/adapter"
	"github.com/tickproof/tickproof/internal/cases/columncases"
	"github.com/tickproof/tickproof/internal/judge"
	"github.com/tickproof/tickproof/internal/layoutdoc"
	"github.com/tickproof/tickproof/internal/plain/layout"
	"github.com/tickproof/tickproof/internal/suites"
	"github.com/tickproof/tickproof/internal/testport"
	"github.com/tickproof/tickproof/spec"
	"github.com/tickproof/tickproof/vectors"
)

var randomLayouts = flag.Int("layouts", 4, "how many random layouts to try")

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func pick[T any](r *rand.Rand, options ...T) T { return options[r.IntN(len(options))] }

// randomLayout draws options until they make a valid layout.
func randomLayout(r *rand.Rand) layout.Layout {
	for {
		l := layout.Layout{BitOrder: pick(r, layout.BitOrders...), Padding: pick(r, layout.Paddings...)}
		rows := r.IntN(4)
		if rows != 0 {
			l.Times = randomTimes(r)
		}
		if rows != 1 {
			l.Values = &layout.Values{
				Control: pick(r, layout.Controls...), LeadingZeros: pick(r, layout.Leads...), Length: pick(r, layout.Lengths...),
				FirstWindow: pick(r, layout.FirstWindows...), Window: pick(r, layout.Windows...),
				Slack: pick(r, nil, new(r.IntN(30))), ImpliedWindow: r.IntN(6) == 0,
			}
		}
		l.Head = randomHead(r, l)
		l.End = pick(r, layout.End{}, layout.End{Value: "7ff8000000000001"}, layout.End{Marker: strings.Repeat("1", 40) + "0"},
			layout.End{Marker: "10" + strings.Repeat("0", 10)})
		l.Empty = pick(r, "", "", "", layout.EmptyNoBytes, layout.EmptyHeadOnly, "1111 0000 1")
		l.Unknown = pick(r, nil, nil, nil, nil, []string{layout.OptionEmpty}, []string{layout.OptionBucket(1)},
			[]string{layout.OptionLength})
		if l.Validate() == nil {
			return l
		}
	}
}

func randomTimes(r *rand.Rand) *layout.Times {
	times := &layout.Times{InitialDelta: pick[int64](r, 0, 60), WrapAt32Bits: r.IntN(6) == 0}
	sign := pick(r, layout.Signs...)
	for bits := 2 + r.IntN(8); bits < 24; bits += 2 + r.IntN(8) {
		b := layout.Bucket{Bits: bits, Sign: sign}
		if least, greatest := b.Limits(); r.IntN(4) == 0 {
			b.Range = &layout.Range{Min: least + 1, Max: greatest - 1}
		}
		times.Buckets = append(times.Buckets, b)
	}
	times.Buckets = append(times.Buckets, layout.Bucket{Bits: pick(r, 24, 32, 64), Sign: pick(r, sign, layout.TwosComplement)})
	return times
}

func randomHead(r *rand.Rand, l layout.Layout) (head []layout.HeadField) {
	for _, field := range layout.Fields {
		f := layout.HeadField{Field: field, Coding: pick(r, layout.Fixed, layout.Fixed, pick(r, layout.Codings...))}
		if f.Coding == layout.Fixed || f.Coding == layout.LittleEndian {
			f.Bits = pick(r, 14, 16, 31, 32, 64, 64)
		}
		switch field {
		case layout.Constant:
			f = pick(r, layout.HeadField{Field: field, Hex: "0a10"}, layout.HeadField{Field: field, Pattern: "101"})
		case layout.FirstDelta:
			f.KeepsInitialDelta = r.IntN(4) == 0
		case layout.Start:
			f.Source = pick(r, layout.StartGiven, pick(r, layout.StartSources...))
		}
		if l.Head = append(slices.Clone(head), f); r.IntN(2) > 0 && l.Validate() == nil {
			head = l.Head
		}
	}
	return head
}

func TestRandomLayoutsPassTheirOwnSuites(t *testing.T) {
	for seed := range uint64(*randomLayouts) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			l := randomLayout(rand.New(rand.NewPCG(seed, 12)))
			t.Logf("%s", must(json.Marshal(l)))
			suite := must(suites.OfLayout("private", l))
			document := must(layoutdoc.Document(t.Context(), suite.Format))
			if rules := suite.Format.Layout.Rules(); len(document.Rules) != len(rules) {
				t.Errorf("the document states %d rules, and the layout has %d", len(document.Rules), len(rules))
			}
			cases, _ := derive(t, suite.Format)
			for index := range uint64(100) {
				cases = append(cases, suite.Hints.Case(suite.Format, seed, index))
			}
			target := testport.ConnectBy(t, adapter.InProcess(adapter.Of(suite.Format), 0), judge.Catalog{suite})
			report := must(judge.Run(t.Context(), target, judge.Options{Vectors: cases}))
			// Few cases are left where the coding of a new window is unknown.
			tooFew := report.Totals.Passed < 300 && !slices.Contains(l.Unknown, layout.OptionLength)
			if !report.Passed || report.Totals.Skipped > 0 || tooFew {
				at := slices.IndexFunc(report.Cases, func(r judge.Result) bool { return r.Status != judge.Pass })
				t.Errorf("%+v, as in %+v", report.Totals, report.Cases[max(0, at)])
			}
		})
	}
}

// derive returns a format's cases, and the MUST rules that none of them exercises.
func derive(t *testing.T, f *codec.Format) (cases []*vectors.Case, untested []string) {
	t.Helper()
	corpus := columncases.Derive(f)
	cases, err := corpus.Cases()
	if err != nil {
		t.Fatalf("%.1500s", err)
	}
	rules := f.Layout.Rules()
	for rule := range corpus.Exercised {
		if !slices.Contains(rules, rule) {
			t.Errorf("a case exercises %s, which the layout does not list", rule)
		}
	}
	for _, id := range rules {
		if rule, found := spec.FindRule(id); !found {
			t.Errorf("no document states %s", id)
		} else if rule.Mandatory() && !corpus.Exercised[id] {
			untested = append(untested, id)
		}
	}
	return cases, untested
}

// outOfReach has the rules that no short input can exercise in a format.
var outOfReach = map[string][]string{
	"gorilla-beringei": {"TIME-WRAP"},     // times begin below 2^31, and deltas grow by at most that much a row
	"gorilla-tsc-2":    {"DOD-BEYOND-32"}, // +2^31 would be the end marker
}

// The cases of the named layouts are not in the corpus, so their hashes keep ids and bytes from changing unseen.
func TestCasesOfNamedLayouts(t *testing.T) {
	var pinned bytes.Buffer
	for _, named := range layout.Recorded() {
		cases, untested := derive(t, must(codec.OfLayout(named.Name, named.Layout)))
		if !slices.Equal(untested, outOfReach[named.Name]) {
			t.Errorf("%s: no case exercises %v", named.Name, untested)
		}
		hash := sha256.New()
		for _, c := range cases {
			fmt.Fprintln(hash, c.ID(), c.Params, c.Lenient, len(c.Values), len(c.Stream))
			hash.Write(c.Values)
			hash.Write(c.Stream)
		}
		fmt.Fprintf(&pinned, "%-19s %d cases %x\n", named.Name, len(cases), hash.Sum(nil)[:8])
	}
	goldie.New(t).Assert(t, "named-layouts", pinned.Bytes())
}
