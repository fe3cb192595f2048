package tablefile

import (
	"io"

	"github.com/tickproof/tickproof/codec/internal/archive"
)

// Salvaged is what [Salvage] kept and lost.
type Salvaged struct {
	Blocks int
	Rows   int64
	// Lost lists the stretches that hold no intact block, each with an Offset, a Size, and as
	// Err the first thing wrong with it. A missing end mark is a loss of no bytes.
	Lost []archive.Loss
}

// Salvage copies every intact block of a file of size bytes into a new, valid file.
// Damage is no error, except in the file header: without the columns no block can be read.
func Salvage(w io.Writer, file io.ReaderAt, size int64) (saved Salvaged, err error) {
	h, err := readHeaderAt(file, size)
	if err != nil {
		return saved, err
	}
	if _, err := w.Write(h.Bytes); err != nil {
		return saved, err
	}
	v := verifier{Header: h, file: file}
	s := archive.Salvage[Block]{Framing: h.framing(), Archive: file, Size: size, Settled: h.Size()}
	s.Keep = func(b *Block) error {
		whole, err := v.verify(b)
		if err == nil {
			saved.Blocks, saved.Rows = saved.Blocks+1, saved.Rows+int64(b.Rows)
			_, err = w.Write(whole)
		}
		return err
	}
	lost, err := s.Run()
	if saved.Lost = lost; err == nil {
		_, err = io.WriteString(w, EndMark)
	}
	return saved, err
}
