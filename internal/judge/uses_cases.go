package judge

// This file chooses the cases on which appending, reading in parts and reuse are tried.

import (
	"hash/crc32"
	"math/bits"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/vectors"
)

// effort is how hard a case is tried with a further use.
type effort int

const (
	noEffort effort = iota
	usualEffort
	// fullEffort adds the steps that can take long: restarts, failed calls and hundreds of stops.
	fullEffort
)

// useTiers are the lengths of which every suite gives its most varied case. Random
// picks would seldom reach the edge of a large block or of a 16-bit counter.
var useTiers = []struct {
	least, most int
	effort      effort
}{
	{3, 3, usualEffort},
	{16, 31, fullEffort},
	{260, 511, fullEffort},
	{1025, 4095, usualEffort},
	{4097, 70000, usualEffort},
}

const (
	// slowRows is the longest case that a format which is slow to code gets.
	slowRows = 1024
	// shortRows is the longest case that stands for a rule.
	shortRows = 16
	// longestInvalid is the most bytes of an invalid stream or input that a use is tried on.
	longestInvalid = 4096
)

// longestUse is the length of the longest case that a use is tried on.
func (s *Subject) longestUse() int {
	if s.Format.SlowToCode {
		return slowRows
	}
	return vectors.MaxRows
}

// length returns a case's rows or, for a text, about as many as would take the same work.
func (s *Subject) length(c *vectors.Case) int {
	if schema := s.For(c).Format.Schema; !schema.IsText() {
		return schema.Rows(c.Values)
	}
	return len(c.Values) / 16
}

// isPlainInput reports whether the port has to encode a case as it is or as it is fitted to the claims.
func (s *Subject) isPlainInput(c *vectors.Case) bool {
	if c.Kind != vectors.Canonical && c.Kind != vectors.RoundTrip || c.Recorded || c.Lenient != "" {
		return false
	}
	_, skip, _ := s.For(c).fitToClaims(c)
	return skip == ""
}

// isPlainStream reports whether a case is a stream that the port has to decode, though our encoder would not write it.
func (s *Subject) isPlainStream(c *vectors.Case) bool {
	_, skip, _ := s.For(c).fitToClaims(c)
	return c.Kind == vectors.Valid && c.Lenient == "" && skip == ""
}

// mayBeRejected reports whether a case is a stream that a decoder must reject, or is free to.
func mayBeRejected(c *vectors.Case) bool {
	return c.Kind == vectors.Reject || c.Kind == vectors.Valid && c.Lenient != ""
}

// givesInvalidStream reports whether a rule is tried on a case's invalid stream, or on cut copies of the port's own.
func (s *Subject) givesInvalidStream(c *vectors.Case, rule string) bool {
	invalid := mayBeRejected(c) && s.variant == nil || s.damagesOwnStream(c) && s.isPlainInput(c)
	return invalid && len(c.Stream)+len(c.Values) <= longestInvalid && s.effortFor(c, rule, invalidOneIn) != noEffort
}

// chooseTiers returns the effort for the cases that are not left to chance, by name.
func (s *Subject) chooseTiers() map[string]effort {
	cases, _ := s.Cases() // a run reports this error, and the fuzzer does without
	chosen := s.casesOfEachRule(cases)
	for _, tier := range useTiers {
		best, bestScore := "", 0.0
		for _, c := range cases {
			if n := s.length(c); n < tier.least || n > tier.most || n > s.longestUse() {
				continue
			}
			// An edge counts for more than any variety, so the last tier passes 2^16 rows if a case does.
			score := variety(s.For(c).Format.Schema, c.Values) + float64(bits.Len(uint(s.length(c))))
			if score > bestScore && s.isPlainInput(c) {
				best, bestScore = c.Name, score
			}
		}
		chosen[best] = tier.effort
	}
	return chosen
}

// casesOfEachRule chooses cases for every rule, since an appender or a reader often has code of its own. Those are the first short
// input, the first invalid one, the longest invalid stream, which reaches fast loops, and the streams that a decoder is free to reject.
func (s *Subject) casesOfEachRule(cases []*vectors.Case) map[string]effort {
	chosen, seen, longest := map[string]effort{}, map[string]bool{}, map[string]*vectors.Case{}
	for _, c := range cases {
		key := strings.Join(c.Rules, " ")
		if valid := !mayBeRejected(c) && c.Kind != vectors.Refuse; valid {
			if key = "valid " + strings.Split(key, " ")[0]; seen[key] || s.length(c) > shortRows || !s.isPlainInput(c) {
				continue
			}
		} else if other := longest[key]; len(c.Stream) <= longestInvalid && (other == nil || len(c.Stream) > len(other.Stream)) {
			longest[key] = c
		}
		if !seen[key] || c.Lenient != "" {
			seen[key], chosen[c.Name] = true, usualEffort
		}
	}
	for _, c := range longest {
		chosen[c.Name] = usualEffort
	}
	return chosen
}

// variety is the share of the first bytes that differ from those one row before and two rows before.
// Where it is high, a reader that has lost its place gives wrong rows.
func variety(schema *codec.Schema, values []byte) float64 {
	values = values[:min(len(values), 4096)]
	row, changed := schema.RowBytes(), 0
	for i := 2 * row; i < len(values); i++ {
		if values[i] != values[i-row] && values[i] != values[i-2*row] {
			changed++
		}
	}
	return float64(changed) / float64(len(values))
}

// effortFor chooses the cases of a use: those made for its rule or for all uses, those of the tiers,
// and one in oneIn of the rest. A hash of the name picks the same ones in every run and while a case shrinks.
func (s *Subject) effortFor(c *vectors.Case, rule string, oneIn uint32) effort {
	hash := crc32.ChecksumIEEE([]byte(rule + c.Name))
	fuzzed := c.Family() == "fuzz"
	if fuzzed {
		oneIn /= 4
	}
	if s.Format.SlowToCode {
		oneIn *= 4
	}
	switch {
	case slices.Contains(c.Rules, rule), fuzzed && hash%(oneIn*32) == 0:
		return fullEffort
	case c.Family() == "uses":
		return usualEffort
	case !fuzzed && s.tiers()[c.Name] != noEffort:
		return s.tiers()[c.Name]
	case hash%oneIn == 0 && (fuzzed || s.length(c) <= slowRows):
		return usualEffort
	}
	return noEffort
}
