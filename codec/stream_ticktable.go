package codec

import (
	"bytes"
	"cmp"
	"io"
	"iter"
	"time"

	"github.com/tickproof/tickproof/codec/internal/tablefile"
)

var tableStreaming = &Streaming{
	NewEncoder: func(dst io.Writer, p Params) (io.WriteCloser, error) {
		h, blockRows, err := tableHeader(p)
		if err != nil {
			return nil, err
		}
		return h.NewWriter(dst, blockRows)
	},
	Decode: func(dst io.Writer, src io.Reader, limit int) error {
		r, err := tablefile.NewReader(src)
		if err != nil {
			return err
		}
		all, _ := r.Find(nil)
		return copyTableRows(dst, r, all, limit)
	},
}

func copyTableRows(dst io.Writer, src *tablefile.Reader, columns []int, limit int) error {
	src.Limit = limit
	var rows []byte
	for {
		batch, err := src.Next()
		if err == io.EOF {
			return nil
		}
		if err == nil {
			rows = batch.AppendWire(rows[:0], src.Header, columns)
			_, err = dst.Write(rows)
		}
		if err != nil {
			return err
		}
	}
}

var tableArchive = &Archive{
	Range: func(dst io.Writer, archive *io.SectionReader, want Selection, limit int) error {
		index, err := tablefile.ReadIndex(archive, archive.Size())
		if err != nil {
			return err
		}
		columns, err := index.Find(want.Columns)
		if err != nil {
			return err
		}
		r, err := index.Select(want.From, want.To, columns)
		if err != nil {
			return err
		}
		return copyTableRows(dst, r, columns, limit)
	},
	Salvage: func(dst io.Writer, archive *io.SectionReader, _ int) ([]Loss, error) {
		saved, err := tablefile.Salvage(dst, archive, archive.Size())
		return salvaged(saved.Blocks, saved.Lost, err)
	},
	AppendPoint: func(archive *io.SectionReader, p Params) (AppendPoint, error) {
		h, _, err := tableHeader(p)
		if err != nil {
			return AppendPoint{}, err
		}
		index, interrupted, err := h.AppendPoint(archive, archive.Size())
		point := AppendPoint{HeaderSize: h.Size(), EndMark: tablefile.EndMark, Torn: interrupted != nil}
		if index != nil {
			point.End = index.End()
			for _, b := range index.Blocks {
				point.Chunks = append(point.Chunks, b.Offset)
			}
		}
		return point, err
	},
	FirstTime: tablefile.FirstTime,
	Split: func(archive *io.SectionReader, maxBytes int64) iter.Seq2[Part, error] {
		index, err := tablefile.ReadIndex(archive, archive.Size())
		s := splitter{archive: archive, maxBytes: maxBytes, endMark: tablefile.EndMark, walkErr: err}
		if index != nil {
			s.headerSize = index.Size()
			for _, b := range index.Blocks {
				s.chunks = append(s.chunks, chunkExtent{b.End(), int64(b.Rows)})
			}
		}
		return s.parts
	},
}

var tableUses = Uses{
	Append: func(stream []byte, _ int, values []byte, p Params) ([]byte, error) {
		h, blockRows, err := tableHeader(p)
		if err != nil {
			return nil, err
		}
		file := &memoryFile{data: stream}
		w, err := h.Append(file, blockRows, false)
		if err != nil {
			return nil, err
		}
		_, err = w.Write(values)
		err = cmp.Or(err, w.Close())
		return file.data, err
	},
	Open: func(stream []byte, _ Params) (RowReader, error) {
		r, err := tablefile.NewReader(bytes.NewReader(stream))
		return &tableRows{r: r}, err
	},
}

// tableRows is the [RowReader] of a ticktable.
type tableRows struct {
	r     *tablefile.Reader
	ready []byte
}

func (t *tableRows) Read(dst []byte, n int) ([]byte, error) {
	all, _ := t.r.Find(nil)
	for n > 0 {
		if len(t.ready) == 0 {
			batch, err := t.r.Next()
			if err != nil {
				return nil, err
			}
			t.ready = batch.AppendWire(nil, t.r.Header, all)
		}
		rows := min(n, len(t.ready)/t.r.RowBytes())
		dst, t.ready, n = append(dst, t.ready[:rows*t.r.RowBytes()]...), t.ready[rows*t.r.RowBytes():], n-rows
	}
	return dst, nil
}

func (t *tableRows) Skip(n int) error {
	_, err := t.Read(nil, n)
	return err
}

// TableTotals describes a ticktable, as far as its blocks are intact.
type TableTotals struct {
	Columns []Column
	// Unit is that of the times, or 0 if the stream states none.
	Unit time.Duration
	// ColumnBytes are the bytes that each column takes in all blocks.
	ColumnBytes []int64
	Blocks      []tablefile.Block
}

func inspectTable(stream *io.SectionReader, _ int, _ func(any)) (any, error) {
	index, err := tablefile.ReadIndex(stream, stream.Size())
	if index == nil {
		return nil, err
	}
	columns, _ := tableColumns(headerParams(index.Header)) // a valid header has valid columns
	totals := TableTotals{Columns: columns, Unit: index.Unit, ColumnBytes: make([]int64, len(columns))}
	err = index.Measure(func(b tablefile.Block, columnBytes []int64) {
		totals.Blocks = append(totals.Blocks, b)
		for i, size := range columnBytes {
			totals.ColumnBytes[i] += size
		}
	})
	return totals, err
}
