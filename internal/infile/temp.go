package infile

import (
	"context"
	"io"
	"os"
)

// Temp returns as an input what fill writes, kept in a temporary file that goes
// away when the input is closed.
func Temp(ctx context.Context, name string, fill func(io.Writer) error) (*File, error) {
	file, err := os.CreateTemp("", "tickproof-*")
	if err != nil {
		return nil, err
	}
	f := &File{Name: name, ctx: ctx, closers: []io.Closer{file}}
	if os.Remove(file.Name()) != nil { // Windows keeps an open file
		f.closers = append(f.closers, remover(file.Name()))
	}
	var size int64
	if err = fill(file); err == nil {
		size, err = file.Seek(0, io.SeekCurrent)
	}
	if err != nil {
		f.Close()
		return nil, err
	}
	f.Section, f.src = io.NewSectionReader(file, 0, size), io.NewSectionReader(file, 0, size)
	return f, nil
}

// Spool gives a pipe a Section, by copying it into a temporary file within the limit.
// Only [File.Head] may have read from it. A regular file is left as it is.
func (f *File) Spool(limit Limit) error {
	if f.Section != nil {
		return nil
	}
	kept, err := Temp(f.ctx, f.Name, func(w io.Writer) error {
		_, err := io.Copy(w, limit.Reader(f))
		return err
	})
	if err != nil {
		return err
	}
	f.Section, f.src, f.closers = kept.Section, kept.src, append(f.closers, kept.closers...)
	return nil
}

type remover string

func (r remover) Close() error { return os.Remove(string(r)) }
