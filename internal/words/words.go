// Package words converts between typed rows and their wire form: little-endian
// 64-bit words. Where the processor allows, it does so without copying, so that
// a codec timed through the table of formats runs at its own speed.
//
// Every type T here must consist of 64-bit fields only.
package words

import (
	"encoding/binary"
	"unsafe"
)

var littleEndian = binary.NativeEndian.Uint16([]byte{1, 0}) == 1

// Rows returns the whole rows in wire. The result may share its memory.
func Rows[T any](wire []byte) []T {
	count := len(wire) / size[T]()
	if count == 0 {
		return nil
	}
	if littleEndian && aligned(wire) {
		return unsafe.Slice((*T)(unsafe.Pointer(&wire[0])), count)
	}
	rows := make([]T, count)
	for i, native := 0, memory(rows); i < len(native); i += 8 {
		binary.NativeEndian.PutUint64(native[i:], binary.LittleEndian.Uint64(wire[i:]))
	}
	return rows
}

// Wire returns rows in wire form. The result may share their memory.
func Wire[T any](rows []T) []byte {
	native := memory(rows)
	if littleEndian {
		return native
	}
	wire := make([]byte, len(native))
	for i := 0; i < len(native); i += 8 {
		binary.LittleEndian.PutUint64(wire[i:], binary.NativeEndian.Uint64(native[i:]))
	}
	return wire
}

// Scratch returns an empty slice of rows that reuses buf's memory if it can.
func Scratch[T any](buf []byte) []T {
	count := cap(buf) / size[T]()
	if count == 0 || !aligned(buf) {
		return nil
	}
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(buf))), count)[:0]
}

func memory[T any](rows []T) []byte {
	start := (*byte)(unsafe.Pointer(unsafe.SliceData(rows)))
	return unsafe.Slice(start, cap(rows)*size[T]())[:len(rows)*size[T]()]
}

func size[T any]() int {
	var row T
	return int(unsafe.Sizeof(row))
}

func aligned(b []byte) bool { return uintptr(unsafe.Pointer(unsafe.SliceData(b)))%8 == 0 }
