package spec_test

import (
	"errors"
	"go/scanner"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/spec"
)

func TestEveryFormatHasADocument(t *testing.T) {
	for _, f := range codec.All() {
		if document, ok := spec.Find(f.Name); !f.Untuned && (!ok || len(document.Rules) == 0) { // see layoutdoc
			t.Errorf("%s has no document with rules", f.Name)
		}
	}
}

var (
	keyword  = regexp.MustCompile(`\b(MUST|SHOULD|MAY)\b`)
	ruleLike = regexp.MustCompile(`(?m)^\s*[-*] \*\*[A-Z0-9]+-[A-Z0-9-]+\*\*`)
)

func TestRulesAreWellFormed(t *testing.T) {
	for _, document := range spec.Documents() {
		if items := len(ruleLike.FindAllString(document.Text, -1)); items != len(document.Rules) {
			t.Errorf("%s has %d items that look like rules, of which %d parse", document.Name, items, len(document.Rules))
		}
		seen := map[string]bool{}
		for _, rule := range document.Rules {
			if !slices.Contains(spec.Levels(), rule.Level) || !keyword.MatchString(rule.Sentence) || !strings.HasSuffix(rule.Sentence, ".") {
				t.Errorf("%s: malformed rule %+v", document.Name, rule)
			}
			if seen[rule.ID] {
				t.Errorf("%s states %s twice", document.Name, rule.ID)
			}
			seen[rule.ID] = true
			if other, _ := spec.FindRule(rule.ID); other != rule {
				t.Errorf("%s has %+v, and another document %+v", document.Name, rule, other)
			}
		}
	}
}

var ruleID = regexp.MustCompile(`\b[A-Z]{3,}(?:-[A-Z][A-Z0-9]*)(?:-[A-Z0-9]+)*\b`)

func TestEveryRuleThatTheCodecsMentionExists(t *testing.T) {
	mentions := 0
	check := func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		source, err := os.ReadFile(path)
		var s scanner.Scanner
		s.Init(token.NewFileSet().AddFile(path, -1, len(source)), source, nil, scanner.ScanComments)
		for _, kind, text := s.Scan(); kind != token.EOF; _, kind, text = s.Scan() {
			for _, id := range ruleID.FindAllString(text, -1) {
				mentions++
				if _, ok := spec.FindRule(id); !ok {
					t.Errorf("%s mentions %s, which no document has", path, id)
				}
			}
		}
		return err
	}
	err := errors.Join(filepath.WalkDir("../codec", check), filepath.WalkDir("../internal/plain", check))
	if err != nil || mentions == 0 {
		t.Errorf("%d mentions, %v", mentions, err)
	}
}
