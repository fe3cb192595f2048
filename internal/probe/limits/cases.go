package limits

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/claims"
	"github.com/tickproof/tickproof/internal/synthetic/series"
	"github.com/tickproof/tickproof/vectors"
)

// Cases returns the inputs at the very edges of a port's claims, which no fixed corpus can hold.
// With outside=refused they also go past each claim, and as far in every other way as the claims allow.
func Cases(format *codec.Format, claimed claims.Limits) (cases []*vectors.Case) {
	if !claimed.NarrowsInputs() {
		return nil
	}
	m := &maker{format: format, known: claimed, leastGap: 1, origin: min(max(series.Start, claimed.TimeMin), claimed.TimeMax)}
	if m.rows = 4; format.Schema.IsText() {
		m.rows *= len(record)
	}
	if m.rows = min(max(m.rows, claimed.MinCount), claimed.MaxCount); m.rows > vectors.MaxRows {
		return nil
	}
	if claimed.Order != "increasing" {
		m.leastGap = 0
	}
	inside := func(in Input) bool { return !excludes(claimed, in) }
	for _, d := range m.dimensions(min(claimed.MaxCount, vectors.MaxRows-1) + 1) {
		if d.costly && (claimed.MaxCount < int(d.least) || claimed.MaxCount >= int(d.most)) {
			continue // no count is claimed in this range
		}
		add := func(place string, size uint64, inputs []Input) {
			for i, in := range inputs {
				cases = append(cases, &vectors.Case{
					Format: format.Name, Kind: vectors.RoundTrip, Name: fmt.Sprintf("claims/%s/%s-%d", d.name, place, i+1),
					Rules: []string{d.rule(size)}, Note: "The port's true limit is not the one that it claims.",
					Values: in.Values, Params: in.Params,
				})
			}
		}
		last := d.reach(inside)
		key, _, _ := strings.Cut(d.claim(last), "=")
		atClaim := last < d.most && slices.ContainsFunc(d.inputs(last+1), func(in Input) bool {
			return strings.HasPrefix(claimed.Outside(in.Values, in.Params), key+"=")
		})
		if (last > d.least || d.costly) && (atClaim || claimed.OutsideRefused) {
			add("at", last, slices.DeleteFunc(d.inputs(last), func(in Input) bool { return !inside(in) }))
		}
		if !atClaim || !claimed.OutsideRefused {
			continue
		}
		add("past", last+1, slices.DeleteFunc(d.inputs(last+1), inside))
		for i, size := range d.ladder(last+1, d.most) {
			if size > last+1 {
				add(fmt.Sprint("far-", i+1), size, slices.DeleteFunc(d.inputs(size), inside))
			}
		}
	}
	return cases
}
