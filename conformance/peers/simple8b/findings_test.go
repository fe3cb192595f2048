package main

// These tests call the library alone, and assert what it does today. docs/peers.md explains each.

import (
	"encoding/binary"
	"testing"

	"github.com/influxdata/influxdb/pkg/encoding/simple8b"
)

func TestValuesPast60BitsAreRefused(t *testing.T) {
	if _, err := simple8b.EncodeAll([]uint64{1<<60 - 1}); err != nil {
		t.Error(err)
	}
	if _, err := simple8b.EncodeAll([]uint64{1 << 60}); err == nil {
		t.Error("2^60 was accepted")
	}
}

func TestStreamCutBetweenWordsGivesItsFirstValues(t *testing.T) {
	packed, err := simple8b.EncodeAll([]uint64{1 << 30, 2})
	if err != nil || len(packed) != 2 {
		t.Fatalf("got %x, %v", packed, err)
	}
	values := make([]uint64, 240)
	count, err := simple8b.DecodeBytesBigEndian(values, binary.BigEndian.AppendUint64(nil, packed[0]))
	if err != nil || count != 1 || values[0] != 1<<30 {
		t.Errorf("got %v, %v", values[:count], err)
	}
}
