package columncases

import (
	"slices"
	"strings"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/cases"
	"github.com/tickproof/tickproof/internal/plain/layout"
	"github.com/tickproof/tickproof/vectors"
)

var derivation = cases.Derivation{
	StandIns: map[string][]string{
		"XOR-LEAD-CLAMP":   {"XOR-LEAD-MODULO", "XOR-LEAD-WIDE"},
		"XOR-LENGTH-64":    {"XOR-LENGTH-FULL"},
		"XOR-WINDOW-REUSE": {"XOR-WINDOW-SLACK"},
		"TSZ-END-MARKER":   {"END-MARKER", "END-VALUE"},
	},
	Usual: []string{"XOR-NEW-WINDOW", "XOR-OLD-WINDOW", "DOD-SMALLEST-BUCKET", "SERIES-EMPTY", "SERIES-SINGLE", "XOR-ZERO"},
}

// Derive returns the cases of any format that has a [codec.Format.Layout].
func Derive(f *codec.Format) *cases.Corpus {
	corpus := cases.NewDerived(f, derivation)
	h := newBuilder(corpus, layoutFeatures(f))
	h.Origin = origin(f)
	addIf(h.HasFloats(), h.floatEdges, h.floatAlignments, h.looseWindows, h.badWindows, h.earlyFloats,
		h.windowChoices, h.otherWindows)
	addIf(h.hasTimes(), h.buckets, h.oddTimes, h.timeAlignments, h.looseBuckets, h.earlyTimes, h.earlyLooseBuckets,
		h.wraps, h.bucketLimits)
	addIf(h.layout.NeedsCount(), h.otherCounts)
	addIf(h.layout.End.Marker != "", h.markers)
	addIf(h.layout.End.Value != "", h.endValues)
	addIf(!slices.ContainsFunc(h.layout.Head, countsFewerThanLongest), h.longest)
	addIf(true, h.figure2, h.headFields, h.lastBytes, h.scenarios, h.counts, h.freeChoices, h.endings, h.cuts,
		h.costliestRuns)
	return corpus
}

// countsFewerThanLongest reports whether a field is a count that has cases at its own limit.
func countsFewerThanLongest(f layout.HeadField) bool {
	_, most := f.Limits()
	return f.Field == layout.Count && most < vectors.MaxRows
}

// layoutFeatures has those features that the families for every layout need.
func layoutFeatures(f *codec.Format) (features Features) {
	l := f.Layout.Layout()
	features.ImpliedWindow = l.Values != nil && l.Values.ImpliedWindow
	if l.Times != nil {
		features.First, features.Times32 = FirstAsDescribed, l.Times.WrapAt32Bits
	}
	return features
}

// origin returns the usual start, or 0 for a format whose first time cannot be that large.
func origin(f *codec.Format) int64 {
	usual := cases.Numbers{Corpus: cases.New(f), Origin: start}
	if _, err := f.Layout.Write(usual.Rows([]int64{start + step}), start, nil); err != nil {
		return 0
	}
	return start
}

// byHand returns the stream of rows at the usual start with some bits replaced, or nil if the format has none.
func (h builder) byHand(values []byte, hand layout.Hand) []byte {
	stream, _ := h.Layout.WriteByHand(values, h.Origin, hand)
	return stream
}

// handMade puts hand-made rows in the format's frame. They stand for these floats, or else for the usual price.
func (h builder) handMade(rows []rowBits, floats []uint64) []byte {
	if !h.Derived() {
		return h.stream(rows).Bytes()
	}
	hand := layout.Hand{Rows: make([]layout.HandRow, len(rows))}
	for i := 1; i < len(rows); i++ {
		hand.Rows[i].Time = layout.Bits(rows[i].time)
		if floats != nil {
			hand.Rows[i].Value = layout.Bits(rows[i].value)
		}
	}
	return h.byHand(h.steady(len(rows), floats), hand)
}

// steady returns rows at steady times. Nil floats stand for the usual price.
func (h builder) steady(rows int, floats []uint64) []byte {
	times := make([]int64, rows)
	for i := range times {
		times[i] = h.Origin + step*int64(i+1)
	}
	if floats == nil {
		return h.Rows(times)
	}
	return h.Rows(times, floats)
}

// series returns a series of package series, with its times moved to the format's origin.
func (h builder) series(b *cases.Builder, name string, seed uint64, rows int) []byte {
	return h.atOrigin(b.Series(name, seed, rows))
}

func (h builder) atOrigin(values []byte) []byte {
	for row := 0; h.Derived() && h.Origin != start && row < h.Schema.Rows(values); row++ {
		h.Schema.SetWord(values, row, 0, h.Schema.Word(values, row, 0)+uint64(h.Origin-start))
	}
	return values
}

func repeatBits(bit string, count int) layout.Bits { return layout.Bits(strings.Repeat(bit, count)) }

// flipped returns the bits with one of them inverted.
func flipped(run layout.Bits, at int) layout.Bits {
	return run[:at] + layout.Bits(rune(run[at]^1)) + run[at+1:]
}
