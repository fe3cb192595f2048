package codec_test

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/codec/codecerr"
	"github.com/tickproof/tickproof/codec/gorilla"
	"github.com/tickproof/tickproof/internal/words"
	"github.com/tickproof/tickproof/vectors"
)

type rowAppender[T any] interface {
	Append(T) error
	Len() int
	Bytes(dst []byte) []byte
}

type rowIterator[T any] interface {
	Next() bool
	At() T
	Skip(n int) int
	Err() error
}

// stepwise compares one format's appender and iterator with its functions for slices.
// Every check reuses the same two, so each starts from what the one before left behind.
type stepwise[T any] struct {
	*codec.Format
	appender rowAppender[T]
	iterator rowIterator[T]
	reset    func(start int64) error
	resume   func(stream []byte, count int) error
	open     func(stream []byte, count, limit int)
}

type stepwiseFormat interface {
	format() *codec.Format
	checkRows(s columnSource, values []byte, p codec.Params) error
	checkStream(s columnSource, stream []byte, count int) error
	allocations(values []byte) float64
}

func stepwiseFormats(t testing.TB) []stepwiseFormat {
	block, blockIt := new(gorilla.BlockAppender), new(gorilla.BlockIterator)
	tsz, tszIt := new(gorilla.TSZAppender), new(gorilla.TSZIterator)
	chunk, chunkIt := new(gorilla.PrometheusAppender), new(gorilla.PrometheusIterator)
	xor, xorIt := new(gorilla.XORAppender), new(gorilla.XORIterator)
	return []stepwiseFormat{
		stepwise[gorilla.Point]{formatNamed(t, "gorilla"), block, blockIt,
			func(start int64) error { block.Reset(start); return nil }, block.Resume, blockIt.Reset},
		stepwise[gorilla.Point]{formatNamed(t, "gorilla-tsz"), tsz, tszIt, tsz.Reset,
			func(stream []byte, _ int) error { return tsz.Resume(stream) },
			func(stream []byte, _, limit int) { tszIt.Reset(stream, limit) }},
		stepwise[gorilla.Point]{formatNamed(t, "gorilla-prometheus"), chunk, chunkIt,
			func(int64) error { chunk.Reset(); return nil },
			func(stream []byte, _ int) error { return chunk.Resume(stream) },
			func(stream []byte, _, limit int) { chunkIt.Reset(stream, limit) }},
		stepwise[float64]{formatNamed(t, "gorilla-xor"), xor, xorIt,
			func(int64) error { xor.Reset(); return nil },
			func(stream []byte, _ int) error { return xor.Resume(stream) },
			func(stream []byte, _, limit int) { xorIt.Reset(stream, limit) }},
	}
}

func (f stepwise[T]) format() *codec.Format { return f.Format }

func (f stepwise[T]) decode(stream []byte, count, limit int) ([]byte, error) {
	return f.Decode(nil, stream, codec.Params{}.With(codec.ParamCount, int64(count)), limit)
}

// checkRows appends values, leaving out those that are refused. In a short series it
// does so once for each row, and resumes there; in a long one it resumes at a few rows.
func (f stepwise[T]) checkRows(s columnSource, values []byte, p codec.Params) error {
	rows := words.Rows[T](values)
	start, _ := p.Int(codec.ParamStart, gorilla.DefaultStart(words.Rows[gorilla.Point](values)))
	if len(rows) > 20 {
		return f.checkAppending(rows, start, func(int) bool { return s.IntN(len(rows)) < 3 })
	}
	for stop := range len(rows) + 1 {
		if err := f.checkAppending(rows, start, func(row int) bool { return row == stop }); err != nil {
			return fmt.Errorf("resumed at row %d: %w", stop, err)
		}
	}
	return f.checkAppending(rows, start, func(int) bool { return true })
}

func (f stepwise[T]) checkAppending(rows []T, start int64, resumeAt func(row int) bool) error {
	encode := func(rows []T) ([]byte, error) {
		return f.Encode(nil, words.Wire(rows), codec.Params{}.With(codec.ParamStart, start))
	}
	_, want := encode(nil)
	if err := f.reset(start); err != nil || want != nil {
		return sameError(err, want)
	}
	var kept []T
	for i, refusals := 0, 0; i < len(rows) && refusals < 5; i++ {
		if resumeAt(i) {
			stored := f.appender.Bytes(nil)
			if want, _ := encode(kept); !bytes.Equal(stored, want) {
				return fmt.Errorf("after %d rows: got %.200x, want %.200x", i, stored, want)
			}
			if i%3 > 0 { // otherwise go on after Bytes alone
				if err := errors.Join(f.reset(1), f.resume(stored, len(kept))); err != nil {
					return err
				}
			}
			clear(stored)
		}
		if err := f.appender.Append(rows[i]); err == nil {
			kept = append(kept, rows[i])
		} else if _, want := encode(append(kept, rows[i])); sameError(err, want) != nil {
			return sameError(err, want)
		} else {
			refusals++
		}
	}
	stream, err := encode(kept)
	got := f.appender.Bytes([]byte{0xa5})
	if err != nil || f.appender.Len() != len(kept) || got[0] != 0xa5 || !bytes.Equal(got[1:], stream) {
		return fmt.Errorf("%d rows: got %.200x, want %d: a5%.200x, %v", f.appender.Len(), got, len(kept), stream, err)
	}
	return nil
}

