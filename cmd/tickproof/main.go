// Command tickproof judges, fuzzes and benchmarks lossless tick-data codecs.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/tickproof/tickproof/internal/option"
	"github.com/tickproof/tickproof/internal/safetext"
)

const (
	exitHeld      = 0
	exitFailed    = 1
	exitCannotRun = 2
)

// errFailed ends a command that ran and has printed what failed.
var errFailed = errors.New("something failed")

// failure is an error that ends the command with status 1 rather than 2: the
// command ran, and the thing that it was given is at fault.
type failure struct{ error }

func (f failure) Unwrap() error { return f.error }

// The libraries' messages name options. Here each option is the flag of the same name.
func init() {
	option.Spell = func(name option.Name, value string) string {
		if value == "" {
			return "--" + string(name)
		}
		return safetext.Command("--"+string(name), value)
	}
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	// Commands stop through the context; a second signal ends one that cannot.
	context.AfterFunc(ctx, stop)
	os.Exit(execute(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

func execute(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := &cobra.Command{
		Use:   "tickproof",
		Short: "Conformance and fuzzing kit for lossless tick-data codecs",
		Long: "Conformance and fuzzing kit for lossless tick-data codecs.\n\n" +
			"Exit status: 0 all held, 1 something failed, 2 could not run.",
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(
		newAdapterCommand(), newBenchCommand(), newCheckCommand(), newCompareCommand(),
		newDecodeCommand(), newEncodeCommand(),
		newExplainCommand(), newFuzzCommand(), newGenCommand(), newInitCommand(), newInspectCommand(),
		newProbeCommand(), newReportCommand(), newRunCommand(), newSelfTestCommand(), newSpecCommand(), newVectorsCommand(),
		newVersionCommand(),
	)
	out := &checkedWriter{w: stdout}
	root.SetArgs(args)
	root.SetIn(stdin)
	root.SetOut(out)
	root.SetErr(stderr)

	err := root.ExecuteContext(ctx)
	if out.err != nil {
		err = out.err
	}
	switch {
	case err == nil:
		return exitHeld
	case errors.Is(err, errFailed):
		return exitFailed
	case errors.Is(err, context.Canceled):
		err = errors.New("interrupted")
	}
	lines := strings.Split(strings.TrimSpace(strings.ReplaceAll(err.Error(), "\t", "  ")), "\n")
	for i, line := range lines {
		lines[i] = safetext.Line(line)
	}
	fmt.Fprintln(stderr, "tickproof:", strings.Join(lines, "\n"))
	if errors.As(err, new(failure)) {
		return exitFailed
	}
	return exitCannotRun
}

// checkedWriter keeps the first write error, so that lost output is never a success.
type checkedWriter struct {
	w   io.Writer
	err error
}

func (c *checkedWriter) Write(p []byte) (n int, err error) {
	if c.err == nil {
		n, c.err = c.w.Write(p)
	}
	return n, c.err
}
