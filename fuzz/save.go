package fuzz

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/internal/judge"
	"github.com/tickproof/tickproof/vectors"
)

// list puts the findings in the report, and saves each to a file of its own.
func (c *campaign) list(findings []*finding) (err error) {
	for _, f := range findings {
		cases := f.vectors(c.Seed)
		own := cases[len(cases)-1]
		f.result.ID = own.CheckID(f.check.Name)
		if f.history != nil && slices.ContainsFunc(cases, func(v *vectors.Case) bool { return v.Format != own.Format }) {
			f.result.Message += "; the requests span formats, so no vector file repeats them"
		} else if c.Folder != "" {
			path := filepath.Join(c.Folder, own.Format+"."+strings.TrimPrefix(own.Name, "fuzz/")+".json")
			failed := vectors.WriteFile(path, cases, c.catalog)
			if err = errors.Join(err, failed); failed == nil {
				f.result.Vector = path
			}
		}
		c.report.Cases = append(c.report.Cases, *f.result)
	}
	slices.SortFunc(c.report.Cases, func(a, b judge.Result) int { return cmp.Compare(a.ID, b.ID) })
	return err
}

// vectors returns the finding's history and then its case. They are named by the
// rule and their content, so that the findings of many runs can share a folder.
func (f *finding) vectors(seed uint64) (cases []*vectors.Case) {
	if f.history != nil {
		cases = slices.Clone(f.history.Before)
	}
	cases = append(cases, f.c)
	hash := sha256.New()
	for _, v := range cases {
		fmt.Fprintf(hash, "%s %s %s %v %x %x\n", f.check.Name, v.Kind, v.Params, v.Cut, v.Values, v.Stream)
	}
	rule := f.result.Rules[len(f.result.Rules)-1]
	name := fmt.Sprintf("fuzz/%s-%x", strings.ToLower(rule), hash.Sum(nil)[:4])
	for i, v := range cases {
		named := *v
		named.Name, named.Note = fmt.Sprintf("%s-before-%d", name, i+1), ""
		if i == len(cases)-1 {
			named.Name, named.Note = name, fmt.Sprintf("Found by tickproof fuzz with seed %d.", seed)
			if len(named.Rules) == 0 {
				named.Rules = []string{rule}
			}
		}
		cases[i] = &named
	}
	return cases
}
