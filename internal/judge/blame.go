package judge

import (
	"math"
	"slices"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/spec"
)

// Blame settles the broken rule of each failure that could break several.
//
// A wrong row exercises many rules, and most are innocent: the port passes other
// cases that exercise them. So the rule that explains the most failures with the
// fewest passes takes its failures, then the next takes those left, and so on.
// Corpus cases that were not run count as passes. A run of a few cases shows too
// little for that, so there a failure takes the rule that its case was made for,
// if it can. Blame never changes a status.
func Blame(results []Result) {
	const fewChecks = 64
	checks := map[string]int{}
	for _, r := range results {
		checks[r.Format]++
	}
	for i := range results {
		if r := &results[i]; checks[r.Format] <= fewChecks && r.suspects[r.target] > earlier*targetBonus {
			r.suspects = suspects{r.target: atTheField}
		}
	}
	blameModels(results)
	BlameAmong(results, func(s *Suite) Background { return s.background() })
}

// blameModels handles a wrong probability, which shows only some decisions later
// and so in any field. Those fields' own rules would send a porter astray.
func blameModels(results []Result) {
	const scattered = 4
	fields := map[*Suite][]string{}
	for _, r := range results {
		if r.diverged && !slices.Contains(fields[r.suite], r.Rules[0]) {
			fields[r.suite] = append(fields[r.suite], r.Rules[0])
		}
	}
	for i, r := range results {
		if rule := r.suite.Format.ModelRule; len(fields[r.suite]) >= scattered && (r.diverged || r.suspects[rule] > 0) {
			results[i].suspects = suspects{rule: atTheField}
		}
	}
}

// BlameAmong is [Blame] for failures that were not drawn from the corpus. How rare
// a rule is must be measured on cases like those that failed.
func BlameAmong(results []Result, background func(*Suite) Background) {
	type direction struct {
		suite *Suite
		op    codec.Op
	}
	open := map[direction][]*Result{}
	unpassed := map[direction]map[string]bool{}
	for i := range results {
		r := &results[i]
		d := direction{r.suite, r.op}
		if len(r.suspects) > 0 && r.SameAs == "" {
			open[d] = append(open[d], r)
		}
		if r.Status != Pass && (r.Cause != WrongBytes) {
			if unpassed[d] == nil {
				unpassed[d] = map[string]bool{}
			}
			unpassed[d][r.name] = true
		}
	}
	blamed := map[string][]string{}
	for d, failures := range open {
		passes := map[string]float64{}
		for _, c := range background(d.suite) {
			if !unpassed[d][c.name] && (d.op == codec.Decode || c.encoded) {
				for _, rule := range c.rules {
					passes[rule]++
				}
			}
		}
		shareOut(slices.Clone(failures), passes)
		for _, r := range failures {
			blamed[r.ID] = r.Rules
		}
	}
	for i, r := range results {
		if rules := blamed[r.SameAs]; rules != nil {
			results[i].Rules = rules
		}
	}
}

// ShrunkFrom tells [Blame] that a failure is the minimal form of another. Its rule
// is then one that both exercise, and hardly one of the rows that only lead up to the fault.
func (r *Result) ShrunkFrom(found *Result) {
	const unlikely = 0.02
	narrowed := suspects{}
	for rule, weight := range r.suspects {
		if weight <= earlier || found.suspects[rule] == 0 {
			weight *= unlikely
		}
		narrowed[rule] = weight
	}
	r.suspects = narrowed
}

// Explains reports whether another failure may well break the rule that [Blame]
// gave this one.
func (r *Result) Explains(other *Result) bool {
	if r.Format != other.Format || r.op != other.op || r.Level != other.Level && other.Level != spec.Hardened {
		return false
	}
	if len(r.suspects) == 0 || len(other.suspects) == 0 {
		return slices.Equal(r.Rules, other.Rules)
	}
	rule := r.Rules[len(r.Rules)-1]
	if other.Cause != WrongData {
		return r.Cause == other.Cause && other.suspects[rule] > 0 // it shows no place
	}
	return other.suspects[rule] > earlier*targetBonus || other.suspects[rule] >= r.suspects[rule]
}

// share is the failures that one rule takes.
type share struct {
	rule      string
	failures  []*Result
	precision float64
}

func shareOut(failures []*Result, passes map[string]float64) {
	var shares []*share
	for len(failures) > 0 {
		best := likeliestShare(failures, passes)
		shares = append(shares, best)
		failures = slices.DeleteFunc(failures, func(r *Result) bool { return r.suspects[best.rule] > 0 })
	}
	for i, s := range shares {
		if j := slices.IndexFunc(shares[i+1:], s.explainedBy); j >= 0 {
			later := shares[i+1+j]
			later.failures = append(later.failures, s.failures...)
			continue
		}
		for _, r := range s.failures {
			r.Rules = rulesOf(r.Cause, s.rule)
		}
	}
}

func likeliestShare(failures []*Result, passes map[string]float64) *share {
	counts, weights := map[string]float64{}, map[string]float64{}
	for _, r := range failures {
		for rule, weight := range r.suspects {
			counts[rule]++
			weights[rule] += weight
		}
	}
	// The 1 keeps a rule that a single case exercises from looking certain.
	precision := func(rule string) float64 { return counts[rule] / (counts[rule] + passes[rule] + 1) }
	scores := suspects{}
	for rule := range counts {
		scores[rule] = math.Pow(precision(rule), 1.5) * weights[rule]
	}
	rule := scores.likeliest()
	taken := slices.DeleteFunc(slices.Clone(failures), func(r *Result) bool { return r.suspects[rule] == 0 })
	return &share{rule, taken, precision(rule)}
}

// explainedBy reports whether a rule that mostly holds is a needless second
// explanation, as another that is broken anyway covers its failures as closely.
func (s *share) explainedBy(other *share) bool {
	farther := func(r *Result) bool { return r.suspects[other.rule]*targetBonus < r.suspects[s.rule] }
	return s.precision < 0.5 && 2*len(other.failures) >= len(s.failures) && !slices.ContainsFunc(s.failures, farther)
}
