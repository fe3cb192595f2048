package tickpack

import (
	"encoding/binary"
	"slices"

	"github.com/tickproof/tickproof/internal/bitio"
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
		least := slices.Min(block)
		dst = binary.AppendVarint(dst, least)
		for _, size := range block {
			dst = binary.AppendUvarint(dst, uint64(size-least))
		}
		sizes = sizes[len(block):]
	}
	return dst, nil
}

// DecodeSizes appends the sizes of a tickpack-size stream.
func DecodeSizes(dst []int64, stream []byte, limit int) ([]int64, error) {
	r := bitio.NewReader(stream)
	count, blockSize := readHeader(&r, limit)
	all, sizes := bitio.Extend(dst, r.Affordable(count, 8))
	for len(sizes) > 0 && r.OK() {
		block := sizes[:min(len(sizes), blockSize)]
		least := bitio.Unzigzag(r.Varint("block minimum"))
		for i := 0; i < len(block) && r.OK(); i++ {
			block[i] = least + int64(r.Varint("size"))
		}
		sizes = sizes[len(block):]
	}
	if err := r.End("SIZE-TRAILING"); err != nil {
		return dst, err
	}
	return all, nil
}
