package shrink

import (
	"bytes"
	"maps"
	"slices"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/randomcase"
	"github.com/tickproof/tickproof/vectors"
)

// A maker turns an input into a case, or into nil.
type maker func(values []byte, p codec.Params) *vectors.Case

// input is the smallest failing input so far. A row of text is a line.
type input struct {
	*search
	make   maker
	best   *vectors.Case
	rows   [][]byte
	params codec.Params
	size   size
	// improved is set by every step forward.
	improved bool
}

// size orders inputs: by rows, then by parameters, then by how plain the values look.
type size [3]int

// shrinkInput reduces the input from which makeCase made the failing case c.
func (s *search) shrinkInput(c *vectors.Case, values []byte, p codec.Params, makeCase maker) *vectors.Case {
	in := &input{search: s, make: makeCase, best: c, rows: split(s.format.Schema, values), params: p}
	if len(in.rows) > randomcase.MaxRows {
		// If the fault needs so many rows, their number is the finding, and more tries cost too much.
		if in.cutEnd(); len(in.rows) > randomcase.MaxRows {
			return in.best
		}
	}
	in.size = in.measure(in.rows, p)
	in.shorten()
	for in.simplify(); in.jump(); {
		in.shorten()
		in.simplify()
	}
	return in.best
}

// cutEnd finds by bisection how many of the first rows it takes to fail.
func (in *input) cutEnd() {
	for passing := 0; len(in.rows)-passing > 1; {
		middle := (passing + len(in.rows)) / 2
		if c := in.make(bytes.Join(in.rows[:middle], nil), in.params); in.stillFails(c) {
			in.best, in.rows = c, in.rows[:middle]
		} else {
			passing = middle
		}
	}
}

func split(schema *codec.Schema, values []byte) [][]byte {
	if schema.IsText() {
		return slices.Collect(bytes.Lines(values))
	}
	return slices.Collect(slices.Chunk(values, schema.RowBytes()))
}

func (in *input) measure(rows [][]byte, p codec.Params) size {
	s := size{len(rows)}
	for name, text := range p {
		if value, err := p.Int(name, 0); name == codec.ParamStart {
			s[2] += 1 + codec.Time.Complexity(uint64(value))
		} else if err != nil || value < 0 {
			s[1] += 1 + len(text)
		} else {
			s[1] += 1 + int(min(value, 1<<24))
		}
	}
	for _, row := range rows {
		s[2] += complexity(in.format.Schema, row)
	}
	return s
}

// try takes an input if it is smaller and fails.
func (in *input) try(rows [][]byte, p codec.Params) bool {
	if in.spent() {
		return false
	}
	if len(rows) >= in.size[0] { // fewer rows are smaller whatever they hold, and measuring them is slow
		if size := in.measure(rows, p); slices.Compare(size[:], in.size[:]) >= 0 {
			return false
		}
	}
	c := in.build(rows, p)
	if !in.stillFails(c) {
		return false
	}
	in.best, in.rows, in.params, in.size, in.improved = c, rows, p, in.measure(rows, p), true
	return true
}

func (in *input) build(rows [][]byte, p codec.Params) *vectors.Case {
	values := bytes.Join(rows, nil)
	if in.charge(len(values)); in.format.Schema.Validate(values) != nil {
		return nil
	}
	return in.make(values, p)
}

// tryRows moves the start along with the first time, since a start is valid only shortly before that time.
func (in *input) tryRows(rows [][]byte, p codec.Params) bool {
	return in.try(rows, in.startMoved(rows, p)) || in.try(rows, p)
}

func (in *input) startMoved(rows [][]byte, p codec.Params) codec.Params {
	if _, given := p[codec.ParamStart]; !given || len(rows) == 0 || len(in.rows) == 0 {
		return p
	}
	start, _ := p.Int(codec.ParamStart, 0)
	return p.With(codec.ParamStart, start+in.firstTime(rows)-in.firstTime(in.rows))
}

func (in *input) firstTime(rows [][]byte) int64 {
	return int64(in.format.Schema.Word(rows[0], 0, in.format.Schema.Find(codec.RoleTime)))
}

func (in *input) length() int { return len(in.rows) }

func (in *input) shorten() {
	for in.improved = true; in.improved; {
		in.improved = false
		in.shrinkBlocks()
		for from, to := range in.spans(in.length) {
			if !in.tryRows(slices.Concat(in.rows[:from], in.rows[to:]), in.params) {
				in.tryRows(closeGap(in.format.Schema, in.rows, from, to), in.params)
			}
		}
	}
}

// shrinkBlocks treats any whole-number parameter as a number of rows to a block.
// A fault at a boundary needs the rows beside it, so each block is trimmed to the
// new size, at either end.
func (in *input) shrinkBlocks() {
	for _, param := range in.format.Params {
		if param.Op != codec.Encode || len(param.Samples) == 0 {
			continue
		}
		p := in.format.Defaults(bytes.Join(in.rows, nil))
		maps.Copy(p, in.params)
		block, err := p.Int(param.Name, 0)
		// Ports need not take less than the first sample.
		least, _ := codec.Params{param.Name: param.Samples[0]}.Int(param.Name, 1)
		if err != nil || least < 1 {
			continue
		}
		for size := least; size < min(block, int64(len(in.rows))); size += 1 + size/4 {
			smaller, old := in.params.With(param.Name, size), int(min(block, int64(len(in.rows))))
			if in.tryRows(trimBlocks(in.rows, old, int(size), true), smaller) ||
				in.tryRows(trimBlocks(in.rows, old, int(size), false), smaller) || in.try(in.rows, smaller) {
				break
			}
		}
	}
}

// trimBlocks keeps size rows of each block: its first, or in every second block its last.
func trimBlocks(rows [][]byte, block, size int, atEnd bool) (kept [][]byte) {
	alternate := atEnd
	for rows := range slices.Chunk(rows, block) {
		if atEnd {
			kept = append(kept, rows[max(0, len(rows)-size):]...)
		} else {
			kept = append(kept, rows[:min(len(rows), size)]...)
		}
		atEnd = alternate && !atEnd
	}
	return kept
}

func (in *input) simplifyParams() {
	for _, param := range in.format.Params {
		if _, given := in.params[param.Name]; !given {
			continue
		}
		without := maps.Clone(in.params)
		delete(without, param.Name)
		if in.try(in.rows, without) {
			continue
		}
		if param.Name == codec.ParamStart && len(in.rows) > 0 {
			in.try(in.rows, without.With(param.Name, in.firstTime(in.rows)))
		}
		for _, sample := range param.Samples {
			p := maps.Clone(without)
			if p[param.Name] = sample; in.try(in.rows, p) {
				break
			}
		}
	}
}
