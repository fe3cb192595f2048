package tkzcases

import (
	"bytes"
	"fmt"
	"math"
	"slices"

	"github.com/tickproof/tickproof/internal/cases"
	"github.com/tickproof/tickproof/internal/cases/edges"
	"github.com/tickproof/tickproof/internal/plain"
	"github.com/tickproof/tickproof/internal/tkzmodel"
	"github.com/tickproof/tickproof/internal/tkzsample"
	"github.com/tickproof/tickproof/internal/words"
)

// rangedField is a header field with a limited range of valid values.
type rangedField struct {
	name, rule string
	at, size   int
	ends, bad  []int64
}

func (f rangedField) spell(value int64) string {
	if f.name == "time-step" || value >= 0 {
		return fmt.Sprint(uint64(value))
	}
	return edges.Signed(value)
}

var rangedFields = []rangedField{
	{"file-version", "TKZ-FILE-VERSION", 4, 2, nil, []int64{0, 2, 256, 257}},
	{"header-size", "TKZ-FILE-HEADER-SIZE", 6, 2, nil, []int64{0, 63, 65, 152, 256 + 64}},
	{"format-version", "TKZ-CHUNK-VERSION", chunkAt + 4, 1, nil, []int64{0, 2, 129}},
	{"model-version", "TKZ-MODEL-VERSION", chunkAt + 5, 1, nil, []int64{0, 2, 128, 130, 255}},
	{"table-bits", "TKZ-TABLE-BITS-RANGE", chunkAt + 6, 1, []int64{26}, []int64{0, 15, 27, 32, 48, 64 + 16, 128 + 16, 255}},
	{"digits", "TKZ-DIGITS-RANGE", chunkAt + 7, 1, []int64{12}, []int64{13, 16, 128, 255}},
	{"modulus", "TKZ-MODULUS-RANGE", chunkAt + 8, 1, []int64{16}, []int64{0, 17, 129, 255}},
	{"flags", "TKZ-FLAGS-UNKNOWN", chunkAt + 9, 1, []int64{1}, []int64{2, 3, 4, 8, 16, 32, 64, 128}},
	{"chunk-reserved", "TKZ-CHUNK-RESERVED", chunkAt + 10, 2, nil, []int64{1, 0x8000, 0x0101}},
	{"time-step", "TKZ-TIME-STEP-RANGE", chunkAt + 40, 8, []int64{math.MinInt64}, []int64{0, math.MinInt64 + 1, -1}},
	{"price-step", "TKZ-PRICE-STEP-RANGE", chunkAt + 48, 8, []int64{2 * maxUnits}, []int64{0, -1, 2*maxUnits + 1, math.MaxInt64, math.MinInt64}},
	{"bid-base", "TKZ-BASE-RANGE", chunkAt + 56, 8, []int64{-maxUnits, maxUnits}, []int64{maxUnits + 1, -maxUnits - 1, math.MinInt64}},
	{"ask-base", "TKZ-BASE-RANGE", chunkAt + 64, 8, []int64{-maxUnits, maxUnits}, []int64{maxUnits + 1, -maxUnits - 1, math.MinInt64}},
}

func (b builder) badHeaders() {
	const note = "A header field is not checked."
	// These two decode to the same ticks whatever the field holds, so their checksums stay right
	// and only a check of the field itself rejects them.
	empty, zeros := b.emptyChunk(), b.write(quotes(0, [3]int64{}), 1, nil)
	for _, f := range rangedFields {
		for _, value := range f.bad {
			name := fmt.Sprintf("bad-headers/%s/%s", f.name, f.spell(value))
			b.draft(name+"/empty-chunk", note, f.rule).Reject(cases.Patched(empty, f.at, f.size, value))
			b.draft(name+"/one-tick", note, f.rule).Reject(cases.Patched(zeros, f.at, f.size, value))
		}
		if f.at >= chunkAt {
			b.draft("bad-headers/"+f.name+"/second-chunk", "Only the first chunk's header is checked.", f.rule).
				Reject(slices.Concat(zeros, cases.Patched(zeros, f.at, f.size, f.bad[0])[chunkAt:]))
		}
	}
	flipped := func(stream []byte, at int) []byte { return cases.Patched(stream, at, 1, int64(stream[at]^0x20)) }
	for i := range 4 {
		b.draft(fmt.Sprintf("bad-headers/file-magic/byte-%d", i), note, "TKZ-FILE-MAGIC").Reject(flipped(zeros, i))
		b.draft(fmt.Sprintf("bad-headers/chunk-magic/byte-%d", i), note, "TKZ-CHUNK-MAGIC").Reject(flipped(zeros, chunkAt+i))
		b.draft(fmt.Sprintf("bad-headers/checksum/byte-%d", i), note, "TKZ-CHECKSUM-MISMATCH").Reject(flipped(zeros, chunkAt+20+i))
	}
	for at := 44; at < chunkAt; at++ {
		b.draft(fmt.Sprintf("bad-headers/file-reserved/byte-%d", at), note, "TKZ-FILE-RESERVED").Reject(flipped(zeros[:chunkAt], at))
	}
	b.draft("bad-headers/no-file-header", note, "TKZ-FILE-MAGIC").Reject(zeros[chunkAt:])
	b.draft("bad-headers/checksum/empty-chunk", note, "TKZ-CHECKSUM-MISMATCH").Reject(flipped(empty, chunkAt+20))
	b.draft("bad-headers/checksum/zero", "A checksum of 0 is taken for none.", "TKZ-CHECKSUM-MISMATCH").Reject(cases.Patched(zeros, chunkAt+20, 4, 0))
	b.badTimes()
	b.badCounts()
}

