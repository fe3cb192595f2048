package main

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/filecodec"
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

var codecParamUsage = map[string]string{
	codec.ParamStart:  "the `time` in the block's header, in seconds; by default the first time, rounded down to two hours",
	codec.ParamBlock:  "the `size` of a block: values, or bytes of text",
	codec.ParamCount:  "the `rows` in a stream that does not say so itself",
	codec.ParamSymbol: "the instrument's `name`, at most 32 bytes",
	"digits":          "the instrument's `decimals`, for the header only",
	"chunk":           "`rows` to a chunk",
	"table_bits":      "`log2` of the size of the model's table, 16 to 26",
}

// addCodecParamFlags gives each parameter of the table a flag. The function that
// it returns collects those that were given.
func addCodecParamFlags(cmd *cobra.Command, op codec.Op) func() codec.Params {
	takers := map[string][]string{}
	for _, f := range codec.Implemented() {
		for _, param := range f.Params {
			if param.Op == op {
				takers[param.Name] = append(takers[param.Name], f.Name)
			}
		}
	}
	for name, formats := range takers {
		cmd.Flags().String(filecodec.FlagName(name), "", fmt.Sprintf("%s (%s)", cmp.Or(codecParamUsage[name], "a parameter of the format"), strings.Join(formats, ", ")))
	}
	return func() codec.Params {
		params := codec.Params{}
		for name := range takers {
			if flag := cmd.Flags().Lookup(filecodec.FlagName(name)); flag.Changed {
				params[name] = flag.Value.String()
			}
		}
		if symbol, given := params[codec.ParamSymbol]; given {
			params[codec.ParamSymbol] = url.PathEscape(symbol)
		}
		return params
	}
}

func printConversion(cmd *cobra.Command, report *filecodec.Report, err error) error {
	if errors.As(err, new(filecodec.Rejection)) {
		return failure{err}
	} else if err != nil {
		return err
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
