package gorilla

import (
	"encoding/binary"
	"math"

	"github.com/tickproof/tickproof/codec/internal/bitio"
)

// queueLen is how many rows an appender collects before it hands them to the fast loops.
// It is small because a program may keep an appender for each of very many series.
const queueLen = 64

// appender is what the four appenders share. T is [Point] or float64. It stores the rows
// without header or end marker, so a count that grows longer moves nothing.
type appender[T any] struct {
	series series // the state after the rows in body
	body   bitio.Writer
	queued int
	queue  [queueLen]T // rows that have been accepted, but are not in body yet
}

// Len returns the number of rows in the stream.
func (a *appender[T]) Len() int { return a.series.rows + a.queued }

func (a *appender[T]) reset(start int64) {
	a.series, a.body, a.queued = series{time: start}, bitio.NewWriter(a.body.Buf[:0]), 0
}

// enqueue takes a row that the format can hold, and reports whether the queue must be flushed now.
func (a *appender[T]) enqueue(row T) (full bool) {
	a.queue[a.queued] = row
	a.queued++
	return a.queued == queueLen
}

// flush writes the queue to body. It is given the layout so that an appender's zero value works.
func (a *appender[T]) flush(l *layout) {
	a.series.layout = l
	switch queue := any(&a.queue).(type) {
	case *[queueLen]Point:
		a.series.writePoints(&a.body, queue[:a.queued])
	case *[queueLen]float64:
		a.series.values.WriteAll(&a.body, queue[:a.queued])
		a.series.rows += a.queued
	}
	a.queued = 0
}

// after returns a writer that holds header and then all rows.
func (a *appender[T]) after(header []byte, l *layout) bitio.Writer {
	a.flush(l)
	return appendBits(header, a.body.Buf, a.body.Tail.Pos)
}

// resume reads the rest of it, an iterator over stream. If the stream is valid, it takes over the rows
// and the state after them. It leaves the padding behind, which may hold ones (PADDING-IGNORED).
func (a *appender[T]) resume(it *iterator[T], stream []byte) error {
	for it.fill() {
	}
	if it.err != nil {
		return it.err
	}
	a.series, a.queued = it.decoder.series, 0
	a.body = appendBits(a.body.Buf[:0], stream[it.from/8:], it.to-it.from)
	return nil
}

// appendBits returns a writer that holds dst and then the first n bits of src.
func appendBits(dst, src []byte, n uint64) bitio.Writer {
	w, odd := bitio.NewWriter(append(dst, src[:n/8]...)), n%8
	w.Write(bitio.Peek(src, n-odd)>>(64-odd), uint(odd))
	return w
}

// noLimit is the limit for resuming, which needs no more memory than the stream itself.
const noLimit = math.MaxInt

// BlockAppender writes a gorilla stream one point at a time. The zero value is an empty block with the start 0.
type BlockAppender struct {
	appender[Point]
	start       int64
	time, delta int64 // of the last point, which may still be queued
}

// Reset begins an empty block, and keeps the memory.
func (a *BlockAppender) Reset(start int64) {
	a.reset(start)
	a.start, a.time = start, start
}

// Resume continues a copy of a stream of count points. If the stream is invalid, the appender stays as it was.
func (a *BlockAppender) Resume(stream []byte, count int) error {
	var it BlockIterator
	it.Reset(stream, count, noLimit)
	start := it.decoder.time
	if err := a.resume(&it.iterator, stream); err != nil {
		return err
	}
	a.start, a.time, a.delta = start, a.series.time, a.series.delta
	return nil
}

// Append adds a point. It refuses what [AppendBlock] does, and then changes nothing.
func (a *BlockAppender) Append(p Point) error {
	delta := p.Time - a.time
	if a.Len() == 0 {
		if err := checkFirstTime(a.start, p.Time); err != nil {
			return err
		}
	} else if dod := delta - a.delta; dod != int64(int32(dod)) {
		return refuseDod(a.Len(), dod)
	}
	a.time, a.delta = p.Time, delta
	if a.enqueue(p) {
		a.flush(&paperLayout)
	}
	return nil
}

// Bytes appends a copy of the stream so far to dst. More points may follow.
// The stream does not hold its count, so store Len with it.
func (a *BlockAppender) Bytes(dst []byte) []byte {
	w := a.after(binary.BigEndian.AppendUint64(dst, uint64(a.start)), &paperLayout) // GORILLA-HEADER
	return w.Finish()
}