func sameError(got, want error) error {
	if !reflect.DeepEqual(got, want) {
		return fmt.Errorf("got the error %v, want %v", got, want) //nolint:errorlint // they are compared, not passed on
	}
	return nil
}

// checkStream iterates over any bytes, and resumes from them.
func (f stepwise[T]) checkStream(s columnSource, stream []byte, count int) error {
	for _, limit := range []int{0, oneOf(s, 1, 128, count-1, count)} {
		if err := f.checkIterating(s, stream, count, limit); err != nil {
			return fmt.Errorf("limit %d: %w", limit, err)
		}
	}
	return f.checkResuming(stream, count)
}

func (f stepwise[T]) checkIterating(s columnSource, stream []byte, count, limit int) error {
	it := f.iterator
	want, wantErr := f.decode(stream, count, limit)
	var rows []T
	for f.open(stream, count, limit); it.Next() && it.Err() == nil; {
		rows = append(rows, it.At())
	}
	if err := sameError(it.Err(), wantErr); err != nil {
		return err
	}
	if wantErr == nil && !bytes.Equal(words.Wire(rows), want) {
		return fmt.Errorf("got the rows %.200x, want %.200x", words.Wire(rows), want)
	}
	f.open(stream, count, limit)
	for passed, n := 0, 0; passed <= len(rows); passed += n {
		n = oneOf(s, 0, 1, 2, 127, 128, 129, len(rows)-passed, len(rows)/3)
		if passed == len(rows) {
			n++
		}
		skipped := it.Skip(n)
		if skipped != min(n, len(rows)-passed) {
			return fmt.Errorf("skipped %d of %d rows after %d", skipped, n, passed)
		}
		if n > 0 && skipped == n && !bytes.Equal(words.Wire([]T{it.At()}), words.Wire(rows[passed+n-1:passed+n])) {
			return fmt.Errorf("a wrong row after skipping to %d", passed+n)
		}
	}
	if it.Next() {
		return errors.New("a row after the end")
	}
	return sameError(it.Err(), wantErr)
}

func (f stepwise[T]) checkResuming(stream []byte, count int) error {
	values, wantErr := f.decode(stream, count, math.MaxInt)
	before := f.appender.Bytes(nil)
	memory := append(slices.Clone(stream), make([]byte, 64)...)
	if err := f.resume(memory[:len(stream)], count); err != nil || wantErr != nil {
		if !bytes.Equal(f.appender.Bytes(nil), before) {
			return errors.New("an invalid stream changed the appender")
		}
		return sameError(err, wantErr)
	}
	rows := slices.Clone(words.Rows[T](values))
	for _, row := range slices.Backward(rows[max(0, len(rows)-4):]) {
		if err := f.appender.Append(row); err == nil {
			rows = append(rows, row)
		} else if !errors.Is(err, codecerr.ErrRefused) {
			return err
		}
	}
	if got, err := f.decode(f.appender.Bytes(nil), f.appender.Len(), 0); err != nil || !bytes.Equal(got, words.Wire(rows)) {
		return fmt.Errorf("after resuming: got %.200x, %v; want %.200x", got, err, words.Wire(rows))
	}
	if !bytes.Equal(memory, append(slices.Clone(stream), make([]byte, 64)...)) {
		return errors.New("the appender wrote into the stored stream's memory")
	}
	return nil
}

func (f stepwise[T]) allocations(values []byte) float64 {
	rows := words.Rows[T](values)
	var stream []byte
	return testing.AllocsPerRun(5, func() {
		_ = f.reset(0)
		for _, row := range rows {
			_ = f.appender.Append(row)
		}
		stream = f.appender.Bytes(stream[:0])
		_ = f.resume(stream, len(rows))
		f.open(stream, len(rows), 0)
		if f.iterator.Skip(math.MaxInt) != len(rows) {
			panic("rows are missing")
		}
	})
}

