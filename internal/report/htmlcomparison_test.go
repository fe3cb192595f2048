package report

import (
	"strings"
	"testing"

	"github.com/tickproof/tickproof/internal/comparison"
)

// comparisonPage has three codecs with figures, two of nearly one size, and a codec and a port without any.
func comparisonPage(t *testing.T) string {
	good := comparison.Cell{Text: "no", Tone: comparison.Good}
	row := func(name, port string, size, encode, decode float64) *comparison.Row {
		figures := &comparison.Figures{Bytes: int64(1000 * size), BytesPerRow: size, Encode: encode, Decode: decode}
		return &comparison.Row{
			Name: name, Kind: comparison.Tested, Port: port, Changes: good, Refuses: good, Damage: good, Keeps: good,
			Total: figures, Results: []comparison.Result{{Fate: comparison.Kept, Figures: figures}},
		}
	}
	lossy, refusing := row(markup, "faulty", 1.25, 0.5, 12000), row("refusing", "sound", 0, 0, 0)
	lossy.Changes = comparison.Cell{Text: "yes: " + markup, Tone: comparison.Bad, Findings: []string{faultyReport().Findings[0].ID}}
	refusing.Total, refusing.Results = nil, []comparison.Result{{Fate: comparison.Refused, Message: markup}}
	zstd := row("zstd", "", 9.5, 3000, 40)
	zstd.Kind = comparison.General
	c := &comparison.Comparison{
		Machine: markup, Notes: []string{markup},
		Ports: []*comparison.Port{
			{Name: "sound", Report: soundReport()}, {Name: "faulty", Report: faultyReport()}, {Name: "absent", Failure: "did not start"},
		},
		Groups: []*comparison.Group{{
			Name: markup, Data: []comparison.Data{{Name: markup, Rows: 1000, InTotals: true}},
			Rows: []*comparison.Row{lossy, row("a-codec-with-a-rather-long-name", "sound", 1.26, 100, 900), zstd, refusing},
		}},
	}
	var page strings.Builder
	if err := ComparisonHTML(&page, c); err != nil {
		t.Fatal(err)
	}
	return page.String()
}

func TestComparisonPageLeadsFromItsTableToTheFindings(t *testing.T) {
	page := comparisonPage(t)
	for _, want := range []string{
		"<h1>2 ports compared: 1 changes data silently", "absent did not start", "1.260", "<b>refused</b>",
		`<a class="tag data-changed" href="#faulty/` + faultyReport().Findings[0].ID + `">yes`,
	} {
		if !strings.Contains(page, want) {
			t.Errorf("the page lacks %q", want)
		}
	}
}
