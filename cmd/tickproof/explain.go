package main

import (
	"bufio"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/tickproof/tickproof/internal/streamcheck"
)

func newExplainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "explain FILE",
		Short: "List a stream's fields bit by bit, up to the first broken rule",
		Long: "List a stream's fields bit by bit, up to the first broken rule. FILE may be -.\n" +
			"The exit status is 1 if the stream is not valid.",
		Example: "  tickproof explain eurusd.tkz\n" +
			"  tickproof explain --format tickpack-price bid.bin --from-bit 81000 | less",
		Args: cobra.ExactArgs(1),
	}
	open := addStoredFlags(cmd)
	from := cmd.Flags().Int64("from-bit", 0, "leave out the fields before this `bit`")

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		file, err := open(args[0])
		if err != nil {
			return err
		}
		defer file.Close()
		w := bufio.NewWriter(cmd.OutOrStdout())
		defer w.Flush() //nolint:errcheck // execute checks standard output
		valid, err := file.Explain(w, *from)
		if err != nil {
			return err
		}
		fmt.Fprintln(w, "\nvalid", valid)
		if printRulesOf(w, valid); valid.Status == streamcheck.No {
			return errFailed
		}
		return nil
	}
	return cmd
}
