package bench

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/vectors"
)

// piece is the part of an input that goes into one stream.
type piece struct {
	values, stream []byte
	params         codec.Params
	caseID         string
}

// rowLimit returns the most rows of an input that one stream can hold in all of
// the formats and their ports. Each stream has a header and starts with no history, so
// sizes and speeds compare only if every codec gets the same pieces.
func (b *benchmark) rowLimit(in *Input, formats ...*codec.Format) int {
	most := in.Schema.Rows(in.Values)
	for _, format := range formats {
		most = min(most, cmp.Or(format.MaxRows, most))
		for _, p := range b.portsFor(format) {
			most = min(most, p.claims.For(format).MaxCount, vectors.MaxRows)
		}
	}
	return max(1, most)
}

// cutter cuts an input into pieces, and gives each the parameters of one format.
type cutter struct {
	in           *Input
	fewest, most int // rows in a stream
	// block is the block parameter, or 0 to pass none.
	block int
	// passStart gives each piece its first time as the start parameter.
	passStart bool
	// convert, if set, turns a piece of the input into the format's rows.
	convert func(values []byte) []byte
	schema  *codec.Schema // of the format's rows
}

func (b *benchmark) newCutter(in *Input, format *codec.Format, most int) cutter {
	c := cutter{in: in, schema: format.Schema, most: most, passStart: format.Takes(codec.Encode, codec.ParamStart)}
	if format.Takes(codec.Encode, codec.ParamBlock) && !in.isText() { // a block of text counts bytes
		c.block = b.Block
	}
	for _, p := range b.portsFor(format) {
		c.fewest = max(c.fewest, p.claims.For(format).MinCount)
		c.passStart = c.passStart && !slices.Contains(p.info.Withheld, codec.ParamStart)
	}
	return c
}

// pieces cuts evenly, so that the last piece is not shorter than a port allows.
func (c cutter) pieces() []piece {
	if c.in.cases != nil {
		return slices.Clone(c.in.cases)
	}
	var pieces []piece
	for rest := c.in.Values; len(rest) > 0; {
		rows := c.in.Schema.Rows(rest)
		if streams := (rows-1)/c.most + 1; !c.in.isText() {
			rows = (rows-1)/streams + 1
		}
		values := c.head(rest, rows)
		pieces, rest = append(pieces, c.piece(values)), rest[len(values):]
	}
	return pieces
}

// probe returns the input's first rows as one piece, for a gate to time.
func (c cutter) probe(rows int) []piece {
	if c.in.isText() {
		rows *= probeLineBytes
	}
	return []piece{c.piece(c.head(c.in.Values, max(rows, c.fewest)))}
}

// head returns the first rows, as far as a stream holds them. It cuts text at
// the end of a line if it can.
func (c cutter) head(values []byte, rows int) []byte {
	size := min(rows, c.most) * c.in.Schema.RowBytes()
	if size >= len(values) {
		return values
	}
	if c.in.isText() {
		size = cmp.Or(bytes.LastIndexByte(values[:size], '\n')+1, size)
	}
	return values[:size]
}

func (c cutter) piece(values []byte) piece {
	p := piece{values: values}
	if c.convert != nil {
		p.values = c.convert(values)
	}
	if c.block > 0 {
		p.params = p.params.With(codec.ParamBlock, int64(c.block))
	}
	if c.passStart {
		p.params = p.params.With(codec.ParamStart, int64(c.schema.Word(p.values, 0, 0)))
	}
	return p
}
