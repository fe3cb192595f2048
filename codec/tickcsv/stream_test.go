package tickcsv_test

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"runtime"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/tickproof/tickproof/codec/codecerr"
	"github.com/tickproof/tickproof/codec/tickcsv"
	"github.com/tickproof/tickproof/internal/synthetic/futures"
)

func session(rows int) []byte { return futures.All()[0].Generate(rows) }

// endless gives one byte for ever.
type endless byte

func (e endless) Read(p []byte) (int, error) {
	if len(p) > 0 {
		p[0] = byte(e)
		for n := 1; n < len(p); n *= 2 {
			copy(p[n:], p[:n])
		}
	}
	return len(p), nil
}

// allocated returns all the bytes that work allocates, which bounds its peak.
func allocated(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestOneLineOfAGigabyteTakesBoundedMemory(t *testing.T) {
	size := int64(1 << 30)
	if testing.Short() {
		size >>= 4
	}
	want, got := crc32.NewIEEE(), crc32.NewIEEE()
	var n int64
	var err error
	used := allocated(func() {
		from, to := io.Pipe()
		go func() {
			w := tickcsv.NewWriter(to)
			_, _ = io.Copy(w, io.TeeReader(io.LimitReader(endless('x'), size), want))
			to.CloseWithError(w.Close())
		}()
		n, err = io.Copy(got, tickcsv.NewReader(from))
	})
	if err != nil || n != size || got.Sum32() != want.Sum32() || used > 8*tickcsv.DefaultBlockSize {
		t.Errorf("%d bytes came back (%v) with %d allocated", n, err, used)
	}
}

func TestEndlessFieldsAreRejectedInBoundedMemory(t *testing.T) {
	const start, empty = "tickpack-csv 1 1048576\n", "esc 0 0\nsend 0 0\nrecv 0 0\nprice 0 0\nsize 0 0\n"
	for _, c := range []struct {
		head string
		fill endless
		rule string
	}{
		{start + "block ", '1', "CSV-NUMBER-RANGE"},
		{start + "block 1048576 1 0\nsymbol 1 0\n", 'x', "CSV-ENTRIES-SIZE"},
		{start + "block 1048576 131072 0\nsymbol 131072 0\n", '\n', "CSV-KEYWORD"},
		{start + "block 1048576 0 0\nsymbol 0 0\n" + empty + "K1048576\n", 'x', "CSV-RUN-TAG"},
	} {
		var err error
		used := allocated(func() { _, err = tickcsv.Inspect(io.MultiReader(strings.NewReader(c.head), c.fill), nil) })
		if fault, ok := errors.AsType[*codecerr.Error](err); !ok || fault.Rule != c.rule || used > 8<<20 {
			t.Errorf("%q gives %v with %d bytes allocated; want %s", c.head, err, used, c.rule)
		}
	}
}

func TestOddLinesCostOnlyTheirOwnBytes(t *testing.T) {
	const headings = 14 // of two runs, and a longer text length
	lines := strings.SplitAfter(string(session(5000)), "\n")
	clean := len(tickcsv.Encode(nil, []byte(strings.Join(lines, ""))))
	odd := []string{"symbol,price\r\n", "\r\n", "\xff\x00 noise\n", "ESH8,F,B,0,007,007,1.50,1\n", "ESH8,F,B,0,1,99999999999999999999,1,1\r\n"}
	allowed := clean
	for i, line := range odd {
		lines[900*i] = line + lines[900*i]
		lines[900*i+450] = strings.Replace(lines[900*i+450], "\r\n", "\n", 1)
		allowed += len(line) + 2*headings
	}
	if got := len(checkEncoding(t, []byte(strings.Join(lines, "")), tickcsv.DefaultBlockSize)); got > allowed {
		t.Errorf("%d bytes, where the clean text takes %d and %d are allowed", got, clean, allowed)
	}
}

func TestReaderGivesOnlySoundBlocks(t *testing.T) {
	text := session(100)
	stream, _ := tickcsv.EncodeSize(nil, text, 1000)
	if err := iotest.TestReader(tickcsv.NewReader(bytes.NewReader(stream)), text); err != nil {
		t.Error(err)
	}
	var blocks []tickcsv.Stats
	_, _ = tickcsv.Inspect(bytes.NewReader(stream), func(block tickcsv.Stats) { blocks = append(blocks, block) })
	stream[len(stream)-16] ^= 1 // in the last block's checksum

	r := tickcsv.NewReader(bytes.NewReader(stream))
	got := bytes.NewBuffer(make([]byte, 5))
	_, _ = r.Read(got.Bytes())
	_, err := r.WriteTo(got)
	if want := text[:int64(len(text))-blocks[len(blocks)-1].TextBytes]; !errors.Is(err, codecerr.ErrCorrupt) || !bytes.Equal(got.Bytes(), want) {
		t.Errorf("%d bytes and %v; want %d", got.Len(), err, len(want))
	}
	if _, again := r.Read(make([]byte, 1)); !errors.Is(again, err) {
		t.Errorf("the next read gives %v", again)
	}
}

func TestFailuresOfTheOtherSidePassThrough(t *testing.T) {
	broken := errors.New("broken")
	text := session(3)
	stream := tickcsv.Encode(nil, text)
	for n := range len(stream) + 1 {
		_, err := io.ReadAll(tickcsv.NewReader(io.MultiReader(bytes.NewReader(stream[:n]), iotest.ErrReader(broken))))
		if !errors.Is(err, broken) {
			t.Fatalf("a read error after %d bytes gives %v", n, err)
		}
	}
	from, full := io.Pipe()
	from.CloseWithError(broken)
	if _, err := tickcsv.NewReader(bytes.NewReader(stream)).WriteTo(full); !errors.Is(err, broken) {
		t.Errorf("WriteTo gives %v", err)
	}
	w, _ := tickcsv.NewWriterSize(full, 50)
	if _, err := w.Write(text); !errors.Is(err, broken) || !errors.Is(w.Close(), broken) {
		t.Errorf("Write gives %v", err)
	}
	if err := tickcsv.NewWriter(full).Close(); !errors.Is(err, broken) {
		t.Errorf("Close gives %v", err)
	}

	// A Close that is deferred must not seal a text whose source failed.
	var out bytes.Buffer
	w = tickcsv.NewWriter(&out)
	if _, err := w.ReadFrom(iotest.ErrReader(broken)); !errors.Is(err, broken) || !errors.Is(w.Close(), broken) || out.Len() > 0 {
		t.Errorf("ReadFrom gives %v, and Close writes %q", err, out.Bytes())
	}
}

func TestWriterAfterClose(t *testing.T) {
	var out bytes.Buffer
	w := tickcsv.NewWriter(&out)
	text := session(10000) // more than the Writer's first buffer
	_, _ = w.Write(text)
	first, second := w.Close(), w.Close()
	if _, err := w.Write([]byte("x")); first != nil || second != nil || err == nil || !bytes.Equal(out.Bytes(), tickcsv.Encode(nil, text)) {
		t.Errorf("Close gives %v and %v, then Write %v", first, second, err)
	}
}

func TestCallsAppendAndStayInsideTheirResult(t *testing.T) {
	text := session(50)
	want := tickcsv.Encode(nil, text)
	buffer := func(n int) []byte { return bytes.Repeat([]byte("."), 2+n+40) }
	for name, c := range map[string]struct {
		want []byte
		call func([]byte) []byte
	}{
		"Encode": {want, func(dst []byte) []byte { return tickcsv.Encode(dst, text) }},
		"Decode": {text, func(dst []byte) []byte { dst, _ = tickcsv.Decode(dst, want, 0); return dst }},
	} {
		whole := buffer(len(c.want))
		got := c.call(whole[:2])
		if expected := fmt.Sprintf("..%s%s", c.want, strings.Repeat(".", 40)); string(whole) != expected || len(got) != 2+len(c.want) {
			t.Errorf("%s leaves %q", name, whole)
		}
	}
}

func TestLimitCountsAllBlocks(t *testing.T) {
	text := session(50)
	stream, _ := tickcsv.EncodeSize(nil, text, 500)
	if _, err := tickcsv.Decode(nil, stream, len(text)); err != nil {
		t.Error(err)
	}
	if got, err := tickcsv.Decode([]byte("old"), stream, len(text)-1); !errors.Is(err, codecerr.ErrLimit) || string(got) != "old" {
		t.Errorf("%q, %v", got, err)
	}
	if _, err := tickcsv.Decode(nil, []byte("tickpack-csv 1 33554432\nblock 16777217 "), 0); !errors.Is(err, codecerr.ErrLimit) {
		t.Errorf("the default limit gives %v", err)
	}
}

func TestBlockSizeOutOfRangeIsRefused(t *testing.T) {
	for _, size := range []int{-1, 0, tickcsv.MaxBlockSize + 1} {
		_, whole := tickcsv.EncodeSize(nil, nil, size)
		_, streaming := tickcsv.NewWriterSize(io.Discard, size)
		if !errors.Is(whole, codecerr.ErrRefused) || !errors.Is(streaming, codecerr.ErrRefused) {
			t.Errorf("%d gives %v and %v", size, whole, streaming)
		}
	}
}