func (b builder) badTimes() {
	const note = "A time in the header is not compared with the ticks."
	ticks := quotes(0, [3]int64{0, 1, 2}, [3]int64{-50, 1, 2}, [3]int64{50, 1, 2}, [3]int64{10, 1, 2})
	stream := b.write(ticks, 4, nil)
	for _, f := range []struct {
		name  string
		at    int
		right int64
	}{{"last", 32, start + 10}, {"least", 72, start - 50}, {"greatest", 80, start + 50}} {
		for _, by := range []int64{-1, 1, -1 << 32, 1 << 32} {
			b.draft(fmt.Sprintf("bad-headers/%s-time/%s", f.name, edges.Signed(by)), note, "TKZ-TIME-BOUNDS").Reject(cases.Patched(stream, chunkAt+f.at, 8, f.right+by))
		}
	}
	g := gridOf(stream)
	g.FirstTime -= int64(g.TimeStep)
	b.draft("bad-headers/first-time/first-delta-is-1", note, "TKZ-TIME-BOUNDS").
		Reject(cases.Patched(b.handMade(g, ticks, payloadOf(g, ticks, nil)), chunkAt+24, 8, g.FirstTime))

	empty := b.emptyChunk()
	b.draft("bad-headers/least-time/empty-chunk", note, "TKZ-TIME-BOUNDS").Reject(cases.Patched(empty, chunkAt+72, 8, -1))
	b.draft("bad-headers/greatest-time/empty-chunk", note, "TKZ-TIME-BOUNDS").Reject(cases.Patched(empty, chunkAt+80, 8, 1))
	for _, at := range []int{24, 32, 72, 80} {
		empty = cases.Patched(empty, chunkAt+at, 8, start)
	}
	b.draft("bad-headers/first-time/empty-chunk", note, "TKZ-TIME-BOUNDS").Reject(empty)
}

func (b builder) badCounts() {
	const note = "The decoder trusts a count or a size, and runs out of memory or time."
	stream := b.write(everyType(), 6, nil)
	size := int64(len(stream) - payloadAt)
	for _, count := range []int64{3800*size + 1, 1<<24 + 6, 1<<31 - 1, 1 << 31, 1<<32 - 1} {
		b.draft(fmt.Sprintf("bad-headers/tick-count/%d", count), note, "TKZ-COUNT-BOUND").Reject(cases.Patched(stream, chunkAt+12, 4, count))
	}
	for _, count := range []int64{0, 5, 7, 3800 * size} {
		b.rejectAsRead(fmt.Sprintf("bad-headers/tick-count/%d", count), note, cases.Patched(stream, chunkAt+12, 4, count))
	}
	huge := cases.Patched(b.emptyChunk(), chunkAt+6, 1, 26)
	b.draft("bad-headers/tick-count/1-in-no-bytes", note, "TKZ-COUNT-BOUND").Reject(cases.Patched(huge, chunkAt+12, 4, 1))
	b.draft("bad-headers/tick-count/four-billion-in-no-bytes", note, "TKZ-COUNT-BOUND").Reject(cases.Patched(huge, chunkAt+12, 4, 1<<32-1))
	b.rejectAsRead("bad-headers/tick-count/over-a-million", note, cases.Patched(b.emptyChunk(make([]byte, 300)...), chunkAt+12, 4, 1<<20+1))
	for _, claimed := range []int64{size + 1, 1<<16 + size, 1<<31 - 1, 1 << 31, 1<<32 - 88, 1<<32 - 1} {
		b.draft(fmt.Sprintf("bad-headers/payload-size/%d", claimed), note, "TKZ-CUT").Reject(cases.Patched(stream, chunkAt+16, 4, claimed))
	}
	for _, claimed := range []int64{0, size - 5, size - 1} {
		b.rejectAsRead(fmt.Sprintf("bad-headers/payload-size/%d", claimed), note, cases.Patched(stream, chunkAt+16, 4, claimed))
	}
}

