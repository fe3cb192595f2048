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
}

type source func(*codec.Format) ([]column, error)

type maker struct {
	*Sources
	Made
	formats []*codec.Format
	// named is set if the user chose the formats, so that each must get vectors.
	named   bool
	claimed claims.Set
	bytes   int
}

// Make returns vectors of some formats, or of each implemented one that the
// sources have data for.
func (s *Sources) Make(ctx context.Context, formats []*codec.Format) (*Made, error) {
	m := &maker{Sources: s, formats: formats, named: len(formats) > 0}
	if !m.named {
		m.formats = codec.Implemented()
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
	for _, f := range m.formats {
		made := slices.ContainsFunc(m.Cases, func(c *vectors.Case) bool { return c.Format == f.Name })
		if !made && (m.named || len(m.Cases) == 0) {
			return fmt.Errorf("there is no input for %s:\n%s", f.Name, strings.Join(m.Notes, "\n"))
		}
	}
	return nil
}

func (m *maker) check() error {
	switch {
	case m.N < 1 || m.N > vectors.MaxRows:
		return fmt.Errorf("--n must be from 1 to %d", vectors.MaxRows)
	case m.Rows < 1 || m.Rows > vectors.MaxRows:
		return fmt.Errorf("--rows must be from 1 to %d", vectors.MaxRows)
	case m.Count < 1 || m.Count > MaxCount:
		return fmt.Errorf("--count must be from 1 to %d", MaxCount)
	}
	for _, name := range slices.Sorted(maps.Keys(m.Params)) {
		if !slices.ContainsFunc(m.formats, func(f *codec.Format) bool { return f.Takes(codec.Encode, name) }) {
			return fmt.Errorf("--%s is no parameter of %s", name, strings.Join(codec.Names(m.formats), ", "))
		}
	}
	return nil
}

func (m *maker) addRandom(ctx context.Context) error {
	for _, f := range m.formats {
		for index := range uint64(m.Count) {
			c := randomcase.Case(f, *m.Seed, index)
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
	for _, f := range m.formats {
		columns, err := source(f)
		if errors.Is(err, errMisfit) {
			m.note("no %s: %v", f.Name, err)
			misfits = append(misfits, err)
		} else if err != nil {
			return err
		}
		for _, column := range columns {
			if err := m.addColumn(ctx, f, column); err != nil {
				return err
			}
		}
	}
	if len(misfits) == len(m.formats) {
		return misfits[0]
	}
	return nil
}

func (m *maker) addColumn(ctx context.Context, f *codec.Format, column column) error {
	limits := m.claimed.For(f)
	most := min(vectors.MaxRows, max(limits.MaxCount, 1))
	if f.MaxRows > 0 {
		most = min(most, f.MaxRows)
	}
	pieces := split(f.Kind, column.values, m.Rows, most)
	// Pieces alone would pass a port that loses the end of a long input.
	if longest := split(f.Kind, column.values, most, most); len(longest) > 0 {
		if longest[0].name != pieces[0].name {
			pieces = slices.Insert(pieces, 0, longest[0])
		}
		if len(longest) > 1 {
			m.note("%s is too long for one case of %s; the longest is %s", column.name, f.Name, longest[0].name)
		}
	}
	for _, piece := range pieces {
		params := f.Defaults(piece.values)
		maps.Copy(params, m.Params)
		c := randomcase.FromInput(f, piece.values, params)
		if c == nil {
			_, err := f.Encode(nil, piece.values, params)
			return err
		}
		c.Name, c.Note = column.name+"/"+piece.name, column.note
		if err := c.Validate(); err != nil {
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
