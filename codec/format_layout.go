package codec

import (
	"math"

	"github.com/tickproof/tickproof/codec/codecerr"
	"github.com/tickproof/tickproof/internal/plain"
	"github.com/tickproof/tickproof/internal/plain/layout"
)

// OfLayout returns the format that a Gorilla layout describes. Its plain reader and writer are also its codec.
func OfLayout(name string, l layout.Layout) (*Format, error) {
	compiled, err := l.Compile()
	if err != nil {
		return nil, err
	}
	return described(compiled, Format{Name: name}).WithCodec(), nil
}

// withNamedLayout completes a row of the table from the layout of the same name.
func withNamedLayout(f Format) *Format {
	l, _ := layout.Lookup(f.Name)
	compiled, err := l.Compile()
	if err != nil {
		panic(f.Name + ": " + err.Error())
	}
	return described(compiled, f).WithCodec()
}

// described fills in all that follows from a layout.
func described(c *layout.Codec, f Format) *Format {
	l := c.Layout()
	f.Layout, f.Schema = c, PointSchema
	switch {
	case l.Times == nil:
		f.Schema = FloatSchema
	case l.Values == nil:
		f.Schema = TimeSchema
	}
	if count, stored := l.Field(layout.Count); stored {
		if _, most := count.Limits(); most < math.MaxInt32 {
			f.MaxRows = int(most)
		}
	}
	if l.TakesStart() {
		f.Params = append(f.Params, startParam)
		f.StreamParams = func(stream []byte) Params {
			if start, found := c.StartOf(stream); found {
				return Params{}.With(ParamStart, start)
			}
			return nil
		}
	}
	if l.NeedsCount() {
		f.Params = append(f.Params, countParam)
	}
	f.Read = func(stream []byte, p Params, options plain.Options) *plain.Reading {
		count, err := pointCount(p)
		if err != nil && l.NeedsCount() {
			return &plain.Reading{Err: codecerr.Refused("GORILLA-COUNT", -1, "%v", err)}
		}
		return c.Read(stream, uint64(count), options)
	}
	f.Write = func(values []byte, p Params, choose plain.Chooser) ([]byte, error) {
		start, err := p.Int(ParamStart, layout.DefaultStart(values))
		if err != nil && l.TakesStart() {
			return nil, err
		}
		return c.Write(values, start, choose)
	}
	return &f
}

// InStreamOrder returns a stream with the first bit of each byte at its top, which is how
// the offsets of fields count. For most formats that is the stream itself.
func (f *Format) InStreamOrder(stream []byte) []byte {
	if f.Layout == nil {
		return stream
	}
	return f.Layout.BitOrder().HighFirst(stream)
}
