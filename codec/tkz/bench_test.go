package tkz_test

import (
	"bytes"
	"fmt"
	"math"
	"os/exec"
	"runtime"
	"testing"
	"time"

	"github.com/tickproof/tickproof/codec/tkz"
	"github.com/tickproof/tickproof/internal/testtools"
)

func BenchmarkSynthetic(b *testing.B) {
	for _, count := range []int{10, 1000, tkz.DefaultChunk} {
		ticks := walk(1, count)
		archive := encode(b, ticks, tkz.Options{})
		run := func(name string, code func() error) {
			b.Run(fmt.Sprintf("%s/%d", name, count), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					must(b, code())
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*count), "ns/tick")
			})
		}
		run("encode", func() (err error) {
			archive, err = tkz.Encode(archive[:0], ticks, tkz.Options{})
			return err
		})
		run("decode", func() (err error) {
			ticks, err = tkz.Decode(ticks[:0], archive, 0)
			return err
		})
	}
}

// timeCoding returns the best of three times to encode ticks and to decode them.
func timeCoding(b *testing.B, ticks []tkz.Tick, cores int) (encoding, decoding float64) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
	encoding, decoding = math.Inf(1), math.Inf(1)
	back := make([]tkz.Tick, len(ticks))
	for range 3 {
		start := time.Now()
		archive := encode(b, ticks, tkz.Options{})
		middle := time.Now()
		_, err := tkz.Decode(back[:0], archive, 0)
		encoding, decoding = min(encoding, middle.Sub(start).Seconds()), min(decoding, time.Since(middle).Seconds())
		must(b, err)
	}
	return encoding, decoding
}

// BenchmarkAgainstXZ gives the geometric mean, over the recorded files, of our
// speed on one core over that of xz -9e as it compresses the file's CSV.
func BenchmarkAgainstXZ(b *testing.B) {
	xz := testtools.Need(b, "xz")
	for b.Loop() {
		encodeRatio, decodeRatio := 1.0, 1.0
		for _, file := range recorded {
			ticks, csv := loadQuotes(b, file.name)
			command := exec.Command(xz, "-9e", "-T1", "-c")
			command.Stdin = bytes.NewReader(csv)
			must(b, command.Run())
			theirs := command.ProcessState.UserTime().Seconds()
			encoding, decoding := timeCoding(b, ticks, 1)
			perTick := 1e9 / float64(len(ticks))
			b.Logf("%-18s ns a tick: xz %5.0f, encode %4.0f, decode %4.0f", file.name, theirs*perTick, encoding*perTick, decoding*perTick)
			encodeRatio, decodeRatio = encodeRatio*theirs/encoding, decodeRatio*theirs/decoding
		}
		b.ReportMetric(math.Pow(encodeRatio, 1/float64(len(recorded))), "encode/xz")
		b.ReportMetric(math.Pow(decodeRatio, 1/float64(len(recorded))), "decode/xz")
	}
}

// BenchmarkTwoCores gives the speed on two cores over that on one, for all the
// recorded files in one archive.
func BenchmarkTwoCores(b *testing.B) {
	var all []tkz.Tick
	for _, file := range recorded {
		ticks, _ := loadQuotes(b, file.name)
		all = append(all, ticks...)
	}
	for b.Loop() {
		encodeOne, decodeOne := timeCoding(b, all, 1)
		encodeTwo, decodeTwo := timeCoding(b, all, 2)
		b.ReportMetric(encodeOne/encodeTwo, "encode-speedup")
		b.ReportMetric(decodeOne/decodeTwo, "decode-speedup")
	}
}
