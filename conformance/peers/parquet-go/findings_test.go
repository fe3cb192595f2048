package main

// These tests call the library alone, and assert what it does today. docs/peers.md explains each.

import (
	"slices"
	"testing"

	"github.com/parquet-go/parquet-go/encoding/bytestreamsplit"
	"github.com/parquet-go/parquet-go/encoding/delta"
)

var packed delta.BinaryPackedEncoding

func TestCutMiniblockGivesAWrongValue(t *testing.T) {
	stream, _ := packed.EncodeInt64(nil, []int64{0, 1})
	const headers = 10 // the stream's header and its first block's
	if got, err := packed.DecodeInt64(nil, stream[:headers]); err != nil || !slices.Equal(got, []int64{0, -1}) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestLastBlockIsAsWideAsItsLastValue(t *testing.T) {
	const first = 1767002410000
	regular := make([]int64, 129) // a first value and one whole block of steps
	for i := range regular {
		regular[i] = first + int64(i)
	}
	whole, _ := packed.EncodeInt64(nil, regular)
	partial, _ := packed.EncodeInt64(nil, regular[:128])
	if len(whole) != 16 || len(partial) != 677 {
		t.Errorf("129 values take %d bytes and 128 take %d", len(whole), len(partial))
	}
}

func TestCountIsAllocatedBeforeAnyValueIsRead(t *testing.T) {
	header := []byte{0x80, 0x01, 0x04, 0x80, 0x80, 0x40, 0x00} // claims 2^20 values
	if got, err := packed.DecodeInt64(nil, header); err == nil || cap(got) < 1<<20 {
		t.Errorf("got room for %d values, %v", cap(got), err)
	}
}

func TestCutByteStreamSplitGivesAWrongValue(t *testing.T) {
	var split bytestreamsplit.Encoding
	stream, _ := split.EncodeDouble(nil, []float64{12, 12})
	if got, err := split.DecodeDouble(nil, stream[:8]); err != nil || !slices.Equal(got, []float64{0}) {
		t.Errorf("got %v, %v", got, err)
	}
}
