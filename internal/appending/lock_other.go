//go:build (!unix && !windows) || aix

package appending

import "errors"

func tryLock(uintptr) (bool, error) { return false, errors.ErrUnsupported }

func unlock(uintptr) error { return errors.ErrUnsupported }
