package main

import (
	"github.com/spf13/cobra"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/filecodec"
)

func newDecodeCommand() *cobra.Command {
	var d filecodec.Decoding
	cmd := &cobra.Command{
		Use:   "decode IN [-o OUT]",
		Short: "Turn a stream back into CSV",
		Long: "Turn a stream back into CSV that encode reads to the same bits. IN may be -.\n" +
			"The exit status is 1 if the stream is not valid, and then no file is written.",
		Example: "  tickproof decode eurusd.tkz -o eurusd.csv\n" +
			"  tickproof decode eurusd.tkz --from 2025-09-22 --to 2025-09-23T12:00\n" +
			"  tickproof decode trades.ticktable --columns price,size\n" +
			"  tickproof decode --format tickpack-price bid.bin -o bid.csv",
		Args: oneInput,
	}
	flags := cmd.Flags()
	addFormatFlags(cmd, &d.Format, "the stream's `format`, if its first bytes do not say")
	addOutputFlags(cmd, &d.Files, "-")
	flags.StringVar(&d.From, "from", "", "the first `time` to take from an archive: a date, a date and time (UTC unless it has a zone), or a number in the stream's unit")
	flags.StringVar(&d.To, "to", "", "the last `time` to take, itself included; a date alone includes its whole day")
	flags.StringVar(&d.TimeUnit, "time-unit", "", "`unit` (s, ms, us, ns) of --from and --to, or for the header where a format has none")
	flags.StringVar(&d.Columns, "columns", "", "the `names` of the columns to take from a table, with commas between")
	flags.BoolVar(&d.Salvage, "salvage", false, "decode the intact chunks of a damaged archive, and list what is lost")
	flags.IntVar(&d.Limit, "limit", 0, "the most `rows` to hold in memory (default: enough for whatever encode writes)")
	params := addCodecParamFlags(cmd, codec.Decode)

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		d.In, d.Stdin, d.Stdout, d.Params = args[0], cmd.InOrStdin(), cmd.OutOrStdout(), params()
		report, err := d.Run(cmd.Context())
		return printConversion(cmd, report, err)
	}
	return cmd
}
