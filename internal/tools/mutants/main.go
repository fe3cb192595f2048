// Mutants scores the corpus: it makes one small edit at a time in our codecs,
// builds the result as a port, and sees whether the corpus fails it.
// docs/mutants.md describes the method.
package main

import (
	"context"
	_ "embed"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/tickproof/tickproof/vectors"
)

//go:embed survivors.txt
var survivorsText string

type options struct {
	packages, match, results      string
	seed, skip, percent, findings int
	fuzz                          time.Duration
	survivors, list               bool
}

func main() {
	var o options
	flag.StringVar(&o.packages, "packages", "", "mutate only these `folders`, as in codec/gorilla,codec/internal/xor")
	flag.StringVar(&o.match, "match", "", "try only the mutants whose id contains this `text`")
	flag.IntVar(&o.percent, "percent", 20, "the share of all mutants to draw")
	flag.IntVar(&o.skip, "skip", 0, "leave out the mutants that this `percent` draws, and draw from the rest")
	flag.IntVar(&o.findings, "findings", 5, "the `percent` of killed mutants that get a whole run, to count their findings")
	flag.DurationVar(&o.fuzz, "fuzz", 6*time.Second, "fuzz each survivor for this `time`, to test that it is harmless")
	flag.IntVar(&o.seed, "seed", 21, "the seed of the draw")
	flag.BoolVar(&o.survivors, "survivors", false, "try only the mutants that survived last time")
	flag.BoolVar(&o.list, "list", false, "print the mutants instead of trying them")
	flag.StringVar(&o.results, "results", ".mutants/results.jsonl", "the `file` that keeps results between runs")
	flag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	passed, err := run(ctx, o)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "mutants:", err)
		os.Exit(2)
	}
	if !passed {
		os.Exit(1)
	}
}

func run(ctx context.Context, o options) (passed bool, err error) {
	if flag.NArg() > 0 {
		return false, fmt.Errorf("unexpected argument %q; -help lists the flags", flag.Arg(0))
	}
	reasons, err := parseReasons(survivorsText)
	if err != nil {
		return false, err
	}
	p, err := loadProgram(ctx)
	if err != nil {
		return false, err
	}
	kept, err := openResults(o.results)
	if err != nil {
		return false, err
	}
	defer func() { err = errors.Join(err, kept.log.Close()) }()
	all := p.mutants()
	drawn, err := o.draw(all, kept)
	if err != nil {
		return false, err
	}
	if o.list {
		for _, m := range drawn {
			fmt.Println(m.id)
		}
		return true, nil
	}
	p.findingsPercent, p.fuzzTime = o.findings, o.fuzz
	if err := p.try(ctx, drawn, kept); err != nil {
		return false, err
	}
	s := newScore(all, drawn, kept.latest, reasons)
	s.print(os.Stdout)
	fmt.Printf("drawn from %d with -seed %d -skip %d -percent %d, against corpus %s\n", len(all), o.seed, o.skip, o.percent, vectors.Version(vectors.Corpus()))
	whole := o.packages == "" && o.match == "" && !o.survivors
	return len(s.problems) == 0 && (!whole || s.total.percent() >= leastPercent), nil
}

// draw takes or leaves each mutant by a hash of its id, so that a change to one
// line does not redraw the others.
func (o options) draw(all []*mutant, kept *results) ([]*mutant, error) {
	packages := strings.FieldsFunc(o.packages, func(r rune) bool { return r == ',' })
	for _, dir := range packages {
		if !slices.ContainsFunc(all, func(m *mutant) bool { return m.file.dir() == dir }) {
			return nil, fmt.Errorf("no format reaches a package %q", dir)
		}
	}
	drawn := slices.DeleteFunc(slices.Clone(all), func(m *mutant) bool {
		lot, _ := strconv.ParseInt(digest(o.seed, m.id), 16, 64)
		place := int(lot%100) - o.skip
		return place < 0 || place >= o.percent || !strings.Contains(m.id, o.match) ||
			len(packages) > 0 && !slices.Contains(packages, m.file.dir()) ||
			o.survivors && kept.latest[m.id].Fate != survived
	})
	if len(drawn) == 0 {
		return nil, errors.New("the flags select no mutant")
	}
	return drawn, nil
}

// try builds and judges each mutant that has no result for today's code and corpus.
func (p *program) try(ctx context.Context, mutants []*mutant, kept *results) error {
	suites, err := loadSuites(mutants)
	if err != nil {
		return err
	}
	open := slices.DeleteFunc(slices.Clone(mutants), func(m *mutant) bool {
		r := kept.latest[m.id]
		return r.isCurrent(m, suites) && !p.lacksFindings(m, r) && !p.lacksFuzzing(r)
	})
	if len(open) == 0 {
		return nil
	}
	dir, err := os.MkdirTemp("", "tickproof-mutants-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }() // the system cleans up after a failure here
	program, unedited := filepath.Join(dir, "mutant.exe"), filepath.Join(dir, "control.exe")
	if output, err := compile(ctx, open[0].file, string(open[0].file.text), unedited); err != nil {
		return fmt.Errorf("building the port: %w\n%s", err, output)
	}

	done := len(mutants) - len(open)
	for _, batch := range p.batches(open) {
		fmt.Fprintf(os.Stderr, "%d of %d done; next %s\n", done, len(mutants), batch[0].name)
		built, err := p.build(ctx, batch, program)
		if err != nil {
			return err
		}
		tr := trial{suites: suites, program: program, control: []string{program, "0"}, passed: map[*vectors.Case]bool{}}
		if len(batch) == 1 {
			tr.control[0] = unedited
		}
		for i, m := range batch {
			r := result{Fate: invalid, Keys: []string{codeKey(m)}}
			if built[i] != nil {
				if r, err = tr.run(ctx, m, i+1, kept.latest[m.id]); err != nil {
					return fmt.Errorf("%s: %w", m.id, err)
				}
			}
			switch args := []string{program, strconv.Itoa(i + 1)}; {
			case p.lacksFindings(m, r):
				r.Findings, err = findingsOf(ctx, args, r.Case)
			case p.lacksFuzzing(r):
				r.Fuzzed = p.fuzzTime
				r.Findings, err = p.fuzzFindings(ctx, args, m)
			}
			if err != nil {
				return fmt.Errorf("%s: %w", m.id, err)
			}
			if err := kept.add(m, r); err != nil {
				return err
			}
		}
		done += len(batch)
	}
	return nil
}
