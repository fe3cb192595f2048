package inspect

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/plain"
)

// spendingByField shows where a stream's bits go: how often each field, time bucket,
// kind of window or length of varint occurs.
func spendingByField(f *codec.Format, source *io.SectionReader, o Options) (*Report, error) {
	stream := make([]byte, source.Size())
	if _, err := io.ReadFull(source, stream); err != nil {
		return nil, err
	}
	s := spending{totals: map[codeKind]codeTotal{}}
	reading := f.Read(stream, o.Params, plain.Options{Limit: o.Limit, OnField: s.add})
	if reading.Err != nil {
		return nil, reading.Err
	}
	r, rows := &Report{Header: []string{"part", "count", "bits", "bits each", "bits/value"}}, f.Schema.Rows(reading.Values)
	r.summarize("%d values, %d bytes, %s bits/value", rows, len(stream), perValue(8*source.Size(), rows))
	for _, kind := range slices.SortedFunc(maps.Keys(s.totals), compareKinds) {
		total := s.totals[kind]
		r.addRow(kind, total.count, total.bits, perValue(total.bits, total.count), perValue(total.bits, rows))
	}
	return r, nil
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

func perValue(bits int64, values int) string { return quotient(bits, int64(values), 2) }
