package tkz_test

import (
	"bytes"
	"errors"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/tickproof/tickproof/codec/codecerr"
	"github.com/tickproof/tickproof/codec/tkz"
	"github.com/tickproof/tickproof/internal/plain"
	"github.com/tickproof/tickproof/internal/plain/plaintkz"
	"github.com/tickproof/tickproof/internal/words"
)

// hostile returns a walk on a random grid, with some values that are on none.
func hostile(random *rand.Rand) []tkz.Tick {
	ticks := walk(random.Uint64(), []int{1, 5, 40, 300}[random.IntN(4)])
	scale, step, timeStep := math.Pow10(random.IntN(14)), []float64{1, 10, 25, -3}[random.IntN(4)], []int64{1, 1000, -7, 1 << 62}[random.IntN(4)]
	odd := []float64{math.Inf(-1), math.Copysign(0, -1), 5e-324, 4e15, -4e15, 1e300, math.Float64frombits(0xFFF8000000000123)}
	rarity := []int{2, 30, math.MaxInt32}[random.IntN(3)]
	for i := range ticks {
		t := &ticks[i]
		t.Time *= timeStep
		for _, price := range []*float64{&t.Bid, &t.Ask} {
			*price = (float64(math.Round(*price*1e5)*step) + float64(i/290)) / scale
			if random.IntN(rarity) == 0 {
				*price = []float64{odd[random.IntN(len(odd))], math.Nextafter(*price, 0), math.Float64frombits(random.Uint64())}[random.IntN(3)]
			}
		}
	}
	return ticks
}

func TestTunedAndPlainAgree(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	rounds := 300
	if testing.Short() {
		rounds = 30
	}
	for round := range rounds {
		ticks := hostile(random)
		options := tkz.Options{Chunk: []int{0, 7, 256}[round%3], TableBits: []int{0, 16, 23}[round/3%3]}
		params := plaintkz.Params{Chunk: options.Chunk, TableBits: options.TableBits, Digits: -1}
		archive := encode(t, ticks, options)
		if want, err := plaintkz.Write(words.Wire(ticks), params, nil); err != nil || !bytes.Equal(archive, want) {
			t.Fatalf("round %d: the plain writer gives other bytes (error: %v)", round, err)
		}
		loose, err := plaintkz.Write(words.Wire(ticks), params, func(c plain.Choice) int { return random.IntN(c.Options) * (random.IntN(4) / 3) })
		must(t, err)
		for _, archive := range [][]byte{archive, loose} {
			whole, err := tkz.Decode(nil, archive, 0)
			must(t, err)
			streamed, err := stream(archive, 0)
			must(t, err)
			reading := plaintkz.Read(archive, plain.Options{})
			if !sameTicks(whole, ticks) || !sameTicks(streamed, ticks) || reading.Err != nil || !bytes.Equal(reading.Values, words.Wire(ticks)) {
				t.Fatalf("round %d: the ticks do not come back from %x", round, archive)
			}
		}
	}
}

func TestEveryReaderGivesOneVerdictOnEachDamagedByte(t *testing.T) {
	ticks := walk(2, 8)
	ticks[5].Ask = math.NaN()
	archive := encode(t, ticks, tkz.Options{Chunk: 4})
	for at := range int64(len(archive)) {
		for _, mask := range []byte{1, 0x40} {
			damaged := patched(archive, at, archive[at]^mask)
			whole, err := tkz.Decode(nil, damaged, 0)
			_, streamErr := stream(damaged, 0)
			reading := plaintkz.Read(damaged, plain.Options{})
			if reading.Err != nil {
				wantError(t, err, reading.Err.Kind, reading.Err.Rule)
				wantError(t, streamErr, reading.Err.Kind, reading.Err.Rule)
			} else if err != nil || streamErr != nil || !sameTicks(whole, ticks) {
				t.Errorf("byte %d ^ %#x: the plain reader accepts it, but the others give %v, %v and %v", at, mask, whole, err, streamErr)
			}
		}
	}
}

func TestSameBytesOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	ticks, options := walk(3, 6500), tkz.Options{Chunk: 300}
	want := encode(t, ticks, options)
	for _, cores := range []int{1, 2, 3, 16} {
		runtime.GOMAXPROCS(cores)
		var streamed bytes.Buffer
		w, err := tkz.NewWriter(&streamed, options)
		must(t, err)
		for part := range slices.Chunk(ticks, 111*cores) {
			must(t, w.Write(part))
		}
		must(t, w.Close())
		if !bytes.Equal(encode(t, ticks, options), want) || !bytes.Equal(streamed.Bytes(), want) {
			t.Errorf("%d cores give other bytes", cores)
		}
		whole, err := tkz.Decode(nil, want, 0)
		must(t, err)
		read, err := stream(want, 0)
		must(t, err)
		if !sameTicks(whole, ticks) || !sameTicks(read, ticks) {
			t.Errorf("%d cores give other ticks", cores)
		}
	}
}