// TSZAppender writes a gorilla-tsz stream one point at a time. The zero value is an empty block with the start 0.
type TSZAppender struct {
	appender[Point]
	start int64
}

// Reset begins an empty block, and keeps the memory. It refuses a start outside
// 0 to 2^32-1, and then changes nothing.
func (a *TSZAppender) Reset(start int64) error {
	if !fitsTSZ(start) {
		return refuseTSZ("start", -1, start)
	}
	a.reset(start)
	a.start = start
	return nil
}

// Resume continues a copy of a stream. If the stream is invalid, the appender stays as it was.
func (a *TSZAppender) Resume(stream []byte) error {
	var it TSZIterator
	it.Reset(stream, noLimit)
	start := it.decoder.time
	if err := a.resume(&it.iterator, stream); err != nil {
		return err
	}
	a.start = start
	return nil
}

// Append adds a point. It refuses what [AppendTSZ] does, and then changes nothing.
func (a *TSZAppender) Append(p Point) error {
	if !fitsTSZ(p.Time) {
		return refuseTSZ("time", a.Len(), p.Time)
	}
	if a.Len() == 0 {
		if err := checkFirstTime(a.start, p.Time); err != nil {
			return err
		}
	}
	if a.enqueue(p) { // every delta of delta fits (TSZ-TIME-WRAP)
		a.flush(&tszLayout)
	}
	return nil
}

// Bytes appends a copy of the stream so far to dst, with an end marker. More points may follow.
func (a *TSZAppender) Bytes(dst []byte) []byte {
	w := a.after(binary.BigEndian.AppendUint32(dst, uint32(a.start)), &tszLayout) // TSZ-HEADER
	writeEndMarker(&w)
	return w.Finish()
}

// PrometheusAppender writes a gorilla-prometheus stream one point at a time. The zero value is an empty chunk.
type PrometheusAppender struct{ appender[Point] }

// Reset begins an empty chunk, and keeps the memory.
func (a *PrometheusAppender) Reset() { a.reset(0) }

// Resume continues a copy of a stream. If the stream is invalid, the appender stays as it was.
func (a *PrometheusAppender) Resume(stream []byte) error {
	var it PrometheusIterator
	it.Reset(stream, noLimit)
	it.Next()
	first, flat := math.Float64bits(it.At().Value), true
	for flat && it.Next() {
		flat = math.Float64bits(it.At().Value) == first
	}
	if err := a.resume(&it.iterator, stream); err != nil {
		return err
	}
	// Until a value changes, the reader assumes a window (PROM-IMPLIED-WINDOW)
	// that the writer must not use (PROM-FIRST-WINDOW).
	if flat {
		a.series.values.Window = 0
	}
	return nil
}

// Append adds a point. It refuses one more than [MaxPrometheusPoints], and then changes nothing.
func (a *PrometheusAppender) Append(p Point) error {
	if a.Len() == MaxPrometheusPoints {
		return refuseCount(MaxPrometheusPoints + 1)
	}
	if a.enqueue(p) {
		a.flush(&prometheusLayout)
	}
	return nil
}

// Bytes appends a copy of the stream so far to dst. More points may follow.
func (a *PrometheusAppender) Bytes(dst []byte) []byte {
	w := a.after(binary.BigEndian.AppendUint16(dst, uint16(a.Len())), &prometheusLayout) // PROM-COUNT
	return w.Finish()
}

// XORAppender writes a gorilla-xor stream one value at a time. The zero value is an empty column.
type XORAppender struct{ appender[float64] }

// Reset begins an empty column, and keeps the memory.
func (a *XORAppender) Reset() { a.reset(0) }

// Resume continues a copy of a stream. If the stream is invalid, the appender stays as it was.
func (a *XORAppender) Resume(stream []byte) error {
	var it XORIterator
	it.Reset(stream, noLimit)
	return a.resume(&it.iterator, stream)
}

// Append adds a value. The error is always nil; it is there so that all four appenders fit one interface.
func (a *XORAppender) Append(value float64) error {
	if a.enqueue(value) {
		a.flush(&xorLayout)
	}
	return nil
}

// Bytes appends a copy of the stream so far to dst. More values may follow.
func (a *XORAppender) Bytes(dst []byte) []byte {
	w := a.after(binary.AppendUvarint(dst, uint64(a.Len())), &xorLayout)
	return w.Finish()
}
