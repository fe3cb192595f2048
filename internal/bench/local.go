package bench

import (
	"bytes"
	"context"
	"errors"
	"runtime"
	"sync"
	"time"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/codec/codecerr"
	"github.com/tickproof/tickproof/internal/port"
)

// caller is the part of a port that measuring needs.
type caller interface {
	Call(ctx context.Context, request port.Request) (port.Outcome, error)
}

// local runs a format's own functions in this process, into a buffer that it
// reuses as a careful caller would. A payload lasts until the next call.
type local struct{ buf []byte }

// anyRows lifts a decoder's limit: the streams are our own.
const anyRows = 1<<31 - 1

// oneCore is held during a call. The archive formats use every core that they
// are given, and would otherwise be ranked against codecs that have one.
var oneCore sync.Mutex

func (l *local) Call(ctx context.Context, request port.Request) (port.Outcome, error) {
	oneCore.Lock()
	defer oneCore.Unlock()
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	start := time.Now()
	for range max(1, request.Repeat) {
		var out []byte
		var err error
		if request.Op == codec.Encode {
			out, err = request.Format.Encode(l.buf[:0], request.Payload, request.Params)
		} else {
			out, err = request.Format.Decode(l.buf[:0], request.Payload, request.Params, anyRows)
		}
		// A row that the format cannot hold is no failure of the codec.
		refusal, ok := errors.AsType[*codecerr.Error](err)
		if ok && errors.Is(err, codecerr.ErrRefused) && refusal.Row >= 0 {
			return port.Outcome{Status: port.Unsupported, Message: err.Error()}, ctx.Err()
		} else if err != nil {
			return port.Outcome{Status: port.Reject, Message: err.Error()}, ctx.Err()
		}
		l.buf = out
	}
	return port.Outcome{Status: port.OK, Payload: l.buf, Elapsed: time.Since(start)}, ctx.Err()
}

// peakHeap returns how far the heap grows during work. Two collections first
// empty the pools, so that working memory counts.
func peakHeap(work func()) int64 {
	inUse := func() int64 {
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	runtime.GC()
	runtime.GC()
	ticker := time.NewTicker(time.Millisecond)
	defer ticker.Stop()
	done, highest := make(chan struct{}), make(chan int64)
	before := inUse()
	go func() {
		peak := before
		for {
			select {
			case <-ticker.C:
				peak = max(peak, inUse())
			case <-done:
				highest <- peak
				return
			}
		}
	}()
	work()
	after := inUse()
	close(done)
	return max(after, <-highest) - before
}

// generalFormats are general-purpose compressors to compare with, at their default levels and
// on one core. They take any bytes.
var generalFormats = []*codec.Format{
	{Name: "zstd", Encode: zstdEncode, Decode: zstdDecode},
	{Name: "gzip", Encode: gzipEncode, Decode: gzipDecode},
	{
		Name:   "copy",
		Encode: func(dst, values []byte, _ codec.Params) ([]byte, error) { return append(dst, values...), nil },
		Decode: func(buf, stream []byte, _ codec.Params, _ int) ([]byte, error) {
			return append(buf[:0], stream...), nil
		},
	},
}

// The constructors fail only on bad options.
var (
	zstdEncoders = sync.Pool{New: func() any {
		encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1))
		return encoder
	}}
	zstdDecoders = sync.Pool{New: func() any {
		decoder, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1))
		return decoder
	}}
	gzipWriters = sync.Pool{New: func() any { return gzip.NewWriter(nil) }}
	gzipReaders = sync.Pool{New: func() any { return new(gzip.Reader) }}
)

func zstdEncode(dst, values []byte, _ codec.Params) ([]byte, error) {
	encoder := zstdEncoders.Get().(*zstd.Encoder)
	defer zstdEncoders.Put(encoder)
	return encoder.EncodeAll(values, dst), nil
}

func zstdDecode(buf, stream []byte, _ codec.Params, _ int) ([]byte, error) {
	decoder := zstdDecoders.Get().(*zstd.Decoder)
	defer zstdDecoders.Put(decoder)
	return decoder.DecodeAll(stream, buf[:0])
}

func gzipEncode(dst, values []byte, _ codec.Params) ([]byte, error) {
	writer := gzipWriters.Get().(*gzip.Writer)
	defer gzipWriters.Put(writer)
	out := bytes.NewBuffer(dst)
	writer.Reset(out)
	if _, err := writer.Write(values); err != nil {
		return nil, err
	}
	err := writer.Close()
	return out.Bytes(), err
}

func gzipDecode(buf, stream []byte, _ codec.Params, _ int) ([]byte, error) {
	reader := gzipReaders.Get().(*gzip.Reader)
	defer gzipReaders.Put(reader)
	if err := reader.Reset(bytes.NewReader(stream)); err != nil {
		return nil, err
	}
	out := bytes.NewBuffer(buf[:0])
	_, err := reader.WriteTo(out)
	return out.Bytes(), err
}
