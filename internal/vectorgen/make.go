// Package vectorgen makes vectors beyond the corpus: from scenarios, seeds and users'
// tick files, and from the streams that another codec writes.
package vectorgen

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/claims"
	"github.com/tickproof/tickproof/internal/csvimport"
	"github.com/tickproof/tickproof/internal/judge"
	"github.com/tickproof/tickproof/internal/randomcase"
	"github.com/tickproof/tickproof/vectors"
)

// The limits of one call, which holds all its vectors in memory.
const (
	MaxCount = 100_000
	MaxBytes = 256 << 20
)

// Sources say what to make vectors from.
type Sources struct {
	// Scenarios are named as in the packages scenario and futures. Each gives N rows.
	Scenarios []string
	N         int
	// Seed, if set, gives the scenarios another walk. Without scenarios it
	// gives Count of the fuzzer's cases for each format.
	Seed  *uint64
	Count int
	Files []*csvimport.File

	// Rows is the most rows, or lines of text, in a case of a scenario or a
	// file. Longer data is split, and also kept whole in one case.
	Rows int
	// Params are for the encoder, in the cases of scenarios and files.
	Params codec.Params
	// Claims hold for every case that [Sources.Make] returns. A port that is recorded brings its own.
	Claims claims.Set
}

// Empty reports whether no source is named.
func (s *Sources) Empty() bool { return len(s.Scenarios)+len(s.Files) == 0 && s.Seed == nil }

// Made is new vectors.
type Made struct {
	Cases []*vectors.Case
	// Notes say how the data was read, and what has no vector.
	Notes []string
}

func (m *Made) note(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(m.Notes, text) {
		m.Notes = append(m.Notes, text)
	}
}

// errMisfit marks a source that is sound and has no data for a format.
var errMisfit = csvimport.ErrMisfit

var errTooMuch = fmt.Errorf("the vectors would hold more than %d MiB; take less data or fewer formats", MaxBytes>>20)

// column is a source's data for one format.
type column struct {
	name, note string
	values     []byte
	format     *codec.Format // a table's has the columns of the values
}

type source func(*codec.Format) ([]column, error)

type maker struct {
	*Sources
	Made
	suites judge.Catalog
	// named is set if the user chose the formats, so that each must get vectors.
	named   bool
	claimed claims.Set
	bytes   int
}

// Make returns vectors of the named formats, or else of each format whose bytes are
// known and for which the sources have data.
func (s *Sources) Make(ctx context.Context, catalog judge.Catalog, formats []string) (*Made, error) {
	suites, err := catalog.Named(formats)
	if err != nil {
		return nil, err
	}
	m := &maker{Sources: s, suites: suites, named: len(formats) > 0, claimed: s.Claims}
	if !m.named {
		m.suites = catalog.Where(func(s *judge.Suite) bool { return s.Format.KnownBytes() })
	}
	return &m.Made, m.make(ctx)
}

func (m *maker) make(ctx context.Context) error {
	if err := m.check(); err != nil {
		return err
	}
	var sources []source
	for _, name := range m.Scenarios {
		source, err := scenarioSource(name, m.Seed, m.N)
		if err != nil {
			return err
		}
		sources = append(sources, source)
	}
	namesakes := map[string]string{}
	for _, file := range m.Files {
		if other, taken := namesakes[fileFamily(file)]; taken {
			return fmt.Errorf("%s and %s would give their cases the same names; rename one", other, file.Name)
		}
		namesakes[fileFamily(file)] = file.Name
		sources = append(sources, m.fileSource(file))
	}
	for _, source := range sources {
		if err := m.addSource(ctx, source); err != nil {
			return err
		}
	}
	if m.Seed != nil && len(m.Scenarios) == 0 {
		if err := m.addRandom(ctx); err != nil {
			return err
		}
	}
	for _, f := range m.suites.Formats() {
		made := slices.ContainsFunc(m.Cases, func(c *vectors.Case) bool { return c.Format == f.Name })
		if !made && (m.named || len(m.Cases) == 0) {
			return fmt.Errorf("there is no input for %s:\n%s", f.Name, strings.Join(m.Notes, "\n"))
		}
	}
	return nil
}

