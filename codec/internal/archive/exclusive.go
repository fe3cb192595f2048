package archive

import (
	"errors"
	"fmt"
	"io"
	"sync"
	"syscall"

	"github.com/tickproof/tickproof/internal/appending"
)

// ErrBusy matches, with [errors.Is], the error for an archive that another writer is adding to.
var ErrBusy = errors.New("another writer is adding to the archive")

// File is what appending needs of an [os.File] that is open to read and write.
type File interface {
	io.ReaderAt
	io.WriteSeeker
	Truncate(size int64) error
}

// changing is held from checking a file's size until changing the file. It separates
// writers that share one open [File], which the file lock cannot do.
var changing sync.Mutex

// Exclusive is an archive that one writer alone may change.
type Exclusive struct {
	file   File
	size   int64
	locked syscall.Conn // nil if the file has no lock
}

// OpenExclusive locks the file, if it is an [os.File] or otherwise has a descriptor.
func OpenExclusive(file File) (*Exclusive, error) {
	f := &Exclusive{file: file}
	if conn, ok := file.(syscall.Conn); ok {
		switch locked, err := appending.TryLock(conn); {
		case locked:
			f.locked = conn
		case err == nil:
			return nil, ErrBusy
		case !errors.Is(err, errors.ErrUnsupported):
			return nil, fmt.Errorf("locking the archive: %w", err)
		}
	}
	changing.Lock()
	defer changing.Unlock()
	var err error
	if f.size, err = file.Seek(0, io.SeekEnd); err != nil {
		f.Release()
		return nil, err
	}
	return f, nil
}

// Size returns the size of the file, as this writer last left it.
func (f *Exclusive) Size() int64 { return f.size }

// Release unlocks the file.
func (f *Exclusive) Release() {
	if f.locked != nil {
		_ = appending.Unlock(f.locked) // fails only if the file is closed, which has unlocked it
		f.locked = nil
	}
}

// change calls do with the file's position at its end, unless another writer has moved that end.
func (f *Exclusive) change(do func() error) error {
	changing.Lock()
	defer changing.Unlock()
	size, err := f.file.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	if size != f.size {
		return ErrBusy
	}
	return do()
}

// Truncate cuts the file to that size.
func (f *Exclusive) Truncate(size int64) error {
	return f.change(func() error {
		f.size = size
		return f.file.Truncate(size)
	})
}

// Write adds to the end of the file.
func (f *Exclusive) Write(p []byte) (n int, err error) {
	err = f.change(func() (err error) {
		n, err = f.file.Write(p)
		f.size += int64(n)
		return err
	})
	return n, err
}
