package main

import (
	"fmt"
	"io"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tickproof/tickproof/internal/safetext"
	"github.com/tickproof/tickproof/internal/starter"
)

func newInitCommand() *cobra.Command {
	var project starter.Project
	var chosen portFlags
	cmd := &cobra.Command{
		Use:     "init " + strings.Join(starter.LanguageNames(), "|") + " DIR",
		Short:   "Write an adapter with two functions to fill in, and a CI job",
		Long:    "Write an adapter with no dependencies and two functions to fill in, and a GitHub Actions job that runs it.\nNo file is ever replaced.",
		Example: "  tickproof init python my-port --format gorilla-xor",
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) != 2 {
				return fmt.Errorf("name a language and a folder: tickproof %s", cmd.Use)
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if project.Language, err = starter.LookupLanguage(args[0]); err != nil {
				return err
			}
			if len(chosen.withoutWayIn().Formats) == 0 {
				chosen.formatNames = []string{"any-floats"}
			}
			if project.Formats, err = chosen.formats(); err != nil {
				return err
			}
			paths, err := project.Write(args[1])
			if err == nil {
				printNextSteps(cmd.OutOrStdout(), project, args[1], paths)
			}
			return err
		},
	}
	flags := cmd.Flags()
	flags.StringSliceVar(&chosen.formatNames, "format", nil, "the codec's `format`; may be repeated (default any-floats)")
	chosen.profile.register(cmd)
	flags.StringVar(&project.Repository, "repository", "", "the copy of tickproof on GitHub that the CI job builds, as `OWNER/NAME`")
	flags.StringVar(&project.Commit, "commit", starter.OwnCommit(), "the `hash` of the commit that the CI job builds")
	return cmd
}

func printNextSteps(w io.Writer, project starter.Project, dir string, paths []string) {
	for _, path := range paths {
		fmt.Fprintln(w, "wrote", safetext.Line(path))
	}
	fmt.Fprintf(w, "\nFill in the two functions in %s, then:\n\n", safetext.Line(filepath.Join(dir, project.CodecFile)))
	fmt.Fprintln(w, " ", safetext.Command("cd", dir))
	here := project.On(runtime.GOOS)
	if here.Build != nil {
		fmt.Fprintln(w, " ", safetext.Command(here.Build...))
	}
	fmt.Fprintln(w, "  tickproof run --", safetext.Command(here.Run...))
	if unset := project.Unset(); unset != nil {
		fmt.Fprintf(w, "\nThe CI job needs %s, at the top of tickproof.yml.\n", strings.Join(unset, " and "))
	}
}
