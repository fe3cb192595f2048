package codec

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"

	"github.com/tickproof/tickproof/codec/codecerr"
	"github.com/tickproof/tickproof/codec/tkz"
	"github.com/tickproof/tickproof/internal/infile"
	"github.com/tickproof/tickproof/internal/words"
)

// The sizes of the file header, and of the symbol in it.
const (
	tkzHeaderBytes = 64
	tkzSymbolBytes = 32
)

var tkzStreaming = &Streaming{
	NewEncoder: func(dst io.Writer, p Params) (io.WriteCloser, error) {
		options, err := tkzOptions(p)
		if err != nil {
			return nil, err
		}
		if len(options.Symbol) > tkzSymbolBytes || strings.ContainsRune(options.Symbol, 0) {
			return nil, fmt.Errorf("the symbol %q does not fit the header's %d bytes", options.Symbol, tkzSymbolBytes)
		}
		w, err := tkz.NewWriter(dst, options)
		return tkzEncoder{w}, err
	},
	Decode: func(dst io.Writer, src io.Reader, limit int) error {
		r, err := tkz.NewReader(src, limit)
		if err != nil {
			return err
		}
		return copyTicks(dst, r)
	},
}

type tkzEncoder struct{ w *tkz.Writer }

func (e tkzEncoder) Write(values []byte) (int, error) {
	if err := e.w.Write(words.Rows[tkz.Tick](values)); err != nil {
		return 0, err
	}
	return len(values), nil
}

func (e tkzEncoder) Close() error { return e.w.Close() }

func copyTicks(dst io.Writer, src *tkz.Reader) error {
	ticks := make([]tkz.Tick, 1<<14)
	for {
		n, err := src.Read(ticks)
		if err == io.EOF {
			return nil
		}
		if err == nil {
			_, err = dst.Write(words.Wire(ticks[:n]))
		}
		if err != nil {
			return err
		}
	}
}

var tkzArchive = &Archive{
	Range: func(dst io.Writer, archive *io.SectionReader, from, to int64, limit int) error {
		index, err := tkz.ReadIndex(archive, archive.Size())
		if err != nil {
			return err
		}
		return copyTicks(dst, index.Range(from, to, limit))
	},
	Salvage:     salvageTKZ,
	AppendPoint: tkzAppendPoint,
	Split:       splitTKZ,
}

func splitTKZ(archive *io.SectionReader, maxBytes int64) iter.Seq2[Part, error] {
	// What follows a bad header is never read, and a cut payload is invalid however much of it is kept.
	const longestTail = 64 << 20
	return func(yield func(Part, error) bool) {
		shared := min(archive.Size(), tkzHeaderBytes)
		part := func(from, to, rows int64) bool {
			if err := (infile.Limit{Bytes: maxBytes, What: "one chunk"}).Check(to - from); err != nil {
				yield(Part{}, fmt.Errorf("the chunk at byte %d is %w", from, err))
				return false
			}
			p := Part{make([]byte, shared+to-from), shared, from - shared, rows}
			_, err := io.ReadFull(io.MultiReader(io.NewSectionReader(archive, 0, shared), io.NewSectionReader(archive, from, to-from)), p.Stream)
			return yield(p, err) && err == nil
		}
		index, err := tkz.ReadIndex(archive, archive.Size())
		if err != nil && !errors.As(err, new(*codecerr.Error)) {
			yield(Part{}, err)
			return
		}
		end := shared
		for i := 0; index != nil && i < len(index.Chunks); i++ {
			c := index.Chunks[i]
			if end = c.End(); !part(c.Offset, end, c.Ticks) {
				return
			}
		}
		if err != nil || end == shared {
			part(end, min(archive.Size(), end+longestTail), 0)
		}
	}
}

func salvageTKZ(dst io.Writer, archive *io.SectionReader, limit int) (lost []Loss, err error) {
	saved, err := tkz.Salvage(dst, archive, archive.Size(), limit)
	if err != nil {
		return nil, err
	}
	if saved.Chunks == 0 && len(saved.Lost) > 0 {
		return nil, fmt.Errorf("no chunk can be saved: %w", saved.Lost[0].Err)
	}
	for _, loss := range saved.Lost {
		lost = append(lost, Loss{loss.Offset, loss.Size, loss.Err})
	}
	return lost, nil
}

func tkzAppendPoint(archive *io.SectionReader, p Params) (AppendPoint, error) {
	point := AppendPoint{HeaderSize: tkzHeaderBytes}
	options, err := tkzOptions(p)
	if err != nil {
		return point, err
	}
	_, torn, err := tkz.Append(&dryRun{archive}, options)
	if point.End = archive.Size() - torn; err != nil || point.End == 0 {
		return point, err
	}
	index, err := tkz.ReadIndex(archive, point.End)
	if err != nil {
		return point, err
	}
	for _, c := range index.Chunks {
		point.Chunks = append(point.Chunks, c.Offset)
	}
	if _, given := p[ParamSymbol]; given && options.Symbol != index.Header.Symbol {
		err = fmt.Errorf("the archive's symbol is %q, not %q", index.Header.Symbol, options.Symbol)
	}
	if *options.Digits != -1 && *options.Digits != index.Header.Digits {
		err = errors.Join(err, fmt.Errorf("the archive's digits are %d, not %d", index.Header.Digits, *options.Digits))
	}
	return point, err
}

// dryRun lets tkz.Append check an archive without changing it.
type dryRun struct{ *io.SectionReader }

func (*dryRun) Write(p []byte) (int, error) { return len(p), nil }

func (r *dryRun) Truncate(size int64) error {
	r.SectionReader = io.NewSectionReader(r.SectionReader, 0, size)
	return nil
}
