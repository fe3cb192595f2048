package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/tickproof/tickproof/internal/judge"
)

type fate string

const (
	killed   fate = "killed"
	survived fate = "survived"
	invalid  fate = "does not compile"
)

// result is what became of a mutant.
type result struct {
	Mutant string      `json:"mutant"`
	Fate   fate        `json:"fate"`
	Case   string      `json:"case,omitempty"`
	Cause  judge.Cause `json:"cause,omitempty"`
	// Findings are the ids of those in a whole run, if a killed mutant was given one. For a survivor they are the fuzzer's.
	Findings []string `json:"findings,omitzero"`
	// Fuzzed is how long a survivor was fuzzed.
	Fuzzed time.Duration `json:"fuzzed,omitempty"`
	// Keys are hashes of what the fate depends on: the family of cases that killed the
	// mutant, all the families that it passed, or the code that did not compile.
	Keys []string `json:"keys"`
}

func codeKey(m *mutant) string { return digest(m.targets) }

// isCurrent reports whether the result still holds for today's code and corpus.
func (r result) isCurrent(m *mutant, all suites) bool {
	switch r.Fate {
	case killed:
		return slices.Contains(all.keys(m), r.Keys[0])
	case survived:
		return !slices.ContainsFunc(all.keys(m), func(key string) bool { return !slices.Contains(r.Keys, key) })
	case invalid:
		return r.Keys[0] == codeKey(m)
	}
	return false
}

// results are kept a line each as they come, so that a run can be resumed.
type results struct {
	latest map[string]result
	log    *os.File
}

func openResults(path string) (*results, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, err
	}
	text, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return nil, err
	}
	all := &results{latest: map[string]result{}}
	for line := range bytes.Lines(text) {
		var r result
		if json.Unmarshal(line, &r) == nil && len(r.Keys) > 0 { // a torn line only costs its mutant another trial
			all.latest[r.Mutant] = r
		}
	}
	all.log, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	return all, err
}

func (all *results) add(m *mutant, r result) error {
	r.Mutant = m.id
	all.latest[m.id] = r
	line, err := json.Marshal(r)
	if err == nil {
		_, err = all.log.Write(append([]byte("\n"), line...))
	}
	return err
}
