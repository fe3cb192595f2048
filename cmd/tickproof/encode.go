package main

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/conformance/convert"
	"github.com/tickproof/tickproof/internal/safetext"
)

func init() { subcommands = append(subcommands, newEncodeCommand) }

func newEncodeCommand() *cobra.Command {
	var e convert.Encoding
	var format string
	cmd := &cobra.Command{
		Use:   "encode --format F IN -o OUT",
		Short: "Compress a file of quotes or trades",
		Long: "Compress a file of quotes or trades: CSV, plain or under gzip or zstd. IN and OUT may be -.\n" +
			"Nothing is guessed and nothing is dropped: where the file leaves a doubt or does not fit the\n" +
			"format, encode stops and names the flag that settles it.\n\n" +
			"Formats: " + strings.Join(codec.Names(codec.Implemented()), ", ") + ".",
		Example: "  tickproof encode --format tkz eurusd.csv.gz -o eurusd.tkz --symbol EURUSD\n" +
			"  tickproof encode --format tkz today.csv -o eurusd.tkz --append\n" +
			"  tickproof encode --format tickpack-price --columns bid eurusd.csv -o bid.bin",
		Args: cobra.ExactArgs(1),
	}
	flags := cmd.Flags()
	flags.StringVar(&format, "format", "", "the `format` to write, unless OUT's extension is its name")
	addOutputFlags(cmd, &e.Files, "")
	flags.BoolVar(&e.Append, "append", false, "add the rows to an archive, or begin one")
	flags.BoolVar(&e.DropTorn, "drop-torn", false, "with --append, first remove a chunk that was cut short")
	flags.BoolVar(&e.Unpack, "unpack", false, "store the text inside a gzip or zstd file, where the format stores bytes")
	ticks := addTickFlags(cmd)
	addDropColumnsFlag(cmd, ticks)
	params := addCodecParamFlags(cmd, codec.Encode)

	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if e.Out == "" {
			return errors.New("name the output with -o FILE, or -o - for standard output")
		}
		if format != "" {
			e.Format, err = codec.Lookup(format)
		} else if e.Format, err = codec.Lookup(strings.TrimPrefix(filepath.Ext(e.Out), ".")); err != nil {
			err = fmt.Errorf("give --format, one of %s", strings.Join(codec.Names(codec.Implemented()), ", "))
		}
		if err != nil {
			return err
		}
		e.In, e.Stdin, e.Stdout, e.Ticks, e.Params = args[0], cmd.InOrStdin(), cmd.OutOrStdout(), *ticks, params()
		report, err := e.Run(cmd.Context())
		return printConversion(cmd, report, err)
	}
	return cmd
}

func addOutputFlags(cmd *cobra.Command, files *convert.Files, fallback string) {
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
		cmd.Flags().String(convert.FlagName(name), "", fmt.Sprintf("%s (%s)", cmp.Or(codecParamUsage[name], "a parameter of the format"), strings.Join(formats, ", ")))
	}
	return func() codec.Params {
		params := codec.Params{}
		for name := range takers {
			if flag := cmd.Flags().Lookup(convert.FlagName(name)); flag.Changed {
				params[name] = flag.Value.String()
			}
		}
		if symbol, given := params[codec.ParamSymbol]; given {
			params[codec.ParamSymbol] = url.PathEscape(symbol)
		}
		return params
	}
}

func printConversion(cmd *cobra.Command, report *convert.Report, err error) error {
	if errors.As(err, new(convert.Rejection)) {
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
