package gorilla

// batchLen is how many rows an iterator decodes at once. Decoding ahead lets it use
// the fast loops, and leaves Next small enough for the compiler to inline.
const batchLen = 128

// iterator is all of the four iterators but their Reset. T is [Point] or float64.
type iterator[T any] struct {
	at, filled uint // the current row of batch, and how many rows it holds
	decoder    decoder
	open       bool   // the end of the stream has yet to be read
	from, to   uint64 // the bits of the stream that hold rows; to is known once the stream has ended
	err        error
	batch      [batchLen]T
}

func (it *iterator[T]) reset(d decoder) {
	it.decoder, it.from, it.open = d, d.r.Pos, true
	it.at, it.filled, it.err = 0, 0, nil
}

// Next moves to the next row. It reports false at the end of the stream, or where
// the stream breaks a rule; Err tells which. The rows before a fault are given.
func (it *iterator[T]) Next() bool {
	it.at++
	return it.at < it.filled || it.fill()
}

// At returns the current row. There is one only after Next has reported true, or
// Skip has passed all the rows that it was asked to.
func (it *iterator[T]) At() T { return it.batch[it.at%batchLen] }

// Skip does the same as n calls of Next, and returns how many rows it passed. The
// formats have no index, so the rows are still decoded.
func (it *iterator[T]) Skip(n int) (skipped int) {
	for skipped < n && it.Next() {
		inBatch := min(n-skipped, int(it.filled-it.at))
		it.at += uint(inBatch - 1)
		skipped += inBatch
	}
	return skipped
}

// Err returns the [*codecerr.Error] that made Next report false, or nil. A stream is
// known to be valid only once Next has reported false.
func (it *iterator[T]) Err() error { return it.err }

// fill decodes the next batch and moves to its first row. If there is none, it reads the stream's end.
func (it *iterator[T]) fill() bool {
	it.at, it.filled = 0, 0
	if !it.open {
		return false
	}
	d := &it.decoder
	if d.more() {
		wanted := min(batchLen, d.count-d.rows)
		switch batch := any(&it.batch).(type) {
		case *[batchLen]Point:
			it.filled = uint(d.readBatch(batch[:wanted]))
		case *[batchLen]float64:
			it.filled = uint(d.readValues(batch[:wanted]))
		}
		if !d.r.OK() {
			it.filled-- // the last row is the one that broke a rule
		}
	}
	if it.filled == 0 {
		it.open, it.to = false, d.r.Pos
		it.err = d.end()
	}
	return it.open
}

// BlockIterator reads a gorilla stream one point at a time.
type BlockIterator struct{ iterator[Point] }

// Reset moves to before the first of the stream's count points. The stream must not change while it is read.
func (it *BlockIterator) Reset(stream []byte, count, limit int) {
	it.reset(openBlock(stream, count, limit))
}

// TSZIterator reads a gorilla-tsz stream one point at a time.
type TSZIterator struct{ iterator[Point] }

// Reset moves to before the stream's first point. The stream must not change while it is read.
func (it *TSZIterator) Reset(stream []byte, limit int) { it.reset(openTSZ(stream, limit)) }

// PrometheusIterator reads a gorilla-prometheus stream one point at a time.
type PrometheusIterator struct{ iterator[Point] }

// Reset moves to before the stream's first point. The stream must not change while it is read.
func (it *PrometheusIterator) Reset(stream []byte, limit int) {
	it.reset(openPrometheus(stream, limit))
}

// XORIterator reads a gorilla-xor stream one value at a time.
type XORIterator struct{ iterator[float64] }

// Reset moves to before the stream's first value. The stream must not change while it is read.
func (it *XORIterator) Reset(stream []byte, limit int) { it.reset(openXOR(stream, limit)) }
