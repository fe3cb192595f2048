package tkzcases

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"math"
	"slices"

	"github.com/tickproof/tickproof/internal/plain"
	"github.com/tickproof/tickproof/internal/plain/plaintkz"
	"github.com/tickproof/tickproof/internal/synthetic/series"
	"github.com/tickproof/tickproof/internal/tkzmodel"
	"github.com/tickproof/tickproof/internal/tkzsample"
	"github.com/tickproof/tickproof/internal/words"
)

const aboutValues = " values are the ticks in hex: time, bid and ask as little-endian 64-bit words."

// object is a JSON object that keeps its members in order: a name, its value, and so on.
type object []any

// lines is a JSON array that is written with one item on each line.
type lines []any

func writeJSON(out *bytes.Buffer, value any, separator string) {
	switch v := value.(type) {
	case object:
		out.WriteByte('{')
		for i := 0; i < len(v); i += 2 {
			if i > 0 {
				out.WriteString(separator)
			}
			fmt.Fprintf(out, "%q:", v[i])
			writeJSON(out, v[i+1], ",")
		}
		out.WriteByte('}')
	case lines:
		out.WriteByte('[')
		for i, item := range v {
			out.WriteString([]string{"\n", ",\n"}[min(i, 1)])
			writeJSON(out, item, ",")
		}
		out.WriteByte(']')
	default:
		text, err := json.Marshal(v)
		if err != nil {
			panic(err)
		}
		out.Write(text)
	}
}

func (b builder) step(name, about string, members ...any) {
	var out bytes.Buffer
	writeJSON(&out, append(object{"about", about}, members...), ",\n")
	b.Step(name+".json", append(out.Bytes(), '\n'))
}

func valuesHex(ticks []tick) string { return hex.EncodeToString(words.Wire(ticks)) }

func (b builder) stepVectors() {
	b.mixSteps()
	b.counterSteps()
	b.coderSteps()
	b.analysisSteps()

	b.trace("07-trace-plain", everyType(), nil)
	b.trace("08-trace-sub-grid", everyType(), plain.Always(map[string]int{"modulus": 10}))
	escapes := example()
	escapes[1].Bid, escapes[1].Ask, escapes[2].Bid = math.Nextafter(escapes[1].Bid, 2), math.Nextafter(escapes[1].Ask, 0), nan
	b.trace("09-trace-escapes", escapes, nil)
	b.trace("10-trace-raw", quotes(0, [3]int64{0, 5, 6}, [3]int64{100_001, 5, 70_006}, [3]int64{99_999, 6 + 1<<33, 70_006}), nil)
	b.longTrace()
}

func (b builder) mixSteps() {
	var rows lines
	random := series.NewRand(1)
	ends := []uint32{0, 1, 1 << 31, 1<<32 - 1}
	for i := range 40 {
		x, y := ends[i/4%4], ends[i%4]
		if i >= 16 {
			x, y = uint32(random.Word()), uint32(random.Word())
		}
		rows = append(rows, object{"a", x, "b", y, "h", tkzmodel.Mix(x, y)})
	}
	b.step("01-mix", "Section 5: h is H(a, b).", "cases", rows)

	var stretch, squash []int32
	for i := range int32(4096) {
		stretch = append(stretch, tkzmodel.Stretch(uint32(i)))
	}
	for x := int32(-2047); x <= 2047; x++ {
		squash = append(squash, tkzmodel.Squash(x))
	}
	b.step("02-stretch-squash", "Section 7: stretch[p] is stretch(p), and squash[x + 2047] is squash(x).",
		"knots", tkzmodel.Knots(), "stretch", stretch, "squash", squash)
}

