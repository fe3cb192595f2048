package report

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"html/template"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/internal/judge"
	"github.com/tickproof/tickproof/internal/safetext"
	"github.com/tickproof/tickproof/spec"
)

var (
	//go:embed page/page.html
	pageHTML string
	//go:embed page/page.css
	pageCSS string
	//go:embed page/page.js
	pageJS string
)

// Named is a report, and a name such as its file's that tells it from others of the same port.
type Named struct {
	Name string
	*judge.Report
}

type page struct {
	Policy  string
	Style   template.CSS
	Script  template.JS
	Ports   []pagePort
	Formats []pageFormat
}

type pagePort struct {
	Title, Name, Verdict, Class string
	Lines                       []string
}

type pageFormat struct {
	Name    string
	Layouts [][]string
	Levels  []pageLevel
	// Broken are the rules that some port breaks, and Kept the others.
	Broken, Kept []*pageRule
}

type pageLevel struct {
	Level spec.Level
	Cells []pageCell
}

type pageRule struct {
	Level     spec.Level
	Title     string
	Sentences []string
	Cells     []pageCell
	failures  int
}

// pageCell is one port's result for a level or a rule.
type pageCell struct {
	Text, Class string
	// Failures are JSON, under gzip and base64: small, and unpacked only when opened.
	Failures string
}

// HTML writes one page that shows the reports side by side, and loads nothing.
func HTML(w io.Writer, reports []Named) (err error) {
	hash := func(text string) string {
		sum := sha256.Sum256([]byte(text))
		return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
	}
	p := page{
		Policy: "default-src 'none'; style-src " + hash(pageCSS) + "; script-src " + hash(pageJS),
		Style:  template.CSS(pageCSS), Script: template.JS(pageJS),
	}
	var formats []string
	results := make([]ruleResults, len(reports))
	for i, r := range reports {
		p.Ports = append(p.Ports, pagePort{portTitle(r.Report), r.Name, verdictLine(r.Report), verdictClass(r.Report), append(headingLines(r.Report), remarks(r.Report)...)})
		for _, format := range r.Formats {
			if !slices.Contains(formats, format.Format) {
				formats = append(formats, format.Format)
			}
		}
		results[i] = byRule(r.Report)
	}
	for _, name := range formats {
		format := levelsOf(name, reports)
		if err := format.addRules(results); err != nil {
			return err
		}
		p.Formats = append(p.Formats, format)
	}
	t, err := template.New("page").Funcs(template.FuncMap{"safe": func(text any) string { return safetext.Line(fmt.Sprint(text)) }}).Parse(pageHTML)
	if err != nil {
		return err
	}
	return t.Execute(w, p)
}

// verdictClass keeps green for a pass of the whole suite.
func verdictClass(r *judge.Report) string {
	switch {
	case !r.Passed:
		return "fail"
	case r.Narrowed == nil || len(r.Narrowed) > 0:
		return "known"
	}
	return "pass"
}

var stateClasses = map[judge.State]string{judge.Holds: "pass", judge.HoldsButKnown: "known", judge.Fails: "fail", judge.NotJudged: "known"}

func levelsOf(name string, reports []Named) pageFormat {
	format := pageFormat{Name: name}
	for _, level := range spec.Levels() {
		format.Levels = append(format.Levels, pageLevel{level, slices.Repeat([]pageCell{{Text: "not run"}}, len(reports))})
	}
	for i, r := range reports {
		at := slices.IndexFunc(r.Formats, func(f judge.FormatVerdict) bool { return f.Format == name })
		if at < 0 {
			continue
		}
		if r.Formats[at].Layout != nil {
			format.Layouts = append(format.Layouts, layoutLines(r.Report, r.Formats[at]))
		}
		for _, row := range format.Levels {
			v := levelOf(r.Formats[at], row.Level)
			if row.Cells[i] = (pageCell{Text: levelCell(v), Class: stateClasses[v.State]}); !r.Requires(row.Level) && v.State != judge.NotApplicable {
				row.Cells[i].Text += " (not required)"
			}
			if v.State == judge.Holds && v.LeftOut > 0 {
				row.Cells[i].Class = "known"
			}
		}
	}
	return format
}

// ruleKey has a failure's rules with spaces between them, or one rule of another case.
type ruleKey struct {
	format string
	level  spec.Level
	rules  string
}

// followers stand in for the rules of failures that only follow from another.
const followers = ""

type ruleResult struct {
	judge.Counts
	failures []*judge.Result
	ids      []string
}

