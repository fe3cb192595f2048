//go:build linux || darwin

package tableblock

import (
	"hash/crc32"
	"math"
	"runtime"
	"testing"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/sys/unix"
)

// threadNanoseconds returns the processor time that this thread takes for job.
func threadNanoseconds(b *testing.B, job func() error) float64 {
	var before, after unix.Timespec
	must(b, unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &before))
	err := job()
	must(b, unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &after))
	must(b, err)
	return float64(after.Nano() - before.Nano())
}

// BenchmarkAgainstZstd compares with the zstd row of `tickproof bench`, from
// wire rows to a stream and back, with a CRC-32C of the blocks each way. The
// four jobs take turns and the best time of each counts: try -benchtime 20x.
func BenchmarkAgainstZstd(b *testing.B) {
	zstdEncoder, err := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1))
	must(b, err)
	zstdDecoder, err := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1))
	must(b, err)
	defer zstdDecoder.Close()
	castagnoli := crc32.MakeTable(crc32.Castagnoli)

	for _, file := range recorded {
		b.Run(file.name, func(b *testing.B) {
			runtime.LockOSThread()
			defer runtime.UnlockOSThread()
			columns, wire := file.load(b)
			s := newBlockStream(columns)
			var packed, back []byte
			jobs := [...]func() error{
				func() error { packed = zstdEncoder.EncodeAll(wire, packed[:0]); return nil },
				func() error { err := s.encode(wire); crc32.Checksum(s.bytes, castagnoli); return err },
				func() (err error) { back, err = zstdDecoder.DecodeAll(packed, back[:0]); return err },
				func() (err error) { crc32.Checksum(s.bytes, castagnoli); back, err = s.decode(back[:0]); return err },
			}
			best := [len(jobs)]float64{math.Inf(1), math.Inf(1), math.Inf(1), math.Inf(1)}
			for b.Loop() {
				for i, job := range jobs {
					best[i] = min(best[i], threadNanoseconds(b, job))
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(best[0]/best[1], "encode-x-zstd")
			b.ReportMetric(best[2]/best[3], "decode-x-zstd")
			b.ReportMetric(best[1]/float64(s.rows), "encode-ns/row")
			b.ReportMetric(best[3]/float64(s.rows), "decode-ns/row")
		})
	}
}
