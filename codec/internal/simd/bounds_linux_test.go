package simd

import (
	"os"
	"syscall"
	"testing"
	"unsafe"

	"github.com/tickproof/tickproof/codec/internal/bitio"
)

// fenced returns a function that gives n zeroed rows just before a page that
// faults, because assembly has no bounds checks.
func fenced[T any](t *testing.T) func(n int) []T {
	page := os.Getpagesize()
	memory, err := syscall.Mmap(-1, 0, 2*page, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = syscall.Munmap(memory) })
	if err := syscall.Mprotect(memory[page:], syscall.PROT_NONE); err != nil {
		t.Fatal(err)
	}
	rows := unsafe.Slice((*T)(unsafe.Pointer(&memory[0])), page/int(unsafe.Sizeof(*new(T))))
	return func(n int) []T {
		clear(rows)
		return rows[len(rows)-n:]
	}
}

func TestKernelsStayInsideTheirSlices(t *testing.T) {
	floats, ints, bytes := fenced[float64](t), fenced[int32](t), fenced[byte](t)
	for n := range 70 {
		fitted, _ := Fitting(floats(n+1), 0)
		if exact, multiples := Differences(ints(n), floats(n+1), 1), Multiples(ints(n), NewDivisor(3)); fitted != n || exact != n || multiples != n {
			t.Fatalf("of %d zeros, %d fit, %d are exact and %d are multiples", n, fitted, exact, multiples)
		}
		Summarize(ints(n), bytes((n+7)/8))
		Prices(floats(n), ints(n), 0, 1, 1)
		for size := range 80 {
			for _, width := range []uint{1, 5, quadWidth} {
				w := bitio.NewWriter(bytes(size)[:0])
				Pack(&w, ints(n), &Code{Tick: NewDivisor(1), Width: uint32(width), ZeroWidth: uint32(width)})
				stream, pos := bytes(size), uint64(min(n%8, size))
				for i := range stream {
					stream[i] = byte(size * 37)
				}
				Unpack(ints(n), stream, pos, width, 0)
				UnpackFlagged(ints(n), stream, pos, width, 0)
			}
		}
	}
}
