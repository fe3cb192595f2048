package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/codec/codecerr"
	"github.com/tickproof/tickproof/internal/filecodec"
	"github.com/tickproof/tickproof/internal/infile"
	"github.com/tickproof/tickproof/internal/safetext"
	"github.com/tickproof/tickproof/internal/synthetic/futures"
	"github.com/tickproof/tickproof/internal/synthetic/scenario"
	"github.com/tickproof/tickproof/internal/table"
	"github.com/tickproof/tickproof/internal/words"
)

func init() { subcommands = append(subcommands, newInspectCommand) }

type inspectFlags struct {
	format       string
	n            int
	block        int64
	count, limit int64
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
	flags.StringVar(&f.format, "format", "", "the stream's `format`, if its first bytes do not say")
	flags.IntVar(&f.n, "n", defaultScenarioRows, "`rows` of a scenario; one of text has a size of its own")
	flags.Int64Var(&f.block, codec.ParamBlock, 0, "`values` to a block of a scenario (default 1024), or bytes of its text")
	flags.Int64Var(&f.count, codec.ParamCount, 0, "`rows` in a stream that does not say so itself")
	flags.Int64Var(&f.limit, codec.ParamLimit, codecerr.DefaultLimit, "the most `values` to decode")
	flags.BoolVar(&f.all, "all", false, "give every block a row, not only those where something changes")
	return cmd
}

func scenarioNames() string {
	var names []string
	for _, s := range scenario.All() {
		names = append(names, s.Name)
	}
	for _, p := range futures.All() {
		names = append(names, p.Name)
	}
	return strings.Join(names, ", ")
}

func (f *inspectFlags) run(cmd *cobra.Command, args []string) (err error) {
	params := codec.Params{}
	for name, value := range map[string]int64{codec.ParamBlock: f.block, codec.ParamCount: f.count, codec.ParamLimit: f.limit} {
		if !cmd.Flags().Changed(name) {
			continue
		}
		if value < 0 || value == 0 && name != codec.ParamCount {
			return fmt.Errorf("--%s cannot be %d", name, value)
		}
		params = params.With(name, value)
	}
	if f.all {
		params[codec.ParamBlocks] = "all"
	}
	var format *codec.Format
	if f.format != "" {
		if format, err = codec.Lookup(f.format); err != nil {
			return err
		}
	}
	if f.n < 1 || f.n > mostScenarioRows {
		return fmt.Errorf("--n takes 1 to %d", mostScenarioRows)
	}
	if p, err := futures.Lookup(args[0]); err == nil {
		if cmd.Flags().Changed("n") {
			p.Rows = f.n
		}
		return inspectPreset(cmd.OutOrStdout(), p, format, params)
	}
	if s, err := scenario.Lookup(args[0]); err == nil {
		return f.inspectScenario(cmd.OutOrStdout(), s, format, params)
	}
	in, err := infile.Open(cmd.Context(), args[0], cmd.InOrStdin())
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s is neither a file nor one of the scenarios %s", args[0], scenarioNames())
	} else if err != nil {
		return err
	}
	defer in.Close()
	if cmd.Flags().Changed("n") || cmd.Flags().Changed(codec.ParamBlock) {
		return errors.New("--n and --block are for a scenario; a file has its own")
	}
	return f.inspectFile(cmd.OutOrStdout(), in, format, params)
}

func (f *inspectFlags) inspectScenario(w io.Writer, s scenario.Scenario, format *codec.Format, params codec.Params) error {
	fitting := slices.DeleteFunc(codec.All(), func(f *codec.Format) bool { return f.Kind != codec.Floats || f.Inspect == nil })
	if format == nil {
		format = fitting[slices.IndexFunc(fitting, func(f *codec.Format) bool { return f.PriceGrid })]
	}
	if !slices.Contains(fitting, format) {
		return fmt.Errorf("a scenario's prices can be inspected as %s", strings.Join(codec.Names(fitting), " or "))
	}
	inspection, err := inspectEncoded(s.Name, words.Wire(s.Generate(f.n).Price), format, params)
	if err != nil {
		return err
	}
	summary := fmt.Sprintf("%s: seed %d, %s, round-trip bit-exact", s.Name, s.Seed, strings.Join(inspection.Summary, ", "))
	inspection.Summary = []string{summary}
	return printInspection(w, inspection)
}

