// Package infile opens the input that a user names: a file, or "-" for standard
// input. Reading stops when the context ends, even on a silent pipe.
package infile

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
)

// File is an open input.
type File struct {
	// Name is the path, or "standard input".
	Name string
	// Info describes the input if it is a regular file, and is nil otherwise.
	Info fs.FileInfo
	// Section is the content of a regular file, for reading at any offset.
	Section *io.SectionReader

	ctx     context.Context
	src     io.Reader
	closers []io.Closer
}

// Open opens path, or stdin if path is "-".
func Open(ctx context.Context, path string, stdin io.Reader) (*File, error) {
	f := &File{Name: "standard input", ctx: ctx, src: stdin}
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		f.Name, f.src, f.closers = path, file, []io.Closer{file}
	}
	if file, ok := f.src.(*os.File); ok {
		info, err := file.Stat()
		if err == nil && info.IsDir() {
			f.Close()
			return nil, fmt.Errorf("%s is a directory", f.Name)
		}
		if err == nil && info.Mode().IsRegular() {
			if at, err := file.Seek(0, io.SeekCurrent); err == nil {
				f.Info, f.Section = info, io.NewSectionReader(file, at, max(0, info.Size()-at))
				return f, nil
			}
		}
	}
	// A read from a pipe cannot be called off, so a goroutine waits for it instead.
	reader, writer := io.Pipe()
	stop := context.AfterFunc(ctx, func() { writer.CloseWithError(ctx.Err()) })
	go func(src io.Reader) {
		_, err := io.Copy(writer, src)
		stop()
		writer.CloseWithError(err)
	}(f.src)
	f.src, f.closers = reader, append(f.closers, reader)
	return f, nil
}

// Size returns the input's length, or -1 if that is unknown.
func (f *File) Size() int64 {
	if f.Section == nil {
		return -1
	}
	return f.Section.Size()
}

// Head returns the first n bytes, or all if there are fewer. Reading still starts with them.
func (f *File) Head(n int64) ([]byte, error) {
	head, err := io.ReadAll(io.LimitReader(f, n))
	f.src = io.MultiReader(bytes.NewReader(head), f.src)
	return head, err
}

func (f *File) Read(p []byte) (int, error) {
	n, err := f.src.Read(p)
	// Ctrl-C also ends the program that feeds a pipe, which must not pass for the input's end.
	if f.ctx.Err() != nil {
		return 0, f.ctx.Err()
	}
	return n, err
}

// Close closes what Open opened.
func (f *File) Close() {
	for _, closer := range f.closers {
		_ = closer.Close() // nothing was written
	}
}
