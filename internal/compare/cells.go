package compare

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/internal/comparison"
	"github.com/tickproof/tickproof/internal/judge"
	"github.com/tickproof/tickproof/spec"
	"github.com/tickproof/tickproof/vectors"
)

var notJudged = comparison.Cell{Text: "not judged", Tone: comparison.Unknown}

// row starts a subject's row with the verdicts that its findings give.
func (s subject) row(name string, kind comparison.Kind) *comparison.Row {
	format, report := s.suite.Format.Name, s.result.Report
	row := &comparison.Row{Name: name, Kind: kind, Port: s.result.Name, Format: format, Results: []comparison.Result{}}
	verdict := report.Formats[slices.IndexFunc(report.Formats, func(v judge.FormatVerdict) bool { return v.Format == format })]
	if verdict.Layout != nil { // all its findings then have that one cause
		row.Changes = comparison.Cell{Text: "its bytes are not " + format + "'s", Tone: comparison.Bad}
		row.Refuses, row.Damage = notJudged, notJudged
		return row
	}
	var changed, refused, damaged []judge.Finding
	for _, f := range report.Findings {
		switch {
		case f.Format != format || f.Gravity == judge.NotCanonical:
		case f.Level == spec.Hardened:
			damaged = append(damaged, f)
		case f.Gravity == judge.DataChanged:
			changed = append(changed, f)
		default:
			refused = append(refused, f)
		}
	}
	level := func(level spec.Level) judge.LevelVerdict { return verdict.Levels[slices.Index(spec.Levels(), level)] }
	limits := s.suite.LimitsUnder(s.target.Claims)
	enforced, untested := limits.Phrases()
	if most := s.suite.Format.MaxRows; most > 0 && most < min(limits.MaxCount, vectors.MaxRows) {
		enforced = append(enforced, fmt.Sprint("over ", most, " rows"))
	}
	row.Changes = changes(changed, level(spec.Lossless), untested)
	row.Refuses = refuses(refused, level(spec.Lossless), enforced)
	row.Damage = damage(damaged, level(spec.Hardened), limits.PrefixCuts)
	return row
}

func cell(tone comparison.Tone, findings []judge.Finding, phrases ...string) comparison.Cell {
	c := comparison.Cell{Tone: tone}
	var distinct []string
	for _, phrase := range phrases {
		if !slices.Contains(distinct, phrase) {
			distinct = append(distinct, phrase)
		}
	}
	c.Text = strings.Join(distinct, "; ")
	for _, f := range findings {
		c.Findings = append(c.Findings, f.ID)
	}
	return c
}

func judged(level judge.LevelVerdict) bool {
	return level.State != judge.NotJudged && level.State != judge.NotApplicable
}

// usePhrases name the rules that only a further use of a codec can break.
var usePhrases = map[string]string{
	"PORT-APPEND": "when appending", "PORT-READS": "in partial reads", "PORT-REUSE": "when reused",
}

func changes(findings []judge.Finding, lossless judge.LevelVerdict, untested []string) comparison.Cell {
	var uses []string
	for _, f := range findings {
		if usePhrases[f.Rule] == "" {
			return cell(comparison.Bad, findings, "yes")
		}
		uses = append(uses, usePhrases[f.Rule])
	}
	switch {
	case len(uses) > 0:
		return cell(comparison.Bad, findings, uses...)
	case !judged(lossless):
		return notJudged
	case len(untested) > 0:
		return cell(comparison.Caution, nil, "no, but untested on "+strings.Join(untested, ", "))
	}
	return cell(comparison.Good, nil, "no")
}

var breakdownPhrases = map[judge.Cause]string{judge.Timeout: "hangs", judge.OutOfMemory: "runs out of memory"}

func breakdown(f judge.Finding) string {
	if phrase := breakdownPhrases[f.Cause]; phrase != "" {
		return phrase
	}
	return "crashes"
}

func refuses(findings []judge.Finding, lossless judge.LevelVerdict, enforced []string) comparison.Cell {
	phrases := slices.Clone(enforced)
	for _, f := range findings {
		switch f.Gravity {
		case judge.Breakdown:
			phrases = append(phrases, fmt.Sprint(breakdown(f), " on some valid input"))
		case judge.ValidRefused:
			phrases = append(phrases, "some valid input")
		default:
			phrases = append(phrases, "not all that it should")
		}
	}
	switch {
	case len(findings) > 0:
		return cell(comparison.Bad, findings, phrases...)
	case len(phrases) > 0:
		return cell(comparison.Caution, nil, phrases...)
	case !judged(lossless):
		return notJudged
	}
	return cell(comparison.Good, nil, "nothing")
}

func damage(findings []judge.Finding, hardened judge.LevelVerdict, givesPrefixes bool) comparison.Cell {
	var phrases []string
	tone := comparison.Caution
	for _, f := range findings {
		if f.Gravity == judge.Breakdown {
			phrases, tone = append(phrases, breakdown(f)), comparison.Bad
		} else {
			phrases = append(phrases, "accepts some")
		}
	}
	switch {
	case len(findings) > 0:
		return cell(tone, findings, phrases...)
	case hardened.State != judge.Holds: // if it fails, then for a fault that another cell shows
		return notJudged
	case givesPrefixes:
		return cell(comparison.Caution, nil, "gives the rows before a cut")
	}
	return cell(comparison.Good, nil, "rejects cuts")
}
