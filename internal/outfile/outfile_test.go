//go:build unix

package outfile

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/tickproof/tickproof/internal/appending"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func start(t *testing.T, path, text string, o Options) *File {
	t.Helper()
	f, err := Create(path, o)
	must(t, err)
	t.Cleanup(f.Discard)
	_, err = io.WriteString(f, text)
	must(t, err)
	return f
}

func holds(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("%s holds %q, %v; want %q", path, got, err, want)
	}
}

func TestAppearsOnlyOnCommit(t *testing.T) {
	t.Chdir(t.TempDir())
	start(t, "out", "lost", Options{}).Discard()
	first, second := start(t, "out", "first", Options{}), start(t, "out", "second", Options{})
	if _, err := os.Stat("out"); err == nil {
		t.Error("appeared early")
	}
	must(t, first.Commit())
	if err := second.Commit(); !errors.Is(err, fs.ErrExist) {
		t.Error("replaced a file that appeared meanwhile:", err)
	}
	second.Discard()
	holds(t, "out", "first")
	if left, _ := os.ReadDir("."); len(left) != 1 {
		t.Error(left)
	}
}

func TestForceKeepsLinkAndMode(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.Mkdir("dir", 0o777))
	must(t, os.Symlink("../real", "dir/link"))
	must(t, start(t, "dir/link", "old", Options{}).Commit())
	must(t, os.Chmod("real", 0o640))
	if _, err := Create("dir/link", Options{}); !errors.Is(err, fs.ErrExist) {
		t.Fatal(err)
	}
	must(t, start(t, "dir/link", "new", Options{Force: true}).Commit())
	holds(t, "real", "new")
	info, err := os.Stat("real")
	if err != nil || info.Mode() != 0o640 {
		t.Fatal(info.Mode(), err)
	}
	if _, err := Create("dir/link", Options{Force: true, Source: info}); err == nil {
		t.Error("the input may be replaced")
	}
	must(t, start(t, "copy", "", Options{Source: info}).Commit())
	if info, err := os.Stat("copy"); err != nil || info.Mode()&0o037 != 0 {
		t.Error("more public than its source:", info.Mode(), err)
	}
}

func TestPipeIsWrittenNotReplaced(t *testing.T) {
	path := filepath.Join(t.TempDir(), "pipe")
	must(t, syscall.Mkfifo(path, 0o600))
	got := make(chan []byte)
	go func() {
		text, _ := os.ReadFile(path)
		got <- text
	}()
	must(t, start(t, path, "text", Options{Force: true}).Commit())
	if info, err := os.Stat(path); err != nil || info.Mode()&fs.ModeNamedPipe == 0 || string(<-got) != "text" {
		t.Error(info.Mode(), err)
	}
}

// watchedStore keeps what a file holds after each write, and fails at one of them.
type watchedStore struct {
	*os.File
	states []string
	failAt int
}

func (s *watchedStore) WriteAt(p []byte, offset int64) (int, error) {
	if len(s.states) == s.failAt {
		s.failAt = -1
		return 0, syscall.ENOSPC
	}
	n, err := s.File.WriteAt(p, offset)
	content, _ := os.ReadFile(s.Name())
	s.states = append(s.states, string(content))
	return n, err
}

func TestSpliceIsMarkedUntilWholeAndUndoneOnFailure(t *testing.T) {
	path := filepath.Join(t.TempDir(), "archive")
	must(t, os.WriteFile(path, []byte("keeptail"), 0o600))
	file, _, err := openLocked(t.Context(), path)
	must(t, err)
	splice, addition := Splice{Keep: 4, Header: 2, From: 2}, io.NewSectionReader(strings.NewReader("H:addition"), 0, 10)
	for failAt := range 3 {
		if err := splice.apply(&watchedStore{File: file, failAt: failAt}, addition); !errors.Is(err, syscall.ENOSPC) {
			t.Error(err)
		}
		holds(t, path, "keep")
	}
	watched := &watchedStore{File: file, failAt: -1}
	must(t, splice.apply(watched, addition))
	if marked := "keep" + appending.Mark; !slices.Equal(watched.states, []string{marked, marked + "tion", "keepaddition"}) {
		t.Errorf("%q", watched.states)
	}
	splice.Keep = 0
	must(t, splice.apply(file, addition))
	holds(t, path, "H:addition")

	stopped, stop := context.WithCancel(t.Context())
	stop()
	if _, _, err := openLocked(stopped, path); !errors.Is(err, context.Canceled) {
		t.Error("the lock does not hold:", err)
	}
	must(t, file.Close())
}

func TestAFailedSplicePutsTheEndMarkBack(t *testing.T) {
	path := filepath.Join(t.TempDir(), "archive")
	must(t, os.WriteFile(path, []byte("keep.END"), 0o600))
	file, _, err := openLocked(t.Context(), path)
	must(t, err)
	splice := Splice{Keep: 4, EndMark: ".END", Header: 2, From: 2}
	addition := io.NewSectionReader(strings.NewReader("H:addition.END"), 0, 14)
	for failAt := range 3 {
		if err := splice.apply(&watchedStore{File: file, failAt: failAt}, addition); !errors.Is(err, syscall.ENOSPC) {
			t.Error(err)
		}
		holds(t, path, "keep.END")
	}
	must(t, splice.apply(file, addition))
	holds(t, path, "keepaddition.END")
	must(t, file.Close())
}

func TestOnlyAbandonedHiddenFilesAreRemoved(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile(".tickproof-notes.tmp", []byte("the user's"), 0o600))
	alive, killed := start(t, "alive", "alive", Options{}), start(t, "killed", "killed", Options{})
	must(t, killed.file.Close()) // as the death of its process does
	must(t, start(t, "next", "next", Options{}).Commit())
	must(t, alive.Commit())
	if left, _ := filepath.Glob("*"); !slices.Equal(left, []string{".tickproof-notes.tmp", "alive", "next"}) {
		t.Error(left)
	}
}
