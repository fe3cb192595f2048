package limits

import (
	"bytes"
	"math"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/claims"
)

// Input is what an encoder is given.
type Input struct {
	Values []byte
	Params codec.Params
}

// maxRampRows is the most rows that an input takes to reach a wide gap or span in small steps.
const maxRampRows = 1 << 14

// maker makes inputs that are extreme in one respect, and otherwise inside the known limits where they can be.
type maker struct {
	format *codec.Format
	known  claims.Limits
	// origin is an ordinary time, and rows an ordinary count.
	origin int64
	rows   int
	// leastGap is 0 if times may repeat, and otherwise 1.
	leastGap uint64
}

// step is the distance from one time to the next. It can pass the range of an int64.
type step struct {
	size uint64
	back bool
}

func forward(sizes ...uint64) (steps []step) {
	for _, size := range sizes {
		steps = append(steps, step{size: size})
	}
	return steps
}

func backward(sizes ...uint64) (steps []step) {
	for _, size := range sizes {
		steps = append(steps, step{size, true})
	}
	return steps
}

func distance(from, to int64) uint64 { return uint64(to) - uint64(from) }

// plainRows returns rows whose every cell is 1.
func (m *maker) plainRows(rows int) []byte {
	schema := m.format.Schema
	row := make([]byte, schema.RowBytes())
	for i, column := range schema.Columns() {
		word := m.known.FitInteger(column, 1)
		if column.IsFloat() {
			word = claims.FloatWord(column, 1)
		}
		schema.SetWord(row, 0, i, word)
	}
	return bytes.Repeat(row, rows)
}

func (m *maker) input(values []byte, start int64) []Input {
	params := m.format.WithColumns(m.format.WithCount(codec.Params{}, values))
	if m.hasStart() {
		params = params.With(codec.ParamStart, start)
	}
	return []Input{{values, params}}
}

func (m *maker) hasStart() bool { return m.format.Takes(codec.Encode, codec.ParamStart) }

// walk returns the input whose first time is one step from start, and whose other times are the further steps.
// It lies near the origin. There is none if the times do not fit in the known range.
func (m *maker) walk(first step, steps ...step) []Input {
	if missing := m.known.MinCount - 1 - len(steps); missing > 0 {
		steps = slices.Concat(slices.Repeat(forward(m.leastGap), missing), steps)
	}
	// below and above are how far the times so far reach on either side of the latest.
	var below, above, offset uint64
	for _, s := range slices.Concat([]step{first}, steps) {
		behind, ahead := &below, &above
		if offset += s.size; s.back {
			behind, ahead, offset = &above, &below, offset-2*s.size
		}
		if *behind > math.MaxUint64-s.size {
			return nil
		}
		*behind, *ahead = *behind+s.size, *ahead-min(*ahead, s.size)
	}
	room := distance(m.known.TimeMin, m.known.TimeMax)
	if below+above > room {
		return nil
	}
	// Positions count from time-min. The times keep off the ends, which are often special, if there is room.
	margin, startAboveLowest := min((room-below-above)/2, 1000), below-offset
	origin := distance(m.known.TimeMin, min(max(m.origin, m.known.TimeMin), m.known.TimeMax))
	lowest := min(max(origin-min(origin, startAboveLowest), margin), room-below-above-margin)
	return m.from(m.known.TimeMin+int64(lowest+startAboveLowest), first, steps)
}

func (m *maker) from(start int64, first step, steps []step) []Input {
	schema, time := m.format.Schema, start
	values, column := m.plainRows(1+len(steps)), schema.Find(codec.RoleTime)
	for row, s := range slices.Concat([]step{first}, steps) {
		if time += int64(s.size); s.back {
			time -= 2 * int64(s.size)
		}
		schema.SetWord(values, row, column, uint64(time))
	}
	return m.input(values, start)
}

// gaps returns the input that begins at its start and takes some steps.
func (m *maker) gaps(steps ...[]step) []Input { return m.walk(step{}, slices.Concat(steps...)...) }

