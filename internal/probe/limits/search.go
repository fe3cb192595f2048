package limits

import (
	"maps"
	"slices"
)

// rungPattern gives sizes that are not round, since round ones often survive past an edge.
const rungPattern = 0xb5ad4eceda1ce2a9

// fewSizes is the length of a range in which every size is tried.
const fewSizes = 32

// ladder returns rising sizes above low that end with top: one for every few bits.
func (d dimension) ladder(low, top uint64) (rungs []uint64) {
	stride := 4
	if d.costly {
		stride = 2
	}
	for size := low + 1; top-low <= fewSizes && size < top; size++ {
		rungs = append(rungs, size)
	}
	for shift := 64 - stride; top-low > fewSizes && shift >= 0; shift -= stride {
		if size := uint64(rungPattern)>>shift | 1; low < size && size < top {
			rungs = append(rungs, size)
		}
	}
	return append(rungs, top)
}

// bisect returns a size from low up to high at which holds is true, and false at the next.
// It takes holds to be true at low and false at high.
func bisect(low, high uint64, holds func(uint64) bool) uint64 {
	for high-low > 1 {
		if middle := low + (high-low)/2; holds(middle) {
			low = middle
		} else {
			high = middle
		}
	}
	return low
}

// reach returns the largest size at which an input can be made that is allowed.
func (d dimension) reach(allowed func(Input) bool) uint64 {
	possible := func(size uint64) bool { return slices.ContainsFunc(d.inputs(size), allowed) }
	low := d.least
	for _, rung := range d.ladder(d.least, max(d.most, d.least)) {
		if !possible(rung) {
			return bisect(low, rung, possible)
		}
		low = rung
	}
	return low
}

// lastSize returns the size from low to top past which holds stays false. A size at which
// it is false, with larger ones at which it is true again, is a hole and is passed over.
// Before it bisects, it tries the likely edge and the size after it.
func (d dimension) lastSize(low, top uint64, holds func(uint64) bool, likely func() uint64) uint64 {
	sparse := top-low > fewSizes && !d.costly
	// Past an edge, every second or fourth size may survive, as where integers pass through a float.
	firm := func(size uint64) bool { return holds(size) && (!sparse || holds(size-1)) }
	high, misses := low, 0
	for _, rung := range d.ladder(low, top) {
		// The top often wraps round to a small number, so it counts only if the rung below it holds.
		if firm(rung) && (rung < top || misses == 0 || !sparse) {
			low, misses = rung, 0
			continue
		}
		if misses++; misses == 1 {
			high = rung
		} else if d.costly {
			break
		}
	}
	guessed := false
	if likely != nil && low < top {
		guess := likely()
		if guessed = low <= guess && guess < high && !firm(guess+1) && (guess == low || firm(guess)); guessed {
			low = guess
		}
	}
	for ; low < top; guessed = false {
		if !guessed {
			low = bisect(low, high, firm)
		}
		beyond := d.justPast(low, high)
		at := slices.IndexFunc(beyond, firm)
		if at < 0 {
			break
		}
		low = beyond[at]
	}
	return low
}

// justPast returns sizes between an edge and high, further and further from the edge.
func (d dimension) justPast(edge, high uint64) (sizes []uint64) {
	for offset := uint64(3); offset < high-edge && offset < 1<<62 && (!d.costly || offset == 3); offset = 4*offset - 1 {
		sizes = append(sizes, edge+offset)
	}
	return sizes
}

// survey is what a port did with the sizes of one dimension.
type survey struct {
	dimension
	*prober
	tried map[uint64]trial
	// taken has an input of each size that the port does not refuse altogether.
	taken map[uint64]Input
}

// try returns what the port does at a size: the first input that it keeps or, if there is none,
// its answer to one that is inside the other known limits.
func (s *survey) try(size uint64) trial {
	if t, done := s.tried[size]; done {
		return t
	}
	var chosen trial
	for _, in := range s.allowedInputs(size) {
		t := s.roundTrip(in)
		if _, noted := s.taken[size]; !noted && t.behaviour != Refused || t.behaviour == Kept {
			s.taken[size] = s.unlessCostly(in)
		}
		decisive := (t.behaviour == Kept) != s.everyInput
		if decisive || chosen.behaviour == "" || excludes(s.known, chosen.Input) && !excludes(s.known, in) {
			chosen = t
		}
		if decisive {
			break
		}
	}
	chosen.Input = s.unlessCostly(chosen.Input)
	s.tried[size] = chosen
	return chosen
}

