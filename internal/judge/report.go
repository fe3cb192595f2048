package judge

import (
	"slices"
	"strings"

	"github.com/tickproof/tickproof/internal/safetext"
	"github.com/tickproof/tickproof/internal/version"
	"github.com/tickproof/tickproof/spec"
)

// ReportSchema is the version of the JSON report.
const ReportSchema = 1

// Report is the outcome of a run, and the form of the JSON report.
type Report struct {
	Schema  int    `json:"schema"`
	Version string `json:"tickproof"`
	// Corpus is the corpus's version; empty where other vectors were judged.
	Corpus   string       `json:"corpus,omitempty"`
	Fuzz     *FuzzRun     `json:"fuzz,omitempty"`
	Port     PortInfo     `json:"port"`
	Required []spec.Level `json:"required"`
	Passed   bool         `json:"passed"`
	Totals   Counts       `json:"totals"`
	// Narrowed is empty for a full run, and nil in a report of 0.1.0, which did not say.
	Narrowed []Narrowing `json:"narrowed"`
	// Problems fail the run although no level does.
	Problems []string `json:"problems,omitempty"`
	Notes    []string `json:"notes,omitempty"`
	// Rerun are the words of a command that repeats the run. No command in a report sets an
	// environment variable; EnvironmentLeftOut says that the port's own did.
	Rerun              []string `json:"rerun,omitempty"`
	EnvironmentLeftOut bool     `json:"environment_left_out,omitempty"`
	// Probe are the words of a command that finds the limits or the layout that the failures point to.
	Probe   []string        `json:"probe,omitempty"`
	Formats []FormatVerdict `json:"formats"`
	// Rules are those that the cases cite, by id, so that a saved report can be shown
	// without its suites. A report of 0.1.0 has none; see [Report.AddRules].
	Rules map[string]ReportRule `json:"rules"`
	// Findings are the distinct faults, the gravest first. A report of 0.1.0 has none;
	// see [Report.CompleteFindings].
	Findings []Finding `json:"findings"`
	// Cases are sorted by id.
	Cases []Result `json:"cases"`
}

// ReportRule is a rule as a report holds it.
type ReportRule struct {
	Level    spec.Level `json:"level"`
	Sentence string     `json:"sentence"`
}

// AddRules copies from a catalog the rules that the cases cite and the report lacks.
func (r *Report) AddRules(catalog Catalog) {
	if r.Rules == nil {
		r.Rules = map[string]ReportRule{}
	}
	for _, c := range r.Cases {
		for _, id := range c.Rules {
			if _, held := r.Rules[id]; held {
				continue
			}
			if rule, ok := catalog.Rule(id); ok {
				r.Rules[id] = ReportRule{rule.Level, rule.Sentence}
			}
		}
	}
}

// Sentence returns a rule's id and sentence.
func (r *Report) Sentence(id string) string {
	if rule, ok := r.Rules[id]; ok {
		return id + ": " + rule.Sentence
	}
	return id
}

// FuzzRun describes a run on generated cases. Its report counts every check,
// and lists only the distinct failures.
type FuzzRun struct {
	Seed    uint64  `json:"seed,string"`
	Cases   int     `json:"cases"`
	Seconds float64 `json:"seconds"`
	// Interrupted runs may not have shrunk their last failure in full.
	Interrupted bool `json:"interrupted,omitempty"`
}

// NewReport starts the report on a port. No levels means that all are required.
func NewReport(target *Target, required []spec.Level) *Report {
	info := target.Port.Info()
	if len(required) == 0 {
		required = spec.Levels()
	}
	r := &Report{
		Schema:   ReportSchema,
		Version:  version.Number,
		Port:     PortInfo{Name: safetext.Clip(info.Name, 100), Version: safetext.Clip(info.Version, 100), Claims: target.Claims},
		Required: required,
		Narrowed: []Narrowing{},
		Notes:    target.unknownOffers(),
		Cases:    []Result{},
	}
	r.noteLevelsAndClaims(target)
	return r
}

// PortInfo is what the port said of itself, and the claims in force.
type PortInfo struct {
	Name    string            `json:"name"`
	Version string            `json:"version,omitempty"`
	Claims  map[string]string `json:"claims,omitempty"`
}

// find returns the result with an id, or nil.
func (r *Report) find(id string) *Result {
	i, found := slices.BinarySearchFunc(r.Cases, id, func(c Result, id string) int { return strings.Compare(c.ID, id) })
	if !found {
		return nil
	}
	return &r.Cases[i]
}

// EvidenceKept is how many failures of a finding keep their evidence. The others
// keep their message, which says where the difference is.
const EvidenceKept = 100

func (r *Report) trimEvidence() {
	for i := range r.Findings {
		failures := r.CasesOf(&r.Findings[i])
		for _, failure := range failures[min(EvidenceKept, len(failures)):] {
			failure.Evidence = nil
		}
	}
}
