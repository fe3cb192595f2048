package main

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tickproof/tickproof/internal/compare"
	"github.com/tickproof/tickproof/internal/comparison"
	"github.com/tickproof/tickproof/internal/csvimport"
	"github.com/tickproof/tickproof/internal/judge"
	"github.com/tickproof/tickproof/internal/report"
	"github.com/tickproof/tickproof/internal/safetext"
)

const (
	defaultCompareRows   = 50_000
	defaultCompareRounds = 3
)

type compareFlags struct {
	ports             []string
	ticks             *csvimport.Options
	options           compare.Options
	print, json, page string
	brief             bool
}

func newCompareCommand() *cobra.Command {
	var f compareFlags
	cmd := &cobra.Command{
		Use:   "compare --port COMMAND... [flags] [TICKFILE...]",
		Short: "Judge and measure several ports, in one table",
		Long: "Judge several ports, and measure them on the same pieces of the tick files or of synthetic data,\n" +
			"beside our own codecs and zstd. A port without a profile is probed first.\n\n" +
			"A port is an adapter's command, or the flags of `run` that choose a port, with --name for its row.\n" +
			"The status is 0 whatever the verdicts, and 1 if a port could not be judged.",
		Example: `  tickproof compare --port ./old-adapter --port 'java -jar new.jar' -o compare.html quotes.csv.gz
  tickproof compare --port '--name m3 --profile m3.json -- ./m3tsz' --print markdown
  tickproof compare --port "--name xz --format any-floats --encode-cmd xz --decode-cmd 'xz -d'"`,
		RunE: f.run,
	}
	f.ticks = addTickFlags(cmd)
	flags := cmd.Flags()
	flags.StringArrayVar(&f.ports, "port", nil, "a port: `[FLAGS --] ADAPTER ARGS...` in one pair of quotes; may be repeated")
	flags.IntVar(&f.options.Rows, "n", defaultCompareRows, "`rows` of each scenario")
	addScenarioFlag(cmd, &f.options.Scenarios)
	flags.IntVar(&f.options.Rounds, "repeat", defaultCompareRounds, "timed `rounds`; 0 gives sizes alone")
	flags.StringVar(&f.print, "print", "table", "`form` of standard output: table, markdown or json")
	flags.BoolVar(&f.brief, "brief", false, "print only the table, without the findings and the sizes on each file")
	flags.StringVar(&f.json, "json", "", "also write the comparison to this `file`, which report can show")
	flags.StringVarP(&f.page, "output", "o", "", "also write a page of HTML to this `file`")
	return cmd
}

func (f *compareFlags) run(cmd *cobra.Command, paths []string) error {
	if err := f.check(cmd, paths); err != nil {
		return err
	}
	var entrants []compare.Entrant
	for _, text := range f.ports {
		entrant, err := parseEntrant(text, cmd.ErrOrStderr())
		if err != nil {
			return fmt.Errorf("--port %s: %w", safetext.Command(text), err)
		}
		entrants = append(entrants, entrant)
	}
	outputs, err := createOutputs(cmd, true, f.json, f.page)
	defer outputs.discard()
	if err != nil {
		return err
	}
	f.options.Paths = paths
	f.options.Load = func(path string) (*csvimport.File, error) {
		return csvimport.Load(cmd.Context(), path, cmd.InOrStdin(), *f.ticks)
	}
	result, err := compare.Run(cmd.Context(), entrants, f.options)
	if err != nil {
		return err
	}

	writeJSON := func(w io.Writer) error { return report.ComparisonJSON(w, result) }
	if outputs["-"] == nil {
		err = writeBuffered(cmd.OutOrStdout(), map[string]func(io.Writer) error{
			"table":    func(w io.Writer) error { return result.WriteTerminal(w, !f.brief) },
			"markdown": func(w io.Writer) error { return result.WriteMarkdown(w, !f.brief) },
			"json":     writeJSON,
		}[f.print])
	}
	page := func(w io.Writer) error { return report.ComparisonHTML(w, result) }
	err = errors.Join(err, outputs.fill(f.json, writeJSON), outputs.fill(f.page, page))
	if err == nil && slices.ContainsFunc(result.Ports, func(p *comparison.Port) bool { return p.Failure != "" }) {
		return errFailed
	}
	return err
}

// check refuses what it can before the long work begins.
func (f *compareFlags) check(cmd *cobra.Command, paths []string) error {
	switch f.print = strings.ToLower(f.print); {
	case cmd.ArgsLenAtDash() >= 0:
		return errors.New("give each adapter with --port, its whole command in quotes")
	case len(f.ports) == 0:
		return errors.New("name a port with --port 'COMMAND'; `tickproof bench` measures our own codecs alone")
	case !slices.Contains([]string{"table", "markdown", "json"}, f.print):
		return errors.New("--print takes table, markdown or json")
	}
	return errors.Join(refuseEmpty(cmd, "json", "output"), checkAmounts(cmd, f.options.Rows, f.options.Rounds, paths),
		refuseOverwriting(paths, f.json, f.page))
}

// parseEntrant reads the text of a --port as `run` reads its command line.
func parseEntrant(text string, stderr io.Writer) (entrant compare.Entrant, err error) {
	words, err := safetext.Split(text)
	if err != nil {
		return entrant, err
	}
	if len(words) > 0 && !strings.HasPrefix(words[0], "-") {
		words = append([]string{"--"}, words...)
	}
	var f runFlags
	cmd := new(cobra.Command)
	cmd.SetErr(stderr)
	f.port.register(cmd)
	cmd.Flags().StringVar(&entrant.Name, "name", "", "")
	if err := cmd.Flags().Parse(words); err != nil {
		return entrant, err
	}
	args := cmd.Flags().Args()
	var named bool
	switch own, _ := splitArgs(cmd, args); {
	case len(own) > 0:
		return entrant, errors.New("put -- between the flags and the adapter")
	case cmd.Flag("outputs").Changed:
		return entrant, errors.New("a port that works through files cannot be given the data to compare on")
	}
	if entrant.Port, named, err = f.port.parse(cmd, args); err == nil && !named {
		err = errors.New("it names no adapter or command")
	}
	entrant.Command = text
	claims := f.port.claimWords()
	if shareable := f.port.commandWords(cmd, args, claims...); !slices.Equal(shareable, f.port.typedWords(cmd, args, claims...)) {
		entrant.Command = strings.TrimPrefix(safetext.Command(append(changedFlags(cmd, "format"), shareable[1:]...)...), "-- ")
	}
	entrant.Annotate = func(result *judge.Report, probedClaims []string) {
		f.port.claims = append(f.port.claims, probedClaims...)
		f.port.recordRerun(cmd, args, result, "run")
		for i, finding := range result.Findings {
			result.Findings[i].Rerun = f.rerunWords(cmd, args, &finding.Smallest)
		}
	}
	return entrant, err
}
