package streamcheck

import (
	"fmt"
	"io"

	"github.com/tickproof/tickproof/internal/safetext"
)

// Status is the answer to one question about a file. The greater is the worse.
type Status int

// The statuses.
const (
	NotAsked Status = iota
	Yes
	InPart // nothing is wrong as far as the document lets us see
	NotChecked
	No
)

func (s Status) String() string { return [...]string{"", "yes", "in part", "not checked", "no"}[s] }

// Answer is a status with its reason.
type Answer struct {
	Status Status
	Detail string
	Rule   string // the rule that is broken, or that makes a reservation
}

// lower takes another answer if that is worse, so the first of the worst stays.
func (a *Answer) lower(other Answer) {
	if other.Status > a.Status {
		*a = other
	}
}

func (a Answer) String() string {
	text := a.Status.String()
	if a.Detail != "" {
		text += ": " + safetext.Line(a.Detail)
	}
	if a.Rule != "" {
		text += " (" + a.Rule + ")"
	}
	return text
}

// Verdict is what a check has found.
type Verdict struct {
	// Title names the file, its format and its size.
	Title string
	// Input says whether the file holds the given ticks.
	Valid, Canonical, Input Answer
	Notes                   []string
}

// Print writes a line for each answer.
func (v *Verdict) Print(w io.Writer) {
	fmt.Fprintln(w, safetext.Line(v.Title))
	fmt.Fprintln(w, "valid       ", v.Valid)
	fmt.Fprintln(w, "canonical   ", v.Canonical)
	if v.Input.Status != NotAsked {
		fmt.Fprintln(w, "holds input ", v.Input)
	}
	for _, note := range v.Notes {
		fmt.Fprintln(w, "note:", safetext.Line(note))
	}
}
