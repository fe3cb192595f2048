package testport

import (
	"encoding/binary"
	"slices"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/conformance/adapter"
)

// Faults of the port of tickpack-size.
const (
	ZigzagShiftsSign    Fault = "zigzag-shifts-sign"
	ZigzagOffByOne      Fault = "zigzag-off-by-one"
	OffsetCutTo32       Fault = "offset-cut-to-32"
	VarintNineBytes     Fault = "varint-nine-bytes"
	RejectsLongSpelling Fault = "rejects-long-spelling"
	TenthByteUnchecked  Fault = "tenth-byte-unchecked"
	IgnoresTrailing     Fault = "ignores-trailing"
	MinimumUnsigned     Fault = "minimum-unsigned"
	DefaultBlock512     Fault = "default-block-512"
	IndexesPastEnd      Fault = "indexes-past-the-end"
)

// Sizes is a port of tickpack-size.
func Sizes(fault Fault) adapter.Codec {
	encode := func(stream, values []byte, p codec.Params) ([]byte, error) {
		sizes := make([]int64, len(values)/8)
		for i := range sizes {
			sizes[i] = int64(binary.LittleEndian.Uint64(values[8*i:]))
		}
		block := int64(1024)
		if fault.has(DefaultBlock512) {
			block = 512
		}
		block, err := p.Int(codec.ParamBlock, block)
		if err != nil || block < 1 && len(sizes) > 0 {
			return nil, errInvalid
		}
		stream = binary.AppendUvarint(binary.AppendUvarint(stream, uint64(len(sizes))), uint64(block))
		for part := range slices.Chunk(sizes, int(max(block, 1))) {
			least := slices.Min(part)
			for _, size := range part {
				if fault.has(MinimumUnsigned) && uint64(size) < uint64(least) {
					least = size
				}
			}
			stream = binary.AppendVarint(stream, least)
			for _, size := range part {
				offset := uint64(size - least)
				if fault.has(OffsetCutTo32) {
					offset = uint64(uint32(offset))
				}
				stream = binary.AppendUvarint(stream, offset)
			}
		}
		return stream, nil
	}
	decode := func(values, stream []byte, _ codec.Params) ([]byte, error) {
		r := varintReader{fault: fault, rest: stream}
		count, block := r.next(), r.next()
		r.bad = r.bad || block == 0 && count > 0
		var least uint64
		for row := uint64(0); row < count && !r.bad; row++ {
			if row%block == 0 {
				least = r.nextSigned()
			}
			values = binary.LittleEndian.AppendUint64(values, least+r.next())
		}
		if r.bad || len(r.rest) > 0 && !fault.has(IgnoresTrailing) {
			return nil, errInvalid
		}
		return values, nil
	}
	return adapter.Codec{Encode: encode, Decode: decode}
}

type varintReader struct {
	fault Fault
	rest  []byte
	bad   bool
}

func (r *varintReader) next() (value uint64) {
	for i := 0; !r.bad; i++ {
		if r.bad = len(r.rest) == 0 && !r.fault.has(IndexesPastEnd); r.bad {
			break
		}
		b := r.rest[0]
		r.rest = r.rest[1:]
		value |= uint64(b&0x7f) << (7 * i)
		r.bad = i == 9 && (b > 1 && (b >= 0x80 || !r.fault.has(TenthByteUnchecked)) || r.fault.has(VarintNineBytes)) ||
			i > 0 && b == 0 && r.fault.has(RejectsLongSpelling)
		if b < 0x80 {
			break
		}
	}
	return value
}

func (r *varintReader) nextSigned() uint64 {
	switch z := r.next(); {
	case r.fault.has(ZigzagShiftsSign):
		return uint64(int64(z)>>1) ^ -(z & 1)
	case r.fault.has(ZigzagOffByOne) && z&1 == 1:
		return -(z >> 1)
	default:
		return z>>1 ^ -(z & 1)
	}
}
