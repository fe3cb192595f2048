//go:build !amd64 || purego

package tans

func decodeRounds(d *Decoder, rounds int, pos uint64) uint64 {
	return decodeRoundsPortable(d, rounds, pos)
}

func fillTable(table []uint32, s *spread, owners *[MaxSymbols]owner) {
	fillTablePortable(table, s, owners)
}

func encodeRounds(e *Encoder, keys []uint16, f front) front { return encodeRoundsPortable(e, keys, f) }
