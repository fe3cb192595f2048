// Package limits finds the limits of a port by round trips: for each way in which an input
// can be extreme, the last size that comes back, and what the port does past it.
package limits

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/claims"
	"github.com/tickproof/tickproof/internal/port"
	"github.com/tickproof/tickproof/internal/safetext"
	"github.com/tickproof/tickproof/internal/synthetic/series"
	"github.com/tickproof/tickproof/vectors"
)

// Behaviour is what a port does with an input.
type Behaviour string

// The behaviours.
const (
	Kept    Behaviour = "kept"
	Refused Behaviour = "refused"
	Crashed Behaviour = "crashed" // or hung, or broke down in another way
	Changed Behaviour = "changed"
	// Unreadable means that the encoder took the input, and the decoder rejected its stream.
	Unreadable Behaviour = "unreadable"
)

var behaviourPhrases = map[Behaviour]string{
	Refused:    "are refused",
	Crashed:    "make the port crash or hang",
	Changed:    "come back wrong, with no error",
	Unreadable: "are encoded with no error, and then cannot be decoded",
}

// Edge is where a port stops keeping its input.
type Edge struct {
	// Claim, as KEY=VALUE, admits the last input before the edge and none past it.
	Claim string
	// Inputs names those past the edge, as in "times from 2^31", and Past is what the port does with them.
	Inputs string
	Past   Behaviour
	// Says is the port's own message, if it gave one.
	Says string
	// Rule is the one that the port breaks unless it makes the claim.
	Rule string
	// First is the first input past the edge.
	First Input
	// Confirmations is the number of sizes past the edge that were tried and fared alike.
	Confirmations int

	topic        string
	inside, past []Input
}

func (e Edge) String() string { return e.Inputs + " " + behaviourPhrases[e.Past] }

// WithMessage describes the edge, with what the port says there.
func (e Edge) WithMessage() string {
	if e.Says == "" {
		return e.String()
	}
	return e.String() + " (" + e.Says + ")"
}

// IsRefusal reports whether the port cleanly turns down what lies past the edge.
func (e Edge) IsRefusal() bool { return e.Past == Refused }

// IsFault reports whether the port loses data or breaks down past the edge.
func (e Edge) IsFault() bool { return !e.IsRefusal() }

// Key returns that of the edge's claim.
func (e Edge) Key() string {
	key, _, _ := strings.Cut(e.Claim, "=")
	return key
}

// Result is what was found out about one format of a port.
type Result struct {
	Edges []Edge
	// Holes describe single inputs that fare worse than those on both sides of them. Each is a fault, and no limit.
	Holes []string
	// Unlimited name the ways in which inputs were extreme without meeting an edge of their own.
	Unlimited []string
	// Incomplete says why the search stopped early, if it did.
	Incomplete string
}

// Options steer the search.
type Options struct {
	// Bounds hold every input that is sent.
	Bounds claims.Limits
	// MostRows is the longest input to try; [vectors.MaxRows] if zero.
	MostRows int
	// MostHangs is the number of time-outs at which the search stops; 1 if zero.
	MostHangs int
	// Deadline, if set, is when the search stops.
	Deadline time.Time
}

// ErrNothingKept means that there is no inside to search outwards from.
var ErrNothingKept = errors.New("no ordinary input comes back whole")

type prober struct {
	maker
	Options
	ctx   context.Context
	port  port.Port
	hangs int
	err   error // set if the port cannot be asked any more
}

// trial is one round trip.
type trial struct {
	Input
	behaviour Behaviour
	says      string
}

type hole struct {
	trial
	topic       string
	pastRefusal bool
}