func TestEncodeAndDecodeAppend(t *testing.T) {
	ticks := walk(4, 10)
	for _, options := range []tkz.Options{{}, {Chunk: 3}} {
		archive, err := tkz.Encode([]byte("kept"), ticks, options)
		must(t, err)
		if want := append([]byte("kept"), encode(t, ticks, options)...); !bytes.Equal(archive, want) {
			t.Fatalf("got %x, want %x", archive, want)
		}
		got, err := tkz.Decode(slices.Clone(ticks[:2]), archive[4:], 0)
		if err != nil || !sameTicks(got, slices.Concat(ticks[:2], ticks)) {
			t.Errorf("got %v, %v", got, err)
		}
		if got, err = tkz.Decode(ticks[:2:2], archive[4:len(archive)-1], 0); err == nil || len(got) != 2 {
			t.Errorf("a cut archive gives %d ticks and the error %v", len(got), err)
		}
	}
}

func TestDefaultsAreTheDocuments(t *testing.T) {
	for count, bits := range map[int]int{1: 16, 2048: 16, 2049: 17, 16384: 19, 16385: 20, 100_001: 20} {
		first := indexOf(t, encode(t, make([]tkz.Tick, count), tkz.Options{})).Chunks[0]
		if first.TableBits != bits || first.Ticks != int64(min(count, 100_000)) {
			t.Errorf("%d ticks begin with a chunk of %d and table_bits %d", count, first.Ticks, first.TableBits)
		}
	}
}

func TestBadOptionsAreRefusedBeforeAnythingIsWritten(t *testing.T) {
	for _, options := range []tkz.Options{{Chunk: -1}, {Chunk: tkz.MaxChunk + 1}, {TableBits: 15}, {TableBits: 27}} {
		_, err := tkz.Encode(nil, nil, options)
		wantError(t, err, codecerr.ErrRefused, "TKZ-PARAMETER-RANGE")
		file := &memoryFile{}
		_, err = tkz.NewWriter(file, options)
		wantError(t, err, codecerr.ErrRefused, "TKZ-PARAMETER-RANGE")
		_, _, err = tkz.Append(file, options)
		wantError(t, err, codecerr.ErrRefused, "TKZ-PARAMETER-RANGE")
		if len(file.data) > 0 {
			t.Errorf("%+v wrote %x", options, file.data)
		}
	}
}

var errDisk = errors.New("disk fault")

// smallDisk fails once it has taken so many bytes.
type smallDisk struct{ room int }

func (d *smallDisk) Write(p []byte) (int, error) {
	if d.room -= len(p); d.room < 0 {
		return 0, errDisk
	}
	return len(p), nil
}

func TestWriteErrorSticks(t *testing.T) {
	if _, err := tkz.NewWriter(&smallDisk{63}, tkz.Options{}); !errors.Is(err, errDisk) {
		t.Errorf("the file header: %v", err)
	}
	disk := &smallDisk{300}
	w, err := tkz.NewWriter(disk, tkz.Options{Chunk: 10})
	must(t, err)
	if err := errors.Join(w.Write(walk(5, 100)), w.Flush()); !errors.Is(err, errDisk) {
		t.Fatal(err)
	}
	disk.room = 1 << 20
	if !errors.Is(w.Write(walk(5, 1)), errDisk) || !errors.Is(w.Close(), errDisk) || disk.room != 1<<20 {
		t.Error("the writer goes on after a lost chunk")
	}
}

func TestFlushLeavesAValidArchive(t *testing.T) {
	var out bytes.Buffer
	w, err := tkz.NewWriter(&out, tkz.Options{})
	must(t, err)
	ticks := walk(6, 30)
	for end := 10; end <= 30; end += 10 {
		must(t, errors.Join(w.Write(ticks[end-10:end]), w.Flush(), w.Flush()))
		if got, err := tkz.Decode(nil, out.Bytes(), 0); err != nil || !sameTicks(got, ticks[:end]) {
			t.Fatalf("after %d ticks: %d, %v", end, len(got), err)
		}
	}
	must(t, errors.Join(w.Close(), w.Close()))
	if chunks := len(indexOf(t, out.Bytes()).Chunks); chunks != 3 || w.Write(ticks) == nil {
		t.Errorf("there are %d chunks, or a closed writer takes ticks", chunks)
	}
}
