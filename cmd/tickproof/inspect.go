package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/codec/codecerr"
	"github.com/tickproof/tickproof/internal/inspect"
	"github.com/tickproof/tickproof/internal/streamcheck"
	"github.com/tickproof/tickproof/internal/synthetic/futures"
	"github.com/tickproof/tickproof/internal/synthetic/scenario"
	"github.com/tickproof/tickproof/internal/vectorgen"
)

type inspectFlags struct {
	format       *codec.Format
	n, limit     int
	block, count int64
	all          bool
}

func newInspectCommand() *cobra.Command {
	var f inspectFlags
	cmd := &cobra.Command{
		Use:   "inspect FILE|SCENARIO",
		Short: "Show the blocks or chunks of a stream, or of a scenario's prices",
		Long: "Show the blocks or chunks of a stream, or of a scenario's prices or text once encoded.\n" +
			"FILE may be - for standard input. Write ./NAME for a file that is named like a scenario.\n\n" +
			"Scenarios: " + scenarioNames() + ".",
		Example: "  tickproof inspect precision-change --n 20000\n" +
			"  tickproof inspect prices.bin --format tickpack-price --all\n" +
			"  tickproof inspect eurusd.tkz",
		Args: cobra.ExactArgs(1),
		RunE: f.run,
	}
	flags := cmd.Flags()
	addFormatFlags(cmd, &f.format, "the stream's `format`, if its first bytes do not say")
	flags.IntVar(&f.n, "n", defaultScenarioRows, "`rows` of a scenario; one of text has a size of its own")
	flags.Int64Var(&f.block, codec.ParamBlock, 0, "`values` to a block of a scenario (default 1024), or bytes of its text")
	flags.Int64Var(&f.count, codec.ParamCount, 0, "`rows` in a stream that does not say so itself")
	flags.IntVar(&f.limit, "limit", codecerr.DefaultLimit, "the most `values` to decode")
	flags.BoolVar(&f.all, "all", false, "give every block a row, not only those where something changes")
	return cmd
}

func scenarioNames() string { return strings.Join(vectorgen.ScenarioNames(), ", ") }

func (f *inspectFlags) run(cmd *cobra.Command, args []string) error {
	params := codec.Params{}
	for name, value := range map[string]int64{codec.ParamBlock: f.block, codec.ParamCount: f.count, "limit": int64(f.limit)} {
		switch {
		case !cmd.Flags().Changed(name):
		case value < 0 || value == 0 && name != codec.ParamCount:
			return fmt.Errorf("--%s cannot be %d", name, value)
		case name != "limit":
			params = params.With(name, value)
		}
	}
	if f.n < 1 || f.n > mostScenarioRows {
		return fmt.Errorf("--n takes 1 to %d", mostScenarioRows)
	}
	report, err := f.inspect(cmd, args[0], params)
	if report != nil {
		err = errors.Join(err, report.Print(cmd.OutOrStdout()))
	}
	return rejectionFails(err)
}

func (f *inspectFlags) inspect(cmd *cobra.Command, name string, params codec.Params) (*inspect.Report, error) {
	options, rowsGiven := inspect.Options{Params: params, Limit: f.limit, EveryBlock: f.all}, cmd.Flags().Changed("n")
	if preset, err := futures.Lookup(name); err == nil {
		if rowsGiven {
			preset.Rows = f.n
		}
		return inspect.Text(preset, preset.Rows, f.format, options)
	}
	if market, err := scenario.Lookup(name); err == nil {
		return inspect.Prices(market, f.n, f.format, options)
	}
	if _, err := os.Stat(name); name != "-" && errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s is neither a file nor one of the scenarios %s", name, scenarioNames())
	}
	if rowsGiven || cmd.Flags().Changed(codec.ParamBlock) {
		return nil, errors.New("--n and --block are for a scenario; a file has its own")
	}
	file, err := streamcheck.Open(cmd.Context(), name, cmd.InOrStdin(), streamcheck.Options{Format: f.format, Params: params, Limit: f.limit})
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return file.Inspect(f.all)
}
