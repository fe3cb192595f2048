package compare

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/bench"
	"github.com/tickproof/tickproof/internal/comparison"
)

// kindsOfRows names the groups, in their order. A table's group is named by its columns.
var kindsOfRows = []struct {
	schema *codec.Schema
	name   string
}{
	{codec.PointSchema, "points"}, {codec.FloatSchema, "prices"}, {codec.TimeSchema, "times"},
	{codec.SizeSchema, "sizes"}, {codec.IntSchema, "integers"}, {codec.QuoteSchema, "quotes"}, {codec.TextSchema, "text"},
}

func kindOf(schema *codec.Schema) (order int, name string) {
	for i, kind := range kindsOfRows {
		if kind.schema == schema {
			return i, kind.name
		}
	}
	return len(kindsOfRows), schema.ColumnList()
}

// groupsOf sorts the standings by their kind of rows. A subject that was given no data gets
// a group without any, so that its verdicts still show.
func groupsOf(standings []bench.Standing, subjects []subject, own *contestant) []*comparison.Group {
	groups, order := []*comparison.Group{}, map[string]int{}
	groupFor := func(schema *codec.Schema) *comparison.Group {
		place, name := kindOf(schema)
		if at := slices.IndexFunc(groups, func(g *comparison.Group) bool { return g.Name == name }); at >= 0 {
			return groups[at]
		}
		groups, order[name] = append(groups, &comparison.Group{Name: name, Data: []comparison.Data{}}), place
		return groups[len(groups)-1]
	}
	alike := map[*comparison.Group][]bench.Standing{}
	for _, standing := range standings {
		g := groupFor(standing.Schema)
		alike[g] = append(alike[g], standing)
	}
	for _, g := range groups {
		fill(g, alike[g], subjects, own)
	}
	for i, s := range subjects {
		if !slices.ContainsFunc(standings, func(standing bench.Standing) bool { return standing.Rivals[i] != nil }) {
			g := groupFor(s.suite.Format.Schema)
			row := s.row(s.result.Name+", "+s.declared(), comparison.Tested)
			for range g.Data {
				row.Results = append(row.Results, resultOf(nil, nil))
			}
			g.Rows = append(g.Rows, row)
		}
	}
	for _, g := range groups {
		finish(g)
	}
	slices.SortStableFunc(groups, func(a, b *comparison.Group) int { return order[a.Name] - order[b.Name] })
	return groups
}

// fill gives a group its data and its rows.
func fill(g *comparison.Group, standings []bench.Standing, subjects []subject, own *contestant) {
	for _, s := range standings {
		g.Data = append(g.Data, comparison.Data{Name: s.Data + " " + s.Column, Rows: s.Rows, Bytes: s.Bytes})
		if s.StreamRows < int(s.Bytes)/s.Schema.RowBytes() {
			g.PieceRows = s.StreamRows
		}
	}
	add := func(row *comparison.Row, pick func(bench.Standing) *bench.Result) {
		for _, standing := range standings {
			row.Results = append(row.Results, resultOf(standing.Table, pick(standing)))
		}
		// Our own codecs are there for their figures, so one that refuses all the data is left out.
		if row.Kind == comparison.Tested || count(row.Results, comparison.Refused) < len(standings) {
			g.Rows = append(g.Rows, row)
		}
	}
	takes := func(i int) bool {
		return slices.ContainsFunc(standings, func(standing bench.Standing) bool { return standing.Rivals[i] != nil })
	}
	for i, s := range subjects {
		if !takes(i) {
			continue
		}
		name := s.result.Name
		for j, other := range subjects {
			if j != i && other.contestant == s.contestant && takes(j) {
				name = s.result.Name + ", " + s.declared()
			}
		}
		add(s.row(name, comparison.Tested), func(standing bench.Standing) *bench.Result { return standing.Rivals[i] })
	}
	for _, result := range standings[0].Others {
		add(otherRow(result, own), func(standing bench.Standing) *bench.Result {
			at := slices.IndexFunc(standing.Others, func(r *bench.Result) bool { return r.Format == result.Format })
			if at < 0 {
				return nil
			}
			return standing.Others[at]
		})
	}
}

// otherRow starts the row of one of our own codecs, or of zstd.
func otherRow(result *bench.Result, own *contestant) *comparison.Row {
	row := &comparison.Row{Name: result.Format, Kind: comparison.General, Changes: notJudged, Refuses: notJudged, Damage: notJudged}
	if result.Role == bench.General || own == nil {
		return row
	}
	row.Name, row.Kind = own.result.Name+"'s "+result.Format, comparison.Ours
	if at := slices.IndexFunc(own.subjects, func(s subject) bool { return s.declared() == result.Format }); at >= 0 {
		return own.subjects[at].row(row.Name, row.Kind)
	}
	return row
}

