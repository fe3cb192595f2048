package report

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/internal/judge"
	"github.com/tickproof/tickproof/internal/safetext"
)

// A page lists the smallest cases of a finding, and has the evidence of the first few. The JSON report has all.
const (
	casesListed       = 60
	casesWithEvidence = 3
)

// findingDetails is what page/page.js shows when a finding is opened.
type findingDetails struct {
	Rules         []ruleDetails `json:"rules"`
	Remarks       []string      `json:"remarks,omitempty"`
	Observed      []string      `json:"observed,omitempty"`
	Commands      []pageCommand `json:"commands"`
	CommandRemark string        `json:"commandRemark,omitempty"`
	Shrunk        bool          `json:"shrunk,omitempty"`
	Smallest      caseDetails   `json:"smallest"`
	Cases         []caseDetails `json:"cases,omitempty"`
	Unlisted      int           `json:"unlisted,omitempty"`
}

type ruleDetails struct {
	ID       string `json:"id"`
	Sentence string `json:"sentence"`
}

type pageCommand struct {
	Purpose string `json:"purpose"`
	Line    string `json:"line"`
}

type caseDetails struct {
	ID       string          `json:"id"`
	Cause    judge.Cause     `json:"cause"`
	Message  string          `json:"message"`
	Evidence *judge.Evidence `json:"evidence,omitempty"`
	Requests []string        `json:"requests,omitempty"`
}

func detailsOf(r *judge.Report, f *judge.Finding) findingDetails {
	d := findingDetails{Commands: commandsOf(r, f), Shrunk: f.Shrunk, Smallest: caseDetailsOf(&f.Smallest, true)}
	rules := []string{f.Rule}
	if f.Smallest.Cause.Faulted() {
		rules = slices.Compact(slices.Concat(f.Smallest.Rules, rules))
	}
	for _, id := range rules {
		d.Rules = append(d.Rules, ruleDetails{id, r.Rules[id].Sentence})
	}
	d.Remarks, d.Observed = []string{f.Common}, f.Observed
	if f.Message == f.Smallest.Message && len(f.Message) <= briefLimit {
		d.Smallest.Message = "" // it is the finding's heading
	}
	if f.Message != f.Smallest.Message && len(f.Message) > briefLimit {
		d.Remarks = append(d.Remarks, f.Message)
	}
	if f.Claim != "" {
		d.Remarks = append(d.Remarks, "The claim that would accept this: "+f.Claim)
	}
	if r.EnvironmentLeftOut {
		d.CommandRemark = environmentRemark
	}
	if failures := r.CasesOf(f); len(failures) > 1 {
		d.Unlisted = max(0, len(failures)-casesListed)
		for i, failure := range failures[:len(failures)-d.Unlisted] {
			d.Cases = append(d.Cases, caseDetailsOf(failure, i < casesWithEvidence))
		}
	}
	return d
}

func caseDetailsOf(failure *judge.Result, inFull bool) caseDetails {
	d := caseDetails{ID: failure.ID, Cause: failure.Cause, Message: failure.Message}
	if !inFull {
		return d
	}
	d.Evidence, d.Requests = failure.Evidence, failure.Requests
	if e := d.Evidence; e != nil && e.Difference != nil && e.Difference.Field != "" {
		d.Message = strings.TrimSuffix(d.Message, "; "+e.Difference.String()) // it is shown apart
	}
	return d
}

// commandsOf returns the commands that show a finding again.
func commandsOf(r *judge.Report, f *judge.Finding) (commands []pageCommand) {
	add := func(purpose string, words ...string) {
		commands = append(commands, pageCommand{purpose, safetext.Command(words...)})
	}
	const yours = "The report does not hold the port's command. Put it in place of ADAPTER"
	switch {
	case len(f.Rerun) > 0:
		add("Run it again", f.Rerun...)
	case f.Smallest.Vector != "":
		add(yours, "tickproof", "run", "--vectors", f.Smallest.Vector, "--", "ADAPTER")
	case r.Fuzz != nil:
		add(yours, "tickproof", "fuzz", "--seed", fmt.Sprint(r.Fuzz.Seed), "--cases", fmt.Sprint(r.Fuzz.Cases), "--", "ADAPTER")
	default:
		add(yours, "tickproof", "run", "--case", f.Smallest.ID, "--", "ADAPTER")
	}
	// Whoever is sent the page does not have the file that the fuzzer saved.
	if r.Fuzz != nil && f.Smallest.Vector != "" && len(r.Rerun) > 0 {
		add("Without that file, repeat the search", r.Rerun...)
	}
	return commands
}

// pack returns JSON under gzip and base64, which is small, and costs a browser nothing until it is opened.
func pack(value any) (string, error) {
	var packed bytes.Buffer
	zipper := gzip.NewWriter(&packed)
	err := errors.Join(json.NewEncoder(zipper).Encode(value), zipper.Close())
	// Of this alphabet, html/template escapes nothing.
	return base64.URLEncoding.EncodeToString(packed.Bytes()), err
}
