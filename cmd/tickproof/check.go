package main

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/csvimport"
	"github.com/tickproof/tickproof/internal/streamcheck"
	"github.com/tickproof/tickproof/spec"
)

func newCheckCommand() *cobra.Command {
	var input streamcheck.Input
	var anyEncoding bool
	cmd := &cobra.Command{
		Use:   "check FILE [--input TICKFILE]",
		Short: "Say whether a stream is valid and canonical, and holds given ticks",
		Long: "Say whether a stream is valid, whether it is what the document's encoder writes, and whether\n" +
			"it holds the ticks of --input, which is read as encode reads it. FILE or TICKFILE may be -.\n" +
			"The exit status is 1 if an answer is no.",
		Example: "  tickproof check eurusd.tkz --input eurusd.csv.gz\n" +
			"  tickproof check --format tickpack-price bid.bin --input eurusd.csv --columns bid\n" +
			"  tickproof check --format gorilla --count 120 block.bin",
		Args: cobra.ExactArgs(1),
	}
	open := addStoredFlags(cmd)
	flags := cmd.Flags()
	flags.StringVar(&input.Path, "input", "", "the tick `file` that the stream should hold")
	flags.BoolVar(&input.Unpack, "unpack", false, "compare with the text inside a gzip or zstd input, where the format stores bytes")
	flags.BoolVar(&anyEncoding, "allow-noncanonical", false, "let a valid stream pass although it is not canonical")
	ticks := addTickFlags(cmd)
	addDropColumnsFlag(cmd, ticks)

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		input.Stdin, input.Ticks = cmd.InOrStdin(), *ticks
		given := &input
		switch {
		case args[0] == "-" && input.Path == "-":
			return errors.New("the stream and --input cannot both be standard input")
		case flags.Changed("input"):
		case input.Unpack || input.Ticks != csvimport.Options{}:
			return errors.New("the flags about reading ticks go with --input")
		default:
			given = nil
		}
		file, err := open(args[0])
		if err != nil {
			return err
		}
		defer file.Close()
		v, err := file.Check(given)
		if err != nil {
			return err
		}
		v.Print(cmd.OutOrStdout())
		printRulesOf(cmd.OutOrStdout(), v.Valid, v.Canonical, v.Input)
		if v.Valid.Status == streamcheck.No || v.Input.Status == streamcheck.No || v.Canonical.Status == streamcheck.No && !anyEncoding {
			return errFailed
		}
		return nil
	}
	return cmd
}

// addStoredFlags gives a command the flags that say how to read a stream. The
// function that it returns opens one.
func addStoredFlags(cmd *cobra.Command) func(path string) (*streamcheck.File, error) {
	var o streamcheck.Options
	addFormatFlags(cmd, &o.Format, "the stream's `format`, if its first bytes do not say")
	cmd.Flags().IntVar(&o.Limit, "limit", 0, "the most `rows` to hold in memory (default: enough for whatever encode writes)")
	params := addCodecParamFlags(cmd, codec.Decode)
	return func(path string) (*streamcheck.File, error) {
		o.Params = params()
		return streamcheck.Open(cmd.Context(), path, cmd.InOrStdin(), o)
	}
}

func printRulesOf(w io.Writer, answers ...streamcheck.Answer) {
	for _, answer := range answers {
		if rule, ok := spec.FindRule(answer.Rule); ok {
			fmt.Fprintf(w, "\n%s: %s\n", rule.ID, rule.Sentence)
		}
	}
}
