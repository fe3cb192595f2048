package main

// These tests call the library alone, and assert what it does today. docs/peers.md explains each.

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/ronanh/intcomp"
)

func TestCutStreamPanics(t *testing.T) {
	defer func() {
		if cause := fmt.Sprint(recover()); !strings.Contains(cause, "out of range") {
			t.Errorf("panic: %s", cause)
		}
	}()
	stream := intcomp.CompressInt64([]int64{1}, nil)
	intcomp.UncompressInt64(stream[:len(stream)-1], nil)
}

// The loop that adds up the blocks' sizes steps by each block's length, here 0. The call spins until the tests exit.
func TestZeroWordsNeverReturn(t *testing.T) {
	returned := make(chan []int64)
	go func() { returned <- intcomp.UncompressInt64([]uint64{0, 0}, nil) }()
	select {
	case values := <-returned:
		t.Errorf("got %v", values)
	case <-time.After(200 * time.Millisecond):
	}
}
