package judge

import (
	"context"
	"slices"
	"time"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/port"
	"github.com/tickproof/tickproof/vectors"
)

// Inquiry finds the distinct faults behind the failures of one format. It never changes a verdict.
//
// Some checks see which rule is broken, such as that of an invalid stream. Lost data
// only shows that one is. For that, the inquiry shrinks a few failures and varies the
// smallest inputs (experiment.go). Among the conditions that those inputs meet
// (condition.go), it takes the ones that best tell all failures from all passes (fault.go).
type Inquiry struct {
	subject *Subject
	// sides holds the evidence on the encoder, or the round trip, and that on the decoder.
	sides map[codec.Op]*side
	// named are the failures whose check saw the broken rule.
	named []*observation
	// shrunk are the smallest forms of some of those.
	shrunk []*specimen
	// usePasses are the passes of appending, reading in parts and reuse.
	usePasses []*Result
}

// side is what is known of the checks that test one half of the codec with valid data.
type side struct {
	passes, failures []*observation
	specimens        []*specimen
}

// observation is a result with the traits of its input.
type observation struct {
	*Result
	traits *traits
}

// specimen is a failure made as small as the budget allowed.
type specimen struct {
	*observation
	origin *observation
	// untested is set if no experiment was made on it.
	untested bool
	// variations are changed copies of the input that fail too, so what they lack is not needed.
	variations []*observation
	// idleColumns are those whose values make no difference.
	idleColumns []string
	observed    []string
	// suspicion is the condition that is taken for the cause until all specimens are in, if any is good enough.
	suspicion *condition
}

// NewInquiry starts an inquiry without any results.
func NewInquiry(s *Subject) *Inquiry {
	return &Inquiry{subject: s, sides: map[codec.Op]*side{codec.Encode: {}, codec.Decode: {}}}
}

// Add takes a result of [Subject.Judge] as evidence. The inquiry keeps it, and later sets the rules of a failure.
func (q *Inquiry) Add(r *Result) {
	switch {
	case r.Status == Pass && r.check.witness != 0 && r.input.Lenient == "":
		q.sides[r.op].passes = append(q.sides[r.op].passes, q.observe(r))
	case r.Status == Pass && r.check.isOfUse():
		q.usePasses = append(q.usePasses, r)
	case !r.Failed() || r.SameAs != "":
	case r.unexplained:
		q.sides[r.op].failures = append(q.sides[r.op].failures, q.observe(r))
	default:
		q.named = append(q.named, &observation{Result: r})
	}
}

func (q *Inquiry) observe(r *Result) *observation {
	if !r.ofSuite || q.subject.variant != nil {
		return &observation{r, q.subject.traitsOf(r.input)}
	}
	known, ok := q.subject.traits.Load(r.input)
	if !ok {
		known, _ = q.subject.traits.LoadOrStore(r.input, q.subject.traitsOf(r.input))
	}
	return &observation{r, known.(*traits)}
}

// Explains reports whether a failure looks like one that has been investigated.
func (q *Inquiry) Explains(r *Result) bool {
	if !r.unexplained {
		return slices.ContainsFunc(q.shrunk, func(s *specimen) bool { return s.op == r.op && slices.Equal(s.Rules, r.Rules) })
	}
	// Shrinking asks about every candidate, so only the traits under suspicion are worked out.
	suspicions := q.sides[r.op].suspicionsFor(r)
	return len(suspicions) > 0 && anyHolds(suspicions, q.subject.traitsFor(r.input, suspicions))
}

func (d *side) suspects(o *observation) bool { return anyHolds(d.suspicionsFor(o.Result), o.traits) }

// suspicionsFor returns those of the specimens that have a failure's symptom.
func (d *side) suspicionsFor(r *Result) (suspicions []condition) {
	for _, s := range d.specimens {
		if s.suspicion != nil && s.symptom == r.symptom {
			suspicions = append(suspicions, *s.suspicion)
		}
	}
	return suspicions
}

func anyHolds(conditions []condition, t *traits) bool {
	return slices.ContainsFunc(conditions, func(c condition) bool { return c.holds(t) })
}

// suspect gives a specimen the most telling of its conditions under which at least nine cases in ten fail.
func (d *side) suspect(s *specimen) {
	failures, best := append(slices.Clip(d.failures), s.observation), 0.0
	amongFailures, amongPasses := newTally(failures), newTally(d.passes)
	for _, c := range s.conditions(amongPasses) {
		failing, passing := amongFailures.count(c), amongPasses.count(c)
		if told := information(failing, len(failures), passing, len(d.passes)); failing >= 9*passing && told > best {
			s.suspicion, best = &c, told
		}
	}
}

