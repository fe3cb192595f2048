package futures_test

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"github.com/tickproof/tickproof/codec/tickcsv"
	"github.com/tickproof/tickproof/internal/synthetic/futures"
)

func lookup(t *testing.T, name string) futures.Preset {
	t.Helper()
	p, err := futures.Lookup(name)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func pack(t *testing.T, text []byte, blockSize int) tickcsv.Stats {
	t.Helper()
	stream, _ := tickcsv.EncodeSize(nil, text, blockSize)
	back, err := tickcsv.Decode(nil, stream, len(text))
	if err != nil || !bytes.Equal(back, text) {
		t.Fatalf("the text does not come back: %v", err)
	}
	stats, _ := tickcsv.Inspect(bytes.NewReader(stream), nil)
	if stats.KeptBytes != 0 {
		t.Errorf("%d bytes are not in records", stats.KeptBytes)
	}
	t.Logf("blocks of %d: %v, %.2f bytes a record, %.2fx", blockSize, stats.Dictionaries, stats.BytesPerRecord(), stats.Ratio())
	return stats
}

// The original's figures: 43 symbols, six send deltas, 5 bytes a record, 6.35x.
func TestSmallPresetIsLikeTheOriginalsTestFile(t *testing.T) {
	p := lookup(t, "futures-small")
	s := pack(t, p.Generate(p.Rows), tickcsv.DefaultBlockSize)
	if s.Records != 5000 || s.Dictionaries[0].Entries != 43 || s.Dictionaries[2].Entries != 6 || s.BytesPerRecord() != 5 || s.Ratio() < 6.35 {
		t.Errorf("%+v, %.2fx", s, s.Ratio())
	}
}

// The original's figures: 834 symbols, 5,779 prices, widths 10+2+12+1+13+12.
func TestCMEPresetIsLikeTheExchangeFile(t *testing.T) {
	if testing.Short() {
		t.Skip("packs 20 MB")
	}
	p := lookup(t, "futures-cme")
	text := p.Generate(p.Rows)
	s := pack(t, text, tickcsv.MaxBlockSize)
	for i, want := range []int{10, 2, 12, 1, 13, 12} {
		if got := s.Dictionaries[i].Width; got != want {
			t.Errorf("width %d is %d, want %d", i, got, want)
		}
	}
	if prices := s.Dictionaries[4].Entries; s.Records != 500_000 || s.Dictionaries[0].Entries != 834 || prices < 5700 || prices > 5900 || s.BytesPerRecord() != 7 {
		t.Errorf("%+v", s)
	}
	if s := pack(t, text, tickcsv.DefaultBlockSize); s.BytesPerRecord() > 7 {
		t.Errorf("%.2f bytes a record with the default block size", s.BytesPerRecord())
	}
}

func TestStreamsArePermanent(t *testing.T) {
	want := map[string]string{"futures-small": "b09e142277c42df2", "futures-cme": "9f21766f96d6c9c2"}
	for _, p := range futures.All() {
		text := p.Generate(3000)
		if got := fmt.Sprintf("%.8x", sha256.Sum256(text)); got != want[p.Name] {
			t.Errorf("%s hashes to %s, want %s", p.Name, got, want[p.Name])
		}
		if !bytes.HasPrefix(text, p.Generate(10)) || len(p.Generate(0)) != 0 {
			t.Errorf("%s: fewer rows are not a prefix", p.Name)
		}
		if p.Seed++; bytes.Equal(text, p.Generate(3000)) {
			t.Errorf("%s ignores its seed", p.Name)
		}
	}
}

func TestLookupTakesAnyCaseAndListsThePresets(t *testing.T) {
	lookup(t, "Futures-CME")
	if _, err := futures.Lookup("cme"); err == nil || !strings.Contains(err.Error(), "futures-small, futures-cme") {
		t.Error(err)
	}
}
