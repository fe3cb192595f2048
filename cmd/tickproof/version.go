package main

import (
	"fmt"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/tickproof/tickproof/internal/version"
	"github.com/tickproof/tickproof/internal/wire"
	"github.com/tickproof/tickproof/vectors"
)

func newVersionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the versions of the program, the corpus and the protocol",
		Args:  cobra.NoArgs,
		Run: func(cmd *cobra.Command, _ []string) {
			fmt.Fprintf(cmd.OutOrStdout(), "tickproof %s (corpus %s, protocol %s, %s %s/%s)\n",
				version.Number, vectors.Version(vectors.Corpus()), wire.Version, runtime.Version(), runtime.GOOS, runtime.GOARCH)
		},
	}
}
