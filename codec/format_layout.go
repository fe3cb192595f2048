package codec

import (
	"encoding/binary"
	"errors"
	"math"
	"time"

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

// recordedLayouts returns other projects' Gorilla formats, for which we have a layout but no tuned codec.
func recordedLayouts() (all []*Format) {
	for _, named := range layout.Recorded() {
		all = append(all, mustDescribe(named.Layout, Format{Name: named.Name}))
	}
	return all
}

// withNamedLayout completes a format from the layout of the same name.
func withNamedLayout(f Format) *Format {
	l, _ := layout.Lookup(f.Name)
	return mustDescribe(l, f)
}

func mustDescribe(l layout.Layout, f Format) *Format {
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
	if f.TimeUnit == 0 && l.Times != nil {
		f.TimeUnit = finestUnit(c)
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

// finestUnit returns the unit in which a layout holds today's times with gaps of a day: 0 if even nanoseconds will do.
func finestUnit(c *layout.Codec) time.Duration {
	const start, day = 1_767_002_400, 86_400
	holds := func(unit time.Duration) bool {
		var values []byte
		for _, seconds := range []int64{start + 7199, start + 7200, start + day} {
			values = binary.LittleEndian.AppendUint64(values, uint64(seconds*int64(time.Second/unit)))
			values = append(values, make([]byte, 8*(c.Layout().Columns()-1))...)
		}
		_, err := c.Write(values, start*int64(time.Second/unit), nil)
		return !errors.Is(err, codecerr.ErrRefused)
	}
	switch {
	case holds(time.Nanosecond):
		return 0
	case holds(time.Millisecond):
		return time.Millisecond
	}
	return time.Second
}

// InStreamOrder returns a stream with the first bit of each byte at its top, which is how
// the offsets of fields count. For most formats that is the stream itself.
func (f *Format) InStreamOrder(stream []byte) []byte {
	if f.Layout == nil {
		return stream
	}
	return f.Layout.BitOrder().HighFirst(stream)
}
