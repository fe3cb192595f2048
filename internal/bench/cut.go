package bench

import (
	"bytes"
	"slices"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/codec/gorilla"
	"github.com/tickproof/tickproof/internal/claims"
	"github.com/tickproof/tickproof/internal/words"
	"github.com/tickproof/tickproof/vectors"
)

// firstSecond is where made-up times begin: on a two-hour boundary, and within 32 bits.
const firstSecond = 1_766_995_200

// fits reports whether a format is measured on an input.
func (in *Input) fits(format *codec.Format) bool {
	if in.only != nil {
		return format == in.only
	}
	if format.Column != "" && format.Column != in.Column {
		return false
	}
	return format.Kind == in.Kind || format.Kind == codec.Points && in.Kind == codec.Floats
}

// cutter cuts an input into streams for one format. Everyone who has the format
// gets the same pieces, so that their sizes compare.
type cutter struct {
	format       *codec.Format
	fewest, most int   // rows to a stream
	first        int64 // the time of the first point of every stream
	block        int
	withheld     []string
}

func newCutter(format *codec.Format, block int, ports []*contender) cutter {
	c := cutter{format: format, most: anyRows, first: firstSecond}
	if format.MaxRows > 0 {
		c.most = format.MaxRows
	}
	if format.Takes(codec.Encode, codec.ParamBlock) && format.Kind != codec.Text { // a block of text counts bytes
		c.block = block
	}
	for _, p := range ports {
		limits := p.claims.For(format)
		c.fewest, c.most = max(c.fewest, limits.MinCount), max(1, min(c.most, limits.MaxCount, vectors.MaxRows))
		c.withheld = append(c.withheld, p.info.Withheld...)
		if format.Kind == codec.Points {
			c.fitTimes(limits)
		}
	}
	return c
}

// fitTimes moves the made-up times inside a port's claims.
func (c *cutter) fitTimes(limits claims.Limits) {
	if span := uint64(limits.TimeMax) - uint64(limits.TimeMin); span < uint64(c.most) {
		c.most = int(span) + 1
	}
	c.first = min(max(c.first, limits.TimeMin), limits.TimeMax-int64(c.most-1))
}

// pieces cuts evenly, so that the last piece is not below a claimed least count.
func (c cutter) pieces(in *Input) []piece {
	if in.only != nil {
		return slices.Clone(in.cases)
	}
	var pieces []piece
	for rest := in.Values; len(rest) > 0; {
		rows := in.Kind.Rows(rest)
		streams := (rows-1)/c.most + 1
		if in.Kind != codec.Text {
			rows = (rows-1)/streams + 1
		}
		values := head(in.Kind, rest, min(rows, c.most))
		pieces, rest = append(pieces, c.piece(in.Kind, values)), rest[len(values):]
	}
	return pieces
}

func (c cutter) probe(in *Input, rows int) []piece {
	if in.Kind == codec.Text {
		rows *= probeLineBytes
	}
	return []piece{c.piece(in.Kind, head(in.Kind, in.Values, min(max(rows, c.fewest), c.most)))}
}

// head returns at most so many rows, and of text whole lines if it can.
func head(kind codec.Kind, values []byte, rows int) []byte {
	if rows >= kind.Rows(values) {
		return values
	}
	values = values[:rows*kind.RowBytes()]
	if kind == codec.Text {
		if end := bytes.LastIndexByte(values, '\n'); end >= 0 {
			return values[:end+1]
		}
	}
	return values
}

func (c cutter) piece(kind codec.Kind, values []byte) piece {
	p := piece{values: values}
	if c.block > 0 {
		p.params = p.params.With(codec.ParamBlock, int64(c.block))
	}
	if c.format.Kind == codec.Points {
		points := make([]gorilla.Point, kind.Rows(values))
		for i, price := range words.Rows[float64](values) {
			points[i] = gorilla.Point{Time: c.first + int64(i), Value: price}
		}
		p.values = words.Wire(points)
		if !slices.Contains(c.withheld, codec.ParamStart) {
			p.params = p.params.With(codec.ParamStart, c.first)
		}
	}
	return p
}
