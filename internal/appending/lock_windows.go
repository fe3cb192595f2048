package appending

import (
	"errors"
	"math"

	"golang.org/x/sys/windows"
)

// lockedByte lies far past the file's end, since a lock on Windows also stops readers.
func lockedByte() *windows.Overlapped { return &windows.Overlapped{OffsetHigh: math.MaxInt32} }

func tryLock(fd uintptr) (bool, error) {
	const flags = windows.LOCKFILE_EXCLUSIVE_LOCK | windows.LOCKFILE_FAIL_IMMEDIATELY
	err := windows.LockFileEx(windows.Handle(fd), flags, 0, 1, 0, lockedByte())
	if errors.Is(err, windows.ERROR_LOCK_VIOLATION) {
		return false, nil
	}
	return err == nil, err
}

func unlock(fd uintptr) error { return windows.UnlockFileEx(windows.Handle(fd), 0, 1, 0, lockedByte()) }
