package layoutprobe

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"
	"strconv"

	"github.com/tickproof/tickproof/internal/plain/layout"
	"github.com/tickproof/tickproof/internal/streams"
)

// series is one input: its rows in wire form, and its start.
type series struct {
	rows  []byte
	start int64
}

// sample is a series with the port's stream for it.
type sample struct {
	series
	stream []byte
	bits   layout.Bits
}

// steady is a series whose gaps are equal and whose value never changes.
type steady struct {
	start, firstTime, gap int64
	value                 uint64
}

// openingRows is how many rows can have fields in the head. All later ones are coded alike.
const openingRows = 2

// memo is the port with a memory of its answers, since attempts repeat each other's questions.
type memo struct {
	port    Port
	streams map[string][]byte // nil if there was no result
	asked   []series
}

func newMemo(port Port) *memo { return &memo{port: port, streams: map[string][]byte{}} }

func (m *memo) columns() int {
	if m.port.Times && m.port.Values {
		return 2
	}
	return 1
}

func (m *memo) count(s series) int { return len(s.rows) / (8 * m.columns()) }

func (m *memo) encode(s series) (stream []byte, ok bool) {
	key := strconv.FormatInt(s.start, 10) + " " + string(s.rows)
	stream, known := m.streams[key]
	if !known {
		if written, ok := m.port.Encode(s.rows, s.start); ok {
			stream = append([]byte{}, written...)
		}
		m.streams[key] = stream
		m.asked = append(m.asked, s)
	}
	return stream, stream != nil
}

// decodesTo reports whether the port has a decoder that reads a stream as that series.
func (m *memo) decodesTo(stream []byte, s series) bool {
	if m.port.Decode == nil {
		return false
	}
	rows, ok := m.port.Decode(stream, m.count(s))
	return ok && bytes.Equal(rows, s.rows)
}

// keeps reports whether the port encodes a series and, if it has a decoder, gets it back.
func (m *memo) keeps(s series) bool {
	stream, ok := m.encode(s)
	return ok && (m.port.Decode == nil || m.decodesTo(stream, s))
}

// steadySeries returns those that the encoder takes, out of a few that suit different limits on times.
// The ones that come back whole go first.
func (m *memo) steadySeries() []steady {
	value := math.Float64bits(101.3)
	candidates := []steady{
		{1_600_000_000, 1_600_000_013, 50, value},
		{1_600_000_000_000, 1_600_000_000_013, 1050, value},
		{1_000_000, 1_000_013, 1050, value},
		{1000, 1013, 50, value},
		{20, 33, 30, value},
	}
	if !m.port.Times {
		candidates = candidates[:1]
	}
	var kept, changed []steady
	for _, s := range candidates {
		short := m.build(s, make([]int64, 4))
		if m.keeps(short) {
			kept = append(kept, s)
		} else if _, ok := m.encode(short); ok {
			changed = append(changed, s)
		}
	}
	return append(kept, changed...)
}

func (m *memo) appendRow(rows []byte, time int64, value uint64) []byte {
	if m.port.Times {
		rows = binary.LittleEndian.AppendUint64(rows, uint64(time))
	}
	if m.port.Values {
		rows = binary.LittleEndian.AppendUint64(rows, value)
	}
	return rows
}

// build returns the opening rows of a steady series, and then rows whose cells have these changes:
// a delta of delta for a time, and an XOR for a value.
func (m *memo) build(s steady, changes []int64) series {
	time, gap, value := s.firstTime+s.gap, s.gap, s.value
	rows := m.appendRow(m.appendRow(nil, s.firstTime, value), time, value)
	for row := range slices.Chunk(changes, m.columns()) {
		if m.port.Times {
			gap, row = gap+row[0], row[1:]
			time += gap
		}
		if len(row) > 0 {
			value ^= uint64(row[0])
		}
		rows = m.appendRow(rows, time, value)
	}
	return series{rows, s.start}
}

func (a *attempt) ask(s series) (sample, bool) {
	stream, ok := a.encode(s)
	return sample{s, stream, a.layout.BitOrder.Unpack(stream)}, ok
}

// offsetOfCell returns the bit at which the code of a cell begins, for a cell that has no change.
// Such a code is `0`, and any other begins with `1`.
func (a *attempt) offsetOfCell(s steady, changes []int64, cell int) (offset int, ok bool) {
	// Some encoders treat a delta of delta of 1 or -1 apart.
	const smallChange = 2
	changed := slices.Clone(changes)
	changed[cell] = smallChange
	before, ok := a.ask(a.build(s, changes))
	if !ok {
		return 0, false
	}
	after, ok := a.ask(a.build(s, changed))
	offset = streams.CommonPrefix([]byte(before.bits), []byte(after.bits))
	return offset, ok && offset < min(len(before.bits), len(after.bits)) && before.bits[offset] == '0'
}

// writes reports whether a codec gives a sample's stream.
func writes(codec *layout.Codec, s sample) bool {
	stream, err := codec.Write(s.rows, s.start, nil)
	return err == nil && bytes.Equal(stream, s.stream)
}

// mostOften returns the first of the candidates with the highest score, and that score.
func mostOften[T any](candidates []T, score func(T) int) (best T, highest int) {
	for i, candidate := range candidates {
		if points := score(candidate); i == 0 || points > highest {
			best, highest = candidate, points
		}
	}
	return best, highest
}

func countIf[T any](all []T, counts func(T) bool) (n int) {
	for _, one := range all {
		if counts(one) {
			n++
		}
	}
	return n
}
