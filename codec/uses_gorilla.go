package codec

import (
	"cmp"
	"io"

	"github.com/tickproof/tickproof/codec/gorilla"
	"github.com/tickproof/tickproof/internal/words"
)

// The appenders and iterators of package gorilla, with rows in wire form.
var (
	blockUses = stepwise[gorilla.Point, *gorilla.BlockAppender, *gorilla.BlockIterator]{
		fresh: func() (*gorilla.BlockAppender, *gorilla.BlockIterator) {
			return new(gorilla.BlockAppender), new(gorilla.BlockIterator)
		},
		begin: func(a *gorilla.BlockAppender, points []gorilla.Point, p Params) error {
			start, err := p.Int(ParamStart, gorilla.DefaultStart(points))
			a.Reset(start)
			return err
		},
		resume: (*gorilla.BlockAppender).Resume,
		open: func(it *gorilla.BlockIterator, stream []byte, p Params) error {
			count, err := pointCount(p)
			it.Reset(stream, count, 0)
			return err
		},
	}.uses()

	tszUses = stepwise[gorilla.Point, *gorilla.TSZAppender, *gorilla.TSZIterator]{
		fresh: func() (*gorilla.TSZAppender, *gorilla.TSZIterator) {
			return new(gorilla.TSZAppender), new(gorilla.TSZIterator)
		},
		begin: func(a *gorilla.TSZAppender, points []gorilla.Point, p Params) error {
			start, err := p.Int(ParamStart, gorilla.DefaultStart(points))
			return cmp.Or(err, a.Reset(start))
		},
		resume: resumeWithoutCount[*gorilla.TSZAppender],
		open:   openWithoutParams[*gorilla.TSZIterator],
	}.uses()

	prometheusUses = stepwise[gorilla.Point, *gorilla.PrometheusAppender, *gorilla.PrometheusIterator]{
		fresh: func() (*gorilla.PrometheusAppender, *gorilla.PrometheusIterator) {
			return new(gorilla.PrometheusAppender), new(gorilla.PrometheusIterator)
		},
		begin:  beginWithoutParams[gorilla.Point, *gorilla.PrometheusAppender],
		resume: resumeWithoutCount[*gorilla.PrometheusAppender],
		open:   openWithoutParams[*gorilla.PrometheusIterator],
	}.uses()

	xorUses = stepwise[float64, *gorilla.XORAppender, *gorilla.XORIterator]{
		fresh: func() (*gorilla.XORAppender, *gorilla.XORIterator) {
			return new(gorilla.XORAppender), new(gorilla.XORIterator)
		},
		begin:  beginWithoutParams[float64, *gorilla.XORAppender],
		resume: resumeWithoutCount[*gorilla.XORAppender],
		open:   openWithoutParams[*gorilla.XORIterator],
	}.uses()
)

type appender[T any] interface {
	Append(row T) error
	Bytes(dst []byte) []byte
}

type iterator[T any] interface {
	Next() bool
	At() T
	Skip(n int) int
	Err() error
}

// stepwise holds the calls in which the four appenders and iterators differ.
type stepwise[T any, A appender[T], I iterator[T]] struct {
	fresh  func() (A, I)
	begin  func(a A, rows []T, p Params) error
	resume func(a A, stream []byte, count int) error
	open   func(it I, stream []byte, p Params) error
}

func beginWithoutParams[T any, A interface{ Reset() }](a A, _ []T, _ Params) error {
	a.Reset()
	return nil
}

func resumeWithoutCount[A interface{ Resume([]byte) error }](a A, stream []byte, _ int) error {
	return a.Resume(stream)
}

func openWithoutParams[I interface{ Reset([]byte, int) }](it I, stream []byte, _ Params) error {
	it.Reset(stream, 0)
	return nil
}

func (s stepwise[T, A, I]) uses() Uses {
	return Uses{
		Append: func(stream []byte, count int, values []byte, _ Params) ([]byte, error) {
			a, _ := s.fresh()
			if err := s.resume(a, stream, count); err != nil {
				return nil, err
			}
			return appendEach(stream[:0], a, words.Rows[T](values))
		},
		Open: func(stream []byte, p Params) (RowReader, error) {
			_, it := s.fresh()
			rows := iteratorRows[T]{it, func(stream []byte, p Params) error { return s.open(it, stream, p) }}
			return rows, rows.Reset(stream, p)
		},
		Reusable: s.reusable,
	}
}

func (s stepwise[T, A, I]) reusable() (encode, decode func(buf, input []byte, p Params) ([]byte, error)) {
	a, it := s.fresh()
	encode = encodeRows(func(buf []byte, rows []T, p Params) ([]byte, error) {
		if err := s.begin(a, rows, p); err != nil {
			return nil, err
		}
		return appendEach(buf, a, rows)
	})
	decode = func(buf, stream []byte, p Params) ([]byte, error) {
		if err := s.open(it, stream, p); err != nil {
			return nil, err
		}
		rows := words.Scratch[T](buf)
		for it.Next() {
			rows = append(rows, it.At())
		}
		return inWireForm(rows, it.Err())
	}
	return encode, decode
}

// appendEach adds rows one at a time, and then appends the whole stream to dst.
func appendEach[T any](dst []byte, a appender[T], rows []T) ([]byte, error) {
	for _, row := range rows {
		if err := a.Append(row); err != nil {
			return nil, err
		}
	}
	return a.Bytes(dst), nil
}

// iteratorRows is the [ResettableReader] of an iterator.
type iteratorRows[T any] struct {
	it   iterator[T]
	open func(stream []byte, p Params) error
}

func (r iteratorRows[T]) Reset(stream []byte, p Params) error { return r.open(stream, p) }

func (r iteratorRows[T]) Read(dst []byte, n int) ([]byte, error) {
	var rows []T
	for len(rows) < n {
		if !r.it.Next() {
			return nil, cmp.Or(r.it.Err(), io.ErrUnexpectedEOF)
		}
		rows = append(rows, r.it.At())
	}
	return append(dst, words.Wire(rows)...), nil
}

func (r iteratorRows[T]) Skip(n int) error {
	if r.it.Skip(n) != n {
		return cmp.Or(r.it.Err(), io.ErrUnexpectedEOF)
	}
	return nil
}
