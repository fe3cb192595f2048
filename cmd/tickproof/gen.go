package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/conformance"
	"github.com/tickproof/tickproof/internal/claims"
	"github.com/tickproof/tickproof/internal/csvimport"
	"github.com/tickproof/tickproof/internal/port/files"
	"github.com/tickproof/tickproof/internal/safetext"
	"github.com/tickproof/tickproof/internal/suites"
	"github.com/tickproof/tickproof/internal/vectorgen"
	"github.com/tickproof/tickproof/vectors"
)

type genFlags struct {
	port        portFlags
	sources     vectorgen.Sources
	seed        uint64
	ticks       *csvimport.Options
	params      func() codec.Params
	out, record string
	options     conformance.Options
}

func newGenCommand() *cobra.Command {
	var f genFlags
	cmd := &cobra.Command{
		Use:   "gen [flags] [TICKFILE...] [-- ADAPTER ARGS...]",
		Short: "Make new vectors, or record a codec's streams as vectors",
		Long: "With -o, make vectors in the export's form from scenarios, a seed or tick files.\n" +
			"With --record, keep the streams that a codec writes for those inputs, or else for the corpus's.\n" +
			"Either way, `tickproof run --vectors DIR` then holds a port to them.\n\n" +
			"Scenarios: " + strings.Join(vectorgen.ScenarioNames(), ", ") + ".",
		Example: `  tickproof gen --scenario fx-0.00001 --format tickpack-price -o mine
  tickproof gen --seed 7 --count 500 -o mine
  tickproof gen eurusd.csv.gz --format tkz -o mine
  tickproof gen trades.csv --format any-table --claim columns=at:time,price:i32,size:u32 --price-scale 2 -o mine
  tickproof gen --record release-1 -- ./my-adapter
  tickproof gen --record original ticks.csv --format any-csv --encode-cmd 'gzip -nc' --decode-cmd 'gzip -dc'`,
		RunE: f.run,
	}
	f.port.register(cmd)
	f.ticks, f.params = addTickFlags(cmd), addCodecParamFlags(cmd, codec.Encode)
	flags := cmd.Flags()
	flags.StringVarP(&f.out, "output", "o", "", "write new vectors to this `folder`")
	flags.StringVar(&f.record, "record", "", "write a port's streams to this `folder`, as vectors")
	flags.StringSliceVar(&f.sources.Scenarios, "scenario", nil, "take this `scenario`; may be repeated")
	flags.IntVar(&f.sources.N, "n", 10_000, "rows of each scenario")
	flags.Uint64Var(&f.seed, "seed", 0, "take the fuzzer's cases of this seed; with --scenario, another walk")
	flags.IntVar(&f.sources.Count, "count", 100, "cases to draw from the seed for each format")
	flags.IntVar(&f.sources.Rows, "rows", 50_000, "most rows, or lines of text, in one case; longer data is split")
	flags.StringVar(&f.options.Vectors, "vectors", "", "with --record, take the inputs in this `folder` instead of the corpus's")
	flags.StringArrayVar(&f.options.Cases, "case", nil, "with --record, only cases that match this `pattern`")
	flags.BoolVar(&f.options.KeepGoing, "keep-going", false, "with --record, try every input, however long the failures take")
	return cmd
}

func (f *genFlags) run(cmd *cobra.Command, args []string) error {
	recorded, hasPort, err := f.port.parse(cmd, args)
	if err != nil {
		return err
	}
	paths, _ := splitArgs(cmd, args)
	if err := f.check(cmd, hasPort, len(paths) > 0); err != nil {
		return err
	}
	if f.sources.Params = f.params(); cmd.Flags().Changed("seed") {
		f.sources.Seed = &f.seed
	}
	for _, path := range paths {
		file, err := csvimport.Load(cmd.Context(), path, cmd.InOrStdin(), *f.ticks)
		if err != nil {
			return err
		}
		f.sources.Files = append(f.sources.Files, file)
	}
	if f.record != "" {
		return f.recordPort(cmd, recorded)
	}
	catalog, err := suites.WithColumns(recorded.Catalog(), recorded.AllClaims())
	if err != nil {
		return err
	}
	if f.sources.Claims, err = claims.New(nil, recorded.AllClaims(), catalog.Names()); err != nil {
		return err
	}
	made, err := f.sources.Make(cmd.Context(), catalog, recorded.Formats)
	if err != nil {
		return err
	}
	printGenNotes(cmd, made.Notes)
	if err := files.ExportWithVectors(f.out, made.Cases, catalog); err != nil {
		return err
	}
	printWritten(cmd, f.out, made.Cases)
	return nil
}

