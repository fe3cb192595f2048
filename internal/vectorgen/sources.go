package vectorgen

import (
	"bytes"
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/csvimport"
	"github.com/tickproof/tickproof/internal/scenariotable"
	"github.com/tickproof/tickproof/internal/synthetic/futures"
	"github.com/tickproof/tickproof/internal/synthetic/scenario"
	"github.com/tickproof/tickproof/internal/words"
)

// ScenarioNames returns the names that [Sources] takes: markets for the formats
// of numbers, then presets for those of text.
func ScenarioNames() (names []string) {
	for _, market := range scenario.All() {
		names = append(names, market.Name)
	}
	for _, preset := range futures.All() {
		names = append(names, preset.Name)
	}
	return names
}

// misfit is an [errMisfit] in our own words.
type misfit string

func (m misfit) Error() string      { return string(m) }
func (misfit) Is(target error) bool { return target == errMisfit }

func scenarioSource(name string, seed *uint64, n int) (source, error) {
	label := func(name string, own *uint64) (id, note string) {
		*own = *cmp.Or(seed, own)
		return fmt.Sprintf("scenario/%s/seed-%d-n-%d", namePart(name), *own, n), fmt.Sprintf("The scenario %s with seed %d.", name, *own)
	}
	if preset, err := futures.Lookup(name); err == nil {
		id, note := label(preset.Name, &preset.Seed)
		return func(f *codec.Format) ([]column, error) {
			if !f.Schema.IsText() {
				return nil, misfit(fmt.Sprintf("the scenario %s is text", preset.Name))
			}
			return []column{{id, note, preset.Generate(n), f}}, nil
		}, nil
	}
	market, err := scenario.Lookup(name)
	if err != nil {
		return nil, fmt.Errorf("unknown scenario %q; the scenarios are %s", name, strings.Join(ScenarioNames(), ", "))
	}
	id, note := label(market.Name, &market.Seed)
	data := market.Generate(n)
	offered := []struct {
		name   string
		schema *codec.Schema
		values []byte
	}{
		{"price", codec.FloatSchema, words.Wire(data.Price)},
		{"points", codec.PointSchema, words.Wire(data.Points())},
		{"quotes", codec.QuoteSchema, words.Wire(market.Quotes(data))},
		{"time", codec.TimeSchema, words.Wire(data.Time)},
		{"size", codec.SizeSchema, words.Wire(data.Size)},
	}
	return func(f *codec.Format) (columns []column, err error) {
		add := func(name string, values []byte) { columns = append(columns, column{id + "/" + name, note, values, f}) }
		if f.IsTable() {
			add("table", scenariotable.Rows(market, data, f.Schema))
			return columns, nil
		}
		for _, offer := range offered {
			if f.Schema.SameRows(offer.schema) && f.Schema.Has(offer.schema.Columns()[0].Role) {
				add(offer.name, offer.values)
			}
		}
		if f.Schema.IsText() {
			err = misfit(fmt.Sprintf("the scenario %s has no text; %s has", market.Name, futures.All()[0].Name))
		} else if columns == nil {
			err = misfit(fmt.Sprintf("the scenario %s has no rows of %s", market.Name, f.Schema))
		}
		return columns, err
	}, nil
}

func fileFamily(file *csvimport.File) string { return "file/" + namePart(filepath.Base(file.Name)) }

func (m *maker) fileSource(file *csvimport.File) source {
	lines := int64(bytes.Count(file.Text, []byte("\n")))
	return func(f *codec.Format) (columns []column, err error) {
		// Refused before parsing, since short lines take several times their size as rows.
		if lines*int64(f.Schema.RowBytes()) > MaxBytes || f.Schema.IsText() && len(file.Text) > MaxBytes {
			return nil, fmt.Errorf("%s: %w", file.Name, errTooMuch)
		}
		f, all, err := file.SeriesOrTable(f)
		for _, series := range all {
			if len(series.Values) == 0 {
				return nil, fmt.Errorf("%s has no rows", file.Name)
			}
			for _, text := range series.Notes {
				m.note("%s: %s", file.Name, text)
			}
			name := fileFamily(file) + "/" + namePart(series.Columns)
			note := fmt.Sprintf("The %s of %s.", series.Columns, filepath.Base(file.Name))
			columns = append(columns, column{name, note, series.Values, f})
		}
		return columns, err
	}
}

var (
	notInNames = regexp.MustCompile(`[^a-z0-9.]+`)
	deviceName = regexp.MustCompile(`^(con|prn|aux|nul|com\d|lpt\d)(\.|$)`)
)

// namePart turns any text into a part of a case's name, which is also a path on every system.
func namePart(text string) string {
	const longest = 70
	part := strings.Trim(notInNames.ReplaceAllString(strings.ToLower(text), "-"), "-.")
	if deviceName.MatchString(part) {
		part = "ticks-" + part
	}
	return cmp.Or(strings.TrimRight(part[:min(len(part), longest)], "-."), "ticks")
}

type piece struct {
	name   string
	values []byte
}

// split cuts values into pieces of at most the wanted rows or lines, and never
// more than limit rows, which for text are bytes. Each is named for its range.
func split(schema *codec.Schema, values []byte, wanted, limit int) (pieces []piece) {
	unit, size := "rows", schema.RowBytes()
	for at := 0; at < len(values); {
		length := min(wanted, limit, schema.Rows(values[at:])) * size
		if schema.IsText() {
			unit, length = "bytes", wholeLines(values[at:], wanted, limit)
		}
		end := at + length
		pieces = append(pieces, piece{fmt.Sprintf("%s-%d-%d", unit, at/size, end/size-1), values[at:end:end]})
		at = end
	}
	return pieces
}

// wholeLines returns the length of the first lines that fit in limit bytes. Only
// a line that is longer than that is cut.
func wholeLines(text []byte, lines, limit int) (length int) {
	for line := range bytes.Lines(text) {
		if lines--; lines < 0 || length+len(line) > limit {
			break
		}
		length += len(line)
	}
	return cmp.Or(length, limit)
}
