package codec

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"

	"github.com/tickproof/tickproof/codec/tkz"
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
	Range: func(dst io.Writer, archive *io.SectionReader, want Selection, limit int) error {
		index, err := tkz.ReadIndex(archive, archive.Size())
		if err != nil {
			return err
		}
		return copyTicks(dst, index.Range(want.From, want.To, limit))
	},
	Salvage:     salvageTKZ,
	AppendPoint: tkzAppendPoint,
	Split:       splitTKZ,
}

func splitTKZ(archive *io.SectionReader, maxBytes int64) iter.Seq2[Part, error] {
	index, err := tkz.ReadIndex(archive, archive.Size())
	s := splitter{archive: archive, maxBytes: maxBytes, headerSize: min(archive.Size(), tkzHeaderBytes), walkErr: err}
	for i := 0; index != nil && i < len(index.Chunks); i++ {
		s.chunks = append(s.chunks, chunkExtent{index.Chunks[i].End(), index.Chunks[i].Ticks})
	}
	return s.parts
}

func salvageTKZ(dst io.Writer, archive *io.SectionReader, limit int) ([]Loss, error) {
	saved, err := tkz.Salvage(dst, archive, archive.Size(), limit)
	return salvaged(saved.Chunks, saved.Lost, err)
}

func tkzAppendPoint(archive *io.SectionReader, p Params) (AppendPoint, error) {
	point := AppendPoint{HeaderSize: tkzHeaderBytes}
	options, err := tkzOptions(p)
	if err != nil {
		return point, err
	}
	_, torn, err := tkz.Append(&dryRun{archive}, options)
	if point.End, point.Torn = archive.Size()-torn, torn > 0; err != nil || point.End == 0 {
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
