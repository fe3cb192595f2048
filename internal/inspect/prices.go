package inspect

import (
	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/codec/tickpack"
)

// mostChanges keeps the table of a long, mixed column to one screen.
const mostChanges = 40

// priceTable lists blocks of prices: all, or those whose path, scale or tick differs from the block before.
type priceTable struct {
	*Report
	everyBlock bool
	last       tickpack.Block
	changes    int
}

func (t *priceTable) add(b tickpack.Block) {
	changed := b.Start == 0 || b.Path != t.last.Path || b.Scale != t.last.Scale || b.Tick != t.last.Tick
	if t.last = b; changed {
		t.changes++
	}
	switch {
	case !t.everyBlock && (!changed || t.changes > mostChanges):
	case b.Path == tickpack.Grid:
		t.addRow(b.Start, b.Len, b.Path, b.Scale, b.Tick, b.Mode, perValue(b.Bits, b.Len))
	default:
		t.addRow(b.Start, b.Len, b.Path, "-", "-", b.Reason, perValue(b.Bits, b.Len))
	}
}

func (t *priceTable) finish(total codec.PriceTotals, size int64) {
	t.Header = []string{"start", "len", "path", "scale", "tick", "mode", "bits/value"}
	t.summarize("%d values, %d blocks, %s bits/value", total.Values, total.Blocks, perValue(8*size, total.Values))
	if t.note("%d of %d blocks are on a grid.", total.GridBlocks, total.Blocks); t.everyBlock {
		return
	}
	if t.note("A row is the first block after a change of path, scale or tick."); t.changes > mostChanges {
		t.note("These are the first %d of %d such rows.", mostChanges, t.changes)
	}
}
