package report

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/tickproof/tickproof/conformance/judge"
)

// JSON writes the whole report, a case to a line, so that two reports diff well.
func JSON(w io.Writer, r *judge.Report, _ Style) error {
	head := *r
	head.Cases = []judge.Result{}
	text, err := json.MarshalIndent(head, "", " ")
	if err != nil {
		return err
	}
	fmt.Fprintf(w, "%s", bytes.TrimSuffix(text, []byte("]\n}"))) // the cases are the last field
	separator := "\n"
	for _, c := range r.Cases {
		line, err := json.Marshal(c)
		if err != nil {
			return err
		}
		fmt.Fprintf(w, "%s%s", separator, line)
		separator = ",\n"
	}
	_, err = fmt.Fprint(w, "\n ]\n}\n")
	return err
}

// ParseJSON reads what [JSON] wrote.
func ParseJSON(text []byte) (*judge.Report, error) {
	var r judge.Report
	if err := json.Unmarshal(text, &r); err != nil {
		return nil, fmt.Errorf("not a report of `tickproof run --json`: %w", err)
	}
	switch {
	case r.Schema == 0 || len(r.Formats) == 0 || len(r.Cases) == 0 && r.Fuzz == nil:
		return nil, errors.New("not a report of `tickproof run --json`: it has no schema, formats or cases")
	case r.Schema > judge.ReportSchema:
		return nil, fmt.Errorf("the report has schema %d, and this release reads up to %d", r.Schema, judge.ReportSchema)
	}
	return &r, nil
}