// unlessCostly leaves out an input that may be too large to hold on to.
func (s *survey) unlessCostly(in Input) Input {
	if s.costly {
		return Input{}
	}
	return in
}

// takes reports whether the port accepts any input of a size, whatever it then does with it.
func (s *survey) takes(size uint64) bool {
	s.try(size)
	_, taken := s.taken[size]
	return taken
}

func (s *survey) allowedInputs(size uint64) []Input {
	return slices.DeleteFunc(s.inputs(size), func(in Input) bool { return !s.allows(in) })
}

func (s *survey) keeps(size uint64) bool { return s.try(size).behaviour == Kept }

// lastInsideKnown returns the largest size that has an input inside the limits found so far. A port
// with no limit of its own in this dimension stops there, and those inputs can be long ones.
func (s *survey) lastInsideKnown() uint64 {
	return s.reach(func(in Input) bool { return s.allows(in) && !excludes(s.known, in) })
}

// edges returns where the port stops keeping the inputs and, if that is later, where it starts to refuse them.
func (s *survey) edges(top uint64) []Edge {
	if !s.keeps(s.least) {
		return nil // something else is wrong with these inputs
	}
	last := s.lastSize(s.least, top, s.keeps, s.lastInsideKnown)
	if last == top || s.everyInput && s.keepsSomeFarPast(last, top) || s.costly && s.dependsOnContent(last) {
		return nil
	}
	edges := []Edge{s.edgeAt(last)}
	furthest := slices.Max(slices.Collect(maps.Keys(s.tried)))
	if edges[0].IsFault() && !s.takes(furthest) {
		if lastTaken := s.lastSize(last+1, furthest, s.takes, nil); lastTaken < furthest {
			edges = append(edges, s.edgeAt(lastTaken))
		}
	}
	return edges
}

// keepsSomeFarPast reports whether the inputs of a dimension disagree on its edge by more than rounding explains.
func (s *survey) keepsSomeFarPast(last, top uint64) bool {
	const far = 3
	kept := func(in Input) bool { return s.roundTrip(in).behaviour == Kept }
	return last+far <= top && slices.ContainsFunc(s.allowedInputs(last+far), kept)
}

// dependsOnContent reports whether some rows meet the fate of those past an edge before they reach it.
// That is a limit on the size of the stream, which no count of rows describes.
func (s *survey) dependsOnContent(last uint64) bool {
	past := s.try(last + 1).behaviour
	return slices.ContainsFunc(s.allowedInputs(last), func(in Input) bool { return s.roundTrip(in).behaviour == past })
}

func (s *survey) edgeAt(last uint64) Edge {
	past := s.try(last + 1)
	s.try(last)
	edge := Edge{
		Claim: s.claim(last), Inputs: s.beyond(last + 1), Rule: s.rule(last + 1), Past: past.behaviour, Says: past.says,
		First: past.Input, topic: s.topic, past: s.allowedInputs(last + 1),
	}
	if s.costly {
		edge.First = edge.past[0]
	}
	if s.most > 1 {
		edge.inside = s.allowedInputs(last)
		if kept := s.taken[last]; kept.Params != nil {
			edge.inside = []Input{kept}
		}
	}
	for size, t := range s.tried {
		if size > last && t.behaviour == past.behaviour {
			edge.Confirmations++
		}
	}
	return edge
}

// holes returns the inputs that the port does not keep inside its edges, or does not refuse past a refusal.
func (s *survey) holes(edges []Edge) (holes []hole) {
	sizes := slices.Sorted(maps.Keys(s.tried))
	refusing := len(edges) > 0 && edges[len(edges)-1].Past == Refused
	for _, size := range sizes {
		t := s.tried[size]
		if t.behaviour == Kept || t.behaviour == "" {
			continue
		}
		if s.costly {
			t.Input = s.allowedInputs(size)[0]
		}
		inside := len(edges) == 0 || !excludes(s.only(edges[0].Claim), t.Input)
		pastRefusal := refusing && t.behaviour != Refused && excludes(s.only(edges[len(edges)-1].Claim), t.Input)
		if inside || pastRefusal {
			holes = append(holes, hole{t, s.topic, pastRefusal})
		}
	}
	return holes
}
