// Package appending holds what every writer that adds to an archive must agree on,
// whatever the archive's format: the file lock, and the mark of an unfinished append.
package appending

import (
	"errors"
	"io"
	"strings"
	"syscall"
)

// Mark stands in place of an addition's first bytes until all its other bytes are on
// the disk. An append that was killed thus shows where it began, and readers refuse
// it. No format's chunk may begin with these bytes.
const Mark = "\xffnew"

// IsMark reports whether data, found where a chunk should begin, is an unfinished
// append. Data that is shorter than [Mark] must be the end of the file.
func IsMark(data []byte) bool {
	return len(data) > 0 && strings.HasPrefix(Mark, string(data[:min(len(data), len(Mark))]))
}

// MarkAt is [IsMark] for the bytes of an archive at an offset.
func MarkAt(archive io.ReaderAt, offset, size int64) (bool, error) {
	data, err := io.ReadAll(io.NewSectionReader(archive, offset, min(size-offset, int64(len(Mark)))))
	return IsMark(data), err
}

// TryLock takes the file's lock, unless another open file has it. The lock binds only
// those who ask for it. It lasts until [Unlock], the file's closing or the process's death.
func TryLock(file syscall.Conn) (locked bool, err error) {
	err = control(file, func(fd uintptr) (err error) {
		locked, err = tryLock(fd)
		return err
	})
	return locked, err
}

// Unlock gives up the lock that [TryLock] took.
func Unlock(file syscall.Conn) error { return control(file, unlock) }

func control(file syscall.Conn, do func(fd uintptr) error) error {
	raw, err := file.SyscallConn()
	if err != nil {
		return err
	}
	controlErr := raw.Control(func(fd uintptr) { err = do(fd) })
	return errors.Join(controlErr, err)
}
