package plaintable_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/plain/plaintable"
	"github.com/tickproof/tickproof/internal/words"
	"github.com/tickproof/tickproof/vectors"
)

// takesReference reports whether the second of two columns of integers is cheapest stepped and with a reference.
func takesReference(values []byte, credit func(rows, sampled int) int) bool {
	var own, relative []uint64
	for row := range slices.Chunk(words.Rows[uint64](values), 2) {
		own, relative = append(own, row[1]), append(relative, row[1]-row[0])
	}
	flat, _ := plaintable.Estimate(own, false)
	stepped, _ := plaintable.Estimate(own, true)
	flatRelative, _ := plaintable.Estimate(relative, false)
	cost, sampled := plaintable.Estimate(relative, true)
	return cost-int64(credit(len(own), sampled)) < min(flat, stepped, flatRelative)
}

func TestCorpusTellsEveryOtherCreditForAReference(t *testing.T) {
	format, _ := codec.Lookup("ticktable")
	cases, err := vectors.Load(vectors.Corpus(), format)
	if err != nil {
		t.Fatal(err)
	}
	right := func(_, sampled int) int { return 512 * sampled }
	for name, wrong := range map[string]func(rows, sampled int) int{
		"for at most 256 rows": func(rows, _ int) int { return 512 * min(256, rows) },
		"for every row":        func(rows, _ int) int { return 512 * rows },
		"for 256 rows":         func(_, _ int) int { return 512 * 256 },
		"of 511":               func(_, sampled int) int { return 511 * sampled },
		"of 513":               func(_, sampled int) int { return 513 * sampled },
	} {
		if !slices.ContainsFunc(cases, func(c *vectors.Case) bool {
			return strings.HasPrefix(c.Name, "predictions/credit-") && takesReference(c.Values, right) != takesReference(c.Values, wrong)
		}) {
			t.Errorf("no case tells a credit %s from the right one", name)
		}
	}
}
