package compare

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tickproof/tickproof/conformance"
	"github.com/tickproof/tickproof/internal/claims"
	"github.com/tickproof/tickproof/internal/comparison"
	"github.com/tickproof/tickproof/internal/csvimport"
	"github.com/tickproof/tickproof/internal/report"
	"github.com/tickproof/tickproof/internal/testport"
)

// tickFile writes 100 points from a first time on.
func tickFile(t *testing.T, name string, first int64) string {
	t.Helper()
	text := "time,price\n"
	for i := range int64(100) {
		text += fmt.Sprintf("%d,101.%02d\n", first+i, i%7)
	}
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func verdicts(row *comparison.Row) string {
	var texts []string
	for _, cell := range row.Cells() {
		texts = append(texts, cell.Text)
	}
	return strings.Join(texts, " | ")
}

func TestPortsGetFairRows(t *testing.T) {
	// Each port stores 4 bytes a stream and 16 a row. The limit on rows keeps probing quick.
	entrant := func(does string, profile *conformance.Profile) Entrant {
		limits := slices.Concat(testport.LimitsAt(does, "time-max=2147483647"), testport.LimitsAt("refuse", "max-count=50"))
		return Entrant{Port: conformance.Port{Adapter: new(testport.Limited(limits...)), Profile: profile}}
	}
	inside := &conformance.Profile{Claims: claims.Set{"max-count": "50", "time-max": "2147483647"}}
	c, err := Run(t.Context(), []Entrant{
		entrant("refuse", nil), entrant("change", nil), entrant("crash", inside),
		{Port: conformance.Port{Program: []string{"./no-such-adapter"}}, Command: "./no-such-adapter"},
	}, Options{
		Paths: []string{tickFile(t, "now.csv", 1_767_000_000), tickFile(t, "later.csv", 2_200_000_000)},
		Load: func(path string) (*csvimport.File, error) {
			return csvimport.Load(context.Background(), path, nil, csvimport.Options{})
		},
		Rounds: 1,
	})
	if err != nil {
		t.Fatal(err)
	}
	if len(c.Groups) != 1 || c.Groups[0].Name != "points" || c.Groups[0].PieceRows != 50 {
		t.Fatalf("groups: %+v", c.Groups)
	}
	rows := map[string]*comparison.Row{}
	for _, row := range c.Groups[0].Rows {
		rows[row.Name] = row
	}
	for name, want := range map[string]string{
		"limited":     "no | over 50 rows; times over 2^31-1 | rejects cuts | refuses 1 of 2",
		"limited (2)": "yes | over 50 rows | rejects cuts | changes 1 of 2",
		"limited (3)": "no, but untested on over 50 rows, times over 2^31-1 | nothing | rejects cuts | not given 1 of 2",
		"zstd":        "not judged | not judged | not judged | kept",

		"tickproof's gorilla-prometheus": "no | over 65535 rows | rejects cuts | kept",
		"tickproof's ticktable":          "no | nothing | rejects cuts | kept",
	} {
		row := rows[name]
		if row == nil || verdicts(row) != want {
			t.Fatalf("%s: got %+v, want %s", name, row, want)
		}
		// Every total is over the first file alone.
		if first := row.Results[0].Figures; row.Total.Bytes != first.Bytes || row.Total.Decode <= 0 {
			t.Errorf("%s: the total is %+v, and the first file has %+v", name, row.Total, first)
		}
		if row.Kind == comparison.Tested && row.Total.Bytes != 2*4+100*16 {
			t.Errorf("%s: %d bytes", name, row.Total.Bytes)
		}
	}
	if ids := rows["limited (2)"].Changes.Findings; len(ids) == 0 || ids[0] != c.Port("limited (2)").Report.Findings[0].ID {
		t.Errorf("the cell cites %q", ids)
	}

	var text, stored, reopened bytes.Buffer
	if err := c.WriteMarkdown(&text, true); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		"./no-such-adapter did not start: ", "100 rows from the 1 of 2 inputs", "limited (2): data changed silently",
		"limited (2) on later.csv time, price: loses data: row 49 ", "limited on later.csv time, price: encode: reject: out of range",
	} {
		if !strings.Contains(text.String(), want) {
			t.Errorf("lacks %q:\n%s", want, &text)
		}
	}
	if err := report.ComparisonJSON(&stored, c); err != nil {
		t.Fatal(err)
	}
	parsed, err := report.ParseComparison(stored.Bytes())
	if err != nil || parsed.WriteMarkdown(&reopened, true) != nil || reopened.String() != text.String() {
		t.Errorf("the JSON reads back as %v:\n%s", err, &reopened)
	}
}

func TestTotalsAreOverTheSameData(t *testing.T) {
	// A row has a letter for each input: k if it was kept. Input i has 10 rows, and takes 10^i bytes.
	for _, c := range []struct {
		rows []string
		want []int64
	}{
		{[]string{"kkkk", "kkkk"}, []int64{1111, 1111}},
		{[]string{"kkkk", "k-kk", "kk-k"}, []int64{1001, 1001, 1001}},
		{[]string{"kkkk", "k---", "----"}, []int64{1111, 0, 0}},
		{[]string{"kk--", "-kkk"}, []int64{0, 1110}},
	} {
		g := &comparison.Group{Data: slices.Repeat([]comparison.Data{{Rows: 10, Bytes: 80}}, 4)}
		for _, fates := range c.rows {
			row, size := &comparison.Row{Kind: comparison.Tested}, int64(1)
			for _, fate := range fates {
				result := comparison.Result{Fate: comparison.Changed}
				if fate == 'k' {
					result = comparison.Result{Fate: comparison.Kept, Figures: &comparison.Figures{Bytes: size}}
				}
				row.Results, size = append(row.Results, result), 10*size
			}
			g.Rows = append(g.Rows, row)
		}
		given := slices.Clone(g.Rows)
		finish(g)
		for i, row := range given {
			if total := row.Total; (total == nil) != (c.want[i] == 0) || total != nil && total.Bytes != c.want[i] {
				t.Errorf("%q: row %d has the total %+v, want %d", c.rows, i, total, c.want[i])
			}
		}
	}
}

func TestTotalSpeedAddsUpTimes(t *testing.T) {
	data := []comparison.Data{{Rows: 1, Bytes: 100, InTotals: true}, {Rows: 3, Bytes: 300, InTotals: true}}
	got := total(data, []comparison.Result{
		{Figures: &comparison.Figures{Bytes: 2, Encode: 100, Decode: 5}}, {Figures: &comparison.Figures{Bytes: 8, Encode: 75}},
	})
	if want := (comparison.Figures{Bytes: 10, BytesPerRow: 2.5, Encode: 80}); *got != want {
		t.Errorf("got %+v, want %+v", *got, want)
	}
}
