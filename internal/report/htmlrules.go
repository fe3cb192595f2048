package report

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tickproof/tickproof/internal/judge"
)

// pageFormat says how the ports that ran a format stand with each of its rules.
type pageFormat struct {
	Name   string
	Rules  []pageRule
	Broken int
}

type pageRule struct {
	ID, Sentence string
	// Standings are in the order of their constants, and only those that some port has.
	Standings []pageStanding
}

type pageStanding struct {
	standing
	Ports []portLink
}

type portLink struct{ Title, Address string }

// standing is how a port did on a rule.
type standing int

const (
	breaks standing = iota
	failsItsCases
	keepsInPart
	keeps
	notJudged
)

func (s standing) Words() string {
	return [...]string{
		"Broken by", "Its cases fail for another reason in", "Kept, in the cases that ran, by", "Kept by", "Not judged for",
	}[s]
}

func (s standing) Tone() string {
	return [...]string{toneFail, toneQualified, toneQualified, tonePass, ""}[s]
}

// formatResults are one port's cases of one format, by id.
type formatResults struct {
	port  *pagePort
	cases map[string]*judge.Result
}

func rulesByFormat(ports []*pagePort) (formats []pageFormat) {
	results := map[string][]formatResults{}
	for _, port := range ports {
		byFormat := map[string]map[string]*judge.Result{}
		for _, row := range port.Levels {
			byFormat[row.Format] = map[string]*judge.Result{}
			results[row.Format] = append(results[row.Format], formatResults{port, byFormat[row.Format]})
		}
		for i, c := range port.Cases {
			if ofFormat := byFormat[c.Format]; ofFormat != nil {
				ofFormat[c.ID] = &port.Cases[i]
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(results)) {
		if format := newPageFormat(name, results[name]); len(format.Rules) > 0 {
			formats = append(formats, format)
		}
	}
	return formats
}

func newPageFormat(name string, ports []formatResults) pageFormat {
	// A failure cites the rule that it breaks, so other ports' reports may know better which cases are after a rule.
	casesOf, sentences := map[string]map[string]bool{}, map[string]string{}
	for _, results := range ports {
		for id, c := range results.cases {
			for _, rule := range c.Rules {
				if casesOf[rule] == nil {
					casesOf[rule] = map[string]bool{}
				}
				casesOf[rule][id] = results.port.Fuzz == nil
				sentences[rule] = cmp.Or(sentences[rule], results.port.Rules[rule].Sentence)
			}
		}
	}
	format := pageFormat{Name: name}
	for _, id := range slices.Sorted(maps.Keys(casesOf)) {
		rule := pageRule{ID: id, Sentence: sentences[id]}
		var links [notJudged + 1][]portLink
		for _, results := range ports {
			// A fuzzer's report lists only failures, so it says nothing of the other rules.
			if s, address := results.standingWith(id, casesOf[id]); s == breaks || results.port.Fuzz == nil {
				links[s] = append(links[s], portLink{results.port.Title, address})
			}
		}
		for s, ports := range links {
			if len(ports) > 0 {
				rule.Standings = append(rule.Standings, pageStanding{standing(s), ports})
			}
		}
		if len(links[breaks]) > 0 {
			format.Broken++
		}
		if len(rule.Standings) > 0 {
			format.Rules = append(format.Rules, rule)
		}
	}
	slices.SortStableFunc(format.Rules, func(a, b pageRule) int {
		return cmp.Compare(min(a.Standings[0].standing, keepsInPart), min(b.Standings[0].standing, keepsInPart))
	})
	return format
}

// standingWith takes the ids of a rule's cases, each with whether every port is given it, as a fuzzer's
// are not. If the port failed any, it also returns the address of a finding.
func (r formatResults) standingWith(rule string, ids map[string]bool) (_ standing, address string) {
	var breaking, failing []string
	passed, missed := 0, 0
	for id, givenToAll := range ids {
		switch c := r.cases[id]; {
		case c == nil && !givenToAll:
		case c == nil || c.Status == judge.Skip:
			missed++
		case !c.Failed():
			passed++
		case c.SameAs == "" && slices.Contains(c.Rules, rule):
			breaking = append(breaking, r.addressOf(c))
		default:
			failing = append(failing, r.addressOf(c))
		}
	}
	switch {
	case len(breaking) > 0:
		return breaks, slices.Min(breaking)
	case len(failing) > 0:
		return failsItsCases, slices.Min(failing)
	case passed == 0:
		return notJudged, ""
	case missed > 0:
		return keepsInPart, ""
	}
	return keeps, ""
}

func (r formatResults) addressOf(failure *judge.Result) string {
	if f := r.port.findings[cmp.Or(r.cases[failure.SameAs], failure).Finding]; f != nil {
		return f.Address
	}
	return r.port.Address
}
