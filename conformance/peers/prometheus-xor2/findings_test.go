package main

// These tests call the library alone, and assert what it does today. docs/peers.md explains each.

import (
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/prometheus/prometheus/tsdb/chunkenc"
)

// store opens a chunk from its bytes, or a new one if there are none, and appends values at the times from first on.
func store(t *testing.T, encoding chunkenc.Encoding, stored []byte, first int64, values ...float64) []byte {
	t.Helper()
	chunk, err := chunkenc.NewEmptyChunk(encoding)
	if stored != nil {
		chunk, err = chunkenc.FromData(encoding, stored)
	}
	if err != nil {
		t.Fatal(err)
	}
	appender, err := chunk.Appender()
	if err != nil {
		t.Fatal(err)
	}
	for i, value := range values {
		appender.Append(0, first+int64(i), value)
	}
	return chunk.Bytes()
}

// read returns a chunk's values, and fails the test if the library reports an error.
func read(t *testing.T, encoding chunkenc.Encoding, stored []byte) (values []float64) {
	t.Helper()
	chunk, err := chunkenc.FromData(encoding, stored)
	if err != nil {
		t.Fatal(err)
	}
	iterator := chunk.Iterator(nil)
	for iterator.Next() != chunkenc.ValNone {
		_, value := iterator.At()
		values = append(values, value)
	}
	if err := iterator.Err(); err != nil {
		t.Fatal(err)
	}
	return values
}

func TestAppendingToStoredBytesLosesAValueInXORAlone(t *testing.T) {
	for encoding, want := range map[chunkenc.Encoding][]float64{
		chunkenc.EncXOR:  {101.3, 101.28, 101.28},
		chunkenc.EncXOR2: {101.3, 101.28, 101.26},
	} {
		stored := store(t, encoding, nil, 1000, 101.3, 101.28)
		if got := read(t, encoding, store(t, encoding, stored, 1002, 101.26)); !slices.Equal(got, want) {
			t.Errorf("%v gives %v", encoding, got)
		}
	}
}

func TestCutChunkGivesAWrongValue(t *testing.T) {
	for encoding, want := range map[chunkenc.Encoding]float64{
		chunkenc.EncXOR:  0.0999999999994543,
		chunkenc.EncXOR2: 0.0999999999994543,
	} {
		stored := store(t, encoding, nil, 1000, 0.1)
		if got := read(t, encoding, stored[:len(stored)-1]); !slices.Equal(got, []float64{want}) {
			t.Errorf("%v gives %v", encoding, got)
		}
	}
}

func TestXORAcceptsAWindowOfMoreThan64Bits(t *testing.T) {
	stored, _ := hex.DecodeString("0002d4c492950d40595333333333340afd1c00000000") // 30 leading zeros, then 35 bits
	if got := read(t, chunkenc.EncXOR, stored); len(got) != 2 {
		t.Errorf("got %v", got)
	}
}

func TestChunkCutInsideItsHeaderPanics(t *testing.T) {
	for _, encoding := range []chunkenc.Encoding{chunkenc.EncXOR, chunkenc.EncXOR2} {
		t.Run(encoding.String(), func(t *testing.T) {
			defer func() {
				if cause := fmt.Sprint(recover()); !strings.Contains(cause, "out of range") {
					t.Errorf("panic: %s", cause)
				}
			}()
			read(t, encoding, []byte{0})
		})
	}
}
