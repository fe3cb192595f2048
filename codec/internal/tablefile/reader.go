package tablefile

import (
	"bytes"
	"errors"
	"io"
	"math"

	"github.com/tickproof/tickproof/codec/codecerr"
	"github.com/tickproof/tickproof/codec/internal/archive"
	"github.com/tickproof/tickproof/codec/internal/tableblock"
)

// maxBytesInFlight bounds the coded bytes that a reader holds ahead, but for one block.
const maxBytesInFlight = 16 << 20

// Reader streams a file's blocks in bounded memory. It gives out no row before its whole
// block has passed every check. It needs no closing: the goroutines that decode ahead end by themselves.
type Reader struct {
	*Header
	// Limit, unless it is 0, is the most rows in a block.
	Limit int

	next     func() (Block, io.Reader, error) // a block and its data
	wanted   columnSet
	from, to int64

	queue   archive.Queue[decodeJob]
	current *archive.Job[decodeJob]
	ended   error // why there are no more blocks to queue
}

type decodeJob struct {
	block Block
	data  bytes.Buffer
	rows  Batch
}

// NewReader reads the file header, and returns a reader of all the rows.
func NewReader(src io.Reader) (*Reader, error) {
	h, err := ReadHeader(src)
	if err != nil {
		return nil, err
	}
	offset, header := h.Size(), make([]byte, blockHeaderSize)
	next := func() (Block, io.Reader, error) {
		n, err := io.ReadFull(src, header)
		if err != nil && !ended(err) {
			return Block{}, nil, err
		}
		b, err := h.parseBlock(header[:n], offset)
		offset = b.End()
		return b, src, err
	}
	return &Reader{Header: h, next: next, wanted: allColumns, from: math.MinInt64, to: math.MaxInt64}, nil
}

// Select returns a reader of some columns of the rows with from <= time <= to. The range of
// all times also takes the rows that have no time. Blocks outside the range are not read.
//
// If the index is incomplete, the reader ends with the index's error rather than
// io.EOF, since the blocks that it lacks may be in the range.
func (x *Index) Select(from, to int64, columns []int) (*Reader, error) {
	r := &Reader{Header: x.Header, from: from, to: to}
	for _, column := range columns {
		r.wanted |= 1 << column
	}
	if r.ranged() {
		column := tableblock.TimeColumn(x.Columns)
		if column < 0 {
			return nil, errors.New("the table has no column of times, so no range of times can be taken from it")
		}
		r.wanted |= 1 << column
	}
	blocks := x.Blocks
	r.next = func() (Block, io.Reader, error) {
		for len(blocks) > 0 {
			b := blocks[0]
			if blocks = blocks[1:]; !r.ranged() || max(b.MinTime, from) <= min(b.MaxTime, to) {
				return b, io.NewSectionReader(x.file, b.Offset+blockHeaderSize, b.Size-blockHeaderSize), nil
			}
		}
		if x.err != nil {
			return Block{}, nil, x.err
		}
		return Block{}, nil, io.EOF
	}
	return r, nil
}

func (r *Reader) ranged() bool { return r.from != math.MinInt64 || r.to != math.MaxInt64 }

// Next returns the rows of the next block that has any, which are valid until the next
// call, or io.EOF after the last. Any other error comes after all the blocks before the bad one.
func (r *Reader) Next() (Batch, error) {
	for {
		if r.current != nil {
			r.queue.Recycle(r.current)
			r.current = nil
		}
		if r.fill(); len(r.queue.Jobs) == 0 {
			return Batch{}, r.ended
		}
		r.current = r.queue.Pop()
		if err := r.current.Wait(); err != nil {
			r.queue.Jobs, r.ended = nil, err
		} else if rows := r.current.State.rows; rows.Rows > 0 {
			return rows, nil
		}
	}
}

// fill reads blocks ahead and starts on them, as far as cores and memory allow.
func (r *Reader) fill() {
	for r.ended == nil && len(r.queue.Jobs) < r.blocksInFlight(r.MaxBlockRows()) {
		held := 0
		for _, job := range r.queue.Jobs {
			held += job.State.data.Len()
		}
		if held > maxBytesInFlight {
			return
		}
		job := r.queue.New()
		if r.ended = r.fetch(&job.State); r.ended == nil {
			job.Start(r.decode)
			r.queue.Jobs = append(r.queue.Jobs, job)
		}
	}
}

// fetch grows the job's buffer with the bytes that come, not with what the header claims.
func (r *Reader) fetch(job *decodeJob) (err error) {
	var data io.Reader
	if job.block, data, err = r.next(); err != nil {
		return err
	}
	if b := &job.block; r.Limit > 0 && b.Rows > r.Limit {
		return codecerr.Limit("STREAM-LIMIT", 8*(b.Offset+rowsAt), "a block has %d rows and the limit is %d", b.Rows, r.Limit)
	}
	job.data.Reset()
	n, err := io.CopyN(&job.data, data, job.block.Size-blockHeaderSize)
	if err == io.EOF {
		return torn(job.block.Offset, blockHeaderSize+n)
	}
	return err
}

func (r *Reader) decode(job *decodeJob) error {
	b := &job.block
	job.rows.resize(r.Header, b.Rows, r.wanted)
	if err := decodeBlock(job.rows, 0, r.Header, b, job.data.Bytes()); err != nil || !r.ranged() {
		return err
	}
	if column := tableblock.TimeColumn(r.Columns); b.MinTime < r.from || b.MaxTime > r.to || r.Columns[column].Nullable {
		job.rows.keepTimes(column, r.from, r.to)
	}
	return nil
}
