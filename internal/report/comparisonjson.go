package report

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/tickproof/tickproof/internal/comparison"
)

// ComparisonJSON writes a comparison, with each port's whole report as [JSON] writes it.
func ComparisonJSON(w io.Writer, c *comparison.Comparison) error {
	head := *c
	head.Ports = []*comparison.Port{}
	text, err := json.MarshalIndent(head, "", " ")
	if err != nil {
		return err
	}
	out := bytes.NewBuffer(printable(bytes.TrimSuffix(text, []byte("]\n}")))) // the ports are the last field
	for i, p := range c.Ports {
		bare := *p
		bare.Report = nil
		if text, err = json.Marshal(bare); err != nil {
			return err
		}
		fmt.Fprintf(out, "%s\n%s", ","[:min(i, 1)], printable(bytes.TrimSuffix(text, []byte("}"))))
		if p.Report != nil {
			out.WriteString(`,"report":`)
			if err := JSON(out, p.Report, Style{}); err != nil {
				return err
			}
		}
		out.WriteString("}")
	}
	out.WriteString("\n ]\n}\n")
	_, err = out.WriteTo(w)
	return err
}

// ParseComparison reads what [ComparisonJSON] wrote. It returns nil for text that is not meant as one.
func ParseComparison(text []byte) (*comparison.Comparison, error) {
	var head struct {
		Schema int `json:"compare_schema"`
		Ports  []struct{ Report json.RawMessage }
	}
	if _ = json.Unmarshal(text, &head); head.Schema == 0 {
		return nil, nil
	} else if head.Schema > comparison.Schema {
		return nil, fmt.Errorf("the comparison has schema %d, and this release reads up to %d", head.Schema, comparison.Schema)
	}
	var c comparison.Comparison
	err := json.Unmarshal(text, &c)
	if err == nil {
		err = checkComparison(&c)
	}
	for i := 0; err == nil && i < len(c.Ports); i++ {
		if c.Ports[i].Report != nil {
			c.Ports[i].Report, err = ParseJSON(head.Ports[i].Report)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("the comparison is damaged: %w", err)
	}
	return &c, nil
}

// checkComparison makes sure of what printing relies on.
func checkComparison(c *comparison.Comparison) error {
	if len(c.Ports) == 0 || slices.Contains(c.Ports, nil) || slices.Contains(c.Groups, nil) {
		return errors.New("a port or a group is missing")
	}
	for _, g := range c.Groups {
		for _, row := range g.Rows {
			if row == nil || len(row.Results) != len(g.Data) {
				return fmt.Errorf("a row of %.40q does not have a result for each input", g.Name)
			}
			if p := c.Port(row.Port); row.Port != "" && (p == nil || p.Report == nil) {
				return fmt.Errorf("the port %.40q has no report", row.Port)
			}
		}
	}
	return nil
}
