package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/internal/judge"
	"github.com/tickproof/tickproof/internal/safetext"
	"github.com/tickproof/tickproof/spec"
)

// pagePort is a port's row in the overview, and its section.
type pagePort struct {
	Named
	Title, Address string
	// Verdict follows the title in a sentence. Tone is the class that colours it.
	Verdict, Tone string
	// First is the gravest finding that fails the run or, if there is none, of the others.
	First *pageFinding
	// Obstacle says why a port fails that has no such finding.
	Obstacle string
	// Groups has an entry for every gravity.
	Groups []pageGroup
	// Notices are always in view, and Notes on request.
	Notices, Notes []string
	Layouts        [][]string
	Levels         []pageLevels
	// Details are what the script shows of the findings; see [pack].
	Details string

	findings map[string]*pageFinding
}

// pageGroup is a port's findings of one gravity.
type pageGroup struct {
	Gravity  judge.Gravity
	Address  string
	Findings []*pageFinding
	// Excuse is set if none of them fails the run.
	Excuse string
}

type pageFinding struct {
	*judge.Finding
	Address string
	// Excuse says why the finding does not fail the run.
	Excuse string
}

const briefLimit = 200

// Brief is the start of the finding's message, up to the end of a word.
func (f *pageFinding) Brief() string {
	if len(f.Message) <= briefLimit {
		return f.Message
	}
	if end := strings.LastIndex(f.Message[:briefLimit], " "); end > 0 {
		return f.Message[:end] + " ..."
	}
	return safetext.Clip(f.Message, briefLimit)
}

// pageLevels are the verdicts on the levels of one format.
type pageLevels struct {
	Format string
	Cells  []pageLevel
}

type pageLevel struct {
	Level      spec.Level
	Text, Tone string
}

// The tones, besides the gravities.
const (
	tonePass      = "pass"
	toneQualified = "qualified"
	toneFail      = "fail"
	toneLost      = string(judge.DataChanged)
)

func newPagePort(r Named, title, address string, taken addresses) (p *pagePort, err error) {
	p = &pagePort{Named: r, Title: title, Address: taken.add(address)}
	p.addFindings(taken)
	p.addVerdict()
	for _, format := range r.Formats {
		if format.Layout != nil {
			p.Layouts = append(p.Layouts, layoutLines(r.Report, format))
		}
		p.addLevels(format)
	}
	for _, narrowing := range r.Narrowed {
		p.Notices = append(p.Notices, narrowing.String())
	}
	for _, problem := range r.Problems {
		p.Notices = append(p.Notices, "Problem: "+problem)
	}
	p.Notices = append(p.Notices, levelReasons(r.Report, func(v judge.LevelVerdict) bool { return !v.State.Passes() })...)
	p.Notes = slices.DeleteFunc(slices.Concat(headingLines(r.Report), remarks(r.Report)), func(line string) bool {
		return slices.Contains(p.Notices, line)
	})
	p.Notes = append(p.Notes, verdictLine(r.Report))

	details := map[string]findingDetails{}
	for _, f := range p.findings {
		details[f.Address] = detailsOf(r.Report, f.Finding)
	}
	p.Details, err = pack(details)
	return p, err
}

func (p *pagePort) addFindings(taken addresses) {
	p.findings = map[string]*pageFinding{}
	deciding, others := shownFindings(p.Report)
	var shown []*pageFinding
	for i, f := range slices.Concat(deciding, others) {
		entry := &pageFinding{Finding: f, Address: taken.add(p.Address + "/" + f.ID)}
		if i >= len(deciding) {
			entry.Excuse = map[bool]string{true: "known", false: "not required"}[f.Known]
		}
		shown, p.findings[f.ID] = append(shown, entry), entry
	}
	if len(shown) > 0 {
		p.First = shown[0]
	}
	for _, gravity := range judge.Gravities() {
		group := pageGroup{Gravity: gravity, Address: taken.add(p.Address + "/" + string(gravity))}
		group.Findings = slices.DeleteFunc(slices.Clone(shown), func(f *pageFinding) bool { return f.Gravity != gravity })
		if len(group.Findings) > 0 {
			group.Excuse = group.Findings[0].Excuse
		}
		p.Groups = append(p.Groups, group)
	}
}

// addVerdict keeps green for a pass of the whole suite, and red for lost data.
func (p *pagePort) addVerdict() {
	switch {
	case !p.Passed && p.First != nil && p.First.Excuse == "":
		p.Verdict, p.Tone = "fails", string(p.First.Gravity)
	case !p.Passed:
		p.Verdict, p.Tone, p.Obstacle = "fails", toneFail, obstacle(p.Report)
	case p.Totals.Known > 0:
		p.Verdict, p.Tone = "passes with known failures", toneQualified
	case p.Narrowed == nil || len(p.Narrowed) > 0:
		p.Verdict, p.Tone = "passes", toneQualified
	default:
		p.Verdict, p.Tone = "passes", tonePass
	}
	if len(p.Narrowed) > 0 {
		p.Verdict += " (narrowed)"
	}
}

func obstacle(r *judge.Report) string {
	var reasons []string
	for _, format := range r.Formats {
		if format.Layout != nil {
			reasons = append(reasons, "Its layout is not that of "+format.Format)
		}
	}
	reasons = append(reasons, r.Problems...)
	reasons = append(reasons, levelReasons(r, func(v judge.LevelVerdict) bool { return !v.State.Passes() && r.Requires(v.Level) })...)
	return safetext.Clip(cmp.Or(reasons...), 100)
}

func (p *pagePort) addLevels(format judge.FormatVerdict) {
	row := pageLevels{Format: format.Format}
	for _, v := range format.Levels {
		if v.State == judge.NotApplicable && v.LeftOut == 0 {
			continue
		}
		cell := pageLevel{Level: v.Level, Text: strings.ToLower(levelCell(v)), Tone: toneQualified}
		switch {
		case v.State == judge.Fails:
			cell.Tone = toneFail
		case v.State == judge.Holds && v.LeftOut == 0:
			cell.Tone = tonePass
		}
		if !p.Requires(v.Level) {
			cell.Text += " (not required)"
		}
		row.Cells = append(row.Cells, cell)
	}
	if slices.ContainsFunc(format.Levels, func(v judge.LevelVerdict) bool { return v.State != judge.NotApplicable }) {
		p.Levels = append(p.Levels, row)
	}
}

// gravest is empty for a port without findings. Those that do not fail the run count too.
func (p *pagePort) gravest() judge.Gravity {
	for _, group := range p.Groups {
		if len(group.Findings) > 0 {
			return group.Gravity
		}
	}
	return ""
}

// rank orders ports from the gravest fault to a plain pass.
func (p *pagePort) rank() int {
	gravities := judge.Gravities()
	if at := slices.Index(gravities, judge.Gravity(p.Tone)); at >= 0 {
		return at
	}
	return len(gravities) + slices.Index([]string{toneFail, toneQualified, tonePass}, p.Tone)
}
