package bench

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/codec/gorilla"
	"github.com/tickproof/tickproof/internal/infile"
	"github.com/tickproof/tickproof/internal/words"
)

// A report of all formats has under 1 MiB, and about 60 MiB with the most rounds.
var baselineLimit = infile.Limit{Bytes: 128 << 20, What: "a baseline"}

// LoadBaseline reads a file with [ReadBaseline].
func LoadBaseline(path string) (*Report, error) {
	data, err := baselineLimit.ReadFile(path)
	if err != nil {
		return nil, err
	}
	report, err := ReadBaseline(data)
	if err != nil {
		return nil, fmt.Errorf("baseline %s: %w", path, err)
	}
	return report, nil
}

// ReadBaseline reads a report that this or an earlier release wrote.
func ReadBaseline(data []byte) (*Report, error) {
	var report Report
	if err := json.Unmarshal(data, &report); err != nil {
		return nil, fmt.Errorf("not a report of tickproof bench: %w", err)
	}
	switch {
	case report.Version < 1:
		return nil, errors.New("not a report of tickproof bench: it has no bench_version")
	case report.Version > reportVersion:
		return nil, fmt.Errorf("a later release wrote it: it has bench_version %d, and this release reads up to %d",
			report.Version, reportVersion)
	case report.Workload != workloadName:
		return nil, fmt.Errorf("its speeds are relative to the unknown workload %q", report.Workload)
	}
	for _, table := range report.Tables {
		if table == nil || slices.Contains(table.Results, nil) {
			return nil, errors.New("it has a null in place of a table or a result")
		}
		for _, result := range table.Results {
			if result.Role != report.Subject || !result.measured() {
				continue
			}
			for _, op := range ops {
				if s := result.speed(op); s != nil && !s.usable() {
					return nil, fmt.Errorf("%s, %s: its %s speed has no cost to compare", table.title(), result.Format, op)
				}
			}
		}
	}
	if !report.hasFigures() {
		return nil, errors.New("it has no figures to compare")
	}
	return &report, nil
}

// isVersion1 reports whether there is a baseline, and release 0.1.0 stored it.
// That release cut an input separately for each format, and measured formats of
// points in the tables of prices, with made-up times.
func (r *Report) isVersion1() bool { return r != nil && r.Version == 1 }

// measureAsBefore returns a table that has the subject's result on the same
// pieces as a result of the baseline, or nil if this run has no such input.
// Usually that is the table in this run's report. If that one was cut in
// another way, the subject is measured again, for the gate alone.
func (b *benchmark) measureAsBefore(ctx context.Context, was *Table, before *Result) (*Table, error) {
	table := b.report.table(was)
	at := slices.IndexFunc(b.inputs, func(in Input) bool { return in.Data == was.Data && in.Column == was.Column })
	subjects := b.subjectFormats()
	subject := slices.Index(codec.Names(subjects), before.Format)
	if at < 0 || subject < 0 {
		return table, nil
	}
	in, format := &b.inputs[at], subjects[subject]
	most := b.rowLimit(in, format)
	cut := b.newCutter(in, format, min(most, cmp.Or(was.StreamRows, most)))
	switch {
	case b.Baseline.isVersion1() && format.Schema == codec.PointSchema && in.Schema == codec.FloatSchema:
		b.addVersion1Times(&cut, format)
	case !in.fits(format), table != nil && table.StreamRows == cut.most:
		return table, nil
	}
	entries := slices.DeleteFunc(b.entriesOf(format, cut), func(e *entry) bool { return e.result.Role != b.report.Subject })
	table, first := in.table(cut.most), len(b.probes)
	if err := b.measure(ctx, table, entries, func() {}); err != nil {
		return nil, err
	}
	return table, b.meter.sampleProbes(ctx, b.probes[first:], func() {})
}

// addVersion1Times makes a cutter turn prices into points as release 0.1.0 did:
// one second apart, from the same first time in every piece, within the port's claims.
func (b *benchmark) addVersion1Times(cut *cutter, format *codec.Format) {
	first := int64(1_766_995_200)
	for _, p := range b.portsFor(format) {
		limits := p.claims.For(format)
		if span := uint64(limits.TimeMax) - uint64(limits.TimeMin); span < uint64(cut.most) {
			cut.most = int(span) + 1
		}
		first = min(max(first, limits.TimeMin), limits.TimeMax-int64(cut.most-1))
	}
	cut.convert = func(prices []byte) []byte {
		var points []gorilla.Point
		for i, price := range words.Rows[float64](prices) {
			points = append(points, gorilla.Point{Time: first + int64(i), Value: price})
		}
		return words.Wire(points)
	}
}