// rejectAsRead adds a stream under whichever rule the plain reader finds broken, if any.
func (b builder) rejectAsRead(name, note string, stream []byte) {
	if reading := b.Read(stream, nil, plain.Options{}); reading.Err != nil {
		b.draft(name, note, reading.Err.Rule).Reject(stream)
	} else {
		b.draft(name, "The change leaves another valid archive.", "TKZ-CODER").Accept(stream, reading.Values)
	}
}

// payloadOf codes ticks. If levels is not nil, it replaces the ticks' prices.
func payloadOf(g tkzmodel.Grid, ticks []tick, levels [][2]int64) []byte {
	p := tkzmodel.Get()
	defer p.Release()
	p.StartEncoding(nil, g, len(ticks))
	for i, t := range ticks {
		if levels == nil {
			p.Encode(t, tkzmodel.Detours{})
		} else {
			p.EncodeLevels(t.Time, levels[i])
		}
	}
	return p.Flush()
}

// badPayloads adds payloads that each break one rule. The checksum is that of the ticks which a
// decoder gives if it ignores the rule, so the checksum does not reveal the fault.
func (b builder) badPayloads() {
	for side, name := range []string{"bid", "ask"} {
		for _, r := range [][2]int{{10, 10}, {10, 15}, {2, 2}, {15, 15}} {
			modulus, row := r[0], [3]int64{}
			row[1+side] = int64(r[1])
			g := tkzmodel.Grid{TableBits: 16, Modulus: 16, FirstTime: start, TimeStep: 1, PriceStep: 1}
			ticks := quotes(0, row)
			payload := payloadOf(g, ticks, nil)
			g.Modulus = modulus
			b.draft(fmt.Sprintf("bad-payloads/%s-residue/%d-of-%d", name, r[1], modulus), "A residue is not checked.", "TKZ-RESIDUE-RANGE").
				Reject(b.handMade(g, ticks, payload))
		}
	}

	add := func(name string, step int64, bases [2]int64, levels ...[2]int64) {
		g := tkzmodel.Grid{TableBits: 16, Modulus: 1, FirstTime: start, TimeStep: 1, PriceStep: step, Bases: bases}
		var ticks []tick
		for _, l := range levels {
			_, bidOffset := tkzmodel.FloorDiv(bases[0], step)
			_, askOffset := tkzmodel.FloorDiv(bases[1], step)
			ticks = append(ticks, quotes(0, [3]int64{0, l[0]*step + bidOffset, l[1]*step + askOffset})...)
		}
		b.draft("bad-payloads/level/"+name, "A level is not checked, or is checked after it has wrapped.", "TKZ-PRICE-RANGE").
			Reject(b.handMade(g, ticks, payloadOf(g, ticks, levels)))
	}
	for _, level := range []int64{maxUnits + 1, -maxUnits - 1, 1 << 62, math.MaxInt64, math.MinInt64} {
		add("bid/"+edges.Signed(level), 1, [2]int64{}, [2]int64{level, 0})
		add("ask/"+edges.Signed(level), 1, [2]int64{}, [2]int64{0, level})
		add("spread/"+edges.Signed(level), 1, [2]int64{}, [2]int64{1, level})
	}
	add("ask-moves-alike", 1, [2]int64{0, maxUnits}, [2]int64{1, maxUnits + 1})
	add("out-and-back", 1, [2]int64{maxUnits, 0}, [2]int64{maxUnits + 1, 0}, [2]int64{maxUnits, 0})
	add("above-by-the-offset", 10, [2]int64{1, 0}, [2]int64{maxUnits / 10, 0})
	add("below-despite-the-offset", 10, [2]int64{0, 9}, [2]int64{0, -maxUnits/10 - 1})
	add("units-wrap-to-zero", 1<<32, [2]int64{}, [2]int64{1 << 32, 0})
}

