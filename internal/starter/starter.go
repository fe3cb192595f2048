// Package starter writes a new adapter, with two functions to fill in and a CI job.
package starter

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"strings"

	"github.com/tickproof/tickproof/codec"
)

// Project is an adapter to write.
type Project struct {
	Language
	Formats []*codec.Format
	// Repository, as OWNER/NAME, and Commit are where the CI job gets tickproof.
	// While either is empty, the job fails and says what to set.
	Repository, Commit string
}

// OwnCommit returns the commit of this binary, if the build recorded it.
func OwnCommit() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			if setting.Key == "vcs.revision" {
				return setting.Value
			}
		}
	}
	return ""
}

// Unset returns the variables of the CI job that the user still has to set.
func (p Project) Unset() (names []string) {
	if p.Repository == "" {
		names = append(names, "TICKPROOF_REPOSITORY")
	}
	if p.Commit == "" {
		names = append(names, "TICKPROOF_COMMIT")
	}
	return names
}

var (
	repositoryPattern = regexp.MustCompile(`^([\w.-]+/[\w.-]+)?$`)
	commitPattern     = regexp.MustCompile(`^([0-9a-f]{40})?$`)
)

type file struct {
	path string
	text []byte
}

// Write makes the project in dir and returns its files' paths. If any of them
// exists, it writes none.
func (p Project) Write(dir string) (paths []string, err error) {
	switch {
	case dir == "":
		return nil, errors.New("the folder's name is empty")
	case len(p.Formats) == 0:
		return nil, errors.New("the adapter needs a format")
	case !repositoryPattern.MatchString(p.Repository):
		return nil, fmt.Errorf("the repository %q is not OWNER/NAME", p.Repository)
	case !commitPattern.MatchString(p.Commit):
		return nil, fmt.Errorf("the commit %q is not a whole hash, of 40 hex digits", p.Commit)
	}
	files, err := p.render(dir)
	if err != nil {
		return nil, err
	}
	var existing []string
	for _, f := range files {
		if _, err := os.Lstat(f.path); err == nil {
			existing = append(existing, f.path)
		}
	}
	if len(existing) > 0 {
		return nil, fmt.Errorf("nothing was written, since init replaces no file; choose a new folder, or move: %s",
			strings.Join(existing, ", "))
	}
	for _, f := range files {
		if err := f.create(&paths); err != nil {
			for _, path := range paths {
				_ = os.Remove(path) // they would be in the way of the next try
			}
			return nil, err
		}
	}
	return paths, nil
}

func (f file) create(created *[]string) error {
	if err := os.MkdirAll(filepath.Dir(f.path), 0o777); err != nil {
		return err
	}
	out, err := os.OpenFile(f.path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	*created = append(*created, f.path)
	_, err = out.Write(f.text)
	return errors.Join(err, out.Close())
}
