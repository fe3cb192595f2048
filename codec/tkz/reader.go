package tkz

import (
	"bytes"
	"cmp"
	"io"
	"math"
	"runtime"
	"slices"

	"github.com/tickproof/tickproof/codec/internal/archive"
	"github.com/tickproof/tickproof/internal/tkzmodel"
)

const (
	// maxHeldTicks is the longest chunk whose ticks are held all at once.
	maxHeldTicks = 1 << 20
	// Chunks are decoded ahead while they need at most aheadMemory bytes, plus
	// aheadMemoryPerByte for each byte of their payloads. So a small archive
	// cannot take much memory, however many cores there are.
	aheadMemory        = 32 << 20
	aheadMemoryPerByte = 512
	tickSize           = 24
)

// Reader streams an archive's ticks in bounded memory. It gives out no tick
// before its whole chunk has passed every check. It needs no closing: the
// goroutines that decode ahead end by themselves.
type Reader struct {
	header   Header
	next     func() (Chunk, io.Reader, error) // a chunk and its payload
	limit    int
	from, to int64

	queue   archive.Queue[decodeJob]
	ended   error // why there are no more chunks to queue
	current *archive.Job[decodeJob]
	ready   []Tick       // checked, and not yet returned by Read
	alone   chunkDecoder // for the chunks that are too large to decode ahead
	err     error
}

type decodeJob struct {
	chunk   Chunk
	payload bytes.Buffer
	ticks   []Tick
}

// NewReader reads an archive's file header. The reader refuses a chunk of more
// than limit ticks; 0 means [codecerr.DefaultLimit].
func NewReader(r io.Reader, limit int) (*Reader, error) {
	var buf bytes.Buffer
	if _, err := buf.ReadFrom(io.LimitReader(r, fileHeaderSize)); err != nil {
		return nil, err
	}
	header, err := parseFileHeader(buf.Bytes())
	if err != nil {
		return nil, err
	}
	offset := int64(fileHeaderSize)
	next := func() (Chunk, io.Reader, error) {
		buf.Reset()
		if n, err := buf.ReadFrom(io.LimitReader(r, chunkHeaderSize)); err != nil {
			return Chunk{}, nil, err
		} else if n == 0 {
			return Chunk{}, nil, io.EOF
		}
		c, err := parseChunkHeader(buf.Bytes(), offset)
		offset = c.End()
		return c, io.LimitReader(r, c.PayloadSize), err
	}
	return &Reader{header: header, next: next, limit: orDefault(limit), from: math.MinInt64, to: math.MaxInt64}, nil
}

// Header returns the archive's file header.
func (r *Reader) Header() Header { return r.header }

// Read fills dst with up to len(dst) ticks. It returns ticks or an error, never
// both, and io.EOF after the last. Any other error comes after the ticks of all
// the chunks before the bad one.
func (r *Reader) Read(dst []Tick) (int, error) {
	for len(r.ready) == 0 && r.err == nil {
		var ticks []Tick
		if ticks, r.err = r.advance(); r.err == nil {
			r.ready = slices.DeleteFunc(ticks, func(t Tick) bool { return t.Time < r.from || t.Time > r.to })
		} else if r.alone.payload != nil {
			r.alone.payload.Release()
			r.alone = chunkDecoder{}
		}
	}
	n := copy(dst, r.ready)
	r.ready = r.ready[n:]
	return n, r.err
}

// advance returns the next chunk's ticks, or the next piece of a long one.
func (r *Reader) advance() ([]Tick, error) {
	if job := r.current; job != nil {
		if !job.Started() && r.alone.left() > 0 {
			return r.piece(&job.State)
		}
		r.queue.Recycle(job)
		r.current = nil
	}
	r.fill()
	if len(r.queue.Jobs) == 0 {
		return nil, r.ended
	}
	r.current = r.queue.Pop()
	job := &r.current.State
	if r.current.Started() {
		return job.ticks, r.current.Wait()
	}

	if r.alone.payload == nil {
		r.alone.payload = tkzmodel.Get()
	}
	if job.chunk.Ticks > maxHeldTicks {
		if err := r.alone.verify(&job.chunk, job.payload.Bytes()); err != nil {
			return nil, err
		}
	}
	r.alone.start(&job.chunk, job.payload.Bytes())
	return r.piece(job)
}

func (r *Reader) piece(job *decodeJob) ([]Tick, error) {
	size := r.alone.left()
	if job.chunk.Ticks > maxHeldTicks {
		size = min(size, DefaultChunk)
	}
	job.ticks = slices.Grow(job.ticks[:0], size)[:size]
	return job.ticks, r.alone.read(job.ticks)
}

// fill reads chunks ahead and starts on them, as far as cores and memory allow.
// If it leaves the first chunk unstarted, advance decodes that one itself, with r.alone.
func (r *Reader) fill() {
	room := int64(aheadMemory)
	for i := 0; i <= runtime.GOMAXPROCS(0); i++ {
		if i == len(r.queue.Jobs) && !r.fetch() {
			return
		}
		job := r.queue.Jobs[i]
		c := &job.State.chunk
		room += aheadMemoryPerByte*c.PayloadSize - tickSize*c.Ticks - 4<<c.TableBits
		if job.Started() {
			continue
		}
		if room < 0 || c.Ticks > maxHeldTicks || c.PayloadSize > aheadMemory || c.TableBits > tkzmodel.MaxDenseBits {
			return
		}
		job.State.ticks = slices.Grow(job.State.ticks[:0], int(c.Ticks))[:c.Ticks]
		job.Start(func(job *decodeJob) error { return decodeChunk(job.ticks, c, job.payload.Bytes()) })
	}
}

// fetch adds the next chunk to the queue, and reports whether there was one.
func (r *Reader) fetch() bool {
	if r.ended != nil {
		return false
	}
	c, payload, err := r.next()
	if err == nil {
		err = c.checkDecodable(r.limit)
	}
	if r.ended = err; err != nil {
		return false
	}
	job := r.queue.New()
	job.State.chunk = c
	job.State.payload.Reset()
	if r.ended = r.readPayload(&job.State, payload); r.ended == nil {
		r.queue.Jobs = append(r.queue.Jobs, job)
	}
	return r.ended == nil
}

// readPayload grows the job's buffer with the bytes that come, not with what the header claims.
func (r *Reader) readPayload(job *decodeJob, payload io.Reader) error {
	c := &job.chunk
	dst, size := io.Writer(&job.payload), c.PayloadSize
	tooLarge := c.checkPayloadSize(r.limit)
	if tooLarge != nil { // it is read only to tell whether it is torn instead
		dst, size = io.Discard, maxPayload(r.limit)
	}
	n, err := io.CopyN(dst, payload, size)
	if err == io.EOF {
		return torn(c.Offset, chunkHeaderSize+n)
	}
	return cmp.Or(err, tooLarge)
}
