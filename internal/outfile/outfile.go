// Package outfile writes files whole or not at all: a full disk or an interrupt
// leaves what was there before.
package outfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/tickproof/tickproof/internal/option"
)

// OptForce is how messages name [Options.Force].
const OptForce option.Name = "force"

// Options say how an output may be opened.
type Options struct {
	// Force allows replacing a file.
	Force bool
	// Stdout is what "-" and /dev/stdout stand for.
	Stdout io.Writer
	// Source is the file that the output is made from, if any. It is never
	// replaced, and a new file is no more public than it.
	Source fs.FileInfo
}

// File is an output that appears when it is committed. Standard output, pipes
// and devices cannot wait for that and get their bytes at once.
type File struct {
	// Name is the path, or "standard output".
	Name string
	// IsStdout reports that the bytes go to standard output.
	IsStdout bool

	dst    io.Writer
	file   *os.File // nil for standard output, and when done
	target string   // where file moves to; empty if it is written in place
	force  bool
	size   int64
}

// Create starts the output at path. The caller must defer [File.Discard].
func Create(path string, o Options) (*File, error) {
	if path == "" {
		return nil, errors.New("the output has no name")
	}
	if o.Stdout != nil && (path == "-" || leadsToStdout(path)) {
		if info, err := os.Stdout.Stat(); err == nil && o.Source != nil && os.SameFile(info, o.Source) {
			return nil, errors.New("standard output is the input file")
		}
		return &File{Name: "standard output", IsStdout: true, dst: o.Stdout}, nil
	}
	old, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		old = nil
	case err != nil:
		return nil, err
	case old.IsDir():
		return nil, fmt.Errorf("%s is a directory; name a file", path)
	case o.Source != nil && os.SameFile(old, o.Source):
		return nil, fmt.Errorf("%s is the input; name another output", path)
	case old.Mode()&(fs.ModeCharDevice|fs.ModeNamedPipe) == 0 && !o.Force:
		return nil, existsError(path)
	case !old.Mode().IsRegular():
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return nil, err
		}
		return &File{Name: path, dst: file, file: file}, nil
	}
	return stage(path, old, o)
}

// Replace writes a whole file, and the folders above it if they are missing.
func Replace(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	f, err := Create(path, Options{Force: true})
	if err != nil {
		return err
	}
	defer f.Discard()
	if _, err := f.Write(data); err != nil {
		return err
	}
	return f.Commit()
}

// Occupied is the error for a file that an export would have to change.
func Occupied(path string) error {
	return fmt.Errorf("%s exists and holds something else; remove it or choose another folder", path)
}

// stage opens a hidden file in the directory where path leads.
func stage(path string, old fs.FileInfo, o Options) (*File, error) {
	f := &File{Name: path, force: o.Force}
	var err error
	if f.target, err = followLinks(path); err != nil {
		return nil, err
	}
	mode := fs.FileMode(0o666)
	if old != nil {
		mode = 0o600
	} else if o.Source != nil && o.Source.Mode()&0o004 == 0 {
		mode &= o.Source.Mode().Perm() | 0o600
	}
	dir, _ := filepath.Split(f.target)
	removeAbandoned(dir)
	if f.file, err = createHidden(dir, mode); err != nil {
		return nil, f.explain(err)
	}
	f.dst = f.file
	if old != nil {
		mode = old.Mode().Perm()
		if !keepOwner(f.file, old) {
			mode &^= 0o070 // those rights were given to another group
		}
		_ = f.file.Chmod(mode) // some file systems have no modes
	}
	return f, nil
}

// leadsToStdout recognises /dev/stdout and its like, which must not be replaced
// when the shell has pointed them at a file.
func leadsToStdout(path string) bool {
	link, err := os.Lstat(path)
	if err != nil || link.Mode()&fs.ModeSymlink == 0 {
		return false
	}
	target, err := os.Stat(path)
	stdout, stdoutErr := os.Stdout.Stat()
	return err == nil && stdoutErr == nil && os.SameFile(target, stdout)
}

// followLinks also follows a link to a file that does not exist yet. It does not
// clean paths, since ".." after a link is not what it seems.
func followLinks(path string) (string, error) {
	for range 40 {
		target, err := os.Readlink(path)
		if err != nil {
			return path, nil
		}
		if dir, _ := filepath.Split(path); !filepath.IsAbs(target) {
			target = dir + target
		}
		path = target
	}
	return "", fmt.Errorf("%s: too many links", path)
}

type existsError string

func (e existsError) Error() string {
	return fmt.Sprintf("%s exists; %s replaces it", string(e), OptForce)
}
func (existsError) Is(target error) bool { return target == fs.ErrExist }

// explain speaks of the user's file instead of the hidden one.
func (f *File) explain(err error) error {
	if err == nil {
		return nil
	}
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	return fmt.Errorf("writing %s: %w", f.Name, err)
}

func (f *File) Write(p []byte) (int, error) {
	n, err := f.dst.Write(p)
	f.size += int64(n)
	return n, f.explain(err)
}

// Device returns the file that gets the bytes at once, or nil if they wait for [File.Commit].
func (f *File) Device() *os.File {
	if f.IsStdout {
		return os.Stdout
	} else if f.target == "" {
		return f.file
	}
	return nil
}

// Size returns the bytes written so far.
func (f *File) Size() int64 { return f.size }

// Commit puts the file in its place. If another has appeared there and Force is
// not set, the error is an [fs.ErrExist], and the output can still be appended.
func (f *File) Commit() error {
	if f.file == nil {
		return nil
	}
	if f.target == "" {
		file := f.file
		f.file = nil
		return f.explain(file.Close())
	}
	if err := errors.Join(f.explain(f.file.Sync()), f.explain(letGo(f.file))); err != nil {
		return err
	}
	// Unlike a rename, a link fails if the name is taken; not every file system has links.
	if f.force || os.Link(f.file.Name(), f.target) != nil {
		if _, err := os.Lstat(f.target); err == nil && !f.force {
			return existsError(f.Name)
		}
		if err := os.Rename(f.file.Name(), f.target); err != nil {
			return f.explain(err)
		}
	}
	f.Discard()
	dirName, _ := filepath.Split(f.target)
	if dir, err := os.Open(dirName + "."); err == nil {
		_ = dir.Sync() // not every system can
		_ = dir.Close()
	}
	return nil
}

// Discard removes an output that was not committed.
func (f *File) Discard() {
	if f.file == nil {
		return
	}
	_ = f.file.Close() // its content is not wanted
	if f.target != "" {
		_ = os.Remove(f.file.Name())
	}
	f.file = nil
}
