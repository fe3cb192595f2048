package tickcsv_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/tickproof/tickproof/codec/codecerr"
	"github.com/tickproof/tickproof/codec/tickcsv"
	"github.com/tickproof/tickproof/internal/plain"
	"github.com/tickproof/tickproof/internal/plain/plaincsv"
)

func rounds(n int) int {
	if testing.Short() {
		return n / 10
	}
	return n
}

// oddText draws lines that are records, nearly records, or noise.
func oddText(random *rand.Rand, lines int) []byte {
	pick := func(options ...string) string { return options[random.IntN(len(options))] }
	cell := func() string {
		if random.IntN(4) == 0 {
			return strings.Repeat(pick("x", "\x00", "\xff", "\xac", "-"), random.IntN(20)) + pick("", "y", "\r")
		}
		return pick("", "A", "B", "007", "1.50", "GE:BF Z8-H9-M9", "@")
	}
	time := func() string {
		digits := fmt.Sprint(random.Int64() >> random.IntN(64))
		switch random.IntN(20) {
		case 0:
			return pick("", "0", "00", "007", "-1", "+1", "9223372036854775807", "9223372036854775808", "18446744073709551617")
		case 1:
			at := random.IntN(len(digits))
			return digits[:at] + pick("/", ":", "\xb1", "\xca", " ", "\x00", "?") + digits[at+1:]
		}
		return digits
	}
	var text []byte
	for range lines {
		cells := []string{cell(), cell(), cell(), cell(), time(), time(), cell(), cell(), cell()}
		count := 8
		if random.IntN(10) == 0 {
			count = random.IntN(10)
		}
		text = append(text, strings.Join(cells[:count], ",")+pick("\r\n", "\r\n", "\r\n", "\n")...)
	}
	return text[:max(0, len(text)-random.IntN(3))]
}

func anyChoices(random *rand.Rand) plain.Chooser {
	return func(c plain.Choice) int {
		if random.IntN(3) > 0 {
			return 0
		}
		return random.IntN(c.Options)
	}
}

// decodeAll requires the plain reader, Decode and the Reader to give the same
// text, or the same rule at the same bit.
func decodeAll(t testing.TB, stream []byte) *plain.Reading {
	t.Helper()
	const limit = 1 << 20
	want := plaincsv.Read(stream, plain.Options{Limit: limit})
	compare := func(name string, text []byte, err error) {
		t.Helper()
		var got *codecerr.Error
		switch {
		case want.Err == nil && (err != nil || !bytes.Equal(text, want.Values)):
			t.Fatalf("%s of %q gives %q, %v; the plain reader %q", name, stream, text, err, want.Values)
		case want.Err != nil && (!errors.As(err, &got) || !errors.Is(got, want.Err.Kind) || got.Rule != want.Err.Rule || got.Bit != want.Err.Bit):
			t.Fatalf("%s of %q gives %v; the plain reader %v", name, stream, err, want.Err)
		}
	}
	text, err := tickcsv.Decode(nil, stream, limit)
	compare("Decode", text, err)
	if !errors.Is(err, codecerr.ErrLimit) {
		text, err = io.ReadAll(tickcsv.NewReader(iotest.OneByteReader(bytes.NewReader(stream))))
		compare("Reader", text, err)
	}
	return want
}

func checkEncoding(t testing.TB, text []byte, blockSize int) []byte {
	t.Helper()
	stream, err := tickcsv.EncodeSize(nil, text, blockSize)
	want, plainErr := plaincsv.Write(text, int64(blockSize), nil)
	if err != nil || plainErr != nil || !bytes.Equal(stream, want) {
		t.Fatalf("%q in blocks of %d gives\n%q, %v; the plain writer\n%q, %v", text, blockSize, stream, err, want, plainErr)
	}
	if got := decodeAll(t, stream); got.Err != nil || !bytes.Equal(got.Values, text) {
		t.Fatalf("%q comes back as %q, %v", text, got.Values, got.Err)
	}
	return stream
}

func TestEncodersAgree(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range rounds(1000) {
		text, blockSize := oddText(random, random.IntN(40)), 1+random.IntN(1<<(5+random.IntN(8)))
		want := checkEncoding(t, text, blockSize)

		var got bytes.Buffer
		w, _ := tickcsv.NewWriterSize(&got, blockSize)
		for rest := text; len(rest) > 0; {
			n := min(len(rest), random.IntN(2*blockSize+1))
			if random.IntN(2) == 0 {
				_, _ = w.Write(rest[:n])
			} else {
				_, _ = w.ReadFrom(iotest.DataErrReader(bytes.NewReader(rest[:n])))
			}
			rest = rest[n:]
		}
		if err := w.Close(); err != nil || !bytes.Equal(got.Bytes(), want) {
			t.Fatalf("the Writer gives %q, %v; want %q", got.Bytes(), err, want)
		}
		if stats, err := tickcsv.Inspect(&got, nil); err != nil || stats != w.Stats() || stats.StreamBytes != int64(len(want)) {
			t.Fatalf("Inspect gives %+v, %v; the Writer %+v", stats, err, w.Stats())
		}
	}
}

func TestEveryChoiceDecodes(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for range rounds(1000) {
		text := oddText(random, random.IntN(40))
		stream, _ := plaincsv.Write(text, 4096, anyChoices(random))
		if got := decodeAll(t, stream); got.Err != nil || !bytes.Equal(got.Values, text) {
			t.Fatalf("%q gives %q, %v; want %q", stream, got.Values, got.Err, text)
		}
	}
}

func TestDecodersAgreeOnRepairedDamage(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	rules := map[string]bool{}
	for range rounds(400) {
		sound, _ := plaincsv.Write(oddText(random, random.IntN(12)), 300, anyChoices(random))
		for range 25 {
			stream, at := bytes.Clone(sound), random.IntN(len(sound))
			switch digit := "0123456789-\n "[random.IntN(13)]; random.IntN(4) {
			case 0:
				stream[at] ^= 1 << random.IntN(8)
			case 1:
				stream[at] = digit
			case 2:
				stream = append(append(stream[:at], digit), sound[at:]...)
			case 3:
				stream = append(stream[:at], sound[at+1:]...)
			}
			tickcsv.Repair(stream)
			if got := decodeAll(t, stream); got.Err != nil {
				rules[got.Err.Rule] = true
			}
		}
	}
	if rules["CSV-CHECKSUM-MISMATCH"] || len(rules) < 12 {
		t.Errorf("repaired streams broke the rules %v", rules)
	}
}

func TestEveryCutAndFlipIsRejected(t *testing.T) {
	stream := checkEncoding(t, oddText(rand.New(rand.NewPCG(4, 4)), 6), 200)
	for n := range stream {
		if got := decodeAll(t, stream[:n]); got.Err == nil || got.Err.Rule != "CSV-CUT" {
			t.Errorf("a cut at %d gives %v", n, got.Err)
		}
	}
	for bit := range 8 * len(stream) {
		stream[bit/8] ^= 1 << (bit % 8)
		if decodeAll(t, stream).Err == nil {
			t.Errorf("a flip of bit %d passes", bit)
		}
		stream[bit/8] ^= 1 << (bit % 8)
	}
}
