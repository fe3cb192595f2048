package vectorgen

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/internal/judge"
	"github.com/tickproof/tickproof/internal/safetext"
)

// Recording is a codec's streams as vectors. Its notes count the inputs that
// were left out, by reason.
type Recording struct {
	Made
	LeftOut int
	// GaveUp reports that failures took so long that some inputs were not tried.
	GaveUp bool
}

// Record keeps the streams that a port writes for the sources' inputs, or
// without sources for those that the options choose.
func (s *Sources) Record(ctx context.Context, target *judge.Target, options judge.Options) (*Recording, error) {
	m := &maker{Sources: s, suites: target.Suites, named: target.Named, claimed: target.Claims}
	if !s.Empty() {
		if err := m.make(ctx); err != nil {
			return nil, err
		}
		options.Vectors = m.Cases
	}
	recorded, err := judge.Record(ctx, target, options)
	if err != nil {
		return nil, err
	}
	r := &Recording{Made: Made{recorded.Cases, m.Notes}, LeftOut: len(recorded.LeftOut)}
	r.GaveUp = slices.ContainsFunc(recorded.LeftOut, func(result judge.Result) bool { return result.Cause == judge.GaveUp })
	r.explain(recorded.LeftOut)
	return r, nil
}

const reasonsShown = 10

func (r *Recording) explain(leftOut []judge.Result) {
	var groups [][]judge.Result
	index := map[string]int{}
	for _, result := range leftOut {
		key := result.Format + " " + reason(result)
		if _, seen := index[key]; !seen {
			index[key], groups = len(groups), append(groups, nil)
		}
		groups[index[key]] = append(groups[index[key]], result)
	}
	slices.SortStableFunc(groups, func(a, b []judge.Result) int { return len(b) - len(a) })
	for _, group := range groups[:min(len(groups), reasonsShown)] {
		smallest := slices.MinFunc(group, func(a, b judge.Result) int { return cmp.Compare(a.Size, b.Size) })
		r.note("left out %d, such as %s: %s", len(group), smallest.ID, reason(smallest))
	}
	if rest := len(groups) - reasonsShown; rest > 0 {
		r.note("there are %d more reasons; `tickproof run` shows them all", rest)
	}
}

func reason(result judge.Result) string {
	if result.Failed() {
		return fmt.Sprintf("the codec breaks %s (%s)", strings.Join(result.Rules, " on "), result.Cause)
	}
	return safetext.Clip(result.Message, 200)
}
