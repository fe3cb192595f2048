package tkz_test

import (
	"bufio"
	"compress/gzip"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/tickproof/tickproof/codec/tkz"
)

func loadQuotes(tb testing.TB, name string) (ticks []tkz.Tick, csv []byte) {
	dir := os.Getenv("TICKPROOF_TICKS")
	if dir == "" {
		tb.Skip("TICKPROOF_TICKS is not set")
	}
	f, err := os.Open(filepath.Join(dir, name+".quotes.csv.gz"))
	must(tb, err)
	defer func() { must(tb, f.Close()) }()
	text, err := gzip.NewReader(f)
	must(tb, err)
	lines := bufio.NewScanner(text)
	for header := true; lines.Scan(); header = false {
		csv = append(append(csv, lines.Bytes()...), '\n')
		if header {
			continue
		}
		cells := strings.Split(lines.Text(), ",")
		var t tkz.Tick
		t.Time, err = strconv.ParseInt(cells[0], 10, 64)
		must(tb, err)
		t.Bid, err = strconv.ParseFloat(cells[1], 64)
		must(tb, err)
		t.Ask, err = strconv.ParseFloat(cells[2], 64)
		must(tb, err)
		ticks = append(ticks, t)
	}
	must(tb, lines.Err())
	return ticks, csv
}

// recorded lists the quotes files, with the most bytes a tick that each may take.
var recorded = []struct {
	name string
	most float64
}{
	{"mt5_eurusd", 1.49},
	{"mt5_eurusd_doubles", 1.85},
	{"oanda_xauusd", 2.26},
	{"fxcm_eurusd", 1.41},
	{"dukascopy_eurusd", 1.45},
	{"darwinex_ws30", 1.17},
	{"dukascopy_usa500", 3.85},
}

func TestRecordedQuotes(t *testing.T) {
	if testing.Short() {
		t.Skip("codes a million ticks")
	}
	for _, file := range recorded {
		ticks, _ := loadQuotes(t, file.name)
		archive, err := tkz.Encode(nil, ticks, tkz.Options{})
		must(t, err)
		size := float64(len(archive)) / float64(len(ticks))
		t.Logf("%s: %.3f bytes a tick", file.name, size)
		if size > file.most {
			t.Errorf("%s takes more than %.2f bytes a tick", file.name, file.most)
		}
		back, err := tkz.Decode(nil, archive, 0)
		must(t, err)
		if !sameTicks(back, ticks) {
			t.Errorf("%s does not come back", file.name)
		}
	}
}
