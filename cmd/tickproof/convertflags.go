package main

import (
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/filecodec"
	"github.com/tickproof/tickproof/internal/inspect"
	"github.com/tickproof/tickproof/internal/safetext"
)

func oneInput(cmd *cobra.Command, args []string) error {
	if len(args) != 1 {
		return fmt.Errorf("name one input, or - for standard input: tickproof %s", cmd.Use)
	}
	return nil
}

func addOutputFlags(cmd *cobra.Command, files *filecodec.Files, fallback string) {
	cmd.Flags().StringVarP(&files.Out, "output", "o", fallback, "the `file` to write; - is standard output")
	cmd.Flags().BoolVar(&files.Force, "force", false, "replace an existing file")
}

// formatFlag is the flag that names one format. Its target stays nil if it is absent.
type formatFlag struct{ target **codec.Format }

func (formatFlag) String() string { return "" }
func (formatFlag) Type() string   { return "format" }

func (f formatFlag) Set(name string) (err error) {
	*f.target, err = codec.Lookup(name)
	return err
}

// addCodecParamFlags gives each parameter of the table a flag. The function that
// it returns collects those that were given.
func addCodecParamFlags(cmd *cobra.Command, op codec.Op) func() codec.Params {
	takers, help := map[string][]string{}, map[string]string{}
	for _, f := range codec.Implemented() {
		for _, param := range f.Params {
			// A table's columns and unit come from the tick file, under the flags that read it.
			if param.Op == op && param.Name != codec.ParamColumns && param.Name != codec.ParamUnit {
				takers[param.Name], help[param.Name] = append(takers[param.Name], f.Name), param.Help
			}
		}
	}
	for name, formats := range takers {
		cmd.Flags().String(string(filecodec.ParamOption(name)), "", fmt.Sprintf("%s (%s)", help[name], strings.Join(formats, ", ")))
	}
	return func() codec.Params {
		params := codec.Params{}
		for name := range takers {
			if flag := cmd.Flags().Lookup(string(filecodec.ParamOption(name))); flag.Changed {
				params[name] = flag.Value.String()
			}
		}
		if symbol, given := params[codec.ParamSymbol]; given {
			params[codec.ParamSymbol] = url.PathEscape(symbol)
		}
		return params
	}
}

// rejectionFails gives the error for an invalid stream the exit status 1.
func rejectionFails(err error) error {
	if errors.As(err, new(filecodec.Rejection)) || errors.Is(err, inspect.ErrRoundTrip) {
		return failure{err}
	}
	return err
}

func printConversion(cmd *cobra.Command, report *filecodec.Report, err error) error {
	if err != nil {
		return rejectionFails(err)
	}
	w := cmd.OutOrStdout()
	if report.UsedStdout {
		w = cmd.ErrOrStderr()
	}
	for _, line := range report.Lines {
		fmt.Fprintln(w, safetext.Line(line))
	}
	return nil
}
