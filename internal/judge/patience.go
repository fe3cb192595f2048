package judge

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"github.com/tickproof/tickproof/spec"
)

// PatienceFor returns the [Options.Patience] that gets a port which fails
// everything its report in about a minute, under the default time limit.
func PatienceFor(timeout time.Duration) time.Duration { return max(20*time.Second, 2*timeout) }

const (
	// freeFailures is how many of a batch's slowest failures do not count, if most of its cases pass.
	freeFailures = 5
	// leastFailures is how many failures a batch must have before it is given up.
	leastFailures = 3
	// largeCase is the size of values, in bytes, above which confirming a hang takes minutes.
	largeCase = 512 << 10
)

// patience hands out a run's tasks, and ends a run that is only collecting more
// of the same failures. Once failing cases have used up the budget of time, it
// gives up on each batch that keeps failing; at two and a half times the budget,
// on everything. Passing cases cost nothing, so a sound port is judged whole.
type patience struct {
	budget   time.Duration
	failFast bool
	known    *KnownFailures

	mu        sync.Mutex
	waiting   []*task
	batches   map[batch]*batchScore
	anyPassed bool
	over      bool
	// timeoutsInFamily counts across formats, which share their families of cases.
	timeoutsInFamily map[string]int
	failuresAtLevel  map[string]int
}

// batch is either the early or the late tasks of one format.
type batch struct {
	subject *Subject
	late    bool
}

// batchScore is how the tasks of a batch have gone so far.
type batchScore struct {
	passed, failed, timeouts int
	failingTime              time.Duration
	slowest                  []time.Duration // up to freeFailures, in rising order
	abandoned                bool
}

func (s *batchScore) addFailure(elapsed time.Duration) {
	s.failed++
	s.failingTime += elapsed
	s.slowest = append(s.slowest, elapsed)
	slices.Sort(s.slowest)
	s.slowest = s.slowest[max(0, len(s.slowest)-freeFailures):]
}

// lostTime is the time that counts against the budget.
func (s *batchScore) lostTime() time.Duration {
	lost := s.failingTime
	if s.passed >= s.failed {
		for _, free := range s.slowest {
			lost -= free
		}
	}
	return lost
}

func newPatience(tasks []task, budget time.Duration, failFast bool, known *KnownFailures) *patience {
	p := &patience{budget: budget, failFast: failFast, known: known, failuresAtLevel: map[string]int{}}
	p.batches, p.timeoutsInFamily = map[batch]*batchScore{}, map[string]int{}
	for i, t := range tasks {
		p.waiting = append(p.waiting, &tasks[i])
		if key := (batch{t.subject, t.late}); p.batches[key] == nil {
			p.batches[key] = &batchScore{}
		}
	}
	return p
}

func (p *patience) scoreOf(t *task) *batchScore { return p.batches[batch{t.subject, t.late}] }

// next returns the task whose turn it is, or nil at the end.
func (p *patience) next() *task {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.waiting) == 0 {
		return nil
	}
	t := p.waiting[0]
	p.waiting = p.waiting[1:]
	return t
}

// charge counts a finished task, and its time if it failed.
func (p *patience) charge(t *task, elapsed time.Duration) {
	passed, failed, costly, timedOut := false, false, false, false
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, r := range t.results {
		passed = passed || r.Status == Pass
		if r.Status == Fail && !p.known.excuses(r) && !p.mayBeListedFinding(&r) {
			failed, costly, timedOut = true, costly || r.Cause != WrongBytes, timedOut || r.Cause == Timeout
		}
	}
	p.over = p.over || failed && p.failFast
	score := p.scoreOf(t)
	switch {
	case costly && p.budget > 0:
		score.addFailure(elapsed)
		p.considerGivingUp(score)
		if timedOut {
			score.timeouts++
			p.timeoutsInFamily[t.c.Family()]++
			p.postponeLikelyHangs()
		}
	case passed:
		score.passed++
		p.anyPassed = true
	}
}

// mayBeListedFinding excuses as many failures of a level as its listed findings have. Which
// ones those are is known only after the run.
func (p *patience) mayBeListedFinding(r *Result) bool {
	level := levelOfResult(r)
	if r.SameAs != "" {
		return p.known.listedAt(r.Format+"/"+string(spec.Lossless)).cases > 0 // its leader is counted
	}
	p.failuresAtLevel[level]++
	return p.failuresAtLevel[level] <= p.known.listedAt(level).cases
}

func (p *patience) considerGivingUp(failing *batchScore) {
	var lost time.Duration
	for _, score := range p.batches {
		if p.anyPassed {
			lost += min(score.lostTime(), p.budget) // one bad batch must not end the others
		} else {
			lost += score.lostTime()
		}
	}
	if lost >= p.budget && failing.failed >= leastFailures && failing.lostTime() > 0 {
		failing.abandoned = true
	}
	p.over = p.over || lost >= p.budget*5/2
}

// postponeLikelyHangs moves back the large cases, and those that are like the
// ones that timed out, so that the others are judged before the budget is gone.
func (p *patience) postponeLikelyHangs() {
	stage := func(t *task) (stage int) {
		if t.late {
			stage += 2
		}
		if len(t.c.Values) >= largeCase {
			stage++
		}
		return stage
	}
	timeouts := func(t *task) int { return p.scoreOf(t).timeouts + p.timeoutsInFamily[t.c.Family()] }
	slices.SortStableFunc(p.waiting, func(a, b *task) int { return cmp.Or(stage(a)-stage(b), timeouts(a)-timeouts(b)) })
}

func (p *patience) reasonToStop(t *task) string {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case p.over && p.failFast:
		return "not judged: the run stopped at its first failure"
	case p.over || p.scoreOf(t).abandoned:
		return "not judged: earlier failures took too long; " + optKeepGoing.String() + " judges every case"
	}
	return ""
}
