package shrink

import (
	"bytes"
	"cmp"
	"math/bits"
	"slices"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/plain"
	"github.com/tickproof/tickproof/internal/randomcase"
	"github.com/tickproof/tickproof/vectors"
)

const (
	// Of so many tiny streams, the smallest few that are like the original are tried.
	tinyStreams, tinyTried = 1500, 40
	randomChoosers         = 60
)

// stream is the smallest failing stream so far, valid or not.
type stream struct {
	*search
	best     *vectors.Case
	improved bool
	decoded  int // bytes of values that the plain reader last gave
}

// shrinkStream first looks for a way to write the failure anew from its values,
// since values shrink best. What is left is cut down field by field.
func (s *search) shrinkStream() *vectors.Case {
	st := &stream{search: s, best: s.original}
	if !st.rewrite(st.plainMakers()) {
		st.startAfresh()
		st.edit()
		if !st.rewrite(st.plainMakers()) && len(split(s.format.Schema, st.best.Values)) > fewRows {
			st.rewrite(st.randomMakers())
		}
	}
	st.edit()
	return st.best
}

func compareStreams(a, b *vectors.Case) int {
	return cmp.Or(cmp.Compare(weight(a), weight(b)), setBits(a.Stream)-setBits(b.Stream))
}

// weight is about the bytes that someone has to look at.
func weight(c *vectors.Case) int64 {
	count, _ := c.Params.Int(codec.ParamCount, 0)
	return int64(len(c.Stream)+len(c.Values)) + 8*min(count, vectors.MaxRows)
}

func setBits(stream []byte) (count int) {
	for _, b := range stream {
		count += bits.OnesCount8(b)
	}
	return count
}

func (st *stream) try(c *vectors.Case) bool {
	if c == nil || compareStreams(c, st.best) >= 0 || !st.stillFails(c) {
		return false
	}
	st.best, st.improved = c, true
	return true
}

// input returns values and parameters from which the encoder would write much the same stream.
func (st *stream) input() ([]byte, codec.Params) {
	if st.format.StreamParams == nil {
		return st.best.Values, nil
	}
	return st.best.Values, st.format.StreamParams(st.best.Stream)
}

// rewrite shrinks the values through the first maker whose case fails too.
func (st *stream) rewrite(makers []maker) bool {
	values, p := st.input()
	for _, makeCase := range makers {
		if st.charge(4 * len(values)); st.spent() {
			break
		}
		if c := makeCase(values, p); st.stillFails(c) {
			st.try(st.shrinkInput(c, values, p, makeCase))
			return true
		}
	}
	return false
}

// writing returns the maker that writes with a fresh chooser and leaves off the last lost bytes.
func (st *stream) writing(chooser func() plain.Chooser, lost int) maker {
	return func(values []byte, p codec.Params) *vectors.Case {
		written, err := st.format.Write(values, p, chooser())
		if err != nil || len(written) < lost {
			return nil
		}
		return randomcase.FromCut(st.format, written, len(written)-lost, values)
	}
}

// plainMakers cut the canonical stream, or stray from it in one sort of choice,
// in the same way throughout, so that deleting a row changes no other.
func (st *stream) plainMakers() (makers []maker) {
	canonical := func() plain.Chooser { return nil }
	if st.best.Kind == vectors.Reject {
		for lost := 1; lost <= 8 && st.best.Cut; lost++ {
			makers = append(makers, st.writing(canonical, lost))
		}
		return makers
	}
	makers = append(makers, st.writing(canonical, 0))
	for _, option := range []int{1, 2, 1 << 30} {
		for _, name := range st.choiceNames() {
			always := func(c plain.Choice) int {
				if c.Name == name {
					return option
				}
				return 0
			}
			makers = append(makers, st.writing(func() plain.Chooser { return always }, 0))
		}
	}
	return makers
}

func (st *stream) choiceNames() (names []string) {
	values, p := st.input()
	_, _ = st.format.Write(values, p, func(c plain.Choice) int {
		if !slices.Contains(names, c.Name) {
			names = append(names, c.Name)
		}
		return 0
	})
	return names
}

func (st *stream) randomMakers() (makers []maker) {
	for index := uint64(0); index < randomChoosers && st.best.Kind == vectors.Valid; index++ {
		makers = append(makers, st.writing(func() plain.Chooser { return randomcase.New(st.format, 0, index).Chooser() }, 0))
	}
	return makers
}

// startAfresh tries unrelated tiny streams. A decoder that lacks a check mostly
// fails on any stream that needs it, and checksums and lengths resist editing.
func (st *stream) startAfresh() {
	var pool []*vectors.Case
	for index := uint64(0); index < tinyStreams && len(pool) < 2*tinyTried; index++ {
		g := randomcase.New(st.format, 0, index)
		values, p := g.Input()
		rows := split(st.format.Schema, values)
		values = bytes.Join(rows[:min(len(rows), 1+int(index%fewRows))], nil)
		written, err := st.format.Write(values, p, g.Chooser())
		if err != nil {
			continue
		}
		if p = st.format.WithCount(nil, values); st.best.Kind == vectors.Reject || st.best.Lenient != "" {
			written = g.Damage(written, p)
		}
		if c := randomcase.FromStream(st.format, written, p); st.alike(c) && c.Lenient == st.best.Lenient {
			pool = append(pool, c)
		}
	}
	slices.SortStableFunc(pool, compareStreams)
	// The very smallest are much alike, so the later tries reach further.
	for i := range min(tinyTried, len(pool)) {
		if st.try(pool[max(i, i*i*len(pool)/(tinyTried*tinyTried))]) {
			return
		}
	}
}
