package main

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tickproof/tickproof/internal/judge"
	"github.com/tickproof/tickproof/internal/port/process"
	builtin "github.com/tickproof/tickproof/internal/suites"
	"github.com/tickproof/tickproof/spec"
	"github.com/tickproof/tickproof/vectors"
)

// findingsPatience is how long a mutant's failures may take. Some hang on every case.
const findingsPatience = 20 * time.Second

// lacksFindings reports whether a killed mutant is still due a whole run. A hash of its id chooses the sample.
func (p *program) lacksFindings(m *mutant, r result) bool {
	lot, _ := strconv.ParseInt(digest("findings", m.id), 16, 64)
	return r.Fate == killed && r.Findings == nil && int(lot%100) < p.findingsPercent
}

// findingsOf returns the ids of a killed mutant's findings, in a run of the format that killed it. The
// run leaves out the cases of more than 64 KiB, unless one of those is the killer.
func findingsOf(ctx context.Context, args []string, killer string) (ids []string, err error) {
	name, _, _ := strings.Cut(killer, "/")
	whole, err := builtin.Builtin().Find(name)
	if err != nil {
		return nil, err
	}
	suite := *whole
	suite.Cases = func() ([]*vectors.Case, error) {
		cases, err := whole.Cases()
		return slices.DeleteFunc(slices.Clone(cases), func(c *vectors.Case) bool { return len(c.Values) > 4*longCase && c.ID() != killer }), err
	}
	target, err := judge.Connect(ctx, process.Adapter(args, limits), judge.Catalog{&suite}, []string{name}, nil)
	if err != nil { // it broke down before its hello, so there is no report
		return []string{}, ctx.Err()
	}
	defer target.Port.Close()
	report, err := judge.Run(ctx, target, judge.Options{Patience: findingsPatience})
	if err != nil {
		return []string{}, ctx.Err()
	}
	ids = []string{}
	for _, f := range report.Findings {
		ids = append(ids, f.ID)
	}
	return ids, nil
}

// findingsScore counts the mutants by the most findings that they have at one level.
type findingsScore map[int]int

func (s findingsScore) add(ids []string) {
	most := 0
	for _, level := range spec.Levels() {
		atLevel := slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return !strings.Contains(id, "/"+string(level)+"/") })
		most = max(most, len(atLevel))
	}
	if most > 0 {
		s[min(most, 4)]++
	}
}

func (s findingsScore) print(w io.Writer) {
	if all := s[1] + s[2] + s[3] + s[4]; all > 0 {
		fmt.Fprintf(w, "findings: %d of %d killed mutants (%.1f%%) give one finding a level; %d give two, %d three and %d more\n",
			s[1], all, 100*float64(s[1])/float64(all), s[2], s[3], s[4])
	}
}