func (b builder) counterSteps() {
	var rows lines
	random := series.NewRand(2)
	for _, bit := range []func(int) int{
		func(int) int { return 1 }, func(int) int { return 0 }, func(i int) int { return i % 2 },
		func(i int) int { return i / 280 }, func(int) int { return random.Below(5) / 4 },
	} {
		var bits []int
		var counters []uint32
		for i, counter := 0, uint32(tkzmodel.NewCounter); i < 300; i++ {
			bits = append(bits, bit(i))
			counter = tkzmodel.UpdateCounter(counter, uint32(bits[i]))
			counters = append(counters, counter)
		}
		rows = append(rows, object{"bits", bits, "counters", counters})
	}
	b.step("03-counter", "Section 7: a new counter learns the bits in turn, and counters[i] is its word after bits[i].", "cases", rows)
}

func (b builder) coderSteps() {
	var rows lines
	random := series.NewRand(3)
	add := func(name string, count int, next func(c *tkzmodel.Coder) (p int32, bit uint32)) {
		var c tkzmodel.Coder
		c.StartEncoding(nil)
		c.Reserve(count)
		decisions := [][4]uint32{}
		for range count {
			p, bit := next(&c)
			c.Code(p, bit)
			low, high := c.Range()
			decisions = append(decisions, [4]uint32{uint32(p), bit, low, high})
		}
		rows = append(rows, object{"name", name, "decisions", decisions, "payload", hex.EncodeToString(c.Flush())})
	}
	add("nothing", 0, nil)
	add("even-odds", 40, func(*tkzmodel.Coder) (int32, uint32) { return 2048, uint32(random.Below(2)) })
	add("any-odds", 100, func(*tkzmodel.Coder) (int32, uint32) { return int32(1 + random.Below(4095)), uint32(random.Below(2)) })
	add("the-ends", 40, func(*tkzmodel.Coder) (int32, uint32) { return int32(1 + 4094*random.Below(2)), uint32(random.Below(2)) })
	// The coder's range shrinks around 2^31, so its ends differ in their top byte and
	// nothing is written until they meet.
	add("four-bytes-at-once", 80, func(c *tkzmodel.Coder) (int32, uint32) {
		const p = 1500
		if low, high := c.Range(); low+uint32(uint64(high-low)*p>>12) >= 1<<31 {
			return p, 1
		}
		return p, 0
	})
	b.step("04-coder", "Section 8: each decision is [p, bit, low, high], with low and high after the bytes are shifted out. payload is in hex, flush included.", "cases", rows)
}

// headerOf lists a chunk's header as the plain reader shows it.
func (b builder) headerOf(stream []byte) (header object) {
	_, fields := b.Fields(stream, nil, 0)
	for _, f := range fields {
		if f.Bit >= 8*(chunkAt+6) && f.Bit < 8*payloadAt && f.Name != "reserved" && f.Name != "payload size" {
			header = append(header, f.Name, f.Value)
		}
	}
	return header
}

func (b builder) analysisSteps() {
	var units, logs, chunks, sums lines
	prices := []float64{
		0, math.Copysign(0, -1), 1.0845, -101.3, math.Nextafter(1.0845, 2), 0.125, 1e-13, maxUnits, maxUnits + 1, math.Inf(1), nan,
		tkzmodel.Price(atAHalf(2, true), 2), -tkzmodel.Price(atAHalf(2, true), 2), tkzmodel.Price(atAHalf(2, false), 2),
	}
	for _, price := range prices {
		for _, digits := range []int{0, 2, 5, 12} {
			var value any
			if u, regular := tkzmodel.Units(price, digits); regular {
				value = u
			}
			units = append(units, object{"pattern", fmt.Sprintf("%016x", math.Float64bits(price)), "digits", digits, "units", value})
		}
	}
	for _, v := range []uint64{1, 2, 3, 5, 10, 126, 128, 130, 511, 512, 65537, 200000, 1<<25 - 1} {
		logs = append(logs, object{"v", v, "lg", plaintkz.Lg(v)})
	}
	escaped := quotes(2, [3]int64{0, -1001, 450025}, [3]int64{3000, -976, 450075}, [3]int64{-1000, -1051, 450000})
	escaped[0].Ask = nan
	alike := func(bid int64) float64 { return float64(bid) }
	for _, ticks := range [][]tick{
		example()[:1], example(), escaped, {{Time: 0, Bid: nan, Ask: 0.125}, {Time: math.MinInt64, Bid: nan, Ask: 5e13}},
		withResidues([]int{64, 64, 64, 64}, alike), withResidues([]int{63, 65, 64, 64}, alike),
	} {
		chunks = append(chunks, object{"header", b.headerOf(b.write(ticks, len(ticks), nil)), "values", valuesHex(ticks)})
	}
	b.step("05-analysis", "Sections 3 and 4. units is null for an irregular price, whose pattern is a number in hex. "+
		"Each chunk has its header's fields as text, and its"+aboutValues, "units", units, "lg", logs, "chunks", chunks)

	for _, ticks := range [][]tick{example(), escaped, make([]tick, 3)} {
		var checksum uint32
		var after []uint32
		for _, t := range ticks {
			checksum = tkzmodel.Checksum(checksum, t)
			after = append(after, checksum)
		}
		sums = append(sums, object{"values", valuesHex(ticks), "checksums", after})
	}
	b.step("06-checksum", "Section 5: checksums[i] is the checksum after tick i. The"+aboutValues, "cases", sums)
}

