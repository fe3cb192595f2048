package main

import (
	"github.com/spf13/cobra"

	"github.com/tickproof/tickproof/conformance/adapter"
)

func newAdapterCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "adapter",
		Short:   "Serve our own codecs over the adapter protocol",
		Example: "  tickproof run -- tickproof adapter",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			// Serving blocks on standard input, where Ctrl-C could not reach it.
			served := make(chan error, 1)
			go func() { served <- adapter.Serve(cmd.InOrStdin(), cmd.OutOrStdout(), adapter.BuiltinWithUses()) }()
			select {
			case err := <-served:
				return err
			case <-cmd.Context().Done():
				return cmd.Context().Err()
			}
		},
	}
}
