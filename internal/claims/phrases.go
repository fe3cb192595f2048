package claims

import (
	"cmp"
	"fmt"
	"maps"
	"math/bits"
	"slices"
	"strconv"
	"strings"
)

// outsidePhrases name what a claim leaves out, by KEY=VALUE or else by its key, with %s for the value.
var outsidePhrases = map[string]string{
	"time-min": "times below %s", "time-max": "times over %s", intMin: "below %s", intMax: "over %s",
	"max-gap": "gaps over %s", "max-first-gap": "a first gap over %s", "max-span": "spans over %s",
	"max-step-change": "gaps that change by over %s", "digits": "over %s digits",
	"min-count": "under %s rows", "min-count=1": "empty input", "max-count": "over %s rows",
	"order=nondecreasing": "times that go back", "order=increasing": "times that go back or repeat",
	"floats=no-nan": "NaNs", "floats=finite": "NaNs and infinities", "csv=strict": "other lines than 8 fields and CRLF",
}

// Phrases name the inputs that the limits leave out: those that the port has promised to refuse,
// and those that it is never sent.
func (l Limits) Phrases() (refused, untested []string) {
	for _, name := range slices.Sorted(maps.Keys(l.values)) {
		if !narrowsInputs(name) {
			continue
		}
		value, unchecked := strings.CutSuffix(l.values[name], Unchecked)
		key, column, _ := strings.Cut(name, ":")
		phrase := strings.Replace(cmp.Or(outsidePhrases[key+"="+value], outsidePhrases[key]), "%s", roundNumber(value), 1)
		if len(l.format.Schema.Columns()) == 1 { // the claims on times also bound a lone column of integers
			phrase = strings.Replace(phrase, "times", "values", 1)
		}
		if phrase = strings.TrimSpace(column + " " + phrase); unchecked || !l.OutsideRefused {
			untested = append(untested, phrase)
		} else {
			refused = append(refused, phrase)
		}
	}
	return refused, untested
}

// roundNumber writes a large power of two, or the number before one, as such.
func roundNumber(text string) string {
	digits, negative := strings.CutPrefix(text, "-")
	n, err := strconv.ParseUint(digits, 10, 64)
	switch {
	case err != nil || n < 1<<19:
	case bits.OnesCount64(n) == 1:
		return fmt.Sprint(strings.TrimSuffix(text, digits), "2^", bits.Len64(n)-1)
	case n&(n+1) == 0 && !negative:
		return fmt.Sprint("2^", bits.Len64(n), "-1")
	}
	return text
}
