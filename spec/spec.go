// Package spec embeds the specifications and indexes their rules.
//
// A rule is a list item of this form, which may wrap onto indented lines:
//
//   - **RULE-ID** (level): One sentence with MUST, SHOULD or MAY.
//
// Sections and rules that several formats share are written once, in the folder
// parts. `make spec` assembles those formats' documents from the folder outlines.
package spec

import (
	"embed"
	"io/fs"
	"regexp"
	"strings"
	"sync"
)

//go:embed *.md parts
var files embed.FS

// Level is a level of conformance.
type Level string

// The levels; adapter.md defines them.
const (
	Lossless  Level = "lossless"
	Canonical Level = "canonical"
	Hardened  Level = "hardened"
)

// Levels returns the levels in the order of reports.
func Levels() []Level { return []Level{Lossless, Canonical, Hardened} }

// Rule is one requirement of a document.
type Rule struct {
	ID       string
	Level    Level
	Sentence string
}

// Mandatory reports whether the rule is a MUST.
func (r Rule) Mandatory() bool { return strings.Contains(r.Sentence, "MUST") }

// Document is one specification.
type Document struct {
	Name  string // a format's name, "any", "adapter" or "layouts"
	Text  string // Markdown
	Rules []Rule
}

var rulePattern = regexp.MustCompile(`(?m)^- \*\*([A-Z0-9]+(?:-[A-Z0-9]+)+)\*\* \((\w+)\): (.+(?:\n  +\S.*)*)`)

// Parse finds the rules in a document's Markdown text.
func Parse(name, text string) Document {
	document := Document{Name: name, Text: text}
	for _, m := range rulePattern.FindAllStringSubmatch(text, -1) {
		document.Rules = append(document.Rules, Rule{m[1], Level(m[2]), strings.Join(strings.Fields(m[3]), " ")})
	}
	return document
}

// Documents returns every document, sorted by name.
var Documents = sync.OnceValue(func() []Document {
	names, _ := fs.Glob(files, "*.md") // embedded files cannot fail to read
	var documents []Document
	for _, name := range names {
		text, _ := files.ReadFile(name)
		documents = append(documents, Parse(strings.TrimSuffix(name, ".md"), string(text)))
	}
	return documents
})

// Find returns a document by its own name or its format's, in any letter case.
func Find(name string) (Document, bool) {
	name = strings.ToLower(name)
	if strings.HasPrefix(name, "any-") {
		if _, isRule := FindRule(name); !isRule {
			name = "any"
		}
	}
	for _, document := range Documents() {
		if document.Name == name {
			return document, true
		}
	}
	return Document{}, false
}

var rulesByID = sync.OnceValue(func() map[string]Rule {
	rules := map[string]Rule{}
	for _, document := range Documents() {
		for _, rule := range document.Rules {
			rules[rule.ID] = rule
		}
	}
	return rules
})

// anyWidth matches the ids for which a document has one rule, with N for the number.
var anyWidth = regexp.MustCompile(`^(.+-OF-)([1-9]\d?)$`)

// FindRule returns a rule by its id, in any letter case.
func FindRule(id string) (Rule, bool) {
	id = strings.ToUpper(id)
	if m := anyWidth.FindStringSubmatch(id); m != nil {
		rule, ok := rulesByID()[m[1]+"N"]
		return Rule{id, rule.Level, strings.ReplaceAll(rule.Sentence, " N ", " "+m[2]+" ")}, ok
	}
	rule, ok := rulesByID()[id]
	return rule, ok
}
