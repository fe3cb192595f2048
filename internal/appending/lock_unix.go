//go:build unix && !aix

package appending

import (
	"errors"

	"golang.org/x/sys/unix"
)

func tryLock(fd uintptr) (bool, error) {
	err := unix.Flock(int(fd), unix.LOCK_EX|unix.LOCK_NB)
	if errors.Is(err, unix.EWOULDBLOCK) {
		return false, nil
	}
	return err == nil, err
}

func unlock(fd uintptr) error { return unix.Flock(int(fd), unix.LOCK_UN) }
