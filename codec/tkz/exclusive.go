package tkz

import (
	"errors"
	"fmt"
	"io"
	"sync"
	"syscall"

	"github.com/tickproof/tickproof/internal/appending"
)

// ErrBusy matches, with [errors.Is], the error for an archive that another writer is adding to.
var ErrBusy = errors.New("tkz: another writer is adding to the archive")

// changing is held from checking a file's size until changing the file. It separates
// writers that share one open [File], which the file lock cannot do.
var changing sync.Mutex

// exclusiveFile is an archive that one writer alone may change.
type exclusiveFile struct {
	file   File
	size   int64        // as this writer last left it
	locked syscall.Conn // nil if the file has no lock
}

func openExclusive(file File) (*exclusiveFile, error) {
	f := &exclusiveFile{file: file}
	if conn, ok := file.(syscall.Conn); ok {
		switch locked, err := appending.TryLock(conn); {
		case locked:
			f.locked = conn
		case err == nil:
			return nil, ErrBusy
		case !errors.Is(err, errors.ErrUnsupported):
			return nil, fmt.Errorf("tkz: locking the archive: %w", err)
		}
	}
	changing.Lock()
	defer changing.Unlock()
	var err error
	if f.size, err = file.Seek(0, io.SeekEnd); err != nil {
		f.release()
		return nil, err
	}
	return f, nil
}

func (f *exclusiveFile) release() {
	if f.locked != nil {
		_ = appending.Unlock(f.locked) // fails only if the file is closed, which has unlocked it
		f.locked = nil
	}
}

// change calls do with the file's position at its end, unless another writer has moved that end.
func (f *exclusiveFile) change(do func() error) error {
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

func (f *exclusiveFile) truncate(size int64) error {
	return f.change(func() error {
		f.size = size
		return f.file.Truncate(size)
	})
}

func (f *exclusiveFile) Write(p []byte) (n int, err error) {
	err = f.change(func() (err error) {
		n, err = f.file.Write(p)
		f.size += int64(n)
		return err
	})
	return n, err
}
