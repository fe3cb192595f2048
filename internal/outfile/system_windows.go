package outfile

import (
	"io/fs"
	"os"
)

// letGo readies a file for being moved or removed, which Windows refuses while it is open.
func letGo(file *os.File) error { return file.Close() }

// keepOwner has nothing to do where files inherit their rights from the directory.
func keepOwner(*os.File, fs.FileInfo) bool { return true }
