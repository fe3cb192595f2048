package plaintkz

import (
	"encoding/binary"
	"math/bits"
	"unicode/utf8"

	"github.com/tickproof/tickproof/codec/codecerr"
	"github.com/tickproof/tickproof/internal/plain"
	"github.com/tickproof/tickproof/internal/tkzmodel"
	"github.com/tickproof/tickproof/internal/words"
)

// Params are the encoder's parameters. A Chunk or TableBits of 0 is the default.
type Params struct {
	Chunk, TableBits int
	Symbol           string
	Digits           int32
}

// Write is the plain writer. Besides option 0, its choices are, for each chunk:
//
//	empty-chunk  1: an empty chunk comes first (also asked at the archive's end)
//	chunk        1: half as many ticks; 2: one tick
//	table-bits   1 to 11: 16 to 26
//	digits       1 to 13: 0 to 12
//	modulus      1 to 16: that modulus
//	flags        1: the escape flag, needed or not
//	time-step    1: a step of 1
//	price-step   1: a step of 1
//	bases        1: the last regular prices
//	flush        1: the top of the coder's range; 2: one byte, and zeros past the end
//
// and for each tick:
//
//	raw          1: its numbers as 16 nibbles
//	apart        1: type 14 where only the bid has changed
//	escape       1, 2, 3: the bid, the ask or both as patterns, if the flag is set
func Write(values []byte, p Params, choose plain.Chooser) ([]byte, error) {
	if p.Chunk < 0 || p.Chunk > 1<<24 || p.TableBits != 0 && (p.TableBits < 16 || p.TableBits > 26) {
		return nil, codecerr.Refused("TKZ-PARAMETER-RANGE", -1,
			"chunk=%d or table_bits=%d is out of range", p.Chunk, p.TableBits)
	}
	if p.Chunk == 0 {
		p.Chunk = 100_000
	}
	symbol := p.Symbol
	for len(symbol) > 32 {
		_, size := utf8.DecodeLastRuneInString(symbol)
		symbol = symbol[:len(symbol)-size]
	}
	out := append([]byte("TKZF\x01\x00\x40\x00"), symbol...)
	out = append(out, make([]byte, 32-len(symbol))...)
	out = append(binary.LittleEndian.AppendUint32(out, uint32(p.Digits)), make([]byte, 20)...)

	ticks := words.Rows[tkzmodel.Tick](values)
	for row := 0; ; {
		if choose.Pick("empty-chunk", row, 2) == 1 {
			out = writeChunk(out, nil, row, p, choose)
		}
		count := min(p.Chunk, len(ticks)-row)
		if count == 0 {
			return out, nil
		}
		count = []int{count, (count + 1) / 2, 1}[choose.Pick("chunk", row, 3)]
		out = writeChunk(out, ticks[row:row+count], row, p, choose)
		row += count
	}
}

func chooseHeader(ticks []tkzmodel.Tick, row int, p Params, choose plain.Chooser) header {
	h := describe(ticks)
	if h.TableBits = p.TableBits; h.TableBits == 0 {
		h.TableBits = min(max(bits.Len(uint(max(len(ticks), 1)-1))+5, 16), 20)
	}
	if option := choose.Pick("table-bits", row, 12); option > 0 {
		h.TableBits = 15 + option
	}
	h.Digits, _ = bestDigits(ticks)
	if option := choose.Pick("digits", row, 14); option > 0 {
		h.Digits = option - 1
	}
	sides, irregular := regularPrices(ticks, h.Digits)
	h.Escapes = choose.Pick("flags", row, 2) == 1 || irregular > 0
	h.TimeStep = []uint64{timeStep(ticks), 1}[choose.Pick("time-step", row, 2)]
	h.PriceStep = []int64{int64(commonStep(sides[:]...)), 1}[choose.Pick("price-step", row, 2)]
	fromLast := choose.Pick("bases", row, 2)
	for side, units := range sides {
		if len(units) > 0 {
			h.Bases[side] = units[fromLast*(len(units)-1)]
		}
	}
	if h.Modulus = choose.Pick("modulus", row, 17); h.Modulus == 0 {
		h.Modulus = 1
		if len(ticks) >= 256 && entropy(h.PriceStep, sides[:]...) < 2*65536 {
			h.Modulus = 10
		}
	}
	return h
}

func writeChunk(out []byte, ticks []tkzmodel.Tick, row int, p Params, choose plain.Chooser) []byte {
	h := chooseHeader(ticks, row, p, choose)
	coder := tkzmodel.Get()
	defer coder.Release()
	coder.StartEncoding(nil, h.Grid, len(ticks))
	coder.Portable()
	for i, t := range ticks {
		detours := tkzmodel.Detours{Raw: choose.Pick("raw", row+i, 2) == 1, Apart: choose.Pick("apart", row+i, 2) == 1}
		if h.Escapes {
			option := choose.Pick("escape", row+i, 4)
			detours.Escape = [2]bool{option&1 != 0, option&2 != 0}
		}
		coder.Encode(t, detours)
	}
	_, high := coder.Range()
	payload := coder.Flush()
	if option := choose.Pick("flush", row, 3); option > 0 {
		binary.BigEndian.PutUint32(payload[len(payload)-4:], high)
		if option == 2 && h.count <= maxTicksPerByte*int64(len(payload)-3) {
			payload = payload[:len(payload)-3]
		}
	}
	h.size = int64(len(payload))
	return append(h.appendTo(out), payload...)
}

func (h *header) flags() int64 {
	if h.Escapes {
		return 1
	}
	return 0
}

func (h *header) appendTo(out []byte) []byte {
	out = append(out, "TKZ1"...)
	for _, field := range []struct{ size, value int64 }{
		{1, 1}, {1, int64(h.model)}, {1, int64(h.TableBits)}, {1, int64(h.Digits)},
		{1, int64(h.Modulus)}, {1, h.flags()}, {2, 0},
		{4, h.count}, {4, h.size}, {4, int64(h.checksum)}, {8, h.FirstTime}, {8, h.last}, {8, int64(h.TimeStep)},
		{8, h.PriceStep}, {8, h.Bases[0]}, {8, h.Bases[1]}, {8, h.least}, {8, h.greatest},
	} {
		for i := range field.size {
			out = append(out, byte(field.value>>(8*i)))
		}
	}
	return out
}

// Repair makes each chunk's checksum and times those of the ticks that its
// payload gives, as far as the archive can be read.
func Repair(stream []byte) {
	const mostTicks = 1 << 20
	chunks, _ := headers(stream)
	p := tkzmodel.Get()
	defer p.Release()
	budget := int64(mostTicks)
	for _, h := range chunks {
		if budget -= h.count; budget < 0 || h.model != ourModel {
			return
		}
		var got header
		decode(p, &h, h.payloadIn(stream), got.add)
		h.checksum, h.last, h.least, h.greatest = got.checksum, got.last, got.least, got.greatest
		h.appendTo(stream[:h.bit/8])
	}
}
