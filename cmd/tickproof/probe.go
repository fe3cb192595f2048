package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tickproof/tickproof/conformance"
	"github.com/tickproof/tickproof/internal/probe"
	"github.com/tickproof/tickproof/internal/safetext"
)

type probeFlags struct {
	port  portFlags
	out   string
	force bool
}

func newProbeCommand() *cobra.Command {
	var f probeFlags
	cmd := &cobra.Command{
		Use:   "probe -o PROFILE [flags] -- ADAPTER ARGS...",
		Short: "Find a port's limits and its layout, and write them to a profile",
		Long: "Find where a port stops keeping its input, and what it does past that edge. What it refuses\n" +
			"becomes a claim in the profile. What it changes or crashes on is a fault, which run then shows.\n" +
			"For a Gorilla codec, also find the layout of its bytes, so that run can judge it bit by bit.",
		Example: `  tickproof probe -o my-port.json -- ./my-adapter
  tickproof run --profile my-port.json -- ./my-adapter`,
		Args: onlyAdapterArgs,
		RunE: f.run,
	}
	f.port.register(cmd)
	cmd.Flag("outputs").Hidden = true
	cmd.Flags().StringVarP(&f.out, "output", "o", "", "write the profile to this `file`; - is standard output")
	cmd.Flags().BoolVar(&f.force, "force", false, "replace an existing file")
	return cmd
}

func (f *probeFlags) run(cmd *cobra.Command, args []string) error {
	probed, named, err := f.port.parse(cmd, args)
	if err = errors.Join(err, refuseEmpty(cmd, "output")); err != nil {
		return err
	}
	if !named {
		return errors.New("name the port to probe: an adapter after --, or --encode-cmd and --decode-cmd")
	}
	// A profile may hold a person's edits, so it is replaced unasked only by one that was made from it.
	old, err := os.Stat(f.out)
	outputs, err := createOutputs(cmd, f.force || f.out == f.port.profile.path || err == nil && old.Size() == 0, f.out)
	defer outputs.discard()
	if err != nil {
		return err
	}
	target, _, err := conformance.Prepare(cmd.Context(), probed, conformance.Options{})
	if err != nil {
		return err
	}
	defer target.Port.Close()
	result, err := probe.Run(cmd.Context(), target, probed.AllClaims())
	if err != nil {
		return err
	}

	w, toStdout := cmd.OutOrStdout(), f.out != "" && outputs[f.out].IsStdout
	if toStdout {
		w = cmd.ErrOrStderr()
	}
	if result.Print(w); !result.Learned() {
		return failure{errors.New("no profile was written; `tickproof run` shows the port's failures in full")}
	}
	if err := outputs.fill(f.out, result.Profile().Write); err != nil || f.out == "" || toStdout {
		return err
	}
	next := []string{"run", "--profile", f.out}
	if len(f.port.formatNames) > 1 {
		next = append(next, "--format", strings.Join(f.port.formatNames, ","))
	}
	next = f.port.typedWords(cmd, args, next...)
	fmt.Fprintf(w, "Wrote %s. To judge the port by it:\n  %s\n", safetext.Line(f.out), safetext.Line(safetext.Command(next...)))
	return nil
}

// probeWords returns the command that probes the same port. An adapter names its formats itself.
func (p *portFlags) probeWords(cmd *cobra.Command, args, formats []string) []string {
	words := []string{"probe", "-o", "profile.json"}
	if p.encodeCmd+p.decodeCmd != "" {
		words = append(words, "--format", strings.Join(formats, ","))
	}
	return p.commandWords(cmd, args, append(words, p.claimWords()...)...)
}
