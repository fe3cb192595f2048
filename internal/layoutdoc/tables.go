package layoutdoc

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/internal/plain/layout"
)

// Source returns the encoder whose recorded streams the layout was checked against, if there is one.
func (p page) Source() string {
	if named, found := layout.Lookup(p.Format.Name); !found || !reflect.DeepEqual(named, p.Layout) {
		return ""
	}
	return layout.Sources[p.Format.Name]
}

// Word returns what the layout's description in words says on a topic.
func (p page) Word(topic string) string {
	lines := p.Words()
	return lines[slices.IndexFunc(lines, func(line layout.Line) bool { return line.Topic == topic })].Text
}

// headRow is a row of the table of the head.
type headRow struct{ Name, Bits, Holds string }

var headMeanings = map[layout.Field]string{
	layout.Count:       "the number of rows",
	layout.FirstTime:   "the first row's time",
	layout.FirstDelta:  "the first time less `start`",
	layout.FirstValue:  "the first row's float",
	layout.SecondTime:  "the second row's time",
	layout.SecondDelta: "the second time less the first",
}

var startMeanings = map[layout.StartSource]string{
	layout.StartGiven:       "the encoder's parameter",
	layout.StartAtTwoHours:  "the first time rounded down to a multiple of 7200, or 0 without rows",
	layout.StartAtFirstTime: "the first time, or 0 without rows",
	layout.StartAtZero:      "a time, for which the encoder writes 0",
}

// HeadRows returns the table of the head.
func (p page) HeadRows() (rows []headRow) {
	for _, f := range p.FullHead() {
		row := headRow{"`" + f.Field.Name() + "`", fmt.Sprint(f.Bits), headMeanings[f.Field]}
		switch f.Field {
		case layout.Constant:
			row.Bits, row.Holds = fmt.Sprint(len(f.Spell(p.BitOrder, 0))), f.ConstantWords()
		case layout.Start:
			row.Holds = startMeanings[f.Source]
		}
		switch f.Coding {
		case layout.LikeLaterRows:
			row.Name, row.Bits = "a delta of delta", ""
			if f.Field == layout.FirstValue {
				row.Name, row.Holds = "an XOR value", row.Holds+", with 0 as the previous value"
			}
		case layout.Varint:
			row.Bits = "a varint"
		case layout.ZigzagVarint:
			row.Bits, row.Holds = "a varint", row.Holds+"; zigzag"
		case layout.LittleEndian:
			row.Holds += "; lowest byte first"
		}
		if least, greatest := f.Limits(); greatest < math.MaxInt64 {
			row.Holds += fmt.Sprintf("; %d to %d", least, greatest)
		}
		if f.Signed {
			row.Holds += ", in two's complement"
		}
		rows = append(rows, row)
	}
	return rows
}

// DeltaSource returns the field of the head that gives the first delta of delta its previous delta, if one does.
func (p page) DeltaSource() (source layout.Field) {
	for _, f := range p.Head {
		stored := f.Coding != layout.LikeLaterRows && !f.KeepsInitialDelta
		if stored && (f.Field == layout.FirstDelta || f.Field.Row() == 1) {
			source = f.Field
		}
	}
	return source
}

// bucketRow is a row of the table of buckets.
type bucketRow struct {
	Prefix                layout.Bits
	Bits                  int
	Takes, Stored, Sample string
}

var signMeanings = map[layout.Sign]string{
	layout.LowBits:        "its low bits; short",
	layout.TwosComplement: "two's complement",
	layout.Zigzag:         "2D, or -2D - 1 if D is negative",
	layout.ZigzagLessOne:  "2D - 1, or -2D - 2 if D is negative",
	layout.Biased:         "D + 2^(n-1), less 1 if D is positive",
	layout.SignThenSize:   "a bit that is 1 if D is negative, then the size of D less 1",
	layout.SizeThenSign:   "the size of D less 1, then a bit that is 1 if D is negative",
}

// BucketRows returns the table of buckets.
func (p page) BucketRows() (rows []bucketRow) {
	for i, b := range p.Times.Buckets {
		least, greatest := b.Limits()
		takes := fmt.Sprintf("%d to %d", least, greatest)
		if b.Bits == 64 {
			takes = "any"
		}
		if r := b.Range; r != nil {
			takes = fmt.Sprintf("%d to %d", r.Min, r.Max)
			if len(r.Except) > 0 {
				takes += ", but not " + strings.ReplaceAll(strings.Trim(fmt.Sprint(r.Except), "[]"), " ", ", ")
			}
		}
		sample := fmt.Sprintf("+1 is `%s` and -1 is `%s`", b.Spell(p.BitOrder, 1), b.Spell(p.BitOrder, -1))
		rows = append(rows, bucketRow{p.Times.Prefix(i), b.Bits, takes, signMeanings[b.Sign], sample})
	}
	return rows
}

// Reuse returns the control bits that reuse a window.
func (p page) Reuse() string { return string(p.Values.Control[:2]) }

// Open returns the control bits that open a window.
func (p page) Open() string { return map[string]string{"10": "11", "11": "10"}[p.Reuse()] }

// SeeksEnd reports whether a decoder learns the number of rows from the end alone.
func (p page) SeeksEnd() bool { return !p.NeedsCount() && !p.Has(layout.Count) }
