package codec

import (
	"fmt"
	"io"
	"math"
	"strconv"

	"github.com/tickproof/tickproof/codec/tickpack"
)

// Parameters of [Format.Inspect].
const (
	ParamBlocks = "blocks" // "all" gives every block a row
	ParamLimit  = "limit"  // the most values to decode
)

// mostChanges keeps the table of a long, mixed column to one screen.
const mostChanges = 40

func inspectPrices(source *io.SectionReader, p Params) (*Inspection, error) {
	stream, limit, err := inspectedStream(source, p)
	if err != nil {
		return nil, err
	}
	in := &Inspection{Header: []string{"start", "len", "path", "scale", "tick", "mode", "bits/value"}}
	everyBlock, changes := p[ParamBlocks] == "all", 0
	var last tickpack.Block
	prices, err := tickpack.DecodePricesFunc(nil, stream, limit, func(b tickpack.Block) {
		changed := b.Start == 0 || b.Path != last.Path || b.Scale != last.Scale || b.Tick != last.Tick
		if changed {
			changes++
		}
		if everyBlock || changed && changes <= mostChanges {
			in.Rows = append(in.Rows, priceBlockRow(b))
		}
		if b.Path == tickpack.Grid {
			in.GridBlocks++
		}
		in.Blocks++
		last = b
	})
	if err != nil {
		return nil, err
	}
	in.Summary = []string{fmt.Sprintf("%d values, %d blocks, %s bits/value", len(prices), in.Blocks, perValue(8*int64(len(stream)), len(prices)))}
	in.Notes = []string{fmt.Sprintf("%d of %d blocks are on a grid.", in.GridBlocks, in.Blocks)}
	if !everyBlock {
		in.Notes = append(in.Notes, "A row is the first block after a change of path, scale or tick.")
		if changes > mostChanges {
			in.Notes = append(in.Notes, fmt.Sprintf("These are the first %d of %d such rows.", mostChanges, changes))
		}
	}
	return in, nil
}

func priceBlockRow(b tickpack.Block) []string {
	scale, tick, mode := "-", "-", b.Reason.String()
	if b.Path == tickpack.Grid {
		scale, tick, mode = strconv.Itoa(b.Scale), strconv.FormatUint(b.Tick, 10), b.Mode.String()
	}
	return []string{strconv.Itoa(b.Start), strconv.Itoa(b.Len), b.Path.String(), scale, tick, mode, perValue(b.Bits, b.Len)}
}

func inspectedStream(source *io.SectionReader, p Params) (stream []byte, limit int, err error) {
	wide, err := p.Int(ParamLimit, 0)
	if err != nil {
		return nil, 0, err
	}
	stream, err = io.ReadAll(io.NewSectionReader(source, 0, source.Size()))
	return stream, int(min(wide, math.MaxInt)), err
}

func perValue(bits int64, values int) string {
	if values == 0 {
		return "-"
	}
	return strconv.FormatFloat(float64(bits)/float64(values), 'f', 2, 64)
}
