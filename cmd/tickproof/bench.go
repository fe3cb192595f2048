package main

import (
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/tickproof/tickproof/conformance"
	"github.com/tickproof/tickproof/internal/bench"
	"github.com/tickproof/tickproof/internal/csvimport"
	"github.com/tickproof/tickproof/internal/port"
	"github.com/tickproof/tickproof/internal/safetext"
)

const (
	defaultScenarioRows = 1_000_000
	mostScenarioRows    = 1 << 24
	mostRounds          = 10_000
	// One call takes a whole column, so a port gets longer than in other commands.
	benchTimeout = 2 * time.Minute
)

var benchPrinters = map[string]func(*bench.Report, io.Writer) error{
	"table":    (*bench.Report).WriteTerminal,
	"markdown": (*bench.Report).WriteMarkdown,
	"json":     (*bench.Report).WriteJSON,
	"go":       (*bench.Report).WriteGo,
}

type benchFlags struct {
	port              portFlags
	ticks             *csvimport.Options
	n, block, repeat  int
	print, json, plot string
	baseline, against string
	threshold         float64
	scenarios         []string
}

func newBenchCommand() *cobra.Command {
	var f benchFlags
	cmd := &cobra.Command{
		Use:   "bench [flags] [TICKFILE...] [-- ADAPTER ARGS...]",
		Short: "Measure size, speed and memory, or gate a build on them",
		Long: "Measure size, speed and memory: of our codecs, or of a port beside them; on synthetic\n" +
			"data, or on tick files. Every round trip is checked before a figure is printed.",
		Example: "  tickproof bench\n" +
			"  tickproof bench quotes.csv.gz --plot quotes.svg\n" +
			"  tickproof bench --n 100000 --json baseline.json -- ./adapter\n" +
			"  tickproof bench --n 100000 --baseline baseline.json -- ./adapter",
		RunE: f.run,
	}
	f.port.register(cmd)
	f.port.timeout, cmd.Flag("timeout").DefValue = benchTimeout, benchTimeout.String()
	f.ticks = addTickFlags(cmd)
	flags := cmd.Flags()
	flags.IntVar(&f.n, "n", defaultScenarioRows, "`rows` of each scenario")
	addScenarioFlag(cmd, &f.scenarios)
	flags.IntVar(&f.block, "block", 0, "`values` to a block, in the column formats that have blocks (default 1024)")
	flags.IntVar(&f.repeat, "repeat", bench.DefaultRounds,
		"timed `rounds`; a confidence interval needs 6, and 0 gives sizes alone")
	flags.StringVar(&f.print, "print", "table", "`form` of standard output: table, markdown, json or go")
	flags.StringVar(&f.json, "json", "", "also write the report to this `file`, which can serve as a baseline")
	flags.StringVar(&f.plot, "plot", "", "draw size against speed in this .svg or .png `file`")
	flags.StringVar(&f.baseline, "baseline", "", "fail if larger or slower than the report in this `file`")
	flags.StringVar(&f.against, "against", "",
		"time the adapter that this `command` starts as an old build, and fail if larger or slower")
	flags.Float64Var(&f.threshold, "threshold", 100*bench.DefaultThreshold,
		"`percent` by which a gate lets calls take longer")
	return cmd
}

func (f *benchFlags) run(cmd *cobra.Command, args []string) error {
	paths, _ := splitArgs(cmd, args)
	if err := f.check(cmd, paths); err != nil {
		return err
	}
	options, err := f.options()
	if err != nil {
		return err
	}
	options.AnyProcessor = cmd.Flags().Changed("threshold")
	outputs, err := createOutputs(cmd, true, f.json, f.plot)
	defer outputs.discard()
	if err != nil {
		return err
	}
	measured, named, err := f.port.parse(cmd, args)
	if err != nil {
		return err
	}
	if named {
		if options.Port, err = startPort(cmd, measured); err != nil {
			return err
		}
		defer options.Port.Close()
	}
	if f.against != "" {
		if options.Old, err = f.openOld(cmd, measured); err != nil {
			return fmt.Errorf("--against: %w", err)
		}
		defer options.Old.Close()
	}
	inputs, notes, err := f.inputs(cmd, paths, options)
	if err != nil {
		return err
	}
	report, err := bench.Run(cmd.Context(), inputs, options)
	if err != nil {
		return errors.Join(err, errors.New(strings.Join(notes, "\n")))
	}
	report.Notes = notes
	for _, gate := range report.Gates {
		if slices.ContainsFunc(gate.Failures, func(f bench.Finding) bool { return f.What == bench.OtherProcessor }) {
			gate.Notes = append(gate.Notes, "store the baseline on this kind of machine, or time the old build "+
				"with --against; --threshold PERCENT compares the speeds all the same")
		}
	}
	return f.deliver(cmd.OutOrStdout(), outputs, report)
}