// regularPoints returns points a minute apart, most of the time.
func (s columnSource) regularPoints(n int) []byte {
	points, time := make([]gorilla.Point, n), oneOf[int64](s, 0, 1427162462)
	for i, value := range s.floats(n) {
		points[i] = gorilla.Point{Time: time, Value: value}
		if time += 60; s.IntN(300) == 0 {
			time++
		}
	}
	return words.Wire(points)
}

func TestStepwiseOnRandomSeries(t *testing.T) {
	for _, f := range stepwiseFormats(t) {
		for seed := range *columnSeeds {
			s := newColumnSource(seed)
			values, p := s.input(f.format())
			if f.format().Schema == codec.PointSchema && seed%4 == 0 {
				values, p = s.regularPoints(200+s.IntN(800)), nil
			}
			err := f.checkRows(s, values, p)
			if stream, refusal := f.format().Encode(nil, values, p); refusal == nil {
				count := f.format().Schema.Rows(values)
				err = errors.Join(err, f.checkStream(s, stream, count), f.checkStream(s, s.damage(stream), count))
			}
			if err != nil {
				t.Fatalf("%s, seed %d: %v", f.format().Name, seed, err)
			}
		}
	}
}

// eachGorillaCase visits the corpus's cases of at most the given size. Count is the rows of a case's stream.
func eachGorillaCase(t testing.TB, size int, visit func(format int, c *vectors.Case, count int)) {
	for i, f := range stepwiseFormats(t) {
		cases, err := vectors.Load(vectors.Corpus(), f.format())
		if err != nil {
			t.Fatal(err)
		}
		for _, c := range cases {
			count, _ := c.Params.Int(codec.ParamCount, int64(f.format().Schema.Rows(c.Values)))
			if len(c.Values)+len(c.Stream) <= size {
				visit(i, c, int(min(count, math.MaxInt)))
			}
		}
	}
}

func TestStepwiseOnTheCorpus(t *testing.T) {
	formats, s := stepwiseFormats(t), newColumnSource(0)
	eachGorillaCase(t, 2<<20, func(format int, c *vectors.Case, count int) {
		f := formats[format]
		if err := errors.Join(f.checkRows(s, c.Values, c.Params), f.checkStream(s, c.Stream, count)); err != nil {
			t.Errorf("%s: %v", c.ID(), err)
		}
	})
}

func TestStepwiseAllocatesNothingWhenReused(t *testing.T) {
	points := make([]gorilla.Point, 1000)
	for i := range points {
		points[i] = gorilla.Point{Time: int64(i * i), Value: float64(i / 3)}
	}
	for _, f := range stepwiseFormats(t) {
		if got := f.allocations(words.Wire(points)); got != 0 {
			t.Errorf("%s: %v allocations", f.format().Name, got)
		}
	}
}

func TestIteratorGivesOnlyTheRowsBeforeACut(t *testing.T) {
	points := words.Rows[gorilla.Point](newColumnSource(1).regularPoints(300))
	var a gorilla.PrometheusAppender
	var sizes []int // of the stream after each point
	for _, p := range points {
		if err := a.Append(p); err != nil {
			t.Fatal(err)
		}
		sizes = append(sizes, len(a.Bytes(nil)))
	}
	var it gorilla.PrometheusIterator
	if it.Next() || it.Err() != nil {
		t.Error("the zero iterator is not empty")
	}
	stream := a.Bytes(nil)
	for size := range stream {
		var got []gorilla.Point
		for it.Reset(stream[:size], 0); it.Next(); {
			got = append(got, it.At())
		}
		whole, _ := slices.BinarySearch(sizes, size+1)
		if !bytes.Equal(words.Wire(got), words.Wire(points[:whole])) || !errors.Is(it.Err(), codecerr.ErrTruncated) {
			t.Fatalf("%d bytes: got %d points and %v, want the first %d", size, len(got), it.Err(), whole)
		}
	}
}

// FuzzStepwise takes its bytes both as a stream and as rows.
func FuzzStepwise(f *testing.F) {
	seen := map[string]bool{}
	eachGorillaCase(f, 4096, func(format int, c *vectors.Case, count int) {
		if family := c.Format + c.Family(); !seen[family] {
			seen[family] = true
			f.Add(uint8(format), c.Stream, uint16(count))
			f.Add(uint8(format), c.Values, uint16(count))
		}
	})
	f.Fuzz(func(t *testing.T, format uint8, data []byte, count uint16) {
		formats, s := stepwiseFormats(t), newColumnSource(int(count))
		f := formats[int(format)%len(formats)]
		if err := errors.Join(f.checkRows(s, data, nil), f.checkStream(s, data, int(count))); err != nil {
			t.Fatal(err)
		}
	})
}
