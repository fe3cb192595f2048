package judge

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/vectors"
)

// KnownFailures is a list of the cases that a port is known to fail. A line is
// a pattern of failing cases, "skip PATTERN", or "format NAME"; # begins a
// comment. A format line says that the skip lines of that format are complete.
type KnownFailures struct {
	failures, skips patternSet
	formats         []string
}

// patternSet finds ids and folders by look-up, as a written list has thousands.
type patternSet struct {
	all   []string
	plain map[string]bool
	globs []string
}

func (s *patternSet) add(pattern string) {
	pattern = strings.TrimSuffix(pattern, "/")
	if s.plain == nil {
		s.plain = map[string]bool{}
	}
	if s.all = append(s.all, pattern); strings.Contains(pattern, "*") {
		s.globs = append(s.globs, pattern)
	} else {
		s.plain[pattern] = true
	}
}

// matching returns the patterns that match id. A pattern that is itself a case's
// id, as isCase tells, does not match the cases below it.
func (s *patternSet) matching(id string, isCase func(string) bool) (patterns []string) {
	for folder := id; folder != ""; folder = folder[:max(0, strings.LastIndexByte(folder, '/'))] {
		if s.plain[folder] && (folder == id || !isCase(folder)) {
			patterns = append(patterns, folder)
		}
	}
	for _, glob := range s.globs {
		if vectors.Match(glob, id) {
			patterns = append(patterns, glob)
		}
	}
	return patterns
}

var patternSyntax = regexp.MustCompile(`^[A-Za-z0-9._+*/-]+$`)

// ParseKnownFailures reads a list from UTF-8 text.
func ParseKnownFailures(text string) (*KnownFailures, error) {
	known := &KnownFailures{}
	for number, line := range strings.Split(strings.NewReplacer("\ufeff", "", "\r\n", "\n", "\r", "\n").Replace(text), "\n") {
		line, _, _ = strings.Cut(line, "#")
		words := strings.Fields(line)
		if len(words) == 0 {
			continue
		}
		keyword, pattern := "", words[len(words)-1]
		if len(words) > 1 {
			keyword = strings.ToLower(strings.Join(words[:len(words)-1], " "))
		}
		switch ok := patternSyntax.MatchString(pattern); {
		case ok && keyword == "":
			known.failures.add(pattern)
		case ok && keyword == "skip":
			known.skips.add(pattern)
		case ok && keyword == "format":
			known.formats = append(known.formats, pattern)
		default:
			return nil, fmt.Errorf(`line %d, %.80q, is not a case pattern, "skip PATTERN" or "format NAME"`, number+1, strings.TrimSpace(line))
		}
	}
	return known, nil
}

func (k *KnownFailures) lists(id string) bool {
	return k != nil && len(k.failures.matching(id, func(string) bool { return false })) > 0
}

// complaint is one way in which a list no longer fits, and the ids concerned.
type complaint struct {
	text string
	ids  []string
}

const idsInComplaint = 5

func (c complaint) String() string {
	text := fmt.Sprintf("%s (%d): %s", c.text, len(c.ids), strings.Join(c.ids[:min(len(c.ids), idsInComplaint)], ", "))
	if len(c.ids) > idsInComplaint {
		text += ", ..."
	}
	return text
}

// apply marks the listed failures, and returns the ways in which the list could
// now be hiding a regression.
func (k *KnownFailures) apply(report *Report, outOfScope func(pattern string) bool) (problems []string) {
	nowPass := complaint{text: "known failures that now pass; take them off the list"}
	nowSkipped := complaint{text: "cases that were judged before and are now skipped"}
	nowJudged := complaint{text: "listed skips that are now judged; take them off the list"}
	unused := complaint{text: "patterns in the known failures that match no case"}
	dropped := complaint{text: "formats that were judged before and are not now"}

	isCase := func(id string) bool { return report.status(id) != "" }
	used, judgedFormats := map[string]bool{}, map[string]bool{}
	for i := range report.Cases {
		c := &report.Cases[i]
		judgedFormats[c.Format] = true
		failures, skips := k.failures.matching(c.ID, isCase), k.skips.matching(c.ID, isCase)
		for _, pattern := range slices.Concat(failures, skips) {
			used[pattern] = true
		}
		listed, listedSkip := len(failures) > 0, len(skips) > 0
		switch {
		case c.Status == Fail && listed:
			c.Status = KnownFailure
		case c.Cause == GaveUp: // the failures that caused it speak for themselves
		case c.Status == Pass && listed:
			nowPass.ids = append(nowPass.ids, c.ID)
		case c.Status == Pass && listedSkip:
			nowJudged.ids = append(nowJudged.ids, c.ID)
		case c.Status == Skip && !listedSkip && (listed || slices.Contains(k.formats, c.Format)):
			nowSkipped.ids = append(nowSkipped.ids, c.ID)
		}
	}
	for _, pattern := range slices.Concat(k.failures.all, k.skips.all) {
		if !used[pattern] && !outOfScope(pattern) {
			unused.ids = append(unused.ids, pattern)
		}
	}
	for _, format := range k.formats {
		if !judgedFormats[format] && !outOfScope(format) {
			dropped.ids = append(dropped.ids, format)
		}
	}
	for _, c := range []complaint{nowPass, nowSkipped, nowJudged, unused, dropped} {
		if len(c.ids) > 0 {
			problems = append(problems, c.String())
		}
	}
	return problems
}

// KnownFailuresText returns the list under which this run would have no failures.
func (r *Report) KnownFailuresText() []byte {
	var text bytes.Buffer
	text.WriteString("# Known failures, for `tickproof run --known-failures FILE`.\n" +
		"# Every case of these formats must pass, unless it is listed below.\n")
	for _, format := range r.Formats {
		fmt.Fprintln(&text, "format", format.Format)
	}
	byHeading := map[string][]string{}
	var headings []string
	for _, c := range r.Cases {
		heading, line := c.Format+": "+strings.Join(c.Rules, " "), c.ID
		if c.Status == Skip {
			heading, line = c.Format+": skipped ("+string(c.Cause)+")", "skip "+c.ID
		}
		if c.Status != Pass {
			if byHeading[heading] == nil {
				headings = append(headings, heading)
			}
			byHeading[heading] = append(byHeading[heading], line)
		}
	}
	slices.Sort(headings)
	for _, heading := range headings {
		fmt.Fprintf(&text, "\n# %s\n%s\n", heading, strings.Join(byHeading[heading], "\n"))
	}
	return text.Bytes()
}