// check refuses flags that would have no effect.
func (f *genFlags) check(cmd *cobra.Command, hasPort, hasFiles bool) error {
	given := func(names ...string) bool { return slices.ContainsFunc(names, cmd.Flags().Changed) }
	hasData := hasFiles || len(f.sources.Scenarios) > 0
	hasSource := hasData || given("seed")
	switch {
	case (f.out == "") == (f.record == ""):
		return errors.New("give one of: -o DIR for new vectors, or --record DIR for a codec's streams")
	case f.record != "" && !hasPort:
		return errors.New("--record needs a codec: an adapter after --, --encode-cmd and --decode-cmd, or --outputs")
	case f.out != "" && (hasPort || given("vectors", "case")):
		return errors.New("a port, --vectors and --case go with --record DIR, not with -o")
	case f.out != "" && !hasSource:
		return errors.New("name what to make vectors from: --scenario NAME, --seed N or a tick file")
	case hasSource && given("vectors"):
		return errors.New("--vectors names the inputs, so it takes no scenario, seed or tick file")
	case hasSource && given("outputs"):
		return errors.New("a port that works through files needs its inputs first: write them with -o DIR, and record with --vectors DIR --outputs DIR")
	case f.sources.N < 1 || f.sources.N > vectors.MaxRows:
		return fmt.Errorf("--n must be from 1 to %d", vectors.MaxRows)
	case f.sources.Rows < 1 || f.sources.Rows > vectors.MaxRows:
		return fmt.Errorf("--rows must be from 1 to %d", vectors.MaxRows)
	case f.sources.Count < 1 || f.sources.Count > vectorgen.MaxCount:
		return fmt.Errorf("--count must be from 1 to %d", vectorgen.MaxCount)
	case given("n") && len(f.sources.Scenarios) == 0:
		return errors.New("--n goes with --scenario")
	case given("count") && (!given("seed") || len(f.sources.Scenarios) > 0):
		return errors.New("--count goes with --seed alone; a scenario takes --n")
	case !hasData && (given("rows") || len(f.params()) > 0):
		return errors.New("--rows and the parameters of formats go with a scenario or a tick file")
	}
	return refuseEmpty(cmd, "vectors")
}

func (f *genFlags) recordPort(cmd *cobra.Command, recorded conformance.Port) error {
	closeBar := f.port.showProgress("recording", &f.options)
	target, options, err := conformance.Prepare(cmd.Context(), recorded, f.options)
	if err != nil {
		return err
	}
	defer target.Port.Close()
	recording, err := f.sources.Record(cmd.Context(), target, options)
	closeBar()
	if err != nil {
		return err
	}
	printGenNotes(cmd, recording.Notes)
	switch {
	case recording.GaveUp:
		return failure{errors.New("nothing was written: the codec's failures took too long; --keep-going waits for them, and --claim narrows its inputs")}
	case len(recording.Cases) == 0 && recording.LeftOut == 0:
		return errors.New("nothing to record: none of the chosen cases is an input to encode")
	case len(recording.Cases) == 0:
		return failure{errors.New("nothing was written: every input was left out; `tickproof run` shows the codec's failures in full")}
	}
	if err := vectors.WriteDir(f.record, recording.Cases, target.Catalog); err != nil {
		return err
	}
	printWritten(cmd, f.record, recording.Cases)
	return nil
}

func printGenNotes(cmd *cobra.Command, notes []string) {
	for _, note := range notes {
		fmt.Fprintln(cmd.OutOrStdout(), "note:", safetext.Line(note))
	}
}
