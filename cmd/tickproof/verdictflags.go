package main

import (
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tickproof/tickproof/internal/judge"
	"github.com/tickproof/tickproof/spec"
)

// verdictFlags say what a port must do to pass.
type verdictFlags struct {
	require    []string
	allowSkips bool
}

func (v *verdictFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringSliceVar(&v.require, "require", strings.Split(judge.JoinLevels(spec.Levels()), ","), "`levels` that must hold")
	flags.BoolVar(&v.allowSkips, "allow-skips", false, "pass although the port answers unsupported, or leaves results out")
}

func (v *verdictFlags) levels() (levels []spec.Level, err error) {
	for _, name := range v.require {
		level := spec.Level(strings.ToLower(strings.TrimSpace(name)))
		if !slices.Contains(levels, level) {
			levels = append(levels, level)
		}
	}
	if len(levels) == 0 {
		return nil, errors.New("--require needs a level")
	}
	return levels, nil
}

func verdictError(result *judge.Report) error {
	if result.Passed {
		return nil
	}
	return errFailed
}