// Find searches a port's limits in one format, which is named as the port declares it.
func Find(ctx context.Context, p port.Port, format *codec.Format, o Options) (*Result, error) {
	pr := &prober{maker: maker{format: format, known: o.Bounds}, Options: o, ctx: ctx, port: p}
	if err := pr.findOrdinary(); err != nil {
		return nil, cmp.Or(pr.err, err)
	}
	result := &Result{}
	var holes []hole
	var topics []string
	for _, d := range pr.dimensions(cmp.Or(o.MostRows, vectors.MaxRows)) {
		if d.costly && pr.known.MaxCount < int(d.least) {
			continue
		}
		top := d.reach(pr.allows)
		if top <= d.least {
			continue
		}
		s := survey{d, pr, map[uint64]trial{}, map[uint64]Input{}}
		edges := s.edges(top)
		if pr.err != nil {
			return nil, pr.err
		}
		if pr.gaveUp() {
			result.Incomplete = fmt.Sprintf("the search stopped at %s, as the port hangs or takes too long", d.topic)
			break
		}
		result.Edges, holes = append(result.Edges, edges...), append(holes, s.holes(edges)...)
		if !slices.Contains(topics, d.topic) {
			topics = append(topics, d.topic)
		}
		for _, edge := range edges {
			pr.known = pr.known.Narrowed(edge.Claim)
		}
		if d.name == "repeating" && len(edges) == 0 && pr.roundTrip(d.inputs(1)[0]).behaviour == Kept {
			pr.leastGap = 0
		}
	}
	pr.conclude(result, topics, holes)
	return result, pr.err
}

// origins are today in four units, and then times for ports with a narrower range.
var origins = []int64{series.Start, series.Start * 1e3, series.Start * 1e6, series.Start * 1e9, 1e9, 1e4, 100, 1}

// findOrdinary looks for a time and a count of rows that the port keeps.
func (p *prober) findOrdinary() error {
	p.leastGap = 1
	counts := []int{4, 128, 1024}
	if p.format.Schema.IsText() {
		counts = []int{4 * len(record)}
	}
	var first trial
	for _, rows := range counts {
		for _, origin := range origins {
			p.rows = min(max(rows, p.Bounds.MinCount), p.Bounds.MaxCount, vectors.MaxRows)
			p.origin = min(max(origin, p.Bounds.TimeMin), p.Bounds.TimeMax)
			for _, in := range slices.DeleteFunc(p.counted(p.rows), func(in Input) bool { return !p.allows(in) }) {
				t := p.roundTrip(in)
				if t.behaviour == Kept {
					return nil
				}
				if first.behaviour == "" {
					first = t
				}
			}
		}
	}
	if first.behaviour == "" {
		return fmt.Errorf("%w: the claims leave none", ErrNothingKept)
	}
	return fmt.Errorf("%w: %s", ErrNothingKept, p.describe(first))
}

func (p *prober) gaveUp() bool {
	return p.err != nil || p.hangs >= max(p.MostHangs, 1) || !p.Deadline.IsZero() && time.Now().After(p.Deadline)
}

func excludes(l claims.Limits, in Input) bool { return l.Outside(in.Values, in.Params) != "" }

func (p *prober) allows(in Input) bool { return !excludes(p.Bounds, in) }

// only returns the limits of one claim alone.
func (m *maker) only(claim string) claims.Limits { return claims.Set{}.For(m.format).Narrowed(claim) }

func (p *prober) roundTrip(in Input) trial {
	encoded := p.call(codec.Encode, in.Values, in)
	if encoded.Status != port.OK {
		return failed(in, encoded, Refused)
	}
	decoded := p.call(codec.Decode, encoded.Payload, in)
	switch {
	case decoded.Status != port.OK:
		return failed(in, decoded, Unreadable)
	case !bytes.Equal(decoded.Payload, in.Values):
		return trial{in, Changed, ""}
	}
	return trial{in, Kept, ""}
}

func failed(in Input, outcome port.Outcome, ifRejected Behaviour) trial {
	says := safetext.Clip(outcome.Message, 200)
	if outcome.Status.Faulted() {
		return trial{in, Crashed, says}
	}
	return trial{in, ifRejected, says}
}

func (p *prober) call(op codec.Op, payload []byte, in Input) (outcome port.Outcome) {
	if p.gaveUp() {
		return port.Outcome{Status: port.Timeout}
	}
	outcome, p.err = p.port.Call(p.ctx, port.Request{
		Op: op, Format: p.format, Payload: payload, Params: p.format.ParamsFor(op, in.Params), ResultBytes: len(in.Values),
	})
	if outcome.Status == port.Timeout {
		p.hangs++
	}
	return outcome
}