// atTime returns the inputs that begin or end at a time: the shortest that has a row, and one of ordinary length.
func (m *maker) atTime(time int64, ends bool) (inputs []Input) {
	for _, rows := range slices.Compact([]int{max(m.known.MinCount, 1), m.rows}) {
		first := time
		if ends {
			first -= int64(rows-1) * int64(m.leastGap)
		}
		inputs = append(inputs, m.from(first, step{}, slices.Repeat(forward(m.leastGap), max(rows-1, 0)))...)
	}
	return inputs
}

// counted returns an ordinary input of some length.
func (m *maker) counted(rows int) []Input {
	switch schema := m.format.Schema; {
	case schema.IsText():
		return m.input(records(rows), 0)
	case rows == 0 || !schema.Has(codec.RoleTime):
		return m.input(m.plainRows(rows), m.origin)
	}
	unpadded := *m
	unpadded.known.MinCount = 0
	return unpadded.gaps(slices.Repeat(forward(m.leastGap), rows-1))
}

// varied changes the numbers of ordinary inputs from row to row, so that they hold no long run.
func (m *maker) varied(inputs []Input) []Input {
	schema := m.format.Schema
	for _, in := range inputs {
		for i, column := range schema.Columns() {
			for row := 1; row < schema.Rows(in.Values); row += 2 {
				switch {
				case column.IsFloat():
					schema.SetWord(in.Values, row, i, claims.FloatWord(column, 2))
				case i == schema.Find(codec.RoleTime) && m.leastGap == 0:
					schema.SetWord(in.Values, row, i, schema.Word(in.Values, row, i)+uint64(row/2+1))
					if row+1 < schema.Rows(in.Values) {
						schema.SetWord(in.Values, row+1, i, schema.Word(in.Values, row, i))
					}
				}
			}
		}
	}
	return inputs
}

// holding returns an ordinary input in which the chosen columns hold some words, a row each.
func (m *maker) holding(rows int, word func(column codec.Column, row int) (_ uint64, chosen bool)) []Input {
	inputs := m.counted(max(min(rows, m.known.MaxCount), m.rows))
	for _, in := range inputs {
		for i, column := range m.format.Schema.Columns() {
			for row := range m.format.Schema.Rows(in.Values) {
				if word, chosen := word(column, row%rows); chosen {
					m.format.Schema.SetWord(in.Values, row, i, word)
				}
			}
		}
	}
	return inputs
}

// ramp returns the gaps that grow to size as fast as the known limit on their change allows, or nil if they are too many.
func (m *maker) ramp(size uint64) (sizes []uint64) {
	pace := max(m.known.MaxStepChange, 1)
	if size/pace >= maxRampRows {
		return nil
	}
	for gap := uint64(0); size-gap > pace; {
		gap += pace
		sizes = append(sizes, gap)
	}
	return append(sizes, size)
}

// spanning returns few gaps that add up to span, inside the known limits on gaps, or nil if they are too many.
// No gap is the whole span, so that the input tells a limit on spans from one on gaps.
func (m *maker) spanning(span uint64) (sizes []uint64) {
	widest := max(min(m.known.MaxGap, span-span/3), 1)
	for gap := uint64(0); span > 0; {
		if len(sizes) == maxRampRows {
			return nil
		}
		gap = min(gap+min(max(m.known.MaxStepChange, 1), widest-gap), span)
		sizes, span = append(sizes, gap), span-gap
	}
	slices.Sort(sizes) // the last gap is what remained
	return sizes
}

// record is a line of the text that the CSV codecs are made for.
const record = "ES,H,F,20240102,093000,4742.25,1,0\r\n"

// records returns a text of exactly size bytes, in whole lines unless it is shorter than one.
func records(size int) []byte {
	if size < len(record) {
		return []byte(record[:size])
	}
	return []byte(strings.Repeat("E", size%len(record)) + strings.Repeat(record, size/len(record)))
}