type ruleResults struct {
	rules map[ruleKey]*ruleResult
	// judged holds the ids of the cases that were not skipped.
	judged map[string]bool
	// cited are the report's rules by id.
	cited map[string]judge.ReportRule
}

func byRule(r *judge.Report) ruleResults {
	results := ruleResults{map[ruleKey]*ruleResult{}, map[string]bool{}, r.Rules}
	count := func(c *judge.Result, rules string) *ruleResult {
		key := ruleKey{c.Format, c.Level, rules}
		if results.rules[key] == nil {
			results.rules[key] = new(ruleResult)
		}
		results.rules[key].Add(c.Status)
		results.rules[key].ids = append(results.rules[key].ids, c.ID)
		return results.rules[key]
	}
	for i := range r.Cases {
		c := &r.Cases[i]
		if c.Status != judge.Skip {
			results.judged[c.ID] = true
		}
		if !c.Failed() {
			for _, rule := range c.Rules {
				count(c, rule)
			}
			continue
		}
		rules := cmp.Or(strings.Join(c.Rules, " "), "unnamed")
		if c.SameAs != "" {
			rules = followers
		}
		result := count(c, rules)
		result.failures = append(result.failures, c)
	}
	return results
}

func (f *pageFormat) addRules(ports []ruleResults) (err error) {
	rows := map[ruleKey]*pageRule{}
	for _, port := range ports {
		for key := range port.rules {
			if key.format == f.Name && rows[key] == nil {
				if rows[key], err = ruleRow(key, ports); err != nil {
					return err
				}
			}
		}
	}
	levels := spec.Levels()
	for _, row := range slices.SortedFunc(maps.Values(rows), func(a, b *pageRule) int {
		return cmp.Or(slices.Index(levels, a.Level)-slices.Index(levels, b.Level), b.failures-a.failures, cmp.Compare(a.Title, b.Title))
	}) {
		if row.failures > 0 {
			f.Broken = append(f.Broken, row)
		} else {
			f.Kept = append(f.Kept, row)
		}
	}
	return nil
}

func ruleRow(key ruleKey, ports []ruleResults) (row *pageRule, err error) {
	row = &pageRule{Level: key.level, Title: strings.ReplaceAll(key.rules, " ", " on ")}
	if key.rules == followers {
		row.Title, row.Sentences = "Follow from other failures", []string{"The case fails here because it fails at another level."}
	}
	for id := range strings.FieldsSeq(key.rules) {
		for _, port := range ports {
			if rule, ok := port.cited[id]; ok {
				row.Sentences = append(row.Sentences, safetext.Line(rule.Sentence))
				break
			}
		}
	}
	var ids []string // of the row's cases, in any report
	for _, port := range ports {
		if result := port.rules[key]; result != nil {
			ids = append(ids, result.ids...)
		}
	}
	for _, port := range ports {
		result := cmp.Or(port.rules[key], new(ruleResult))
		cell := result.cell(!slices.ContainsFunc(ids, func(id string) bool { return !port.judged[id] }))
		if len(result.failures) > 0 {
			if cell.Failures, err = packFailures(result.failures); err != nil {
				return nil, err
			}
		}
		row.Cells, row.failures = append(row.Cells, cell), row.failures+len(result.failures)
	}
	return row, nil
}

// cell says "no failure" only of a port that was judged on all of the row's cases.
func (r *ruleResult) cell(allJudged bool) (cell pageCell) {
	var parts []string
	for _, part := range []struct {
		count       int
		word, class string
	}{{r.Failed, "failed", "fail"}, {r.Known, "known to fail", "known"}, {r.Passed, "passed", "pass"}, {r.Skipped, "skipped", ""}} {
		if part.count > 0 {
			parts, cell.Class = append(parts, fmt.Sprint(part.count, " ", part.word)), cmp.Or(cell.Class, part.class)
		}
	}
	cell.Text = cmp.Or(strings.Join(parts, ", "), map[bool]string{true: "no failure", false: "not judged"}[allJudged])
	return cell
}

// packFailures puts first those that have evidence, and among them the smallest input.
func packFailures(failures []*judge.Result) (string, error) {
	bare := map[bool]int{true: 1}
	slices.SortStableFunc(failures, func(a, b *judge.Result) int {
		return cmp.Or(bare[a.Evidence == nil]-bare[b.Evidence == nil], cmp.Compare(a.Size, b.Size))
	})
	var packed bytes.Buffer
	zipper := gzip.NewWriter(&packed)
	err := errors.Join(json.NewEncoder(zipper).Encode(failures), zipper.Close())
	// Of this alphabet, html/template escapes nothing.
	return base64.URLEncoding.EncodeToString(packed.Bytes()), err
}
