package outfile

import (
	"crypto/rand"
	"io/fs"
	"os"
	"regexp"

	"github.com/tickproof/tickproof/internal/appending"
)

// An output is written to a hidden file, which stays locked while its process lives.
// A hidden file that is not locked was therefore left by a process that was killed.
var hiddenName = regexp.MustCompile(`^\.tickproof-[A-Z2-7]{12}\.tmp$`)

// createHidden makes a locked hidden file in dir, which is empty or ends in a separator.
func createHidden(dir string, mode fs.FileMode) (*os.File, error) {
	for {
		path := dir + ".tickproof-" + rand.Text()[:12] + ".tmp"
		file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL, mode)
		if err != nil {
			return nil, err
		}
		// Where locking fails, it also fails for removeAbandoned, which then leaves the file alone.
		if locked, err := appending.TryLock(file); err != nil || locked && isNamed(file, path) {
			return file, nil
		}
		_ = file.Close() // another process took it for abandoned before it was locked
	}
}

// removeAbandoned removes the hidden files of killed processes from dir, as far as it may.
func removeAbandoned(dir string) {
	entries, _ := os.ReadDir(dir + ".")
	for _, entry := range entries {
		if !entry.Type().IsRegular() || !hiddenName.MatchString(entry.Name()) {
			continue
		}
		file, err := os.Open(dir + entry.Name())
		if err != nil {
			continue
		}
		if locked, _ := appending.TryLock(file); locked {
			_ = letGo(file)
			_ = os.Remove(file.Name())
		}
		_ = file.Close() // only read
	}
}

// isNamed reports whether path still leads to the open file.
func isNamed(file *os.File, path string) bool {
	held, heldErr := file.Stat()
	named, namedErr := os.Stat(path)
	return heldErr == nil && namedErr == nil && os.SameFile(held, named)
}
