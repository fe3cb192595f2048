package bench

import (
	"fmt"
	"slices"
	"strings"
)

// OnlyScenarios returns the synthetic inputs of the named scenarios and presets, or all if there is no name.
func OnlyScenarios(inputs []Input, names []string) ([]Input, error) {
	var known []string
	for _, in := range inputs {
		if !slices.Contains(known, in.Data) {
			known = append(known, in.Data)
		}
	}
	among := func(list []string, name string) bool {
		return slices.ContainsFunc(list, func(other string) bool { return strings.EqualFold(other, name) })
	}
	for _, name := range names {
		if !among(known, name) {
			return nil, fmt.Errorf("no scenario %q has such rows; those that do are %s", name, strings.Join(known, ", "))
		}
	}
	return slices.DeleteFunc(inputs, func(in Input) bool { return len(names) > 0 && !among(names, in.Data) }), nil
}
