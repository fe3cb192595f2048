package vectors

import (
	"fmt"
	"slices"

	"github.com/tickproof/tickproof/codec"
)

// Select returns the corpus's cases of some formats, or of all if none is
// named, that match the patterns. A pattern that matches nothing is an error.
func Select(formats []string, patterns Patterns) ([]*Case, error) {
	return selectWith(Load, formats, patterns)
}

// SelectIn is [Select] for the vectors that [ReadDir] finds at path.
func SelectIn(path string, formats []string, patterns Patterns) ([]*Case, error) {
	all, err := ReadDir(path)
	if err != nil {
		return nil, err
	}
	return selectWith(func(format string) ([]*Case, error) {
		cases := slices.DeleteFunc(slices.Clone(all), func(c *Case) bool { return c.Format != format })
		if len(cases) == 0 && len(formats) > 0 {
			return nil, fmt.Errorf("%s has no vectors for %s", path, format)
		}
		return cases, nil
	}, formats, patterns)
}

func selectWith(load func(format string) ([]*Case, error), formats []string, patterns Patterns) ([]*Case, error) {
	if len(formats) == 0 {
		formats = codec.Names(codec.All())
	}
	var selected []*Case
	var loaded []*codec.Format
	for _, name := range formats {
		f, err := codec.Lookup(name)
		if err != nil {
			return nil, err
		}
		if slices.Contains(loaded, f) {
			continue
		}
		loaded = append(loaded, f)
		cases, err := load(f.Name)
		if err != nil {
			return nil, err
		}
		selected = append(selected, slices.DeleteFunc(cases, func(c *Case) bool { return !c.Matches(patterns) })...)
	}
	for _, pattern := range patterns {
		if !slices.ContainsFunc(selected, func(c *Case) bool { return c.Matches(Patterns{pattern}) }) {
			return nil, fmt.Errorf("no case matches %q; ids look like FORMAT/CHECK/FAMILY/NAME, and * stands for anything", pattern)
		}
	}
	return selected, nil
}