// payloadEnds adds payloads that are shorter, and longer, than what a decoder reads.
func (b builder) payloadEnds() {
	// Coding a one does not change the low end of the coder's range, so this payload ends in zero bytes.
	ticks := example()
	misleading := math.Float64frombits(0xEEEEEEEEEEEEEEEE) // so that each one costs some bits
	ticks[0].Ask, ticks[1].Ask, ticks[2].Bid = misleading, misleading, misleading
	ticks[2].Ask = math.Float64frombits(1<<64 - 1)
	whole := b.draft("payload-ends/zeros-written", "An encoder leaves out the zero bytes at a payload's end.", "TKZ-PAYLOAD-CHOICE").Canonical(words.Wire(ticks))
	for zeros := 1; zeros <= 6; zeros++ {
		if whole[len(whole)-zeros] != 0 {
			panic("the payload ends in too few zeros")
		}
		short := b.handMade(gridOf(whole), ticks, whole[payloadAt:len(whole)-zeros])
		name := fmt.Sprintf("payload-ends/%d-zeros-left-out", zeros)
		if zeros <= 4 {
			b.draft(name, "A decoder reads too few zeros past the end.", "TKZ-PAYLOAD-ZEROS").Accept(short, words.Wire(ticks))
		} else {
			b.draft(name, "A decoder reads zeros without end.", "TKZ-PAYLOAD-OVERRUN").Reject(short)
		}
	}
	b.draft("payload-ends/zeros-cut-off", "The zeros past the end hide a cut.", "TKZ-FILE-HEADER").Cuts(whole, len(whole)-4, len(whole)-1)

	const note = "Bytes that the decoder never reads are ignored."
	stream := b.write(everyType(), 6, nil)
	payload := stream[payloadAt:]
	for _, extra := range [][]byte{{0}, {0xFF}, make([]byte, 4)} {
		b.draft(fmt.Sprintf("payload-ends/extra-%x", extra), note, "TKZ-PAYLOAD-EXTRA").
			Reject(cases.Patched(slices.Concat(stream, extra), chunkAt+16, 4, int64(len(payload)+len(extra))))
	}
	b.draft("payload-ends/empty-chunk-of-5-bytes", note, "TKZ-PAYLOAD-EXTRA").Reject(b.emptyChunk(make([]byte, 5)...))
	b.draft("payload-ends/swallows-the-next-chunk", note, "TKZ-PAYLOAD-EXTRA").
		Reject(cases.Patched(slices.Concat(stream, stream[chunkAt:]), chunkAt+16, 4, int64(len(payload)+len(stream)-chunkAt)))
}

func (b builder) damage() {
	stream := b.write(everyType()[:4], 2, nil)
	b.draft("cuts/two-chunks", "A cut archive gives ticks and no error.", "TKZ-FILE-HEADER").Cuts(stream)
	long := b.write(tkzsample.Market(17, 30), 30, nil)
	b.draft("cuts/flush", "The zeros past the end hide a cut in the last bytes.", "TKZ-FILE-HEADER").Cuts(long, len(long)-5, len(long)-4, len(long)-2, len(long)-1)

	const trailing = "Bytes after the last chunk are ignored."
	for _, t := range []struct {
		name, rule string
		extra      []byte
	}{
		{"one-zero", "TKZ-CHUNK-MAGIC", []byte{0}}, {"line-end", "TKZ-CHUNK-MAGIC", []byte("\n")}, {"88-zeros", "TKZ-CHUNK-MAGIC", make([]byte, 88)},
		{"another-archive", "TKZ-CHUNK-MAGIC", stream}, {"chunk-magic", "TKZ-CUT", []byte("TKZ1")},
	} {
		b.draft("trailing/after-a-chunk/"+t.name, trailing, t.rule).Reject(slices.Concat(stream, t.extra))
		b.draft("trailing/after-the-file-header/"+t.name, trailing, t.rule).Reject(slices.Concat(stream[:chunkAt], t.extra))
	}

	ticks := everyType()
	ticks[4].Ask = math.Nextafter(ticks[4].Ask, 0)
	one := b.write(ticks, 6, plain.Always(map[string]int{"modulus": 10}))
	const note = "A damaged payload crashes the decoder, or gives wrong ticks and no error."
	for at := payloadAt; at < len(one); at++ {
		b.rejectAsRead(fmt.Sprintf("damage/payload-byte-%d", at-payloadAt), note, cases.Patched(one, at, 1, int64(one[at]^1<<(at%8))))
	}
	for _, fill := range []byte{0x00, 0x7F, 0x80, 0xFF} {
		b.rejectAsRead(fmt.Sprintf("damage/payload-of-%02x", fill), note, slices.Concat(one[:payloadAt], bytes.Repeat([]byte{fill}, len(one)-payloadAt)))
	}
	for _, f := range rangedFields {
		if len(f.ends) > 0 && f.name != "table-bits" {
			b.rejectAsRead("damage/other-"+f.name, note, cases.Patched(long, f.at, f.size, f.ends[0]))
		}
	}
	three := b.write(everyType(), 2, nil)
	middle := bytes.Index(three[payloadAt:], []byte("TKZ1")) + payloadAt
	b.draft("damage/middle-chunk", "A damaged chunk is skipped without an error.", "TKZ-CHECKSUM-MISMATCH").Reject(cases.Patched(three, middle+20, 4, 1))
}
