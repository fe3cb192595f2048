package main

import (
	"os"
	"testing"

	"github.com/tickproof/tickproof/codec"
)

func TestFlippedModelBitIsNoArchiveOfTheOriginal(t *testing.T) {
	t.Chdir(t.TempDir())
	format, _ := codec.Lookup("tkz")
	archive, err := format.Encode(nil, make([]byte, 3*24), nil)
	if err != nil {
		t.Fatal(err)
	}
	archive[64+5] ^= 0x80
	if err := os.WriteFile("flipped.tkz", archive, 0o666); err != nil {
		t.Fatal(err)
	}
	for _, command := range []string{"check", "explain"} {
		tickproof(t, command, "flipped.tkz").expect(t, 1, "at bit 552", "TKZ-MODEL-WRITTEN")
	}
}
