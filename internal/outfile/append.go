package outfile

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"time"

	"github.com/tickproof/tickproof/internal/appending"
)

// CreateAddition is [Create] for an output that ends with [File.Append].
func CreateAddition(path string, source fs.FileInfo) (*File, error) {
	old, err := os.Stat(path)
	switch {
	case path == "-" || path == "" || err == nil && !old.Mode().IsRegular():
		return nil, errors.New("only a regular file can be appended to")
	case err == nil && source != nil && os.SameFile(old, source):
		return nil, fmt.Errorf("%s is the input; name another output", path)
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return nil, err
	}
	return stage(path, old, Options{Source: source})
}

// Splice says how an addition continues a file.
type Splice struct {
	// Keep is how many of the file's bytes stay. Any others are EndMark, or debris.
	Keep int64
	// EndMark follows those bytes in a complete file. The addition takes its place, and ends with another.
	EndMark string
	// Header is how many of the addition's first bytes go only into a file that keeps nothing.
	Header int64
	// From is the offset of the addition's first byte that the file lacks, after that header.
	From int64
}

// Append adds the output to the file of its name, or commits it if there is
// none. Appends to one file take turns, and one that fails is undone. One that
// is killed has either added everything, or left [appending.Mark] where it began.
func (f *File) Append(ctx context.Context, plan func(old, addition *io.SectionReader) (Splice, error)) error {
	if _, err := os.Stat(f.target); errors.Is(err, fs.ErrNotExist) {
		if err := f.Commit(); !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
	addition, err := os.Open(f.file.Name())
	if err != nil {
		return f.explain(err)
	}
	defer addition.Close() //nolint:errcheck // only read
	old, size, err := openLocked(ctx, f.target)
	if err != nil {
		return err
	}
	defer old.Close() //nolint:errcheck // synced before success
	added := io.NewSectionReader(addition, 0, f.size)
	splice, err := plan(io.NewSectionReader(old, 0, size), added)
	if err == nil {
		err = ctx.Err()
	}
	if err != nil {
		return err
	}
	if err := splice.apply(old, added); err != nil {
		return f.explain(err)
	}
	if splice.Keep > 0 {
		f.size -= splice.From + int64(len(splice.EndMark))
	}
	return nil
}

// store is the part of a file that a splice needs.
type store interface {
	io.WriterAt
	Truncate(size int64) error
	Sync() error
}

// apply makes the splice, or else leaves just the bytes that are kept, and the end mark.
func (s Splice) apply(file store, addition *io.SectionReader) error {
	// The end mark is overwritten, not cut off, so undoing this needs no room on the disk.
	whole := s.Keep + int64(len(s.EndMark))
	if err := file.Truncate(whole); err != nil {
		return err
	}
	at := s.Keep
	var err error
	if s.Keep == 0 {
		at, err = io.Copy(io.NewOffsetWriter(file, 0), io.NewSectionReader(addition, 0, s.Header))
	}
	if err == nil {
		err = writeMarked(file, at, io.NewSectionReader(addition, s.From, addition.Size()-s.From))
	}
	if err == nil {
		return nil
	}
	undoErr := file.Truncate(whole)
	if undoErr == nil && s.EndMark != "" {
		_, undoErr = file.WriteAt([]byte(s.EndMark), s.Keep)
	}
	if undoErr != nil {
		return errors.Join(err, fmt.Errorf("the append could not be undone; the first %d bytes are untouched: %w", s.Keep, undoErr))
	}
	return err
}

// writeMarked writes the mark in place of the first bytes, then the rest, and those first bytes
// last. Each step is on the disk before the next begins, so the order also survives a power cut.
func writeMarked(file store, at int64, data io.Reader) error {
	head, err := io.ReadAll(io.LimitReader(data, int64(len(appending.Mark))))
	if err != nil {
		return err
	}
	for _, step := range []struct {
		at   int64
		data io.Reader
	}{
		{at, strings.NewReader(appending.Mark[:len(head)])},
		{at + int64(len(head)), data},
		{at, bytes.NewReader(head)},
	} {
		if _, err := io.Copy(io.NewOffsetWriter(file, step.at), step.data); err != nil {
			return err
		}
		if err := file.Sync(); err != nil {
			return err
		}
	}
	return nil
}

// openLocked waits until no other append has the file. Closing it unlocks it.
func openLocked(ctx context.Context, path string) (*os.File, int64, error) {
	for {
		file, err := os.OpenFile(path, os.O_RDWR, 0)
		if err != nil {
			return nil, 0, err
		}
		locked, err := appending.TryLock(file)
		if locked && isNamed(file, path) {
			var size int64
			if size, err = file.Seek(0, io.SeekEnd); err == nil {
				return file, size, nil
			}
		}
		_ = file.Close() // nothing was written
		if err != nil {
			return nil, 0, fmt.Errorf("locking %s: %w", path, err)
		}
		select {
		case <-ctx.Done():
			return nil, 0, ctx.Err()
		case <-time.After(20 * time.Millisecond):
		}
	}
}
