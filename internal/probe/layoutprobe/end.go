package layoutprobe

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/internal/plain"
	"github.com/tickproof/tickproof/internal/plain/layout"
	"github.com/tickproof/tickproof/internal/words"
)

// ending is a sample, and the bits that follow its last row.
type ending struct {
	sample
	tail layout.Bits
}

// findEnd works out what follows the last row, the padding, and the stream of no rows.
func (a *attempt) findEnd() error {
	a.layout.End, a.layout.Padding, a.layout.Empty = layout.End{}, layout.PadZeros, ""
	a.layout.Unknown = slices.DeleteFunc(a.layout.Unknown, func(option string) bool { return option == layout.OptionEmpty })
	endings, err := a.gatherEndings()
	if err != nil {
		return err
	}
	var candidates []layout.Layout
	for _, end := range a.possibleEnds(endings) {
		for _, padding := range layout.Paddings {
			l := a.layout
			l.End, l.Padding = end, padding
			// An end that a decoder could not tell from a row is one that it does not look for.
			l.End.CountOutside = l.Validate() != nil
			candidates = append(candidates, l)
		}
	}
	best, right := mostOften(candidates, func(l layout.Layout) int {
		codec, err := l.Compile()
		return countIf(endings, func(e ending) bool { return err == nil && writes(codec, e.sample) })
	})
	if 2*right <= len(endings) {
		return fmt.Errorf("what follows the last row, such as %s, is no marker, closing value or padding", endings[0].tail)
	}
	a.layout = best
	a.settle("end", "padding")
	a.findEmpty()
	return nil
}

// gatherEndings returns the evidence, and samples whose last row ends at each bit of a byte or in a field of whole bytes.
func (a *attempt) gatherEndings() (endings []ending, err error) {
	codec, err := a.layout.Compile()
	if err != nil {
		return nil, err
	}
	spare := a.layout
	spare.Padding = layout.PadSpareByte
	spareCodec, _ := spare.Compile()

	add := func(s sample) bool {
		rows, err := codec.Unfinished(s.rows, s.start)
		tail, begins := strings.CutPrefix(string(s.bits), string(rows))
		if err == nil && begins {
			endings = append(endings, ending{s, layout.Bits(tail)})
		}
		return err == nil && begins
	}
	const draws, ofEachKind, spareByteKind = 3000, 4, 8
	var kinds [spareByteKind + 1]int
	for draw := 0; draw < draws && len(endings) < len(kinds)*ofEachKind; draw++ {
		s := a.drawSeries(1+a.random.Below(7), false)
		rows, err := codec.Unfinished(s.rows, s.start)
		kind := len(rows) % 8
		if stream, _ := spareCodec.Write(s.rows, s.start, nil); 8*len(stream) == len(rows)+8 {
			kind = spareByteKind
		}
		if err != nil || kinds[kind] == ofEachKind {
			continue
		}
		if sample, ok := a.ask(s); ok && add(sample) {
			kinds[kind]++
		}
	}
	for _, sample := range a.evidence {
		add(sample)
	}
	if len(endings) == 0 {
		return nil, errors.New("no series of changing rows is written as its parts were on their own")
	}
	return endings, nil
}

// possibleEnds returns no end, the values that tails could be, and the markers that they could be.
// A marker that ends in 0 looks like more padding. The longer one comes first, as it is the safer guess:
// decoders are tested with other bits in the padding.
func (a *attempt) possibleEnds(endings []ending) []layout.End {
	ends := []layout.End{{}}
	add := func(end layout.End) {
		if !slices.Contains(ends, end) {
			ends = append(ends, end)
		}
	}
	// A fault can spoil one sample, so a few are read.
	some := endings[:min(len(endings), 3)]
	for _, e := range some {
		if value, ok := a.closingValue(e); ok {
			add(layout.End{Value: fmt.Sprintf("%016x", value)})
		}
	}
	for _, e := range some {
		for length := len(e.tail); length > 0 && length >= len(e.tail)-8; length-- {
			add(layout.End{Marker: string(e.tail[:length])})
		}
	}
	return ends
}

// closingValue reads a tail as one more value.
func (a *attempt) closingValue(e ending) (value uint64, ok bool) {
	if !a.port.Values {
		return 0, false
	}
	floats := layout.Layout{BitOrder: a.layout.BitOrder, Values: a.layout.Values, Padding: layout.PadZeros}
	floats.Head = slices.DeleteFunc(slices.Clone(a.layout.Head), func(f layout.HeadField) bool { return f.Field != layout.FirstValue })
	codec, _ := floats.Compile()
	var values []byte
	for row := range slices.Chunk(e.rows, 8*a.columns()) {
		values = append(values, row[len(row)-8:]...)
	}
	bits, _ := codec.Unfinished(values, 0)
	count := len(values) / 8
	read := codec.Read(floats.BitOrder.Pack(bits+e.tail), uint64(count+1), plain.Options{NoRules: true})
	if read.Err != nil {
		return 0, false
	}
	return words.Rows[uint64](read.Values)[count], true
}

// findEmpty picks the form of the stream of no rows, or marks it unknown.
func (a *attempt) findEmpty() {
	empty, ok := a.ask(series{start: a.steady.start})
	forms := []string{"", layout.EmptyNoBytes, layout.EmptyHeadOnly}
	codec, _ := a.layout.Compile()
	if head, _ := codec.Unfinished(nil, empty.start); strings.HasPrefix(string(empty.bits), string(head)) {
		for tail := empty.bits[len(head):]; tail != ""; tail = tail[:len(tail)-1] {
			forms = append(forms, string(tail))
		}
	}
	for i := 0; ok && i < len(forms); i++ {
		l := a.layout
		l.Empty = forms[i]
		if codec, err := l.Compile(); err == nil && writes(codec, empty) && readsBack(codec, empty, 0) {
			a.layout = l
			a.settle("empty series")
			return
		}
	}
	a.layout.Unknown = append(a.layout.Unknown, layout.OptionEmpty)
}

// readsBack reports whether a codec gets a sample's rows from the port's stream.
func readsBack(codec *layout.Codec, s sample, count int) bool {
	read := codec.Read(s.stream, uint64(count), plain.Options{NoRules: true})
	return read.Err == nil && read.Opaque == "" && bytes.Equal(read.Values, s.rows)
}