func (m *maker) check() error {
	for _, name := range slices.Sorted(maps.Keys(m.Params)) {
		if !slices.ContainsFunc(m.suites.Formats(), func(f *codec.Format) bool { return f.Takes(codec.Encode, name) }) {
			return fmt.Errorf("%s is not a parameter of %s", name, m.suites)
		}
	}
	return nil
}

func (m *maker) addRandom(ctx context.Context) error {
	for _, suite := range m.suites {
		limits := suite.LimitsUnder(m.claimed)
		for index := range uint64(m.Count) {
			c := suite.Hints.Case(suite.Format, *m.Seed, index)
			format, _ := suite.Format.For(c.Params) // drawn cases are well formed
			limits = limits.For(format)
			if c = randomcase.Inside(format, limits, c); c.Kind != vectors.Reject && limits.Outside(c.Values, c.Params) != "" {
				m.note("left out some cases of %s that cannot be moved inside the claims", format.Name)
				continue
			}
			c.Note = fmt.Sprintf("Drawn from seed %d.", *m.Seed)
			if err := m.add(ctx, c); err != nil {
				return err
			}
		}
	}
	return nil
}

func (m *maker) addSource(ctx context.Context, source source) error {
	var misfits []error
	for _, suite := range m.suites {
		f := suite.Format
		columns, err := source(f)
		if errors.Is(err, errMisfit) {
			m.note("no %s: %v", f.Name, err)
			misfits = append(misfits, err)
		} else if err != nil {
			return err
		}
		for _, column := range columns {
			if err := m.addColumn(ctx, suite, column); err != nil {
				return err
			}
		}
	}
	if len(misfits) == len(m.suites) {
		return misfits[0]
	}
	return nil
}

func (m *maker) addColumn(ctx context.Context, suite *judge.Suite, column column) error {
	f := column.format
	limits := suite.LimitsUnder(m.claimed).For(f)
	most := min(vectors.MaxRows, max(limits.MaxCount, 1))
	if f.MaxRows > 0 {
		most = min(most, f.MaxRows)
	}
	pieces := split(f.Schema, column.values, m.Rows, most)
	// Pieces alone would pass a port that loses the end of a long input.
	if longest := split(f.Schema, column.values, most, most); len(longest) > 0 {
		if longest[0].name != pieces[0].name {
			pieces = slices.Insert(pieces, 0, longest[0])
		}
		if len(longest) > 1 {
			m.note("%s is too long for one case of %s; the longest is %s", column.name, f.Name, longest[0].name)
		}
	}
	for _, piece := range pieces {
		params := f.WithColumns(f.Defaults(piece.values))
		maps.Copy(params, m.Params)
		c := randomcase.FromInput(f, piece.values, params)
		if c == nil {
			_, err := f.Encode(nil, piece.values, params)
			return err
		}
		c.Name, c.Note = column.name+"/"+piece.name, column.note
		if err := c.Validate(f); err != nil {
			return err
		}
		// The judge would move such an input inside the claims, and it would no longer be the user's data.
		if claim := limits.Outside(c.Values, c.Params); claim != "" {
			m.note("left out %s %s: outside the claim %s", f.Name, c.Name, claim)
			continue
		}
		if c.Kind == vectors.Refuse {
			m.note("%s cannot hold %s (%s), so that is an input to refuse", f.Name, c.Name, c.Rules[0])
		}
		if err := m.add(ctx, c); err != nil {
			return err
		}
	}
	return nil
}

func (m *maker) add(ctx context.Context, c *vectors.Case) error {
	if m.bytes += len(c.Values) + len(c.Stream); m.bytes > MaxBytes {
		return errTooMuch
	}
	m.Cases = append(m.Cases, c)
	return ctx.Err()
}
