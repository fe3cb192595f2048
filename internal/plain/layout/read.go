package layout

import (
	"math"

	"github.com/tickproof/tickproof/codec/codecerr"
	"github.com/tickproof/tickproof/internal/plain"
)

// longSeries is the first count that a byte cannot hold.
const longSeries = 256

// reader reads one stream.
type reader struct {
	*Codec
	*plain.Cursor
	order   BitOrder
	options plain.Options
	count   uint64 // rows in the stream, unless the reader seeks the end
	now     clock
	state   xorState
	closing bool   // the value being read is the end, and no row's
	opaque  string // the unknown option that stopped the reading
}

func (c *Codec) newReader(stream []byte, options plain.Options) *reader {
	r := &reader{Codec: c, order: c.layout.BitOrder, options: options}
	r.Cursor = plain.NewCursor(r.order.HighFirst(stream), "STREAM-CUT", options)
	if c.times != nil {
		r.now.delta = c.times.InitialDelta
	}
	if c.values != nil {
		r.state = c.values.begin(0)
	}
	return r
}

// Read is the plain reader. It uses count only if [Layout.NeedsCount]. The offsets of fields count bits
// in stream order, which with [LowBitFirst] begins at the bottom of each byte.
func (c *Codec) Read(stream []byte, count uint64, options plain.Options) *plain.Reading {
	r := c.newReader(stream, options)
	if c.layout.NeedsCount() {
		r.count = count
	}
	switch {
	case len(stream) == 0 && r.count == 0 && c.unknown(OptionEmpty):
		r.dependsOn(OptionEmpty)
	case len(stream) == 0 && r.count == 0 && c.layout.Empty == EmptyNoBytes:
		r.Also("EMPTY-FORM")
		r.Also("SERIES-EMPTY")
	default:
		r.readPreamble()
		rows := r.readRows()
		r.readEnd(rows)
		r.readPadding(rows)
	}
	reading := r.Finish()
	if r.opaque != "" {
		return &plain.Reading{Rules: reading.Rules, Opaque: "the layout's option " + r.opaque + " is unknown"}
	}
	return reading
}

// dependsOn ends the reading, since what follows cannot be known.
func (r *reader) dependsOn(unknownOption string) {
	if unknownOption != "" && r.OK() {
		r.opaque = unknownOption
		r.Fail(&codecerr.Error{})
	}
}

func (r *reader) peekNumber(skip, width int) uint64 {
	return r.order.arrange(r.PeekAt(int64(skip), width), width)
}

// floating passes over a field that can start at any bit.
func (r *reader) floating(name string, width int, rule string) {
	r.Skip(name, int64(width), rule)
	r.AlsoIf(width > 56, "BITS-ALIGNMENT")
}

func (r *reader) readPreamble() {
	for i, f := range r.preamble {
		switch bit := r.Offset(); f.Field {
		case Constant:
			r.constant(f)
		case Count:
			r.count = uint64(r.field(f))
			r.RefineIf(f.isPrometheusCount() && r.count > math.MaxInt16, "PROM-COUNT-UNSIGNED")
			r.checkCount(bit)
		case Start:
			r.now.time = r.field(f)
			if !f.isVarint() {
				r.Choice(r.startChoice(f, i == len(r.preamble)-1))
			}
		}
	}
	if r.layout.NeedsCount() {
		r.checkCount(0)
	}
}

// startChoice names the rule by which the encoder wrote the start. It looks for
// the default start only if the first time is the next field.
func (r *reader) startChoice(start HeadField, rowsComeNext bool) string {
	first := r.opening[0]
	var byDefault int64
	switch {
	case start.Source != StartGiven:
		return "HEAD-START-OWN"
	case !rowsComeNext:
		return "GORILLA-START-GIVEN"
	case !r.hasRow(0):
	case first.Field == FirstValue || first.Coding == LikeLaterRows:
		return "GORILLA-START-GIVEN"
	default:
		time, _ := r.peekField(first)
		if first.Field == FirstDelta {
			time += r.now.time
		}
		byDefault = StartAtTwoHours.Pick(0, time)
	}
	if r.now.time == byDefault {
		return "GORILLA-START-DEFAULT"
	}
	return "GORILLA-START-GIVEN"
}

// checkCount holds the count to the limit, and notes the rules that it exercises.
func (r *reader) checkCount(bit int64) {
	if limit := r.options.MaxRows(); r.count > uint64(limit) {
		r.Fail(codecerr.Limit("STREAM-LIMIT", bit, "the count is %d and the limit is %d", r.count, limit))
	}
	r.AlsoIf(r.count == 0, "SERIES-EMPTY")
	r.AlsoIf(r.count == 1, "SERIES-SINGLE")
	r.AlsoIf(r.count >= longSeries, "SERIES-LONG")
}

// hasRow reports whether the stream has a row, at the place where that would begin.
func (r *reader) hasRow(row int) bool {
	if r.seeksEnd {
		return !r.endsBefore(row)
	}
	return uint64(row) < r.count
}

func (r *reader) readRows() (rows int) {
	const rowsToGuessFrom = 4096
	for more := r.hasRow(0); more && r.OK(); rows++ {
		if r.Row = rows; rows == rowsToGuessFrom {
			r.ReserveRest(rows)
		}
		time, value := r.readRow()
		switch {
		case r.values == nil:
			r.Emit(uint64(time))
		case r.times == nil:
			r.Emit(value)
		default:
			r.Emit(uint64(time), value)
		}
		more = r.hasRow(rows + 1)
		r.AlsoIf(rows == 0 && !more, "SERIES-SINGLE")
		r.AlsoIf(rows >= longSeries, "SERIES-LONG")
	}
	// Without the count, a decoder would take these bits for one more row.
	r.AlsoIf(r.layout.NeedsCount() && r.Left() >= int64(r.layout.Columns()), "GORILLA-COUNT")
	return rows
}

func (r *reader) readRow() (time int64, value uint64) {
	bit := r.Offset()
	switch {
	case r.Row == 0:
		return r.readOpening()
	case r.times == nil:
	case r.Row > 1:
		r.nextTime()
	case r.second.Field != "":
		r.headTime(r.second)
	}
	if r.Row == r.options.MaxRows() {
		r.Fail(codecerr.Limit("STREAM-LIMIT", bit, "the block has more %s than the limit of %d", r.layout.rowsName(), r.Row))
	}
	if r.values != nil {
		value = r.nextValue()
	}
	return r.now.time, value
}

func (r *reader) readOpening() (time int64, value uint64) {
	for _, f := range r.opening {
		switch r.Row = f.Field.Row(); {
		case f.Field == FirstValue:
			value = r.firstValue()
		case r.Row == 0:
			r.headTime(f)
			time = r.now.time
		case r.count > 1:
			r.headTime(f)
		}
	}
	return time, value
}
