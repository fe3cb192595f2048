//go:build unix

package outfile

import (
	"io/fs"
	"os"
	"syscall"
)

// letGo readies a file for being moved or removed. Here it can stay open, and so locked.
func letGo(*os.File) error { return nil }

// keepOwner gives file the owner of old, as far as it may, and reports whether
// it has old's group.
func keepOwner(file *os.File, old fs.FileInfo) bool {
	stat, ok := old.Sys().(*syscall.Stat_t)
	return ok && (file.Chown(int(stat.Uid), int(stat.Gid)) == nil || file.Chown(-1, int(stat.Gid)) == nil)
}
