//go:build !purego

package tans

import "golang.org/x/sys/cpu"

// assembly says whether the assembly runs. It needs BMI2, MOVBE and LZCNT;
// package cpu does not report the last two, which every processor with AVX2 has.
var assembly = cpu.X86.HasAVX2 && cpu.X86.HasBMI2

func decodeRounds(d *Decoder, rounds int, pos uint64) uint64 {
	if !assembly {
		return decodeRoundsPortable(d, rounds, pos)
	}
	return decodeRoundsBMI2(d, rounds, pos)
}

func encodeRounds(e *Encoder, keys []uint16, f front) front {
	if !assembly {
		return encodeRoundsPortable(e, keys, f)
	}
	encodeRoundsBMI2(e, keys, &f)
	return f
}

func fillTable(table []uint32, s *spread, owners *[MaxSymbols]owner) {
	if !assembly {
		fillTablePortable(table, s, owners)
		return
	}
	fillTableBMI2(table, s, owners)
}

//go:noescape
func fillTableBMI2(table []uint32, s *spread, owners *[MaxSymbols]owner)

// These two need at least one round.

//go:noescape
func decodeRoundsBMI2(d *Decoder, rounds int, pos uint64) (end uint64)

//go:noescape
func encodeRoundsBMI2(e *Encoder, keys []uint16, f *front)
