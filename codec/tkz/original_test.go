package tkz_test

import (
	"bytes"
	"encoding/binary"
	"io"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/codec/tkz"
	"github.com/tickproof/tickproof/internal/inspect"
	"github.com/tickproof/tickproof/internal/plain"
	"github.com/tickproof/tickproof/internal/plain/plaintkz"
	"github.com/tickproof/tickproof/internal/words"
)

// original returns an archive as the MQL5 original would write it: our headers,
// with checksums and payloads that mean nothing to us.
func original(t *testing.T, ticks []tkz.Tick, chunk int) []byte {
	archive := encode(t, ticks, tkz.Options{Chunk: chunk, Symbol: "EURUSD"})
	for _, c := range indexOf(t, archive).Chunks {
		archive[c.Offset+5] = tkz.OriginalModelVersion
		archive[c.Offset+20]++
		for at := c.Offset + 88; at < c.End(); at++ {
			archive[at] ^= 0x5A
		}
	}
	return archive
}

func TestOriginalModelIsIndexedButNotDecoded(t *testing.T) {
	ticks := walk(18, 30)
	archive := original(t, ticks, 20)
	index := indexOf(t, archive)
	if c := index.Chunks[1]; len(index.Chunks) != 2 || c.Model != 1 || c.Ticks != 10 || c.MinTime != ticks[20].Time || c.Digits != 5 {
		t.Errorf("%+v", index.Chunks)
	}
	_, wholeErr := tkz.Decode(nil, archive, 0)
	_, streamErr := stream(archive, 0)
	_, rangeErr := readAll(index.Range(0, math.MaxInt64, 0))
	_, saved := salvage(t, archive)
	for _, err := range []error{wholeErr, streamErr, rangeErr, saved.Lost[0].Err} {
		if wantError(t, err, tkz.ErrOriginalModel, "TKZ-MODEL-VERSION"); !strings.Contains(err.Error(), "MQL5") {
			t.Errorf("the error does not say why: %v", err)
		}
	}

	if reading := plaintkz.Read(archive, plain.Options{}); reading.Err != nil || reading.Opaque == "" || reading.Values != nil {
		t.Errorf("%+v", reading)
	}
	if reading := plaintkz.Read(patched(archive, 64+7, 13), plain.Options{}); reading.Err == nil || reading.Err.Rule != "TKZ-DIGITS-RANGE" {
		t.Errorf("a bad header gives %v", reading.Err)
	}

	format, err := codec.Lookup("tkz")
	must(t, err)
	inspection, err := inspect.Stream(format, io.NewSectionReader(bytes.NewReader(archive), 0, int64(len(archive))), inspect.Options{})
	must(t, err)
	if len(inspection.Rows) != 2 || !slices.Equal(inspection.Rows[0][:4], []string{"0", "64", "1", "20"}) ||
		!strings.Contains(inspection.Summary[0], "EURUSD") || !strings.Contains(strings.Join(inspection.Notes, ""), "not interchangeable") {
		t.Errorf("%+v", inspection)
	}
}

func TestAuditChecksWhatTheDocumentDetermines(t *testing.T) {
	long := walk(19, 300)
	long[1].Time = long[0].Time - 9
	long[298].Time = long[299].Time + 9
	tie := []tkz.Tick{{Bid: 0.125, Ask: 5e13}} // one price is irregular at 0, 1 and 3 to 12 digits
	noBid := []tkz.Tick{{Bid: math.NaN(), Ask: 7}}
	overflow := []tkz.Tick{{Time: math.MinInt64 + 4}, {Time: math.MaxInt64 - 1}}
	nearTwoBits := make([]tkz.Tick, 256)
	for i := range nearTwoBits {
		nearTwoBits[i].Bid, nearTwoBits[i].Ask = float64(i%4), float64(i%4)
	}
	for _, c := range []struct {
		ticks []tkz.Tick
		at    int64
		by    int64
		rule  string
	}{
		{long, 6, 1, ""}, {long, 20, 1, ""},
		{long, 7, 1, "TKZ-DIGITS-CHOICE"}, {long, 8, 9, "TKZ-MODULUS-CHOICE"}, {long, 9, 1, "TKZ-FLAGS-CHOICE"}, {long, 12, 1, "TKZ-COUNT"},
		{long, 24, 1, "TKZ-TIMES"}, {long, 32, 1, "TKZ-TIMES"}, {long, 72, 1, "TKZ-TIMES"}, {long, 80, 1, "TKZ-TIMES"},
		{long, 40, 1, "TKZ-TIME-STEP-CHOICE"}, {long, 48, 1, "TKZ-PRICE-STEP-CHOICE"}, {long, 56, 1, "TKZ-BASE-CHOICE"}, {long, 64, 1, "TKZ-BASE-CHOICE"},
		{tie, 7, 2, "TKZ-DIGITS-CHOICE"}, {noBid, 56, 1, ""}, {noBid, 8, 9, "TKZ-MODULUS-CHOICE"}, {overflow, 40, -5, ""},
		{nearTwoBits, 8, 9, ""}, {nearTwoBits, 8, 4, "TKZ-MODULUS-CHOICE"},
	} {
		archive, values := original(t, c.ticks, 0), words.Wire(c.ticks)
		if err := plaintkz.Audit(archive, values); err != nil {
			t.Fatal(err)
		}
		field := archive[64+c.at:]
		binary.LittleEndian.PutUint64(field, binary.LittleEndian.Uint64(field)+uint64(c.by))
		if err := plaintkz.Audit(archive, values); err == nil && c.rule != "" || err != nil && (err.Rule != c.rule || err.Bit != 8*(64+c.at)) {
			t.Errorf("%d ticks, field %d: got %v, want %q", len(c.ticks), c.at, err, c.rule)
		}
	}
}
