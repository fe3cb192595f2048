package tableblock

import (
	"bytes"
	"os"
	"testing"

	"golang.org/x/sys/unix"
)

// The assembly has no bounds checks, so its inputs and outputs here end where the memory does.
func TestNothingIsTouchedPastTheEndOfABuffer(t *testing.T) {
	const room = 1 << 18
	atEnd := func() func(data []byte) []byte {
		memory, err := unix.Mmap(-1, 0, room+os.Getpagesize(), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_ANON|unix.MAP_PRIVATE)
		must(t, err)
		t.Cleanup(func() { must(t, unix.Munmap(memory)) })
		must(t, unix.Mprotect(memory[room:], unix.PROT_NONE))
		return func(data []byte) []byte { return append(memory[room-len(data):room-len(data):room], data...) }
	}
	input, output := atEnd(), atEnd()
	for seed := range 60 * *effort {
		in, r := seededTable(seed + 3e6)
		wire, d := in.wire(), NewDecoder(in.columns)
		block, err := NewEncoder(in.columns).AppendRows(nil, input(wire))
		must(t, err)
		blank := make([]byte, len(wire))
		if back, err := d.AppendRows(output(blank)[:0], input(block), in.rows()); err != nil || !bytes.Equal(back, wire) {
			t.Fatalf("seed %d: other rows, or the error %v", seed, err)
		}
		for range 30 {
			_, _ = d.AppendRows(output(blank)[:0], input(damaged(r, block)), in.rows()) // it only has to return
		}
	}
}
