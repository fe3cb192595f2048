package judge

import (
	"bytes"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/internal/infile"
	"github.com/tickproof/tickproof/internal/safetext"
	"github.com/tickproof/tickproof/vectors"
)

// KnownFailures is a list of the cases that a port is known to fail. A line is
// a [listedFinding], "CAUSE PATTERN", "skip PATTERN" or "format NAME"; # begins a comment. A format
// line says that the skip lines of that format are complete.
type KnownFailures struct {
	failures, skips patternSet
	// causes are the ways in which the cases of each pattern in failures may fail.
	causes   map[string][]Cause
	formats  []string
	findings []listedFinding
}

// unreadable is a list's name for a decoder that rejects its own encoder's stream.
// That loses data, so a line for an encoder that refuses the input must not cover it.
const unreadable Cause = "unreadable"

var (
	// causesOfBareLine are what a pattern without a cause covers. Such a line cannot
	// tell a harmless fault from one that has since begun to lose data or to crash.
	causesOfBareLine = []Cause{WrongBytes, Rejected, Accepted}
	listedCauses     = slices.Concat(causesOfBareLine, []Cause{WrongData, unreadable, InputChanged,
		Error, Crash, Timeout, OutOfMemory, BrokenReply})
)

func (r *Result) listedCause() Cause {
	if r.unreadable {
		return unreadable
	}
	return r.Cause
}

// KnownFailuresLimit is some twenty times a list of every case in the corpus.
var KnownFailuresLimit = infile.Limit{Bytes: 64 << 20, What: "a list of known failures"}

// patternSet finds ids and folders by look-up, as a written list has thousands.
type patternSet struct {
	all   []string
	plain map[string]bool
	globs []string
}

func (s *patternSet) add(pattern string) {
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
	known := &KnownFailures{causes: map[string][]Cause{}}
	number := 0
	var headed []Cause
	for line := range strings.Lines(strings.NewReplacer("\ufeff", "", "\r\n", "\n", "\r", "\n").Replace(text)) {
		number++
		if bare := strings.TrimSpace(line); bare == "" || ruleHeading.MatchString(bare) {
			headed = breakdownsIn(bare)
		}
		line, _, _ = strings.Cut(line, "#")
		if words := strings.Fields(line); len(words) > 0 && !known.addLine(words, headed) {
			return nil, fmt.Errorf(`line %d, %.80q, is not "finding ID GRAVITY CASES DIGEST", "CAUSE PATTERN", "skip PATTERN" or "format NAME"; the causes are %s`,
				number, strings.TrimSpace(line), listedCauses)
		}
	}
	return known, nil
}

// ruleHeading is the comment that 0.1.0 wrote above each group of cases, such as "# tkz: PORT-NO-CRASH STREAM-CUT".
var ruleHeading = regexp.MustCompile(`^# [a-z0-9-]+:( [A-Z0-9-]+)+$`)

// breakdownsIn returns the causes whose rules a heading names. They are the only ones that such a list has kept.
func breakdownsIn(heading string) (causes []Cause) {
	for cause, rule := range faultRules {
		if slices.Contains(strings.Fields(heading), rule) {
			causes = append(causes, cause)
		}
	}
	return causes
}

// addLine takes a line that stands below a heading with those causes.
func (k *KnownFailures) addLine(words []string, headed []Cause) (understood bool) {
	if strings.EqualFold(words[0], "finding") && len(words) > 1 {
		listed, understood := parseListedFinding(words[1:])
		if !slices.Contains(k.findings, listed) {
			k.findings = append(k.findings, listed)
		}
		return understood
	}
	last := len(words) - 1
	keyword, pattern := strings.ToLower(strings.Join(words[:last], " ")), strings.TrimSuffix(words[last], "/")
	switch {
	case !patternSyntax.MatchString(pattern):
		return false
	case keyword == "skip":
		k.skips.add(pattern)
	case keyword == "format":
		k.formats = append(k.formats, pattern)
	case keyword == "":
		k.addFailure(pattern, slices.Concat(causesOfBareLine, headed)...)
	default:
		for word := range strings.SplitSeq(keyword, ",") {
			cause := Cause(strings.TrimSpace(word))
			if !slices.Contains(listedCauses, cause) {
				return false
			}
			k.addFailure(pattern, cause)
		}
	}
	return true
}

func (k *KnownFailures) addFailure(pattern string, causes ...Cause) {
	if k.causes[pattern] == nil {
		k.failures.add(pattern)
	}
	k.causes[pattern] = append(k.causes[pattern], causes...)
}

// covers reports whether one of the patterns is listed with the failure's cause.
func (k *KnownFailures) covers(patterns []string, failure *Result) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		return slices.Contains(k.causes[pattern], failure.listedCause())
	})
}

// excuses is covers for a run that is still going, and has no report to look ids up in.
func (k *KnownFailures) excuses(failure Result) bool {
	return k != nil && k.covers(k.failures.matching(failure.ID, func(string) bool { return false }), &failure)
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
	otherCause := complaint{text: "known failures with a cause that their line does not name; " +
		"if they are no worse than before, write the list again"}
	nowPass := complaint{text: "known failures that now pass; take them off the list"}
	nowSkipped := complaint{text: "cases that were judged before and are now skipped"}
	nowJudged := complaint{text: "listed skips that are now judged; take them off the list"}
	unused := complaint{text: "patterns in the known failures that match no case"}
	dropped := complaint{text: "formats that were judged before and are not now"}

	isCase := func(id string) bool { return report.find(id) != nil }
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
		case c.Status == Fail && k.covers(failures, c):
			c.Status = KnownFailure
		case c.Status == Fail && listed && report.Requires(c.Level):
			otherCause.ids = append(otherCause.ids, fmt.Sprintf("%s (%s)", c.ID, c.listedCause()))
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
	for _, c := range []complaint{otherCause, nowPass, nowSkipped, nowJudged, unused, dropped} {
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
		"# Every case of these formats must pass, unless it is listed below or belongs to a finding that is.\n" +
		"# A finding's line ends in the number of its cases and a digest of them.\n")
	for _, narrowing := range r.Narrowed {
		fmt.Fprintln(&text, "#", safetext.Line(narrowing.String()))
	}
	for _, format := range r.Formats {
		fmt.Fprintln(&text, "format", format.Format)
	}
	findings := slices.SortedFunc(slices.Values(r.Findings), func(a, b Finding) int { return strings.Compare(a.ID, b.ID) })
	for _, f := range findings {
		fmt.Fprintf(&text, "\n# %s\n%s\n", safetext.Line(r.Sentence(f.Rule)), r.listing(&f))
	}
	byHeading := map[string][]string{}
	for _, c := range r.Cases {
		if c.Status == Skip {
			heading := c.Format + ": skipped (" + string(c.Cause) + ")"
			byHeading[heading] = append(byHeading[heading], "skip "+c.ID)
		}
	}
	for _, heading := range slices.Sorted(maps.Keys(byHeading)) {
		fmt.Fprintf(&text, "\n# %s\n%s\n", heading, strings.Join(byHeading[heading], "\n"))
	}
	return text.Bytes()
}
