package judge

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/randomcase"
	"github.com/tickproof/tickproof/internal/shrink"
	"github.com/tickproof/tickproof/vectors"
)

// nearMisses is how many of the last inputs that passed during shrinking are kept. They
// differ least from the failure, so they clear the most conditions of suspicion.
const nearMisses = 32

// experiment asks the port about inputs that are made from one failure.
type experiment struct {
	*Inquiry
	ctx     context.Context
	budget  *Budget
	failure *Result
	passed  []*Result
	err     error
}

// Investigate shrinks a failure that was added, and finds out what its smallest input needs. It returns the
// failure on that input, or nil if the case passes on a fresh port. After an error, the result is still a real failure.
func (q *Inquiry) Investigate(ctx context.Context, budget *Budget, failure *Result) (*Result, error) {
	e := &experiment{Inquiry: q, ctx: ctx, budget: budget, failure: failure}
	smallest := failure
	askable := failure.Cause != Timeout && failure.Cause != OutOfMemory || budget.AllowStalls
	if askable = askable && !budget.spent(); askable {
		budget.Restart()
		if again := e.ask(failure.input); again != nil && again.Status == Pass {
			return nil, nil
		}
		// The shrinker's own requests may have left the state that the small case needs.
		if smallest = e.shrink(false); smallest != failure {
			if budget.Restart(); !e.isAlike(e.ask(smallest.input)) && e.err == nil {
				smallest = e.shrink(true)
			}
		}
	}
	if !failure.unexplained {
		q.shrunk = append(q.shrunk, &specimen{observation: &observation{Result: smallest}, origin: &observation{Result: failure}})
		return smallest, e.err
	}
	s := &specimen{observation: q.observe(smallest), origin: q.observe(failure)}
	if e.passed = e.passed[max(0, len(e.passed)-nearMisses):]; askable {
		e.vary(s)
	}
	for _, pass := range e.passed {
		q.Add(pass)
	}
	d := q.sides[failure.op]
	d.suspect(s)
	d.specimens = append(d.specimens, s)
	return smallest, e.err
}

// ask runs the failure's check on a case. It returns nil if that cannot be done.
func (e *experiment) ask(c *vectors.Case) *Result { return e.askCheck(c, e.failure.check) }

func (e *experiment) askCheck(c *vectors.Case, check *Check) *Result {
	if e.err != nil || c == nil {
		return nil
	}
	if check.Rule != "" && c != e.failure.input && c.Kind != vectors.Refuse {
		c = new(*c)
		c.Rules = []string{check.Rule} // so that a check which chooses its cases takes this one
	}
	checks, _ := e.subject.Checks(c)
	outside := c.Kind != vectors.Reject && c != e.failure.input && e.subject.For(c).Limits.Outside(c.Values, c.Params) != ""
	if outside && !check.asGiven || !slices.Contains(checks, check) {
		return nil
	}
	results, err := e.subject.Judge(e.ctx, e.budget, c, []*Check{check})
	if e.err = err; err != nil {
		return nil
	}
	if results[0].Status == Pass && check == e.failure.check {
		e.passed = append(e.passed, &results[0])
	}
	return &results[0]
}

// isAlike reports whether a result, which may be nil, fails as the failure does, and not by a fault that is known.
func (e *experiment) isAlike(r *Result) bool {
	f := e.failure
	if r == nil || r.Status != Fail || !sameSymptom(r, f) || r.Level != f.Level || r.unexplained != f.unexplained {
		return false
	}
	if !f.unexplained {
		return slices.Equal(r.Rules, f.Rules)
	}
	return r.half == f.half && !e.Explains(r)
}

func (e *experiment) shrink(restarting bool) *Result {
	failures := map[*vectors.Case]*Result{e.failure.input: e.failure}
	spent := e.budget.share()
	small := shrink.Until(e.subject.Format, e.failure.input, func(candidate *vectors.Case) bool {
		if restarting {
			e.budget.Restart()
		}
		r := e.ask(candidate)
		if !e.isAlike(r) {
			return false
		}
		failures[candidate] = r
		return true
	}, func() bool { return e.err != nil || spent() })
	return failures[small]
}

