package tkzcases

import (
	"bytes"
	"fmt"
	"math"
	"slices"

	"github.com/tickproof/tickproof/internal/cases"
	"github.com/tickproof/tickproof/internal/plain"
	"github.com/tickproof/tickproof/internal/tkzsample"
	"github.com/tickproof/tickproof/internal/words"
)

// looseHeaders adds valid archives whose header fields are not those that our encoder would choose.
func (b builder) looseHeaders() {
	market := words.Wire(tkzsample.Market(10, 24))
	for modulus := 2; modulus <= 16; modulus++ {
		b.draft(fmt.Sprintf("loose-headers/modulus-%d", modulus), "Only the moduli 1 and 10 are decoded.", "TKZ-SUB-GRID").
			Valid(market, plain.Always(map[string]int{"modulus": modulus}))
	}
	negative := words.Wire(quotes(0, [3]int64{0, -8, -1}, [3]int64{1, -7, 0}, [3]int64{2, -15, 13}, [3]int64{3, 6, 13}, [3]int64{4, 6, -20}))
	b.draft("loose-headers/modulus-7-below-zero", "A negative level is split with a division that truncates.", "TKZ-SUB-GRID").
		Valid(negative, plain.Always(map[string]int{"modulus": 7}))
	ends := words.Wire(quotes(0, [3]int64{0, 1 - maxUnits, maxUnits}, [3]int64{1, maxUnits, -maxUnits}, [3]int64{2, -maxUnits, maxUnits - 1}))
	b.draft("loose-headers/modulus-13-at-the-ends", "A level at the end of its range is rejected.", "TKZ-SUB-GRID", "TKZ-MOVE-RAW").
		Valid(ends, plain.Always(map[string]int{"modulus": 13}))
	b.draft("loose-headers/sub-grid-unused", "The modulus is checked against the ticks.", "TKZ-CHUNK-HEADER").
		Valid(words.Wire(withResidues([]int{251, 5}, func(int64) float64 { return 0 })), plain.Always(map[string]int{"modulus": 1}))

	coarse := words.Wire(quotes(2, [3]int64{0, 450025, 450050}, [3]int64{1000, 450050, 450050}, [3]int64{3000, 449975, 450100}))
	const note = "A header field is checked against the encoder's choice, or worked out and not read."
	for _, digits := range []int{0, 1, 3, 11, 12} {
		b.draft(fmt.Sprintf("loose-headers/digits-%d", digits), note, "TKZ-PRICE").Valid(coarse, plain.Always(map[string]int{"digits": 1 + digits}))
	}
	for _, field := range [][2]string{{"flags", "TKZ-ESCAPE"}, {"time-step", "TKZ-TIME-DELTA"}, {"price-step", "TKZ-PRICE"}, {"bases", "TKZ-PRICE"}} {
		b.draft("loose-headers/"+field[0], note, field[1]).Valid(coarse, plain.Always(map[string]int{field[0]: 1}))
	}
	b.draft("loose-headers/chunks-of-many-lengths", "Every chunk is taken to be as long as the first.", "TKZ-CHUNKS").
		Valid(market, func(c plain.Choice) int { return map[string]int{"chunk": 2 - min(c.Row, 1)}[c.Name] })
	b.draft("loose-headers/tables-of-many-sizes", "The first chunk's table size is kept for the others.", "TKZ-TABLE", "TKZ-CHUNKS").With("chunk", 100).
		Valid(words.Wire(tkzsample.Market(11, 300)), func(c plain.Choice) int { return map[string]int{"table-bits": []int{3, 1, 2}[c.Row/100%3]}[c.Name] })

	stream := b.write(example(), 3, nil)
	for _, s := range [][2]string{{"not-utf-8", "\xff\xfeA\xc3"}, {"bytes-after-the-padding", "EUR\x00\x00USD"}, {"chunk-magic", "TKZ1TKZF"}} {
		b.draft("loose-headers/symbol/"+s[0], "The symbol is checked.", "TKZ-INFORMATIONAL").
			Accept(slices.Concat(stream[:8], []byte(s[1]), stream[8+len(s[1]):]), words.Wire(example()))
	}
}

