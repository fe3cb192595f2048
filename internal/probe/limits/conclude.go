package limits

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/claims"
)

// conclude drops the edges that merely follow from others, and words the rest of the result.
func (p *prober) conclude(r *Result, topics []string, holes []hole) {
	for i := 0; i < len(r.Edges); {
		if p.followsFromOthers(r.Edges[i], r.Edges) {
			r.Edges = slices.Delete(r.Edges, i, i+1)
		} else {
			i++
		}
	}
	r.Unlimited = slices.DeleteFunc(topics, func(topic string) bool {
		return slices.ContainsFunc(r.Edges, func(e Edge) bool { return e.topic == topic })
	})
	described := map[Behaviour]string{}
	for _, h := range holes {
		explained := slices.ContainsFunc(r.Edges, func(e Edge) bool {
			return (e.Past == h.behaviour || !h.pastRefusal) && excludes(p.only(e.Claim), h.Input)
		})
		if !explained && described[h.behaviour] != h.topic {
			described[h.behaviour], r.Holes = h.topic, append(r.Holes, "among "+h.topic+", "+p.describe(h.trial))
			r.Unlimited = slices.DeleteFunc(r.Unlimited, func(topic string) bool { return topic == h.topic })
		}
	}
}

// followsFromOthers reports whether each input just past an edge also crosses another edge.
// A limit on spans, say, also stops a single gap from being wider than that.
func (p *prober) followsFromOthers(edge Edge, all []Edge) bool {
	var others []claims.Limits
	for _, other := range all {
		only := p.only(other.Claim)
		crossedBefore := len(edge.inside) > 0 && excludes(only, edge.inside[0])
		if other.Key() != edge.Key() && other.Past == edge.Past && !crossedBefore {
			others = append(others, only)
		}
	}
	return !slices.ContainsFunc(edge.past, func(in Input) bool {
		return !slices.ContainsFunc(others, func(l claims.Limits) bool { return excludes(l, in) })
	})
}

// describe shows the end of a trial's input, and what became of it.
func (p *prober) describe(t trial) string {
	const mostShown = 3
	schema := p.format.Schema
	rows := schema.Rows(t.Values)
	text := fmt.Sprintf("%d %s", rows, p.rowsOrBytes())
	if !schema.IsText() && rows > 0 {
		var shown []string
		for row := max(rows-mostShown, 0); row < rows; row++ {
			shown = append(shown, "("+schema.FormatRow(t.Values, row)+")")
		}
		if text += " that end in "; rows <= mostShown {
			text = "the rows "
		}
		text += strings.Join(shown, " ")
	}
	if start, given := t.Params[codec.ParamStart]; given {
		text += ", with start " + start + ","
	}
	if text += " " + behaviourPhrases[t.behaviour]; t.says != "" {
		text += ": " + t.says
	}
	return text
}

// Narrowest returns, of the edges that keep chooses, the narrowest one for each key of a claim.
func (r *Result) Narrowest(keep func(Edge) bool) (edges []Edge) {
	for _, edge := range r.Edges {
		at := slices.IndexFunc(edges, func(e Edge) bool { return e.Key() == edge.Key() })
		switch {
		case !keep(edge):
		case at < 0:
			edges = append(edges, edge)
		case claims.Narrower(edge.Claim, edges[at].Claim):
			edges[at] = edge
		}
	}
	return edges
}

// Claims returns those that the port has earned by refusing what lies outside them.
func (r *Result) Claims() claims.Set {
	set := claims.Set{}
	for _, edge := range r.Narrowest(Edge.IsRefusal) {
		set[edge.Key()], set["outside"] = strings.TrimPrefix(edge.Claim, edge.Key()+"="), "refused"
	}
	return set
}
