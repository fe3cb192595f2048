package main

import (
	"errors"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/filecodec"
)

// encodeGCPercent is how much garbage encode allows, as a share of the memory in use.
const encodeGCPercent = 15

func newEncodeCommand() *cobra.Command {
	var e filecodec.Encoding
	cmd := &cobra.Command{
		Use:   "encode IN -o OUT",
		Short: "Compress a file of quotes or trades",
		Long: "Compress a file of quotes or trades: CSV, plain or under gzip or zstd. IN and OUT may be -.\n" +
			"Nothing is guessed and nothing is dropped: where the file leaves a doubt or does not fit the\n" +
			"format, encode stops and names the flag that settles it.\n\n" +
			"ticktable keeps every column of numbers or times, and has no place for text. To choose the\n" +
			"types yourself, give them as in --columns 'time_ms:time,price:f64,size:u32?'\n\n" +
			"Formats: " + strings.Join(codec.Names(append(codec.Implemented(), codec.Described()...)), ", ") + ".",
		Example: "  tickproof encode trades.csv -o trades.ticktable\n" +
			"  tickproof encode --format tkz eurusd.csv.gz -o eurusd.tkz --symbol EURUSD\n" +
			"  tickproof encode --format tkz today.csv -o eurusd.tkz --append\n" +
			"  tickproof encode --format tickpack-price --columns bid eurusd.csv -o bid.bin",
		Args: oneInput,
	}
	flags := cmd.Flags()
	addFormatFlags(cmd, &e.Format, "the `format` to write, unless OUT's extension is its name")
	addOutputFlags(cmd, &e.Files, "")
	flags.BoolVar(&e.Append, "append", false, "add the rows to an archive, or begin one")
	flags.BoolVar(&e.DropTorn, "drop-torn", false, "with --append, repeat an interrupted append: remove what it left unfinished, and add each row once")
	flags.BoolVar(&e.Unpack, "unpack", false, "store the text inside a gzip or zstd file, where the format stores bytes")
	flags.IntVar(&e.Limit, "limit", filecodec.DefaultRows, "the most `rows` to hold, for a format that is coded in memory")
	ticks := addTickFlags(cmd)
	addDropColumnsFlag(cmd, ticks)
	params := addCodecParamFlags(cmd, codec.Encode)

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if e.Out == "" {
			return errors.New("name the output with -o FILE, or -o - for standard output")
		}
		e.In, e.Stdin, e.Stdout, e.Ticks, e.Params = args[0], cmd.InOrStdin(), cmd.OutOrStdout(), *ticks, params()
		// Reading CSV leaves a little garbage beside the encoder's large tables. By default the
		// collector would let it grow as large as they are. They hold no pointers, so collecting is cheap.
		defer debug.SetGCPercent(debug.SetGCPercent(encodeGCPercent))
		report, err := e.Run(cmd.Context())
		return printConversion(cmd, report, err)
	}
	return cmd
}
