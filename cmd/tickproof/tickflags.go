package main

import (
	"strconv"

	"github.com/spf13/cobra"

	"github.com/tickproof/tickproof/internal/csvimport"
)

// addTickFlags gives a command the flags that settle how tick files are read.
// The options that it returns are filled in when the flags are parsed.
func addTickFlags(cmd *cobra.Command) *csvimport.Options {
	o := new(csvimport.Options)
	flags := cmd.Flags()
	flags.StringVar(&o.Columns, "columns", "", "the `columns` to read: names (time,ask), roles in order (time,bid,ask,-) or pairs (time=Stamp,price=4)")
	flags.StringVar(&o.TimeFormat, "time-format", "", "`order` of dates: dmy, mdy, ymd or a pattern such as DD/MM/YYYY; excel for day numbers")
	flags.StringVar(&o.TimeUnit, "time-unit", "", "`unit` of times that are numbers: s, ms, us or ns")
	flags.StringVar(&o.Zone, "zone", "", "`zone` of dates that carry none: an offset (+02:00) or an IANA name (Europe/Berlin)")
	flags.StringVar(&o.OnlySymbol, "only-symbol", "", "read only the rows of this `symbol`")
	flags.StringVar(&o.Decimal, "decimal", "", "decimal `mark`: point or comma")
	flags.StringVar(&o.Empty, "empty", "", "`meaning` of an empty cell: previous or nan")
	flags.StringVar(&o.PriceScale, "price-scale", "",
		"`decimals` of a price that go into a table's column of integers: with 2, 101.3 is 10130")
	addLossFlag(cmd, o, csvimport.LoseTime, "truncate-time", "round times down to the format's unit")
	addLossFlag(cmd, o, csvimport.LoseDigits, "round-digits", "round numbers that have more digits than a double keeps")
	return o
}

// addDropColumnsFlag is for commands that store or compare a file as a whole.
func addDropColumnsFlag(cmd *cobra.Command, o *csvimport.Options) {
	addLossFlag(cmd, o, csvimport.LoseColumns, "drop-columns", "leave out the columns that the format has no place for")
}

func addLossFlag(cmd *cobra.Command, o *csvimport.Options, loss csvimport.Loss, name, usage string) {
	cmd.Flags().VarPF(lossFlag{&o.Allow, loss}, name, "", usage).NoOptDefVal = "true"
}

// lossFlag is a boolean flag for one member of a set of losses.
type lossFlag struct {
	set  *csvimport.Loss
	loss csvimport.Loss
}

func (lossFlag) Type() string     { return "bool" }
func (lossFlag) IsBoolFlag() bool { return true }
func (f lossFlag) String() string { return strconv.FormatBool(*f.set&f.loss != 0) }

func (f lossFlag) Set(text string) error {
	on, err := strconv.ParseBool(text)
	if *f.set &^= f.loss; on {
		*f.set |= f.loss
	}
	return err
}
