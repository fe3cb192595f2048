package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tickproof/tickproof/internal/judge"
	"github.com/tickproof/tickproof/internal/port"
	"github.com/tickproof/tickproof/internal/port/process"
	builtin "github.com/tickproof/tickproof/internal/suites"
	"github.com/tickproof/tickproof/vectors"
)

// The port ends itself when it spins, so the clock only has to end a deadlock.
var limits = process.Options{Timeout: time.Minute, Memory: 512 << 20}

// suite is one format's cases.
type suite struct {
	// cases are in the order that kills soonest: the families take turns, and
	// long cases come last.
	cases []*vectors.Case
	byID  map[string]*vectors.Case
	// families has a hash of each family's cases.
	families map[string]string
	// killers are the cases that killed most recently.
	killers []*vectors.Case
}

const (
	longCase    = 16 << 10
	killersKept = 48
)

func newSuite(cases []*vectors.Case) *suite {
	s := &suite{cases: cases, byID: map[string]*vectors.Case{}, families: map[string]string{}}
	turn, taken := map[*vectors.Case]int{}, map[string]int{}
	for _, c := range cases {
		family := c.Family()
		s.byID[c.ID()] = c
		s.families[family] = digest(s.families[family], c.Kind, c.Params, c.Lenient, c.Cut, c.Damage, len(c.Values), string(c.Values), string(c.Stream))
		taken[family]++
		turn[c] = taken[family]
		if size := len(c.Values) + len(c.Stream); size > longCase {
			turn[c] = len(cases) + size
		}
	}
	slices.SortStableFunc(s.cases, func(a, b *vectors.Case) int { return cmp.Compare(turn[a], turn[b]) })
	return s
}

func (s *suite) promote(killer *vectors.Case) {
	s.killers = slices.Insert(slices.DeleteFunc(s.killers, func(c *vectors.Case) bool { return c == killer }), 0, killer)
	s.killers = s.killers[:min(len(s.killers), killersKept)]
}

// key is a hash of a family and of the code that it tests. A stored result is
// current as long as its keys are unchanged.
func (s *suite) key(t target, family string) string {
	return digest(t.format, t.only, t.code, s.families[family])
}

// suites are keyed by format.
type suites map[string]*suite

func loadSuites(mutants []*mutant) (suites, error) {
	all := suites{}
	for _, m := range mutants {
		for _, t := range m.targets {
			if all[t.format] == nil {
				cases, err := builtin.Select(builtin.Builtin(), "", []string{t.format}, nil)
				if err != nil {
					return nil, err
				}
				all[t.format] = newSuite(cases)
			}
		}
	}
	return all, nil
}

// keys returns those of every family that can kill m.
func (all suites) keys(m *mutant) (keys []string) {
	for _, t := range m.targets {
		for family := range all[t.format].families {
			keys = append(keys, all[t.format].key(t, family))
		}
	}
	slices.Sort(keys)
	return keys
}

// trial judges the mutants of one build.
type trial struct {
	suites  suites
	program string
	// control is a port without an edit, which must pass each case that kills.
	control []string
	passed  map[*vectors.Case]bool
}

// run tests a mutant with the families that it has not yet passed.
func (tr *trial) run(ctx context.Context, m *mutant, number int, earlier result) (result, error) {
	for _, t := range m.targets {
		s := tr.suites[t.format]
		if c := s.byID[earlier.Case]; c != nil {
			s.promote(c)
		}
	}
	args := []string{tr.program, strconv.Itoa(number)}
	for _, killersOnly := range []bool{true, false} {
		for _, t := range m.targets {
			s := tr.suites[t.format]
			open := map[string]bool{}
			for family := range s.families {
				open[family] = earlier.Fate != survived || !slices.Contains(earlier.Keys, s.key(t, family))
			}
			cases := map[bool][]*vectors.Case{true: s.killers, false: s.cases}[killersOnly]
			cases = slices.DeleteFunc(slices.Clone(cases), func(c *vectors.Case) bool { return !open[c.Family()] })
			killer, cause, err := firstFailure(ctx, args, t, cases)
			if err != nil {
				return result{}, err
			}
			if killer != nil {
				s.promote(killer)
				return result{Fate: killed, Case: killer.ID(), Cause: cause, Keys: []string{s.key(t, killer.Family())}}, tr.confirm(ctx, t, killer)
			}
		}
	}
	return result{Fate: survived, Keys: tr.suites.keys(m)}, nil
}

// confirm makes sure that it was the edit that failed the case.
func (tr *trial) confirm(ctx context.Context, t target, c *vectors.Case) error {
	if tr.passed[c] {
		return nil
	}
	failed, cause, err := firstFailure(ctx, tr.control, target{format: t.format}, []*vectors.Case{c})
	if failed != nil {
		return fmt.Errorf("%s fails without any edit (%s)", c.ID(), cause)
	}
	tr.passed[c] = true
	return err
}

func firstFailure(ctx context.Context, args []string, t target, cases []*vectors.Case) (*vectors.Case, judge.Cause, error) {
	if len(cases) == 0 {
		return nil, "", nil
	}
	var claims []string
	// The judge puts a round trip only to a port that has both directions.
	if t.only != "" && !slices.ContainsFunc(cases, func(c *vectors.Case) bool { return c.Kind == vectors.RoundTrip }) {
		claims = []string{"ops=" + string(t.only)}
	}
	running, err := process.Adapter(args, limits)(ctx)
	if err != nil { // it broke down before its hello, and would on any case
		return cases[0], judge.Crash, ctx.Err()
	}
	started := func(context.Context) (port.Port, error) { return running, nil }
	target, err := judge.Connect(ctx, started, builtin.Builtin(), []string{t.format}, claims)
	if err != nil {
		return nil, "", err
	}
	defer running.Close()
	report, err := judge.Run(ctx, target, judge.Options{Vectors: cases, FailFast: true})
	if report == nil {
		return nil, "", err
	}
	for _, r := range report.Cases {
		if r.Status == judge.Fail || r.Cause == judge.Unsupported { // either fails a run
			if strings.Contains(r.Message, "mutant spins") {
				r.Cause = judge.Timeout
			}
			name := strings.SplitN(r.ID, "/", 3)[2]
			return cases[slices.IndexFunc(cases, func(c *vectors.Case) bool { return c.Name == name })], r.Cause, nil
		}
	}
	// A report comes with an error if no case applied, as a few new ones may not.
	return nil, "", nil
}
