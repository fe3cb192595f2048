package judge

import (
	"bytes"
	"context"
	"slices"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/plain"
	"github.com/tickproof/tickproof/internal/port"
	"github.com/tickproof/tickproof/vectors"
)

// Layout describes a port that reads its own streams but does not write the format's.
type Layout struct {
	// The port encoded Samples inputs, and decoded RoundTrips of those correctly. Our
	// plain reader could read Readable of the latter.
	RoundTrips int `json:"round_trips"`
	Readable   int `json:"readable"`
	Samples    int `json:"samples"`
	// Fits is the format to judge the port as.
	Fits string `json:"fits"`
	// Example is the sample whose stream differs from ours at the earliest bit.
	Example Result `json:"example"`
}

const layoutSamples = 24

// looksForeign reports whether most of the port's streams are not ours, and not
// merely because it makes other valid choices. Many cases are so short that all
// layouts agree on them, so this is only a hint, and probeLayout decides.
func looksForeign(lossless, canonical Counts) bool {
	return canonical.Judged() >= layoutSamples && canonical.Passed*2 <= canonical.Judged() && lossless.Failed*3 >= canonical.Judged()
}

// probeLayout returns nil unless the port round-trips ordinary inputs in a layout that we cannot read.
func (s *Subject) probeLayout(ctx context.Context, p port.Port, catalog Catalog) (*Layout, error) {
	samples, err := s.samples(layoutSamples)
	if err != nil || s.Limits.OnlyOp != "" || s.variant != nil {
		return nil, err
	}
	layout := &Layout{}
	alike := catalog.Where(func(other *Suite) bool { return other.Format.Schema.SameRows(s.Format.Schema) }).Formats()
	readable := map[*codec.Format]int{}
	for _, c := range samples {
		t := Trial{Subject: s, ctx: ctx, port: p, c: c}
		encoded := t.Encode()
		back := encoded
		if encoded.Status == port.OK {
			layout.Samples++
			back = t.Decode(encoded.Payload, c.ID()+port.OwnStream)
		}
		if t.err != nil || back.Status == port.Timeout {
			return nil, t.err
		}
		if back.Status != port.OK || !bytes.Equal(back.Payload, c.Values) {
			continue
		}
		layout.RoundTrips++
		// If the headers are ours, a wrong payload or a variant's is a fault and not another layout.
		scrambled := s.Format.Diverge != nil && s.Format.Diverge(c.Stream, encoded.Payload) != nil
		if scrambled || s.read(encoded.Payload, c.Params).Opaque != "" {
			return nil, nil
		}
		for _, format := range alike {
			if format.KnownBytes() && readsAs(format, encoded.Payload, c.Values) {
				readable[format]++
			}
		}
		if result := t.Lossless(); result.Status == Fail && leavesEarlier(result, layout.Example) {
			layout.Example = result
		}
	}
	layout.Readable = readable[s.Format]
	most := func(count int) bool { return count*3 >= layout.RoundTrips*2 }
	if layout.RoundTrips == 0 || layout.RoundTrips*3 < layout.Samples*2 || layout.Readable*3 > layout.RoundTrips || layout.Example.Evidence == nil {
		return nil, nil
	}
	// A format whose bytes are unknown fits every port, and comes last.
	fits := slices.IndexFunc(alike, func(f *codec.Format) bool { return most(readable[f]) || !f.KnownBytes() })
	if fits < 0 {
		return nil, nil
	}
	layout.Fits = alike[fits].Name
	return layout, nil
}

func readsAs(format *codec.Format, stream, values []byte) bool {
	reading := format.Read(stream, format.WithCount(nil, values), plain.Options{Limit: vectors.MaxRows})
	return reading.Err == nil && bytes.Equal(reading.Values, values)
}

func leavesEarlier(a, b Result) bool {
	if a.Evidence.Difference == nil || b.Evidence == nil {
		return a.Evidence.Difference != nil
	}
	bitA, bitB := a.Evidence.Difference.Bit, b.Evidence.Difference.Bit
	return bitA < bitB || bitA == bitB && a.Size < b.Size
}
