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
	NewEncoder: func(dst io.Writer, p Params) (Encoder, error) {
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

func (e tkzEncoder) Close() error    { return e.w.Close() }
func (tkzEncoder) Summary() []string { return nil }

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
	Salvage: salvageTKZ,
	Joint:   jointOfTKZ,
	Split:   splitTKZ,
}

func splitTKZ(archive *io.SectionReader, maxBytes int64) iter.Seq2[Part, error] {
	// What follows a bad header is never read, and a torn payload is as torn when shorter.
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

func salvageTKZ(dst io.Writer, archive *io.SectionReader, limit int) (lost []string, err error) {
	const listed = 20
	saved, err := tkz.Salvage(dst, archive, archive.Size(), limit)
	if err != nil {
		return nil, err
	}
	if saved.Chunks == 0 && len(saved.Lost) > 0 {
		return nil, fmt.Errorf("no chunk can be saved: %w", saved.Lost[0].Err)
	}
	for _, loss := range saved.Lost[:min(len(saved.Lost), listed)] {
		lost = append(lost, fmt.Sprintf("lost %d bytes from byte %d: %v", loss.Size, loss.Offset, loss.Err))
	}
	if more := len(saved.Lost) - listed; more > 0 {
		lost = append(lost, fmt.Sprintf("lost %d more stretches", more))
	}
	return lost, nil
}

func jointOfTKZ(archive *io.SectionReader, p Params) (Joint, error) {
	joint := Joint{HeaderSize: tkzHeaderBytes}
	options, err := tkzOptions(p)
	if err != nil {
		return joint, err
	}
	_, torn, err := tkz.Append(&rehearsal{archive}, options)
	if joint.End = archive.Size() - torn; err != nil || joint.End == 0 {
		return joint, err
	}
	index, err := tkz.ReadIndex(archive, joint.End)
	if err != nil {
		return joint, err
	}
	for _, c := range index.Chunks {
		joint.Chunks = append(joint.Chunks, c.Offset)
	}
	if _, given := p[ParamSymbol]; given && options.Symbol != index.Header.Symbol {
		err = fmt.Errorf("the archive's symbol is %q, not %q", index.Header.Symbol, options.Symbol)
	}
	if *options.Digits != -1 && *options.Digits != index.Header.Digits {
		err = errors.Join(err, fmt.Errorf("the archive's digits are %d, not %d", index.Header.Digits, *options.Digits))
	}
	return joint, err
}

// rehearsal lets tkz.Append judge an archive without changing it.
type rehearsal struct{ *io.SectionReader }

func (*rehearsal) Write(p []byte) (int, error) { return len(p), nil }

func (r *rehearsal) Truncate(size int64) error {
	r.SectionReader = io.NewSectionReader(r.SectionReader, 0, size)
	return nil
}
