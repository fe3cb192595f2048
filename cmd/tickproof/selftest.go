package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/tickproof/tickproof/codec/tkz"
)

func newSelfTestCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "selftest",
		Short: "Check that this build writes and reads the same TKZ archives as every other",
		Long: "Encode a built-in stream that reaches every branch of the TKZ model, compare the\n" +
			"hash of the bytes with the golden one, and decode them back.\n\n" +
			"The hash belongs to model version 129. It is not that of the MQL5 original.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := tkz.SelfTest(); err != nil {
				return failure{err}
			}
			fmt.Fprintf(cmd.OutOrStdout(), "ok: TKZ model version %d, SHA-256 %s\n", tkz.ModelVersion, tkz.SelfTestHash)
			return nil
		},
	}
}