func inspectPreset(w io.Writer, p futures.Preset, format *codec.Format, params codec.Params) error {
	fitting := slices.DeleteFunc(codec.All(), func(f *codec.Format) bool { return f.Kind != codec.Text || f.Inspect == nil })
	if format = cmp.Or(format, fitting[0]); !slices.Contains(fitting, format) {
		return fmt.Errorf("a scenario's text can be inspected as %s", strings.Join(codec.Names(fitting), " or "))
	}
	inspection, err := inspectEncoded(p.Name, p.Generate(p.Rows), format, params)
	if err != nil {
		return err
	}
	inspection.Summary = slices.Insert(inspection.Summary, 0, fmt.Sprintf("%s: synthetic, seed %d, round-trip bit-exact", p.Name, p.Seed))
	return printInspection(w, inspection)
}

// inspectEncoded inspects the stream of some values, once they have come back from it.
func inspectEncoded(name string, values []byte, format *codec.Format, params codec.Params) (*codec.Inspection, error) {
	stream, err := format.Encode(nil, values, format.ParamsFor(codec.Encode, params))
	if err != nil {
		return nil, err
	}
	if back, err := format.Decode(nil, stream, nil, format.Kind.Rows(values)); err != nil || !bytes.Equal(back, values) {
		return nil, failure{errors.Join(fmt.Errorf("%s does not come back from %s", name, format.Name), err)}
	}
	return format.Inspect(sectionOf(stream), params)
}

func sectionOf(data []byte) *io.SectionReader {
	return io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))
}

func (f *inspectFlags) inspectFile(w io.Writer, in *infile.File, format *codec.Format, params codec.Params) error {
	head, err := in.Head(64)
	if err != nil {
		return err
	}
	format = cmp.Or(format, codec.Detect(head))
	inspectable := slices.DeleteFunc(codec.All(), func(f *codec.Format) bool { return f.Inspect == nil })
	names := strings.Join(codec.Names(inspectable), ", ")
	switch {
	case format == nil:
		return fmt.Errorf("the first bytes of %s name no format; give --format, one of %s", in.Name, names)
	case format.Inspect == nil:
		return fmt.Errorf("%s has no blocks to show; inspect takes %s", format.Name, names)
	case format.Takes(codec.Decode, codec.ParamCount) && params[codec.ParamCount] == "":
		return fmt.Errorf("a %s stream does not say how many rows it holds; give --count", format.Name)
	}
	if err := filecodec.ReadyStream(in, format, int(min(f.limit, math.MaxInt))); err != nil {
		return err
	}
	inspection, err := format.Inspect(in.Section, params)
	if inspection != nil {
		inspection.Summary = slices.Insert(inspection.Summary, 0, in.Name+": "+format.Name)
		if err := printInspection(w, inspection); err != nil {
			return err
		}
	}
	switch {
	case errors.Is(err, codecerr.ErrLimit):
		return fmt.Errorf("%s: %w; --limit raises it", in.Name, err)
	case errors.As(err, new(*codecerr.Error)):
		return failure{fmt.Errorf("%s: %w", in.Name, err)}
	}
	return err
}

func printInspection(w io.Writer, inspection *codec.Inspection) error {
	for _, line := range inspection.Summary {
		fmt.Fprintln(w, safetext.Line(line))
	}
	if len(inspection.Rows) > 0 {
		if err := (table.Table{Header: inspection.Header, Rows: inspection.Rows}).Terminal(w); err != nil {
			return err
		}
	}
	for _, line := range inspection.Notes {
		fmt.Fprintln(w, safetext.Line(line))
	}
	return nil
}
