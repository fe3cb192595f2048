// Package tkzcases builds the corpus of tkz. It uses these terms of spec/tkz.md:
//
//   - A price is regular if it is a whole number of units of 10^-digits.
//   - A level is a regular price counted in the chunk's price steps, and a move is a change of level.
//   - An escape stores a price as its 64 bits, which are called its pattern.
//
// A port in a slow language takes some microseconds for each binary decision,
// and a tick has about 25, so each case is as short as it can be and still show its fault.
package tkzcases

import (
	"encoding/binary"
	"fmt"
	"math"
	"strings"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/cases"
	"github.com/tickproof/tickproof/internal/plain"
	"github.com/tickproof/tickproof/internal/tkzmodel"
	"github.com/tickproof/tickproof/internal/tkzsample"
	"github.com/tickproof/tickproof/internal/words"
)

type tick = tkzmodel.Tick

const (
	start    = 1_767_002_400_000
	maxUnits = tkzmodel.MaxUnits

	// Where the first chunk and its payload begin.
	chunkAt   = 64
	payloadAt = chunkAt + 88
)

type builder struct{ *cases.Corpus }

// Build adds every family of tkz, and the files of intermediate results that help to debug a port (steps.go).
func Build(corpus *cases.Corpus) {
	b := builder{corpus}
	for _, add := range []func(){
		b.examples, b.selfTest, b.lengths, b.parameters, b.tables, b.numbers, b.times, b.floats, b.digits, b.steps, b.subGrids,
		b.looseHeaders, b.loosePayloads, b.emptyChunks, b.badHeaders, b.badPayloads, b.payloadEnds, b.damage, b.stepVectors,
		b.defaults, b.endless, b.narrowStrides, b.crowded, b.saturated, b.ignoredMoves, b.farEscapes, b.longPauses,
	} {
		add()
	}
}

// draft starts a case named FAMILY/NAME. It fixes the two parameters that an encoder
// may otherwise choose, so that the case has only one right stream.
func (b builder) draft(name, note string, rules ...string) cases.Draft {
	family, name, _ := strings.Cut(name, "/")
	return b.Family(family).Case(name, note, rules...).Params(codec.Params{"chunk": "100000", "table_bits": "16"})
}

// write returns an archive from which to make cases, and adds no case.
func (b builder) write(ticks []tick, chunk int, choose plain.Chooser) []byte {
	stream, err := b.Write(words.Wire(ticks), codec.Params{"chunk": fmt.Sprint(chunk), "table_bits": "16"}, choose)
	if err != nil {
		panic(err)
	}
	return stream
}

// quotes makes ticks from rows of a time after start, and a bid and an ask in units.
func quotes(digits int, rows ...[3]int64) (ticks []tick) {
	for _, row := range rows {
		ticks = append(ticks, tick{Time: start + row[0], Bid: tkzmodel.Price(row[1], digits), Ask: tkzmodel.Price(row[2], digits)})
	}
	return ticks
}

// everyType has a tick of each type.
func everyType() []tick {
	return quotes(2, [3]int64{0, 10130, 10133}, [3]int64{7, 10131, 10133}, [3]int64{7, 10131, 10139},
		[3]int64{300, 10112, 10120}, [3]int64{301, 10115, 10117}, [3]int64{1400, 10115, 10117})
}

func example() []tick {
	return quotes(5, [3]int64{0, 108450, 108453}, [3]int64{205, 108452, 108455}, [3]int64{206, 108449, 108454})
}

var nan = math.Float64frombits(0x7FF8000000000001)

// handMade returns an archive of one chunk whose header describes the grid and
// the ticks, whatever its payload holds.
func (b builder) handMade(g tkzmodel.Grid, ticks []tick, payload []byte) []byte {
	stream := append(b.write(ticks, len(ticks), nil)[:payloadAt], payload...)
	escapes := int64(0)
	if g.Escapes {
		escapes = 1
	}
	for _, field := range [][3]int64{
		{7, 1, int64(g.Digits)}, {8, 1, int64(g.Modulus)}, {9, 1, escapes}, {16, 4, int64(len(payload))},
		{40, 8, int64(g.TimeStep)}, {48, 8, g.PriceStep}, {56, 8, g.Bases[0]}, {64, 8, g.Bases[1]},
	} {
		stream = cases.Patched(stream, chunkAt+int(field[0]), int(field[1]), field[2])
	}
	return stream
}

// gridOf reads the first chunk's header.
func gridOf(stream []byte) tkzmodel.Grid {
	h := stream[chunkAt:]
	word := func(at int) int64 { return int64(binary.LittleEndian.Uint64(h[at:])) }
	return tkzmodel.Grid{
		TableBits: int(h[6]), Digits: int(h[7]), Modulus: int(h[8]), Escapes: h[9] == 1,
		FirstTime: word(24), TimeStep: uint64(word(40)), PriceStep: word(48), Bases: [2]int64{word(56), word(64)},
	}
}

func (b builder) examples() {
	b.draft("examples/three-ticks", "The document's worked example.", "TKZ-MODEL", "TKZ-CODER", "TKZ-CHECKSUM").
		Params(codec.Params{"chunk": "100000", "table_bits": "16", "symbol": "EURUSD", "digits": "5"}).Canonical(words.Wire(example()))
	b.draft("examples/every-type", "One type of tick is coded wrongly.", "TKZ-TYPE", "TKZ-BID-MOVE", "TKZ-ASK-MOVE", "TKZ-SPREAD-MOVE").
		Canonical(words.Wire(everyType()))
}

func (b builder) selfTest() {
	about := map[string][2]string{
		"market":                  {"TKZ-REPLACE", "A feature, a context or the choice between two blocks is wrong."},
		"sub-grid":                {"TKZ-SUB-GRID", "A residue's contexts are wrong, or when a move may be zero."},
		"widths":                  {"TKZ-NUMBER-LONG", "A class, a key or a feature is wrong for long numbers."},
		"escapes":                 {"TKZ-ESCAPE-PATTERN", "The guess at a pattern is wrong, or the drift that it leaves."},
		"escapes-at-the-top":      {"TKZ-ESCAPE-PATTERN", "The guess at a pattern leaves the range of levels."},
		"escapes-near-zero":       {"TKZ-ESCAPE-PATTERN", "The guess at a pattern is wrong where prices change their sign."},
		"surprises":               {"TKZ-COUNT-LIMIT", "A count, a logit, a curve or a probability does not stop at its end."},
		"greatest-weight":         {"TKZ-WEIGHT-LIMIT", "A weight does not stop at 131072."},
		"least-weight":            {"TKZ-WEIGHT-LIMIT", "A weight does not stop at -131072."},
		"escapes-a-unit-apart":    {"TKZ-ESCAPE-PATTERN", "The guess at a pattern is rounded wrongly, which shows at a stride of 1."},
		"even-steps-through-zero": {"TKZ-PRICE", "A negative price is divided by the step with a division that truncates."},
		"shared-check":            {"TKZ-TABLE", "A block's check keeps the hash's lowest bit, or blocks are found by their contexts."},
		"finest-prices":           {"TKZ-DIGITS-CHOICE", "Digits do not stop at 12."},
	}
	for _, part := range tkzsample.Parts() {
		b.draft("self-test/"+part.Name, about[part.Name][1], about[part.Name][0], "TKZ-MODEL").
			With("table_bits", tkzsample.TableBits).Canonical(words.Wire(part.Ticks))
	}
}
