// Command yardstick measures our column codecs against Prometheus's chunkenc:
// on the same values, in the same run, on one core.
package main

import (
	"flag"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/synthetic/scenario"
	"github.com/tickproof/tickproof/internal/table"
)

// target is how many times chunkenc's speed a format aims for; 0 is no aim.
type target struct {
	format string
	ratios [2]float64
}

var targets = []target{
	{"tickpack-price", [2]float64{8, 9}},
	{"gorilla-xor", [2]float64{4.5, 2.5}},
	{"gorilla-prometheus", [2]float64{2, 2}},
	{format: "tickpack-time"},
	{format: "tickpack-size"},
}

// byPointTarget is the aim of the appender and the iterator, which work as chunkenc's do.
var byPointTarget = target{"gorilla-prometheus", [2]float64{2, 2}}

const (
	// Without a grid, a format aims for this share of its fallback's encoding speed.
	noGridTarget   = 0.8
	noGridScenario = "adversarial-noise"
)

type options struct {
	rounds  int
	formats []string
	verbose bool
}

func main() {
	o := options{rounds: 150}
	quick := flag.Bool("quick", false, "time every chunk 15 times, not 150")
	flag.Func("format", "measure only these `formats`, separated by commas", func(list string) error {
		o.formats = append(o.formats, strings.Split(list, ",")...)
		return nil
	})
	flag.BoolVar(&o.verbose, "v", false, "add a row for each scenario")
	flag.Parse()
	if *quick {
		o.rounds = 15
	}
	if flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}
	runtime.GOMAXPROCS(1)
	if err := run(os.Stdout, o); err != nil {
		fmt.Fprintln(os.Stderr, "yardstick:", err)
		os.Exit(2)
	}
}

// match is a row of the table: contenders in pairs, a pair for each scenario.
type match struct {
	target
	versus       string
	scenarios    []string
	ours, theirs []*contender
}

func run(w io.Writer, o options) error {
	matches, err := newMatches(o.formats)
	if err != nil {
		return err
	}
	runtime.GC()
	for range o.rounds {
		for _, m := range matches {
			for i := range m.ours {
				for _, c := range []*contender{m.ours[i], m.theirs[i]} {
					if err := c.round(); err != nil {
						return err
					}
				}
			}
		}
	}
	out := table.Table{Header: []string{"format", "against", "encode", "aim", "decode", "aim", "ns/point", "theirs"}}
	for _, m := range matches {
		out.Rows = append(out.Rows, m.row())
		for i, name := range m.scenarios {
			if o.verbose && len(m.scenarios) > 1 {
				out.Rows = append(out.Rows, match{target: target{format: "- " + name}, ours: m.ours[i : i+1], theirs: m.theirs[i : i+1]}.row())
			}
		}
	}
	if err := out.Terminal(w); err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, "\nSpeed ratios: the geometric mean over the clean grid scenarios, each %d chunks of %d points\n"+
		"at their best of %d rounds. ns/point is to encode, then to decode.\n", chunks, chunkPoints, o.rounds)
	return err
}

func (m match) row() []string {
	row := []string{m.format, m.versus}
	for direction, aim := range m.ratios {
		ratio := meanTime(m.theirs, direction) / meanTime(m.ours, direction)
		verdict := "-"
		switch {
		case aim > ratio:
			verdict = fmt.Sprintf("%gx missed", aim)
		case aim > 0:
			verdict = fmt.Sprintf("%gx", aim)
		}
		row = append(row, fmt.Sprintf("%.2fx", ratio), verdict)
	}
	for _, side := range [][]*contender{m.ours, m.theirs} {
		row = append(row, fmt.Sprintf("%.2f, %.2f", meanTime(side, encode), meanTime(side, decode)))
	}
	return row
}

func newMatches(only []string) ([]match, error) {
	for _, name := range only {
		if !slices.ContainsFunc(targets, func(t target) bool { return t.format == name }) {
			return nil, fmt.Errorf("no yardstick for the format %q", name)
		}
	}
	var matches, noGrid []match
	for _, t := range targets {
		if len(only) > 0 && !slices.Contains(only, t.format) {
			continue
		}
		format, err := codec.Lookup(t.format)
		if err != nil {
			return nil, err
		}
		m := match{target: t, versus: "chunkenc"}
		for _, s := range scenario.All() {
			if s.Clean() {
				if err := m.add(s, format, theirContender); err != nil {
					return nil, err
				}
			}
		}
		matches = append(matches, m)
		if t.format == byPointTarget.format {
			if m, err = byPointMatch(m); err != nil {
				return nil, err
			}
			matches = append(matches, m)
		}
		if format.PriceGrid {
			if m, err = noGridMatch(format); err != nil {
				return nil, err
			}
			noGrid = append(noGrid, m)
		}
	}
	return append(matches, noGrid...), nil
}

// byPointMatch repeats a match of whole slices with the appender and the iterator.
// Both sides get their own copy of the points and their own timings.
func byPointMatch(whole match) (match, error) {
	m := match{target: byPointTarget, versus: whole.versus, scenarios: whole.scenarios}
	m.format += ", by point"
	for _, c := range whole.ours {
		ours, err := byPointContender(slices.Concat(c.inputs[encode]...))
		if err != nil {
			return m, fmt.Errorf("%s: %w", m.format, err)
		}
		theirs, err := theirContender(slices.Concat(c.inputs[encode]...))
		if err != nil {
			return m, fmt.Errorf("%s: %w", m.versus, err)
		}
		m.ours, m.theirs = append(m.ours, ours), append(m.theirs, theirs)
	}
	return m, nil
}

func noGridMatch(format *codec.Format) (match, error) {
	m := match{target: target{format.Name + ", no grid", [2]float64{encode: noGridTarget}}, versus: format.Fallback}
	fallback, err := codec.Lookup(format.Fallback)
	if err != nil {
		return m, err
	}
	s, err := scenario.Lookup(noGridScenario)
	if err != nil {
		return m, err
	}
	// Both get a column of their own, so that neither warms the cache for the other.
	err = m.add(s, format, func([]byte) (*contender, error) {
		values, _ := columnFor(fallback, s.Generate(chunks*chunkPoints))
		return ourContender(fallback, values)
	})
	return m, err
}

func (m *match) add(s scenario.Scenario, format *codec.Format, rival func(points []byte) (*contender, error)) error {
	values, points := columnFor(format, s.Generate(chunks*chunkPoints))
	ours, err := ourContender(format, values)
	if err != nil {
		return fmt.Errorf("%s on %s: %w", format.Name, s.Name, err)
	}
	theirs, err := rival(slices.Clone(points))
	if err != nil {
		return fmt.Errorf("%s on %s: %w", m.versus, s.Name, err)
	}
	m.scenarios, m.ours, m.theirs = append(m.scenarios, s.Name), append(m.ours, ours), append(m.theirs, theirs)
	return nil
}
