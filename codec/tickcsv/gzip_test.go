//go:build unix

package tickcsv_test

import (
	"bytes"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/tickproof/tickproof/codec/tickcsv"
	"github.com/tickproof/tickproof/internal/synthetic/futures"
)

// BenchmarkAgainstGzip takes one file through a new Writer and Reader and
// through the gzip program, in turns. Both read a file and write to the null
// device. A speedup is gzip's least CPU time, user and system, over ours.
//
//	go test ./codec/tickcsv -run '^$' -bench AgainstGzip -benchtime 10x
func BenchmarkAgainstGzip(b *testing.B) {
	if _, err := exec.LookPath("gzip"); err != nil {
		b.Skip(err)
	}
	check := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	p, err := futures.Lookup("futures-cme")
	check(err)
	text := p.Generate(p.Rows)
	gzip := func(flag string) func(io.Writer, io.Reader) error {
		return func(dst io.Writer, src io.Reader) error {
			command := exec.CommandContext(b.Context(), "gzip", flag)
			command.Stdin, command.Stdout = src, dst
			return command.Run()
		}
	}
	var zipped bytes.Buffer
	check(gzip("-1")(&zipped, bytes.NewReader(text)))
	packed := tickcsv.Encode(nil, text)

	jobs := []struct {
		input []byte
		run   func(dst io.Writer, src io.Reader) error
		file  *os.File
		best  float64
	}{
		{input: text, run: gzip("-1")},
		{input: text, run: func(dst io.Writer, src io.Reader) error {
			w := tickcsv.NewWriter(dst)
			_, _ = w.ReadFrom(src) // Close reports its error
			return w.Close()
		}},
		{input: zipped.Bytes(), run: gzip("-d")},
		{input: packed, run: func(dst io.Writer, src io.Reader) error {
			_, err := tickcsv.NewReader(src).WriteTo(dst)
			return err
		}},
	}
	for i := range jobs {
		path := filepath.Join(b.TempDir(), "input")
		check(os.WriteFile(path, jobs[i].input, 0o600))
		file, err := os.Open(path)
		check(err)
		b.Cleanup(func() { _ = file.Close() })
		jobs[i].file, jobs[i].best = file, math.Inf(1)
	}
	null, err := os.OpenFile(os.DevNull, os.O_WRONLY, 0)
	check(err)
	b.Cleanup(func() { _ = null.Close() })

	cpuSeconds := func() (total float64) {
		for _, who := range []int{syscall.RUSAGE_SELF, syscall.RUSAGE_CHILDREN} {
			var used syscall.Rusage
			check(syscall.Getrusage(who, &used))
			total += float64(used.Utime.Nano()+used.Stime.Nano()) / 1e9
		}
		return total
	}
	for b.Loop() {
		for i, job := range jobs {
			_, err := job.file.Seek(0, io.SeekStart)
			check(err)
			start := cpuSeconds()
			check(job.run(null, job.file))
			jobs[i].best = min(job.best, cpuSeconds()-start)
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(jobs[0].best/jobs[1].best, "encode-speedup")
	b.ReportMetric(jobs[2].best/jobs[3].best, "decode-speedup")
	b.ReportMetric(float64(len(text))/1e6/jobs[1].best, "encode-MB/s")
	b.ReportMetric(float64(len(text))/1e6/jobs[3].best, "decode-MB/s")
	b.ReportMetric(float64(len(text))/float64(len(packed)), "ratio")
	b.ReportMetric(float64(len(text))/float64(zipped.Len()), "gzip-ratio")
}