// decisions returns the model's binary decisions for each tick, in an archive of one chunk.
func decisions(stream []byte, count int) [][]tkzmodel.Decision {
	all := make([][]tkzmodel.Decision, 0, count)
	p := tkzmodel.Get()
	defer p.Release()
	p.StartDecoding(stream[payloadAt:], gridOf(stream), count)
	p.Observe(func(d *tkzmodel.Decision) { all[len(all)-1] = append(all[len(all)-1], *d) })
	for range count {
		all = append(all, nil)
		p.Decode()
	}
	return all
}

func (b builder) trace(name string, ticks []tick, choose plain.Chooser) {
	stream := b.write(ticks, len(ticks), choose)
	var segments lines
	for row, list := range decisions(stream, len(ticks)) {
		for len(list) > 0 {
			length := 1 + slices.IndexFunc(append(list[1:], tkzmodel.Decision{Node: 1}), func(d tkzmodel.Decision) bool { return d.Node == 1 })
			var taken lines
			for _, d := range list[:length] {
				taken = append(taken, object{
					"node", d.Node, "counters", d.Counters[:d.Count], "x", d.Inputs, "w1", d.Weights[0], "w2", d.Weights[1],
					"s1", d.Logits[0], "s2", d.Logits[1], "s", d.Logits[2], "p", d.P, "bit", d.Bit,
				})
			}
			d := list[0]
			segments = append(segments, object{
				"tick", row, "field", d.Field.String(), "class", d.Class, "key", d.Key,
				"contexts", d.Contexts[:d.Count], "selector", d.Contexts[len(d.Contexts)-1], "decisions", taken,
			})
			list = list[length:]
		}
	}
	b.step(name, "Sections 5 to 7: every segment of one chunk with this header, and each decision before anything learns from it. "+
		"archive is in hex, and the"+aboutValues,
		"header", b.headerOf(stream), "values", valuesHex(ticks), "archive", hex.EncodeToString(stream), "segments", segments)
}

func (b builder) longTrace() {
	ticks := tkzsample.Market(18, 400)
	stream := b.write(ticks, len(ticks), nil)
	var rows lines
	for _, list := range decisions(stream, len(ticks)) {
		bits, chances := "", []int32(nil)
		for _, d := range list {
			bits, chances = bits+fmt.Sprint(d.Bit), append(chances, d.P)
		}
		rows = append(rows, object{"bits", bits, "p", chances})
	}
	b.step("11-trace-long", "Sections 5 to 7: for each tick of one chunk with this header, its decisions' bits and probabilities. "+
		"archive is in hex, and the"+aboutValues,
		"header", b.headerOf(stream), "values", valuesHex(ticks), "archive", hex.EncodeToString(stream), "ticks", rows)
}
