// Package columncases builds the cases of the Gorilla layouts and the three tickpack
// columns. [Build] lists the families, and the [Features] that each one needs.
// [Derive] lists those for any other layout, which are made when they are needed and not stored.
//
// Besides the terms of the formats' documents, the comments use these:
//
//   - An edge is an input at a boundary, where codecs tend to go wrong (package edges).
//   - Steady times are evenly spaced, so each takes one bit.
//   - A lead-in is ordinary rows before an edge. Its length, the pad, moves the edge to another bit offset.
//   - To spell a value is to write its bits by hand, often in a way that the encoder would not.
//   - A loose stream is valid but not canonical. A tight field is as narrow as its value allows.
//   - A format's frame is what surrounds the rows: its header, count and end mark.
package columncases

import (
	"fmt"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/cases"
	"github.com/tickproof/tickproof/internal/plain"
	"github.com/tickproof/tickproof/internal/plain/layout"
	"github.com/tickproof/tickproof/internal/synthetic/series"
)

const (
	start        = series.Start
	step         = series.Step
	defaultBlock = 1024
	// offGrid is the float after 101.3. It keeps a block of prices on the XOR path.
	offGrid = 0x4059533333333334
)

// builder adds the cases of one format.
type builder struct {
	cases.Numbers
	Features
	layout layout.Layout // if the format has one
}

func newBuilder(corpus *cases.Corpus, features Features) builder {
	h := builder{Numbers: cases.Numbers{Corpus: corpus, Origin: start, Price: offGrid}, Features: features}
	if corpus.Layout != nil {
		h.layout = corpus.Layout.Layout()
	}
	return h
}

func addIf(applies bool, families ...func()) {
	for i := 0; applies && i < len(families); i++ {
		families[i]()
	}
}

// Build adds every family that applies to the corpus's format.
func Build(corpus *cases.Corpus, features Features) {
	h := newBuilder(corpus, features)
	// Several functions may add to one family, so this order is part of the stored corpus.
	addIf(h.HasFloats(), h.floatEdges, h.floatAlignments, h.looseWindows, h.badWindows, h.earlyFloats)
	addIf(h.hasTimes(), h.buckets, h.oddTimes, h.timeAlignments, h.looseBuckets, h.earlyTimes, h.earlyLooseBuckets, h.wraps)
	addIf(!h.hasBlocks(), h.figure2)
	addIf(h.First == FirstAfterStart, h.firstTimes)
	addIf(h.First == FirstAsVarints, h.varintFirstTimes)
	addIf(h.Times32, h.timeRange)
	addIf(h.Count == CountVarint, h.countVarints)
	addIf(h.Count == CountUint16, h.uint16Counts)
	addIf(h.Count == CountByCaller, h.callerCounts)
	addIf(h.Count == CountEndMarker, h.endMarkers)
	addIf(h.SpareByte, h.oldZeroByte)
	addIf(h.hasBlocks(), h.blockSizes)
	addIf(h.isSizes(), h.sizes, h.sizeVarints)
	addIf(h.PriceGrid, h.decimals, h.scaleSearch, h.ticks, h.stepWidths, h.zeroRuns, h.modeTies, h.pathTies,
		h.blockBoundaries, h.carriedState, h.gridAlignments, h.looseGrids, h.wideGrids, h.badGrids, h.gridCuts,
		h.longBlocks, h.narrowSteps, h.farWalks, h.largeMantissas, h.tieOpenings, h.skippedFaults)
	addIf(true, h.scenarios, h.counts, h.freeChoices, h.endings, h.cuts, h.costliestRuns)
	// Where the format has a limit of its own, h.counts goes to that limit and past it.
	addIf(h.MaxRows == 0, h.longest)
	addIf(h.HasFloats(), h.magnitudes, h.restlessFloats)
	addIf(h.HasInts(), h.equalSteps)
}

// params returns the usual start, if the format takes one.
func (h builder) params() codec.Params {
	if h.Takes(codec.Encode, codec.ParamStart) {
		return codec.Params{}.With(codec.ParamStart, h.Origin)
	}
	return nil
}

// withCount gives a draft the count, where the format's decoder needs one.
func (h builder) withCount(d cases.Draft, rows int) cases.Draft {
	if h.Takes(codec.Decode, codec.ParamCount) {
		return d.With(codec.ParamCount, int64(rows))
	}
	return d
}

// encode returns the canonical stream of values. Only a derived format may lack one, and then it is nil.
func (h builder) encode(values []byte, p codec.Params) []byte {
	stream, err := h.Write(values, p, nil)
	if err != nil && !h.Derived() {
		panic(err)
	}
	return stream
}

// offsetOf returns the bit at which a row begins in the canonical stream.
func (h builder) offsetOf(values []byte, p codec.Params, row int) int {
	if h.Derived() { // the same as below, and much quicker
		before, _ := h.Layout.Unfinished(values[:row*h.Schema.RowBytes()], h.Origin)
		return len(before)
	}
	offset := int64(-1)
	h.Read(h.encode(values, p), h.WithCount(nil, values), plain.Options{OnField: func(field plain.Field) {
		if offset < 0 && field.Row == row {
			offset = field.Bit
		}
	}})
	return int(offset)
}

// sweep adds a canonical case NAME/align-N for each offset N, modulo 64, at which
// an edge can begin. Given an amount of padding, input returns values and the edge's row.
func (h builder) sweep(draft func(suffix string) cases.Draft, p codec.Params, input func(pad int) (values []byte, row int)) {
	var found [64][]byte
	for pad, missing := 0, 64; missing > 0; pad++ {
		if pad > 500 && h.Derived() {
			break
		} else if pad > 500 {
			panic(h.Name + ": a sweep misses some alignments")
		}
		values, row := input(pad)
		if at := h.offsetOf(values, p, row) % 64; found[at] == nil {
			found[at] = values
			missing--
		}
	}
	for at, values := range found {
		if values != nil {
			draft(fmt.Sprintf("/align-%d", at)).Params(p).Canonical(values)
		}
	}
}

// rowBits is a hand-made row. An empty time is the next of the steady times.
type rowBits struct{ time, value cases.Bits }

var endMarker = cases.Bits("1").Times(36)

// stream puts hand-made rows in the format's frame. Prices are one XOR block.
func (h builder) stream(rows []rowBits) cases.Bits {
	var head, tail cases.Bits
	switch count := uint64(len(rows)); h.Count {
	case CountVarint:
		head = cases.Varint(count)
	case CountUint16:
		head = cases.Uint(count, 16)
	case CountEndMarker:
		tail = endMarker + "0"
	}
	if h.PriceGrid {
		head += cases.Varint(defaultBlock) + "01"
	}
	var steady []cases.Bits // the first times, which a `0` cannot stand for
	switch h.First {
	case FirstAfterStart:
		head += cases.Uint(start, h.timeBits())
		steady = []cases.Bits{cases.Uint(step, 14)}
	case FirstAsVarints:
		steady = []cases.Bits{cases.Varint(plain.Zigzag(start + step)), cases.Varint(step)}
	case FirstAsWord:
		steady = []cases.Bits{cases.Uint(start+step, 64), h.inBucket(0, step)}
	}
	for i, row := range rows {
		switch {
		case !h.HasInts():
		case row.time != "":
			head += row.time
		case i < len(steady):
			head += steady[i]
		default:
			head += "0"
		}
		if h.HasFloats() {
			head += row.value
		}
	}
	return head + tail
}

func (h builder) timeBits() int {
	if h.Times32 {
		return 32
	}
	return 64
}