// vary changes the smallest input in one respect at a time.
func (e *experiment) vary(s *specimen) {
	c := s.input
	format := e.subject.For(c).Format
	schema := format.Schema
	rows := schema.Rows(c.Values)
	if schema.IsText() || rows == 0 || rows > measuredRows || c.Recorded || c.Kind == vectors.Valid {
		return
	}
	with := func(values []byte) *vectors.Case {
		changed := randomcase.FromInput(format, values, c.Params)
		if changed == nil || changed.Kind == vectors.Refuse || e.budget.spent() {
			return nil
		}
		if changed.Name = c.Name; c.Kind == vectors.RoundTrip {
			changed.Kind, changed.Stream = vectors.RoundTrip, nil
		}
		return changed
	}
	stillFails := func(values []byte) bool {
		r := e.ask(with(values))
		if e.isAlike(r) {
			s.variations = append(s.variations, e.observe(r))
		}
		return e.isAlike(r)
	}

	var idle []int
	for i, column := range schema.Columns() {
		if len(schema.Columns()) > 1 && stillFails(ordinary(format, c, c.Values, i, 0)) && stillFails(ordinary(format, c, c.Values, i, 1)) {
			idle, s.idleColumns = append(idle, i), append(s.idleColumns, column.Name)
		}
	}
	if len(idle) > 0 && len(idle) < len(schema.Columns()) {
		s.observed = append(s.observed, "It still fails with ordinary numbers in the column "+strings.Join(s.idleColumns, " or ")+".")
	}
	tidy := func(values []byte) []byte {
		for _, i := range idle[:min(len(idle), len(schema.Columns())-1)] {
			values = ordinary(format, c, values, i, 0)
		}
		return values
	}
	stillFails(tidy(withOneMoreRow(schema, c.Values)))

	// A repeated row takes a bit or two, so these move the later rows through a byte.
	const shifts = 8
	asked, passed := 0, 0
	for copies := 1; copies <= shifts && rows > 1; copies++ {
		if r := e.ask(with(tidy(append(bytes.Repeat(c.Values[:schema.RowBytes()], copies), c.Values...)))); r != nil && r.Status != Skip {
			if asked++; r.Status == Pass {
				passed++
			}
		}
	}
	if passed > 0 {
		s.observed = append(s.observed, fmt.Sprintf("The position matters: it passed in %d of %d tries with 1 to %d copies "+
			"of the first row put in front.", passed, asked, shifts))
	}
	e.tryOtherHalf(s)
}

// tryOtherHalf gives the port our stream of an input that it encodes wrongly, or the input of a stream that it misreads.
func (e *experiment) tryOtherHalf(s *specimen) {
	other, sentence := decodeCheck, "The decoder reads the correct stream of this input correctly."
	if s.op == codec.Decode {
		other, sentence = encodeCheck, "The encoder writes a correct stream for these rows."
	}
	if r := e.askCheck(s.input, other); r != nil && r.Status == Pass {
		s.observed = append(s.observed, sentence)
	}
}

// ordinary returns values with one column replaced by numbers such as every port
// handles. There are two choices of those, 0 and 1.
func ordinary(format *codec.Format, c *vectors.Case, values []byte, column, choice int) []byte {
	schema, values := format.Schema, slices.Clone(values)
	kind := schema.Columns()[column].Type
	first := int64(3 + 4*choice)
	if kind == codec.Time {
		first, _ = c.Params.Int(codec.ParamStart, 1_500_000_000)
		first += int64(1 + choice)
	}
	for row := range schema.Rows(values) {
		word := kind.Wrap(uint64(first + int64(row*choice)))
		switch {
		case kind == codec.Time:
			word = uint64(first + int64(row*(1+choice)))
		case kind.Float != nil && kind.Bits == 32:
			word = uint64(math.Float32bits(float32(word)))
		case kind.Float != nil:
			word = math.Float64bits(float64(word))
		}
		if schema.IsNull(values, row, column) {
			schema.ClearNull(values, row, column)
		}
		schema.SetWord(values, row, column, word)
	}
	return values
}

// withOneMoreRow repeats the last row, at a later time.
func withOneMoreRow(schema *codec.Schema, values []byte) []byte {
	last := schema.Rows(values) - 1
	longer := slices.Concat(values, values[last*schema.RowBytes():])
	if column := schema.Find(codec.RoleTime); column >= 0 {
		time := schema.Word(values, last, column)
		schema.SetWord(longer, last+1, column, time+max(1, time-schema.Word(values, max(last-1, 0), column)))
	}
	return longer
}
