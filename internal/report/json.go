package report

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/tickproof/tickproof/internal/judge"
	"github.com/tickproof/tickproof/spec"
)

// JSON writes the whole report, a case to a line, so that two reports diff well.
func JSON(w io.Writer, r *judge.Report, _ Style) error {
	head := *r
	head.Cases = []judge.Result{}
	text, err := json.MarshalIndent(head, "", " ")
	if err != nil {
		return err
	}
	fmt.Fprintf(w, "%s", printable(bytes.TrimSuffix(text, []byte("]\n}")))) // the cases are the last field
	separator := "\n"
	for _, c := range r.Cases {
		line, err := json.Marshal(c)
		if err != nil {
			return err
		}
		fmt.Fprintf(w, "%s%s", separator, printable(line))
		separator = ",\n"
	}
	_, err = fmt.Fprint(w, "\n ]\n}\n")
	return err
}

// printable escapes what JSON allows in a string and a terminal still acts on,
// such as C1 controls and changes of direction.
func printable(text []byte) []byte {
	out := make([]byte, 0, len(text))
	for _, r := range string(text) {
		if r == '\n' || strconv.IsPrint(r) {
			out = utf8.AppendRune(out, r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			out = fmt.Appendf(out, `\u%04x`, unit)
		}
	}
	return out
}

// ParseJSON reads what [JSON] wrote.
func ParseJSON(text []byte) (*judge.Report, error) {
	var r judge.Report
	if err := json.Unmarshal(text, &r); err != nil {
		return nil, fmt.Errorf("not a report in JSON from `tickproof run`: %w", err)
	}
	switch {
	case r.Schema == 0 || len(r.Formats) == 0 || len(r.Cases) == 0 && r.Fuzz == nil:
		return nil, errors.New("not a report in JSON from `tickproof run`: it has no schema, formats or cases")
	case r.Schema > judge.ReportSchema:
		return nil, fmt.Errorf("the report has schema %d, and this release reads up to %d", r.Schema, judge.ReportSchema)
	}
	for _, format := range r.Formats {
		if !slices.EqualFunc(format.Levels, spec.Levels(), func(v judge.LevelVerdict, level spec.Level) bool { return v.Level == level }) {
			return nil, fmt.Errorf("the report is damaged: %.40q does not have the levels %s", format.Format, judge.JoinLevels(spec.Levels()))
		}
	}
	if r.Findings == nil {
		r.CompleteFindings()
	}
	return &r, nil
}