// check refuses what it can before the long work begins.
func (f *benchFlags) check(cmd *cobra.Command, paths []string) error {
	changed := cmd.Flags().Changed
	if err := refuseEmpty(cmd, "json", "plot", "baseline", "against"); err != nil {
		return err
	}
	if err := checkAmounts(cmd, f.n, f.repeat, paths); err != nil {
		return err
	}
	byFiles := changed("outputs")
	switch {
	case changed("block") && f.block < 1:
		return errors.New("--block takes 1 or more")
	case !(f.threshold >= 0) || math.IsInf(f.threshold, 0):
		return errors.New("--threshold takes a percentage of 0 or more")
	case benchPrinters[strings.ToLower(f.print)] == nil:
		return errors.New("--print takes table, markdown, json or go")
	case f.plot != "" && !slices.Contains(bench.PlotKinds, f.plotKind()):
		return errors.New("--plot takes a file whose name ends in .svg or .png")
	case f.plot != "" && (f.repeat == 0 || byFiles):
		return errors.New("--plot needs speeds, and this run has sizes alone")
	case f.plot != "" && filepath.Clean(f.plot) == filepath.Clean(f.json):
		return errors.New("--json and --plot name the same file")
	case changed("threshold") && f.baseline == "" && f.against == "":
		return errors.New("--threshold needs --baseline or --against")
	case byFiles && (len(paths) > 0 || changed("n") || changed("block") || changed("scenario")):
		return errors.New("--outputs has results for the exported cases only, so it takes no tick file, --n, --scenario or --block")
	case f.against != "" && (byFiles || changed("encode-cmd") || changed("decode-cmd")):
		return errors.New("--against compares two adapters; for commands and files, use --json and then --baseline")
	}
	return refuseOverwriting(append([]string{f.baseline}, paths...), f.json, f.plot)
}

func addScenarioFlag(cmd *cobra.Command, names *[]string) {
	cmd.Flags().StringSliceVar(names, "scenario", nil, "only the synthetic data of this `scenario`; may be repeated")
}

// checkAmounts checks the flags that say how much is measured.
func checkAmounts(cmd *cobra.Command, rows, rounds int, paths []string) error {
	changed := cmd.Flags().Changed
	scenarios, _ := cmd.Flags().GetStringSlice("scenario")
	switch {
	case rows < 1 || rows > mostScenarioRows:
		return fmt.Errorf("--n takes 1 to %d", mostScenarioRows)
	case changed("n") && len(paths) > 0:
		return errors.New("--n is for the scenarios; a tick file is measured whole")
	case changed("scenario") && len(paths) > 0:
		return errors.New("--scenario narrows the synthetic data, which tick files replace")
	case changed("scenario") && len(scenarios) == 0:
		return errors.New("--scenario is empty")
	case rounds < 0 || rounds > mostRounds:
		return fmt.Errorf("--repeat takes 0 to %d", mostRounds)
	}
	return nil
}

func refuseOverwriting(inputs []string, outputs ...string) error {
	for _, path := range outputs {
		existing, _ := os.Stat(path) // SameFile takes nil
		for _, input := range inputs {
			if info, err := os.Stat(input); err == nil && os.SameFile(info, existing) {
				return fmt.Errorf("%s is an input of this run, and would be overwritten", path)
			}
		}
	}
	return nil
}

func (f *benchFlags) plotKind() string {
	return strings.ToLower(strings.TrimPrefix(filepath.Ext(f.plot), "."))
}

func (f *benchFlags) options() (options bench.Options, err error) {
	f.print = strings.ToLower(f.print)
	options = bench.Options{
		Block: f.block, Rounds: f.repeat, Claims: f.port.withoutWayIn().AllClaims(),
		Costs: f.json != "" || f.print == "json", Threshold: f.threshold / 100,
	}
	if f.port.outputs != "" {
		options.Rounds = 0
	}
	if f.baseline != "" {
		if options.Baseline, err = bench.LoadBaseline(f.baseline); err != nil {
			return options, err
		}
	}
	options.Formats, err = f.port.formats()
	return options, err
}

func (f *benchFlags) openOld(cmd *cobra.Command, like conformance.Port) (port.Port, error) {
	words, err := safetext.Split(f.against)
	if err != nil {
		return nil, err
	}
	return startPort(cmd, conformance.Port{Program: words, Timeout: like.Timeout, Memory: like.Memory, Trace: like.Trace})
}

func startPort(cmd *cobra.Command, p conformance.Port) (port.Port, error) {
	open, err := p.Opener()
	if err != nil {
		return nil, err
	}
	return open(cmd.Context())
}

func (f *benchFlags) inputs(cmd *cobra.Command, paths []string, options bench.Options) ([]bench.Input, []string, error) {
	if f.port.outputs != "" {
		inputs, err := bench.Exported(cmd.Context(), options.Port, options.Claims)
		return inputs, nil, err
	}
	if len(paths) == 0 {
		tables, err := bench.SyntheticTables(f.n, options)
		if err != nil {
			return nil, nil, err
		}
		inputs, err := bench.OnlyScenarios(append(bench.Synthetic(f.n), tables...), f.scenarios)
		return inputs, nil, err
	}
	load := func(path string) (*csvimport.File, error) {
		return csvimport.Load(cmd.Context(), path, cmd.InOrStdin(), *f.ticks)
	}
	return bench.FromFiles(paths, load, options)
}

// deliver fills the files, and prints the report unless one of them takes its place.
func (f *benchFlags) deliver(stdout io.Writer, files outputFiles, report *bench.Report) (err error) {
	takesStdout := func(path string) bool { return files[path] != nil && files[path].IsStdout }
	if !takesStdout(f.json) && !takesStdout(f.plot) {
		err = benchPrinters[f.print](report, stdout)
	}
	plot := func(w io.Writer) error { return report.WritePlot(w, f.plotKind()) }
	err = errors.Join(err, files.fill(f.json, report.WriteJSON), files.fill(f.plot, plot))
	switch {
	case !report.Failed():
		return err
	case err != nil:
		return failure{err}
	}
	return errFailed
}
