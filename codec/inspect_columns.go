package codec

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/tickproof/tickproof/codec/tickpack"
	"github.com/tickproof/tickproof/internal/plain"
)

// Parameters of [Format.Inspect].
const (
	ParamBlocks = "blocks" // "all" gives every block a row
	ParamLimit  = "limit"  // the most values to decode
)

// mostChanges keeps the table of a long, mixed column to one screen.
const mostChanges = 40

func inspectPrices(source *io.SectionReader, p Params) (*Inspection, error) {
	stream, limit, err := inspectedStream(source, p)
	if err != nil {
		return nil, err
	}
	in := &Inspection{Header: []string{"start", "len", "path", "scale", "tick", "mode", "bits/value"}}
	everyBlock, changes := p[ParamBlocks] == "all", 0
	var last tickpack.Block
	prices, err := tickpack.DecodePricesFunc(nil, stream, limit, func(b tickpack.Block) {
		changed := b.Start == 0 || b.Path != last.Path || b.Scale != last.Scale || b.Tick != last.Tick
		if changed {
			changes++
		}
		if everyBlock || changed && changes <= mostChanges {
			in.Rows = append(in.Rows, priceBlockRow(b))
		}
		if b.Path == tickpack.Grid {
			in.GridBlocks++
		}
		in.Blocks++
		last = b
	})
	if err != nil {
		return nil, err
	}
	in.Summary = []string{fmt.Sprintf("%d values, %d blocks, %s bits/value", len(prices), in.Blocks, perValue(8*int64(len(stream)), len(prices)))}
	in.Notes = []string{fmt.Sprintf("%d of %d blocks are on a grid.", in.GridBlocks, in.Blocks)}
	if !everyBlock {
		in.Notes = append(in.Notes, "A row is the first block after a change of path, scale or tick.")
		if changes > mostChanges {
			in.Notes = append(in.Notes, fmt.Sprintf("These are the first %d of %d such rows.", mostChanges, changes))
		}
	}
	return in, nil
}

func priceBlockRow(b tickpack.Block) []string {
	scale, tick, mode := "-", "-", b.Reason.String()
	if b.Path == tickpack.Grid {
		scale, tick, mode = strconv.Itoa(b.Scale), strconv.FormatUint(b.Tick, 10), b.Mode.String()
	}
	return []string{strconv.Itoa(b.Start), strconv.Itoa(b.Len), b.Path.String(), scale, tick, mode, perValue(b.Bits, b.Len)}
}

func init() {
	for _, f := range []*Format{gorillaFormat, gorillaTSZFormat, gorillaPrometheusFormat, gorillaXORFormat, tickpackTimeFormat, tickpackSizeFormat} {
		f.Inspect = f.inspectSpending
	}
}

// inspectSpending shows where a stream's bits go: how often each time bucket,
// kind of window or length of varint occurs.
func (f *Format) inspectSpending(source *io.SectionReader, p Params) (*Inspection, error) {
	stream, limit, err := inspectedStream(source, p)
	if err != nil {
		return nil, err
	}
	s := spending{totals: map[codeKind]codeTotal{}}
	reading := f.Read(stream, p, plain.Options{Limit: limit, OnField: s.add})
	if reading.Err != nil {
		return nil, reading.Err
	}
	rows := f.Kind.Rows(reading.Values)
	in := &Inspection{
		Summary: []string{fmt.Sprintf("%d values, %d bytes, %s bits/value", rows, len(stream), perValue(8*int64(len(stream)), rows))},
		Header:  []string{"part", "count", "bits", "bits each", "bits/value"},
	}
	for _, kind := range slices.SortedFunc(maps.Keys(s.totals), compareKinds) {
		total := s.totals[kind]
		in.Rows = append(in.Rows, []string{
			kind.String(), strconv.Itoa(total.count), strconv.FormatInt(total.bits, 10), perValue(total.bits, total.count), perValue(total.bits, rows),
		})
	}
	return in, nil
}

// codeKind is one row of that table. If size is not 0, label has a verb for it.
type codeKind struct {
	group int // framing, then times, then values
	label string
	size  int64
}

func (k codeKind) String() string {
	if k.size == 0 {
		return k.label
	}
	return fmt.Sprintf(k.label, k.size)
}

func compareKinds(a, b codeKind) int {
	return cmp.Or(cmp.Compare(a.group, b.group), cmp.Compare(a.size, b.size), cmp.Compare(a.label, b.label))
}

type codeTotal struct {
	count int
	bits  int64
}

// spending joins a plain reader's fields into whole codes and adds them up.
type spending struct {
	totals  map[codeKind]codeTotal
	pending int64 // the bits of the code so far
}

func (s *spending) add(field plain.Field) {
	before := s.pending
	s.pending += field.Width
	kind := codeKind{label: field.Name}
	switch field.Name {
	case "time prefix":
		if field.Width > 1 {
			return
		}
		kind = codeKind{1, "time: same delta", 0}
	case "delta of delta":
		kind = codeKind{1, "time: %d-bit bucket", field.Width}
	case "XOR control":
		if field.Width > 1 {
			return
		}
		kind = codeKind{2, "value: repeat", 0}
	case "leading zeros", "length":
		return
	case "XOR bits":
		kind = codeKind{2, "value: old window", 0}
		if before > 2 {
			kind.label = "value: new window"
		}
	case "offset":
		kind = codeKind{2, "size: %d-byte offset", field.Width / 8}
	}
	total := s.totals[kind]
	s.totals[kind], s.pending = codeTotal{total.count + 1, total.bits + s.pending}, 0
}

func inspectedStream(source *io.SectionReader, p Params) (stream []byte, limit int, err error) {
	wide, err := p.Int(ParamLimit, 0)
	if err != nil {
		return nil, 0, err
	}
	stream = make([]byte, source.Size())
	_, err = io.ReadFull(io.NewSectionReader(source, 0, source.Size()), stream)
	return stream, int(min(wide, math.MaxInt)), err
}

func perValue(bits int64, values int) string {
	if values == 0 {
		return "-"
	}
	return strconv.FormatFloat(float64(bits)/float64(values), 'f', 2, 64)
}
