// Package columncases builds the cases of the three Gorilla blocks, gorilla-xor
// and the three tickpack columns.
package columncases

import (
	"fmt"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/cases"
	"github.com/tickproof/tickproof/internal/plain"
	"github.com/tickproof/tickproof/internal/synthetic/series"
	"github.com/tickproof/tickproof/internal/words"
)

const (
	gorilla    = "gorilla"
	tsz        = "gorilla-tsz"
	prometheus = "gorilla-prometheus"
	xorColumn  = "gorilla-xor"
	price      = "tickpack-price"
	timeColumn = "tickpack-time"
	size       = "tickpack-size"
)

const (
	start        = series.Start
	step         = series.Step
	defaultBlock = 1024
	// offGrid is the float after 101.3. It keeps a block of prices on the XOR path.
	offGrid = 0x4059533333333334
)

// host is a format that is being given cases.
type host struct {
	*codec.Format
	corpus *cases.Corpus
}

// Build adds every family of the seven formats.
func Build(corpus *cases.Corpus) {
	common := []func(host){host.scenarios, host.counts, host.freeChoices, host.endings, host.cuts, host.costliestRuns, host.longest}
	floats := []func(host){host.floatEdges, host.floatAlignments, host.looseWindows, host.badWindows, host.earlyFloats}
	times := []func(host){host.buckets, host.oddTimes, host.timeAlignments, host.looseBuckets, host.earlyTimes, host.earlyLooseBuckets, host.wraps}
	blocks := []func(host){host.countVarints, host.blockSizes}
	for _, row := range []struct {
		format   string
		families [][]func(host)
	}{
		{gorilla, [][]func(host){floats, times, {host.figure2, host.firstTimes, host.gorillaCounts}}},
		{tsz, [][]func(host){floats, times, {host.figure2, host.firstTimes, host.tszRange, host.endMarkers}}},
		{prometheus, [][]func(host){floats, times, {host.figure2, host.prometheusHead, host.oldZeroByte}}},
		{xorColumn, [][]func(host){floats, {host.figure2, host.countVarints}}},
		{timeColumn, [][]func(host){times, {host.figure2, host.countVarints}}},
		{size, [][]func(host){blocks, {host.sizes, host.sizeVarints}}},
		{price, [][]func(host){floats, blocks, priceFamilies}},
	} {
		f, err := codec.Lookup(row.format)
		if err != nil {
			panic(err)
		}
		for _, group := range append(row.families, common) {
			for _, family := range group {
				family(host{f, corpus})
			}
		}
	}
}

func (h host) family(name string) *cases.Builder { return h.corpus.Family(h.Name, name) }

// draft starts a case, with the usual start where the format takes one.
func (h host) draft(family, name, note string, rules ...string) cases.Draft {
	return h.family(family).Case(name, note, rules...).Params(h.params())
}

func (h host) params() codec.Params {
	if h.Takes(codec.Encode, codec.ParamStart) {
		return codec.Params{}.With(codec.ParamStart, start)
	}
	return nil
}

// counted gives a draft the count, where the format's decoder needs one.
func (h host) counted(d cases.Draft, rows int) cases.Draft {
	if h.Takes(codec.Decode, codec.ParamCount) {
		return d.With(codec.ParamCount, int64(rows))
	}
	return d
}

// rows returns times or floats in wire form. Points get steady times, or a
// constant value, in place of a nil column.
func (h host) rows(times []int64, floats []uint64) []byte {
	switch h.Schema {
	case codec.FloatSchema:
		return words.Wire(floats)
	case codec.TimeSchema, codec.SizeSchema:
		return words.Wire(times)
	}
	points := make([][2]uint64, max(len(times), len(floats)))
	for i := range points {
		points[i] = [2]uint64{start + step*uint64(i+1), offGrid}
		if times != nil {
			points[i][0] = uint64(times[i])
		}
		if floats != nil {
			points[i][1] = floats[i]
		}
	}
	return words.Wire(points)
}

func (h host) floats(values []uint64) []byte { return h.rows(nil, values) }

// encode returns the canonical stream of values that the format can hold.
func (h host) encode(values []byte, p codec.Params) []byte {
	stream, err := h.Write(values, p, nil)
	if err != nil {
		panic(err)
	}
	return stream
}

// offsetOf returns the bit at which a row begins in the canonical stream.
func (h host) offsetOf(values []byte, p codec.Params, row int) int {
	offset := int64(-1)
	h.Read(h.encode(values, p), h.WithCount(nil, values), plain.Options{OnField: func(field plain.Field) {
		if offset < 0 && field.Row == row {
			offset = field.Bit
		}
	}})
	return int(offset)
}

// sweep adds a canonical case NAME/align-N for each offset N, modulo 64, at which
// an edge can begin. The input of each pad gives its values and the edge's row.
func (h host) sweep(draft func(suffix string) cases.Draft, p codec.Params, input func(pad int) (values []byte, row int)) {
	var found [64][]byte
	for pad, missing := 0, 64; missing > 0; pad++ {
		if pad > 500 {
			panic(h.Name + ": a sweep misses some alignments")
		}
		values, row := input(pad)
		if at := h.offsetOf(values, p, row) % 64; found[at] == nil {
			found[at] = values
			missing--
		}
	}
	for at, values := range found {
		draft(fmt.Sprintf("/align-%d", at)).Params(p).Canonical(values)
	}
}

// code is a hand-made row. An empty time is the next of the steady times.
type code struct{ time, value cases.Bits }

var endMarker = cases.Bits("1").Times(36)

// stream puts hand-made rows in the format's frame. Prices are one XOR block.
func (h host) stream(rows []code) cases.Bits {
	count := uint64(len(rows))
	var head, tail cases.Bits
	steady := []cases.Bits{cases.Uint(step, 14), "0"} // the first two times
	switch h.Name {
	case gorilla:
		head = cases.Uint(start, 64)
	case tsz:
		head, tail = cases.Uint(start, 32), endMarker+"0"
	case prometheus:
		head, steady = cases.Uint(count, 16), []cases.Bits{cases.Varint(zigzag(start + step)), cases.Varint(step)}
	case timeColumn:
		head, steady = cases.Varint(count), []cases.Bits{cases.Uint(start+step, 64), "10" + cases.Uint(step+63, 7)}
	case xorColumn:
		head = cases.Varint(count)
	case price:
		head = cases.Varint(count) + cases.Varint(defaultBlock) + "01"
	}
	for i, row := range rows {
		switch {
		case h.Schema == codec.FloatSchema:
		case row.time != "":
			head += row.time
		case i < len(steady):
			head += steady[i]
		default:
			head += "0"
		}
		if h.Schema.HasFloats() {
			head += row.value
		}
	}
	return head + tail
}

func zigzag(n int64) uint64 { return uint64(n<<1 ^ n>>63) }
