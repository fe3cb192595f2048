package main

import (
	"fmt"
	"testing"

	"github.com/tickproof/tickproof/internal/option"
)

func TestOptionsAreSpelledAsFlags(t *testing.T) {
	const columns option.Name = "columns"
	got := fmt.Sprintf("%s, %s, %s", columns, columns.With("time,bid"), columns.With("Bid $"))
	if want := "--columns, --columns time,bid, --columns 'Bid $'"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
