package scenario

import (
	"crypto/sha256"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tickproof/tickproof/internal/words"
)

func TestColumnsHashAsTheOriginals(t *testing.T) {
	recorded, err := os.ReadFile("testdata/scenarios.sha256")
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for i, s := range All() {
		if testing.Short() && i > 0 && s.Clean() {
			continue
		}
		c := s.Generate(1_000_000)
		got = append(got, fmt.Sprintf("%x  %s.price", sha256.Sum256(words.Wire(c.Price)), s.Name))
		if i == 0 {
			got = append(got, fmt.Sprintf("%x  %s.time", sha256.Sum256(words.Wire(c.Time)), s.Name),
				fmt.Sprintf("%x  %s.size", sha256.Sum256(words.Wire(c.Size)), s.Name))
		}
	}
	for _, line := range got {
		if !strings.Contains(string(recorded), line) {
			t.Errorf("not a recorded hash: %s", line)
		}
	}
}

func TestLookupAndSeed(t *testing.T) {
	s, err := Lookup("FX-0.00001")
	if err != nil || s.Seed != 3 {
		t.Fatalf("got %+v, %v", s, err)
	}
	published := s.Generate(100)
	s.Seed++
	if slices.Equal(published.Price, s.Generate(100).Price) {
		t.Error("another seed gave the same prices")
	}
	if _, err := Lookup("bonds"); err == nil || !strings.Contains(err.Error(), "futures-0.25") {
		t.Errorf("the error does not list the scenarios: %v", err)
	}
}
