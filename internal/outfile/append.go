package outfile

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"time"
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

// Joint says how an addition continues a file: the file's first keep bytes stay,
// and the addition follows without its first skip.
type Joint func(old *io.SectionReader) (keep, skip int64, err error)

// Append adds the output to the file of its name, or commits it if there is
// none. Appends to one file take turns, and one that fails is undone.
func (f *File) Append(ctx context.Context, joint Joint) error {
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
	keep, skip, err := joint(io.NewSectionReader(old, 0, size))
	if err == nil {
		err = ctx.Err()
	}
	if err != nil {
		return err
	}
	if err := splice(old, size, keep, io.NewSectionReader(addition, skip, f.size-skip)); err != nil {
		return f.explain(err)
	}
	f.size -= skip
	return nil
}

// store is the part of a file that splice needs.
type store interface {
	io.ReaderAt
	io.WriterAt
	Truncate(size int64) error
	Sync() error
}

// splice replaces what follows the first keep of size bytes.
func splice(file store, size, keep int64, addition io.Reader) error {
	tail := make([]byte, size-keep)
	if _, err := file.ReadAt(tail, keep); err != nil && len(tail) > 0 {
		return err
	}
	err := file.Truncate(keep)
	if err == nil {
		_, err = io.Copy(io.NewOffsetWriter(file, keep), addition)
	}
	if err == nil {
		err = file.Sync()
	}
	if err == nil {
		return nil
	}
	undoErr := file.Truncate(keep)
	if undoErr == nil && len(tail) > 0 {
		_, undoErr = file.WriteAt(tail, keep)
	}
	if undoErr != nil {
		return errors.Join(err, fmt.Errorf("the append could not be undone; the first %d bytes are untouched: %w", keep, undoErr))
	}
	return err
}

// openLocked waits until no other append has the file. Closing it unlocks it.
func openLocked(ctx context.Context, path string) (*os.File, int64, error) {
	for {
		file, err := os.OpenFile(path, os.O_RDWR, 0)
		if err != nil {
			return nil, 0, err
		}
		locked, err := tryLock(file)
		if locked {
			var held fs.FileInfo
			if held, err = file.Stat(); err == nil {
				if named, err := os.Stat(path); err == nil && os.SameFile(held, named) {
					return file, held.Size(), nil
				}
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