func resultOf(table *bench.Table, r *bench.Result) comparison.Result {
	switch {
	case r == nil:
		return comparison.Result{Fate: comparison.Skipped, Message: "it takes other rows"}
	case r.Skipped != "" && r.Role == bench.Builtin: // bench skips what a format cannot hold
		return comparison.Result{Fate: comparison.Refused, Message: r.Skipped}
	case r.Skipped != "":
		return comparison.Result{Fate: comparison.Skipped, Message: r.Skipped}
	case r.Failure != "":
		fates := map[bench.Mishap]comparison.Fate{bench.Lost: comparison.Changed, bench.Refused: comparison.Refused}
		return comparison.Result{Fate: cmp.Or(fates[r.Mishap], comparison.Broke), Message: r.Failure}
	}
	median := func(speed *bench.Speed) float64 {
		if speed == nil {
			return 0
		}
		return speed.MBPerSecond.Median
	}
	return comparison.Result{Fate: comparison.Kept, Message: r.Note, Figures: &comparison.Figures{
		Bytes: r.Size, BytesPerRow: float64(r.Size) / float64(table.Rows), Encode: median(r.Encode), Decode: median(r.Decode),
	}}
}

// finish adds the totals, and puts the rows in their order.
func finish(g *comparison.Group) {
	chooseTotals(g)
	for _, row := range g.Rows {
		row.Keeps, row.Total = keeps(row.Results), total(g.Data, row.Results)
	}
	size := func(row *comparison.Row) int64 {
		if row.Total == nil || row.Total.Bytes == 0 {
			return math.MaxInt64
		}
		return row.Total.Bytes
	}
	slices.SortStableFunc(g.Rows, func(a, b *comparison.Row) int { return cmp.Compare(size(a), size(b)) })
}

func count(results []comparison.Result, fate comparison.Fate) (n int) {
	for _, result := range results {
		if result.Fate == fate {
			n++
		}
	}
	return n
}

// chooseTotals leaves out of the totals the data that a port does not keep, so that this port gets a total
// too, for as long as half of the data remains. The ports that keep the most come first.
func chooseTotals(g *comparison.Group) {
	for i := range g.Data {
		g.Data[i].InTotals = true
	}
	rows := slices.Clone(g.Rows)
	slices.SortStableFunc(rows, func(a, b *comparison.Row) int {
		return count(b.Results, comparison.Kept) - count(a.Results, comparison.Kept)
	})
	for _, row := range rows {
		narrowed, left := slices.Clone(g.Data), 0
		for i, result := range row.Results {
			if narrowed[i].InTotals = narrowed[i].InTotals && result.Fate == comparison.Kept; narrowed[i].InTotals {
				left++
			}
		}
		if row.Kind == comparison.Tested && 2*left >= len(g.Data) {
			g.Data = narrowed
		}
	}
}

// total adds up sizes and times. It returns nil unless all the data that counts was kept.
func total(data []comparison.Data, results []comparison.Result) *comparison.Figures {
	var sum comparison.Figures
	var rows, inputBytes, encodeTime, decodeTime float64
	for i, d := range data {
		if !d.InTotals {
			continue
		}
		figures := results[i].Figures
		if figures == nil {
			return nil
		}
		sum.Bytes += figures.Bytes
		rows, inputBytes = rows+float64(d.Rows), inputBytes+float64(d.Bytes)
		// A speed of 0 makes the time infinite, and so the total speed 0.
		encodeTime += float64(d.Bytes) / figures.Encode
		decodeTime += float64(d.Bytes) / figures.Decode
	}
	if rows == 0 {
		return nil
	}
	sum.BytesPerRow, sum.Encode, sum.Decode = float64(sum.Bytes)/rows, inputBytes/encodeTime, inputBytes/decodeTime
	return &sum
}

// keeps says what became of a group's data: the worst that happened to any of it.
func keeps(results []comparison.Result) comparison.Cell {
	if len(results) == 0 {
		return comparison.Cell{Text: "none fits", Tone: comparison.Unknown}
	}
	for _, worst := range []struct {
		fate comparison.Fate
		verb string
		tone comparison.Tone
	}{
		{comparison.Changed, "changes", comparison.Bad}, {comparison.Broke, "crashes on", comparison.Bad},
		{comparison.Refused, "refuses", comparison.Caution}, {comparison.Skipped, "not given", comparison.Unknown},
	} {
		if n := count(results, worst.fate); n > 0 {
			return comparison.Cell{Text: fmt.Sprintf("%s %d of %d", worst.verb, n, len(results)), Tone: worst.tone}
		}
	}
	return comparison.Cell{Text: "kept", Tone: comparison.Good}
}