// loosePayloads adds valid payloads that code ticks in more bits than our encoder would.
func (b builder) loosePayloads() {
	values := words.Wire(everyType())
	b.draft("loose-payloads/raw-numbers", "A small raw number is rejected, or gives the features its length of 30.", "TKZ-NUMBER-RAW", "TKZ-TIME-RAW", "TKZ-MOVE-RAW").
		Valid(words.Wire(tkzsample.Market(12, 20)), func(c plain.Choice) int { return map[string]int{"raw": 1 - c.Row%2}[c.Name] })
	for option, side := range []string{"bid", "ask", "both"} {
		b.draft("loose-payloads/regular-escaped/"+side, "An escape that holds a regular price is rejected, or moves the level.", "TKZ-ESCAPE", "TKZ-ESCAPE-PATTERN").
			Valid(values, func(c plain.Choice) int {
				return map[string]int{"flags": 1, "escape": (option + 1) * (c.Row % 2)}[c.Name]
			})
	}
	for _, modulus := range []int{1, 10} {
		b.draft(fmt.Sprintf("loose-payloads/apart-with-a-still-ask/modulus-%d", modulus), "The type is checked against the moves, or worked out from them.", "TKZ-SPREAD-MOVE", "TKZ-TYPE").
			Valid(words.Wire(tkzsample.Market(13, 20)), plain.Always(map[string]int{"apart": 1, "modulus": modulus}))
	}
	for count := 1; count <= 6; count++ {
		b.draft(fmt.Sprintf("loose-payloads/flush-high/%d-ticks", count), "The window is compared with mid by < and not <=, or the flush is checked.", "TKZ-CODER").
			Valid(values[:24*count], plain.Always(map[string]int{"flush": 1}))
	}
	b.draft("loose-payloads/flush-of-one-byte", "The next chunk's bytes are read where zeros belong.", "TKZ-PAYLOAD-ZEROS", "TKZ-CHUNKS").
		With("chunk", 2).Valid(words.Wire(tkzsample.Market(14, 24)), plain.Always(map[string]int{"flush": 2}))

	ticks := tkzsample.Market(15, 40)
	ticks[9].Bid, ticks[30].Ask = math.Nextafter(ticks[9].Bid, 2), nan
	b.draft("loose-payloads/everything", "Two of the longer ways do not work together.", "TKZ-SUB-GRID", "TKZ-NUMBER-RAW", "TKZ-ESCAPE", "TKZ-EMPTY-CHUNK").With("chunk", 20).
		Valid(words.Wire(ticks), func(c plain.Choice) int {
			return map[string]int{"empty-chunk": 1, "modulus": 3, "bases": 1, "flush": 2, "apart": 1, "raw": c.Row % 7 / 6, "escape": c.Row % 11 / 10 * 3}[c.Name]
		})
}

// emptyChunk returns an archive of one empty chunk with a payload.
func (b builder) emptyChunk(payload ...byte) []byte {
	stream := b.write(nil, 1, plain.Always(map[string]int{"empty-chunk": 1}))
	return cases.Patched(append(stream[:payloadAt], payload...), chunkAt+16, 4, int64(len(payload)))
}

func (b builder) emptyChunks() {
	const note = "An empty chunk is rejected, ends the archive, or gives a tick."
	for size := range 5 {
		b.draft(fmt.Sprintf("empty-chunks/payload-of-%d", size), note, "TKZ-EMPTY-CHUNK").Accept(b.emptyChunk(bytes.Repeat([]byte{0xA5}, size)...), nil)
	}
	for _, place := range []struct {
		name string
		row  int
	}{{"first", 0}, {"between", 3}, {"last", 6}} {
		b.draft("empty-chunks/"+place.name, note, "TKZ-EMPTY-CHUNK", "TKZ-CHUNKS").With("chunk", 3).Valid(words.Wire(everyType()), func(c plain.Choice) int {
			if c.Name == "empty-chunk" && c.Row == place.row {
				return 1
			}
			return 0
		})
	}
	for _, f := range rangedFields {
		for _, value := range f.ends {
			b.draft(fmt.Sprintf("empty-chunks/%s/%s", f.name, f.spell(value)), "The end of a field's range is rejected.", "TKZ-CHUNK-HEADER", "TKZ-EMPTY-CHUNK").
				Accept(cases.Patched(b.emptyChunk(), f.at, f.size, value), nil)
		}
	}
}
