package tickpack

import (
	"encoding/binary"
	"slices"

	"github.com/tickproof/tickproof/codec/internal/bitio"
	"github.com/tickproof/tickproof/codec/internal/frame"
)

// AppendSizes appends sizes in the format tickpack-size. It refuses only a
// block size of 0.
func AppendSizes(dst []byte, sizes []int64, blockSize uint64) ([]byte, error) {
	if blockSize == 0 {
		return dst, refuseBlockSize()
	}
	dst = binary.AppendUvarint(dst, uint64(len(sizes)))
	dst = binary.AppendUvarint(dst, blockSize)
	for len(sizes) > 0 {
		block := sizes[:blockLen(len(sizes), blockSize)]
		least := minimum(block)
		dst = appendOffsets(binary.AppendVarint(dst, least), block, least)
		sizes = sizes[len(block):]
	}
	return dst, nil
}

// minimum is slices.Min with four independent comparisons, which the processor overlaps.
func minimum(sizes []int64) int64 {
	a, b, c, d := sizes[0], sizes[0], sizes[0], sizes[0]
	for ; len(sizes) > 4; sizes = sizes[4:] {
		a, b, c, d = min(a, sizes[0]), min(b, sizes[1]), min(c, sizes[2]), min(d, sizes[3])
	}
	return min(a, b, c, d, slices.Min(sizes))
}

// appendOffsets writes each size less least as a varint (SIZE-OFFSET). It does not branch
// between varints of one and two bytes, which alternate unpredictably in real sizes.
func appendOffsets(dst []byte, sizes []int64, least int64) []byte {
	buf, at := dst[:cap(dst)], len(dst)
	for _, size := range sizes {
		offset := uint64(size - least)
		if offset < 1<<14 && at+2 <= len(buf) {
			long := (127 - offset) >> 63 // 1 if the varint has two bytes
			binary.LittleEndian.PutUint16(buf[at:at+2:at+2], uint16(offset+offset&^127+long<<7))
			at += 1 + int(long)
			continue
		}
		buf = binary.AppendUvarint(buf[:at], offset)
		buf, at = buf[:cap(buf)], len(buf)
	}
	return buf[:at]
}

// DecodeSizes appends the sizes of a tickpack-size stream.
func DecodeSizes(dst []int64, stream []byte, limit int) ([]int64, error) {
	r := bitio.NewReader(stream)
	count, blockSize := readHeader(&r, limit)
	all, sizes := bitio.Extend(dst, r.Affordable(count, 8))
	for len(sizes) > 0 && r.OK() {
		block := sizes[:min(len(sizes), blockSize)]
		least := bitio.Unzigzag(r.Varint("minimum"))
		for i := 0; i < len(block) && r.OK(); i++ {
			block[i] = least + int64(r.Varint("offset"))
			i += readShortOffsets(&r, block[i+1:], least)
		}
		sizes = sizes[len(block):]
	}
	if err := frame.End(&r, "SIZE-TRAILING"); err != nil {
		return dst, err
	}
	return all, nil
}

// readShortOffsets reads four sizes from each word, as long as no varint in it
// has more than two bytes, and returns how many.
func readShortOffsets(r *bitio.Reader, sizes []int64, least int64) (n int) {
	buf, at := r.Buf, r.Pos>>3
	for ; n+4 <= len(sizes) && at+8 <= uint64(len(buf)); n += 4 {
		word := binary.LittleEndian.Uint64(buf[at : at+8 : at+8])
		if word&(word>>8)&0x8080808080808080 != 0 { // two continuation bits in a row
			break
		}
		next := func() int64 {
			long := word >> 7 & 1 // 1 if the varint has two bytes
			offset := word&0x7f | word>>1&0x3f80&-long
			word, at = word>>8>>(long<<3), at+1+long
			return least + int64(offset)
		}
		out := sizes[n : n+4 : n+4]
		out[0] = next()
		out[1] = next()
		out[2] = next()
		out[3] = next()
	}
	r.Pos = at << 3
	return n
}