// conditions returns those that the specimen and all its variations meet.
func (s *specimen) conditions(passes *tally) []condition {
	return slices.DeleteFunc(conditionsOf(s.traits, passes), func(c condition) bool {
		return !c.holdsForAll(s.variations) || slices.Contains(s.idleColumns, c.measure.column)
	})
}

// mostSpecimens is how many failures of each half of a codec are shrunk.
const mostSpecimens = 10

// investigateAll shrinks failures that are as unlike as possible, those of the required levels first.
func (q *Inquiry) investigateAll(ctx context.Context, budget *Budget, wanted func(*Result) bool) error {
	tries, triesInFamily := map[*Result]int{}, map[string]int{}
	for turn := range 2 * mostSpecimens {
		d := q.sides[[]codec.Op{codec.Encode, codec.Decode}[turn%2]]
		open := slices.DeleteFunc(slices.Clone(d.failures), func(o *observation) bool {
			// A failure gets a second try if it shrank into a fault that it does not have itself.
			slipped := tries[o.Result] == 1 && slices.ContainsFunc(d.specimens, func(s *specimen) bool {
				return s.origin.Result == o.Result && s.suspicion != nil
			})
			return !wanted(o.Result) || !o.unexplained || tries[o.Result] > 0 && !slipped || d.suspects(o)
		})
		if len(open) == 0 || budget.spent() {
			continue
		}
		next := slices.MinFunc(open, func(a, b *observation) int {
			if fewer := triesInFamily[a.family()] - triesInFamily[b.family()]; fewer != 0 {
				return fewer
			}
			return compareExamples(a.Result, b.Result)
		})
		tries[next.Result]++
		triesInFamily[next.family()]++
		if err := q.investigateInRun(ctx, budget, next.Result); err != nil {
			return err
		}
	}
	for _, f := range groupByRule(q.named) {
		first := slices.MinFunc(f.failures, compareObservations).Result
		if wanted(first) && f.rule != RuleStateless && !isReadable(first) && !budget.spent() {
			if err := q.investigateInRun(ctx, budget, first); err != nil {
				return err
			}
		}
	}
	return nil
}

func (o *observation) family() string { return string(o.op) + o.input.Family() }

// isReadable reports whether an input is too small to be worth shrinking.
func isReadable(r *Result) bool {
	const fewBytes = 48
	if r.input.Kind == vectors.Reject {
		return r.Size <= 4*fewBytes
	}
	return len(r.input.Values) <= fewBytes
}

func (q *Inquiry) investigateInRun(ctx context.Context, budget *Budget, failure *Result) error {
	smallest, err := q.Investigate(ctx, budget, failure)
	if smallest == nil && err == nil && failure.unexplained {
		lead := "only after earlier requests, "
		if failure.Cause.Faulted() {
			lead = "not when asked again on a fresh port, but in the run "
		}
		*failure = failure.dependent(lead)
	}
	return err
}

// groupFailures turns the failures of each format into findings.
func (r *run) groupFailures(ctx context.Context) error {
	for _, s := range r.subjects {
		var results, failures []*Result
		for i := range r.report.Cases {
			if c := &r.report.Cases[i]; c.suite == s.Suite {
				if results = append(results, c); c.Failed() && c.SameAs == "" {
					failures = append(failures, c)
				}
			}
		}
		if len(failures) == 0 {
			continue
		}
		inside, err := r.fileEdges(ctx, s, results)
		if err != nil {
			return err
		}
		q := NewInquiry(inside)
		needsPasses := slices.ContainsFunc(failures, func(c *Result) bool { return c.unexplained })
		for _, result := range results {
			if result.Finding == "" && (needsPasses || result.Failed() || result.check.isOfUse()) {
				q.Add(result)
			}
		}
		wanted := func(c *Result) bool { return r.report.Requires(c.Level) && !r.Known.excuses(*c) }
		if err := q.investigateAll(ctx, r.budgetFor(r.Port, s), wanted); err != nil {
			return err
		}
		q.File(r.report)
	}
	r.report.copyRulesToFollowers()
	return nil
}

// budgetFor shares a quarter of the run's patience among the formats, but gives each a second.
func (r *run) budgetFor(p port.Port, s *Subject) *Budget {
	if s.info.FixedInputs {
		return &Budget{}
	}
	var limit time.Duration
	if r.Patience > 0 {
		limit = max(time.Second, r.Patience/4/time.Duration(len(r.subjects)))
	}
	return NewBudget(p, limit)
}

// copyRulesToFollowers gives each failure that follows from another the rules of that one.
func (r *Report) copyRulesToFollowers() {
	for i, c := range r.Cases {
		if leader := r.find(c.SameAs); leader != nil {
			r.Cases[i].Rules = leader.Rules
		}
	}
}
