package bench

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/claims"
	"github.com/tickproof/tickproof/internal/csvimport"
	"github.com/tickproof/tickproof/internal/port"
	"github.com/tickproof/tickproof/internal/progress"
)

// Rival is one format of a port, to be measured beside those of other ports.
type Rival struct {
	Port port.Port
	// Format is as the port declares it. That of any-table has the port's columns.
	Format *codec.Format
	Claims claims.Set
}

// Standing is what every codec that takes an input did with it.
type Standing struct {
	*Table
	Schema *codec.Schema
	// Rivals has an element for each rival, which is nil if it takes other rows. Others are
	// our own codecs and zstd.
	Rivals, Others []*Result
}

// RivalInputs returns what some rivals are measured on: the tick files that load reads, or without
// any, n rows of each scenario. Formats of the same rows share one input, whatever their units of time.
func RivalInputs(rivals []Rival, paths []string, load func(string) (*csvimport.File, error), n int) ([]Input, []string, error) {
	var inputs []Input
	var notes []string
	if len(paths) == 0 {
		inputs = Synthetic(n)
	}
	loaded := map[string]*csvimport.File{} // a pipe can be read only once
	loadOnce := func(path string) (_ *csvimport.File, err error) {
		if loaded[path] == nil {
			loaded[path], err = load(path)
		}
		return loaded[path], err
	}
	for i, rival := range rivals {
		if slices.ContainsFunc(rivals[:i], func(other Rival) bool { return other.sharesInputs(rival) }) {
			continue
		}
		o := rival.inputOptions()
		more, err := SyntheticTables(n, o)
		var said []string
		if len(paths) > 0 && err == nil {
			more, said, err = FromFiles(paths, loadOnce, o)
		}
		if err != nil {
			return nil, nil, err
		}
		more = slices.DeleteFunc(more, func(in Input) bool { return !in.fits(o.Formats[0]) })
		inputs = append(inputs, more...)
		for _, note := range said {
			// A file without sizes still has times for a codec of integers.
			untrue := slices.ContainsFunc(more, func(in Input) bool { return strings.HasPrefix(note, in.Data+": "+notMeasuredIn) })
			if !untrue && !slices.Contains(notes, note) {
				notes = append(notes, note)
			}
		}
	}
	return slices.DeleteFunc(inputs, func(in Input) bool { return !slices.ContainsFunc(rivals, in.isFor) }), notes, nil
}

func (r Rival) sharesInputs(other Rival) bool {
	a, b := r.inputOptions(), other.inputOptions()
	return a.Formats[0] == b.Formats[0] && slices.Equal(a.Claims, b.Claims)
}

// inputOptions returns the options of a run that reads files as the any- format of the rival's rows does.
func (r Rival) inputOptions() Options {
	o := Options{Port: r.Port, onlyChosen: true}
	for _, f := range codec.All() {
		switch {
		case r.Format.IsTable() && f.Name == r.Format.Name:
			o.Formats = []*codec.Format{f}
		case !r.Format.IsTable() && !f.IsTable() && !f.KnownBytes() && f.Schema.SameRows(r.Format.Schema):
			o.Formats = []*codec.Format{f}
		}
	}
	if r.Format.TakesClaimedColumns() {
		o.Claims = []string{codec.ParamColumns + "=" + r.Format.Schema.ColumnList()}
	}
	return o
}

// isTable reports whether an input was read for a format of any columns, and not for one of fixed rows.
func (in *Input) isTable() bool {
	return !slices.ContainsFunc(in.formats, func(f *codec.Format) bool { return !f.IsTable() })
}

func (in *Input) isFor(r Rival) bool {
	switch {
	case r.Format.TakesClaimedColumns():
		return in.isTable() && in.Schema.ColumnList() == r.Format.Schema.ColumnList()
	case r.Format.IsTable():
		return !in.isText()
	}
	return !in.isTable() && slices.Contains(codec.Names(formatsOf(in.Schema)), r.Format.Name)
}

// MeasureRivals measures the rivals, our own codecs and zstd on the same pieces of each input. Data outside
// a claim is sent all the same if the port has promised to refuse it. Memory is not measured.
func MeasureRivals(ctx context.Context, rivals []Rival, inputs []Input, rounds int) ([]Standing, error) {
	bar := progress.Steps("measuring", int64(len(inputs)*rounds))
	defer bar.Close()
	var standings []Standing
	for i := range inputs {
		standing, entries := newStanding(&inputs[i], rivals)
		for _, e := range entries {
			e.skipsMemory = true
		}
		b := &benchmark{Options: Options{Rounds: rounds}, meter: realMeter(), report: new(Report)}
		if err := b.measure(ctx, standing.Table, entries, func() { bar.Add(1) }); err != nil {
			return nil, fmt.Errorf("%s: %w", standing.title(), err)
		}
		standings = append(standings, standing)
		for _, rival := range rivals {
			if inputs[i].isFor(rival) && (i+1 == len(inputs) || !inputs[i+1].isFor(rival)) {
				rival.Port.Restart() // an idle process would still be watched
			}
		}
	}
	return standings, nil
}

// alone returns a benchmark of one rival, whose claims then decide how its input is cut.
func (r Rival) alone() *benchmark {
	c := &contender{Port: r.Port, role: Port, info: r.Port.Info(), claims: r.Claims}
	return &benchmark{Options: Options{Formats: []*codec.Format{r.Format}}, ports: []*contender{c}}
}

// ownFormats returns our codecs for an input's rows.
func (in *Input) ownFormats() (formats []*codec.Format) {
	if !in.isTable() {
		formats = slices.DeleteFunc(formatsOf(in.Schema), func(f *codec.Format) bool { return !f.KnownBytes() || f.Untuned })
	}
	if !in.isText() {
		formats = append(formats, ownTables()...)
	}
	return formats
}

func newStanding(in *Input, rivals []Rival) (Standing, []*entry) {
	ours, own := new(benchmark), in.ownFormats()
	most := ours.rowLimit(in, own...)
	for _, rival := range rivals {
		if in.isFor(rival) {
			most = min(most, rival.alone().rowLimit(in, rival.Format))
		}
	}
	withColumns := func(format *codec.Format) *codec.Format {
		format, _ = format.For(codec.Params{codec.ParamColumns: in.Schema.ColumnList()}) // only a table changes
		return format
	}

	s := Standing{Table: in.table(most), Schema: in.Schema, Rivals: make([]*Result, len(rivals))}
	var entries []*entry
	for _, format := range own {
		format = withColumns(format)
		entries = append(entries, newEntry(format, Builtin, new(local), ours.newCutter(in, format, most)))
	}
	zstd := *generalFormats[0]
	zstd.Schema = in.Schema
	entries = append(entries, newEntry(&zstd, General, new(local), ours.newCutter(in, &zstd, most)))
	for _, e := range entries {
		s.Others = append(s.Others, e.result)
	}
	for i, rival := range rivals {
		if in.isFor(rival) {
			b, format := rival.alone(), withColumns(rival.Format)
			e := newEntry(format, Port, rival.Port, b.newCutter(in, format, most))
			if limits := rival.Claims.For(format); limits.OutsideRefused {
				b.ports[0].claims = limits.OnlyUnchecked().Set()
			}
			b.ports[0].applyClaims(e, in)
			entries, s.Rivals[i] = append(entries, e), e.result
		}
	}
	return s, entries
}
