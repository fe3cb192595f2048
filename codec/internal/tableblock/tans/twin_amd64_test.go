//go:build !purego

package tans

import (
	"bytes"
	"math/rand/v2"
	"testing"
)

// randomModel gives every symbol a slot in every table, and the spare slots to a few of them.
func randomModel(r *rand.Rand) *Model {
	m := &Model{Log: MinLog + r.UintN(MaxLog-MinLog+1), Tables: 1 + r.IntN(2)*(Classes-1)}
	m.Symbols = 2 + r.IntN(min(MaxSymbols, 1<<m.Log)-1)
	m.Cuts = Cuts{uint16(r.IntN(m.Symbols + 1)), uint16(r.IntN(m.Symbols + 1))}
	for table := range m.Tables {
		for slot := range 1 << m.Log {
			symbol := slot
			if slot >= m.Symbols {
				symbol = r.IntN(m.Symbols) >> r.IntN(8)
			}
			m.Weights[table][symbol]++
		}
	}
	return m
}

func TestAssemblyAndItsTwinsGiveTheSameCodeAndSymbols(t *testing.T) {
	defer func(was bool) { assembly = was }(assembly)
	ways := []bool{false, assembly}
	e, d := new(Encoder), new(Decoder)
	var labels [MaxSymbols]byte
	for symbol := range labels {
		labels[symbol] = ^byte(symbol)
	}
	for seed := range uint64(100) {
		r := rand.New(rand.NewPCG(seed, 1))
		m, rounds := randomModel(r), 1+int(seed)
		if seed%25 == 0 {
			rounds = MaxCount / Lanes
		}
		keys, want := make([]uint16, Lanes*rounds), make([]byte, Lanes*rounds)
		for i := range keys {
			symbol, class := byte(r.IntN(m.Symbols)), 0
			if i%rounds > 0 {
				class = m.Cuts.Class(byte(keys[i-1]))
			}
			keys[i], want[i] = Key(class, symbol), labels[symbol]
		}
		var codes [][]byte
		for _, assembly = range ways {
			code, start := e.Encode(m, keys)
			codes = append(codes, bytes.Clone(code[start/8:]))
			got, length := make([]byte, len(want)), uint64(len(code))*8-start
			if !d.Decode(got, m, &labels, code, start, length) || !bytes.Equal(got, want) {
				t.Fatalf("seed %d, assembly %v: the symbols do not come back", seed, assembly)
			}
			if d.Decode(got, m, &labels, append(bytes.Clone(code), 0), start, length+1) {
				t.Fatalf("seed %d, assembly %v: a bit too many is accepted", seed, assembly)
			}
		}
		if !bytes.Equal(codes[0], codes[1]) {
			t.Fatalf("seed %d: the codes differ", seed)
		}
	}
}
