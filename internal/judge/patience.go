package judge

import (
	"sync"
	"time"
)

// PatienceFor returns the [Options.Patience] that gets a port which fails
// everything its report in about a minute, under the default time limit.
func PatienceFor(timeout time.Duration) time.Duration { return max(20*time.Second, 2*timeout) }

// patience ends a run that is only collecting more of the same failures. Once
// it is spent, each half of each format stops at its next failure; after two
// and a half times as long, everything does. Passing cases cost nothing, so a
// sound port is always judged whole.
type patience struct {
	budget   time.Duration
	failFast bool
	known    *KnownFailures

	mu        sync.Mutex
	lost      time.Duration
	abandoned map[half]bool
	over      bool
}

type half struct {
	subject *Subject
	late    bool
}

func newPatience(budget time.Duration, failFast bool, known *KnownFailures) *patience {
	return &patience{budget: budget, failFast: failFast, known: known, abandoned: map[half]bool{}}
}

func (p *patience) charge(t *task, elapsed time.Duration) {
	failed, costly := false, false
	for _, r := range t.results {
		if r.Status == Fail && !p.known.excuses(r) {
			failed, costly = true, costly || r.Cause != WrongBytes
		}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.over = p.over || failed && p.failFast
	if costly && p.budget > 0 {
		if p.lost += elapsed; p.lost >= p.budget {
			p.abandoned[half{t.subject, t.late}] = true
		}
		p.over = p.over || p.lost >= p.budget*5/2
	}
}

func (p *patience) reasonToStop(t *task) string {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case p.over && p.failFast:
		return "not judged: the run stopped at its first failure"
	case p.over || p.abandoned[half{t.subject, t.late}]:
		return "not judged: earlier failures took too long; --keep-going judges every case"
	}
	return ""
}
