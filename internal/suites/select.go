package suites

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tickproof/tickproof/internal/judge"
	"github.com/tickproof/tickproof/vectors"
)

// Select returns the cases of the named formats, or of all, that match the patterns.
// If path is not empty, they come from the vector files there. A pattern that
// matches nothing is an error. A table's example columns are taken only if it is named.
func Select(catalog judge.Catalog, path string, formats []string, patterns vectors.Patterns) ([]*vectors.Case, error) {
	chosen, err := catalog.Named(formats)
	var given, selected []*vectors.Case
	if err == nil && path != "" {
		given, err = vectors.ReadDir(path, catalog)
	}
	if err != nil {
		return nil, err
	}
	if len(formats) == 0 {
		chosen = catalog.Where(func(s *judge.Suite) bool { return path != "" || !lacksColumns(s) })
	}
	for _, suite := range chosen {
		cases, err := suite.CasesAmong(given)
		if err != nil {
			return nil, err
		}
		if len(cases) == 0 && len(formats) > 0 {
			return nil, fmt.Errorf("%s has no vectors for %s", cmp.Or(path, "the corpus"), suite.Format.Name)
		}
		selected = append(selected, cases...)
	}
	selected = slices.DeleteFunc(selected, func(c *vectors.Case) bool { return !c.Matches(patterns) })
	for _, pattern := range patterns {
		if !slices.ContainsFunc(selected, func(c *vectors.Case) bool { return c.Matches(vectors.Patterns{pattern}) }) {
			return nil, fmt.Errorf("no case matches %q; ids look like FORMAT/CHECK/FAMILY/NAME, and * stands for anything", pattern)
		}
	}
	return selected, nil
}
