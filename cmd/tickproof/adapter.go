package main

import (
	"github.com/spf13/cobra"

	"github.com/tickproof/tickproof/conformance/adapter"
)

func newAdapterCommand() *cobra.Command {
	var profile profileFlag
	cmd := &cobra.Command{
		Use:     "adapter",
		Short:   "Serve our own codecs, or a profile's layout, over the adapter protocol",
		Example: "  tickproof run -- tickproof adapter",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			codecs := adapter.BuiltinWithUses()
			if profile.profile != nil {
				format, err := profile.described()
				if err != nil {
					return err
				}
				codecs = adapter.Of(format)
			}
			// Serving blocks on standard input, where Ctrl-C could not reach it.
			served := make(chan error, 1)
			go func() { served <- adapter.Serve(cmd.InOrStdin(), cmd.OutOrStdout(), codecs) }()
			select {
			case err := <-served:
				return err
			case <-cmd.Context().Done():
				return cmd.Context().Err()
			}
		},
	}
	profile.register(cmd)
	return cmd
}
