package main

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/conformance"
	"github.com/tickproof/tickproof/conformance/adapter"
	"github.com/tickproof/tickproof/internal/port"
	"github.com/tickproof/tickproof/internal/port/process"
	"github.com/tickproof/tickproof/internal/progress"
	"github.com/tickproof/tickproof/internal/safetext"
)

// portFlags choose the implementation under test, for every command that takes one.
type portFlags struct {
	formatNames          []string
	claims               []string
	profile              profileFlag
	timeout              time.Duration
	memory               byteSize
	encodeCmd, decodeCmd string
	panicStatuses        []int
	outputs              string
	trace                bool
}

func (p *portFlags) register(cmd *cobra.Command) {
	p.memory = byteSize(port.DefaultMemory)
	flags := cmd.Flags()
	flags.StringSliceVar(&p.formatNames, "format", nil, "only this `format`; may be repeated (default: all that the port takes)")
	flags.StringArrayVar(&p.claims, "claim", nil, "narrow the port's inputs: `[FORMAT.]KEY=VALUE`; may be repeated")
	p.profile.register(cmd)
	flags.DurationVar(&p.timeout, "timeout", port.DefaultTimeout, "time limit for one call of the port")
	flags.Var(&p.memory, "memory", "resident memory limit for the port and its children")
	flags.StringVar(&p.encodeCmd, "encode-cmd", "", "`command` that encodes standard input, or {in} to {out}; takes {start}, {block}")
	flags.StringVar(&p.decodeCmd, "decode-cmd", "", "`command` that decodes standard input, or {in} to {out}; takes {count}")
	flags.IntSliceVar(&p.panicStatuses, "panic-status", process.DefaultPanicStatuses(), "exit statuses of those commands that are crashes, not rejections")
	flags.StringVar(&p.outputs, "outputs", "", "take the results that a port left in this exported `folder`")
	flags.BoolVar(&p.trace, "trace", false, "print the traffic with the port on standard error")
}

// splitArgs divides the arguments at the "--".
func splitArgs(cmd *cobra.Command, args []string) (own, adapterArgs []string) {
	if dash := cmd.ArgsLenAtDash(); dash >= 0 {
		return args[:dash], args[dash:]
	}
	return args, nil
}

// onlyAdapterArgs is the Args of a command that takes nothing before the "--".
func onlyAdapterArgs(cmd *cobra.Command, args []string) error {
	if own, _ := splitArgs(cmd, args); len(own) > 0 {
		return fmt.Errorf("put -- before the adapter: %s -- %s", cmd.CommandPath(), safetext.Command(own...))
	}
	return nil
}

// refuseEmpty returns an error if one of the flags was given an empty value. An
// empty variable in a CI script must not turn into the default, which may pass.
func refuseEmpty(cmd *cobra.Command, names ...string) error {
	for _, name := range names {
		if flag := cmd.Flag(name); flag.Changed && strings.TrimSpace(flag.Value.String()) == "" {
			return fmt.Errorf("--%s is empty", name)
		}
	}
	return nil
}

// withoutWayIn returns the port's formats, claims and limits. Its Catalog holds the
// suites of every command that takes these flags.
func (p *portFlags) withoutWayIn() conformance.Port {
	return conformance.Port{
		Formats: p.profile.profile.FormatsOr(p.formatNames), Claims: p.claims, Profile: p.profile.profile,
		Timeout: p.timeout, Memory: int64(p.memory),
	}
}

// formats returns those that --format or the profile names, or nil.
func (p *portFlags) formats() ([]*codec.Format, error) {
	chosen := p.withoutWayIn()
	named, err := chosen.Catalog().Named(chosen.Formats)
	return named.Formats(), err
}

// parse is the one place where flags become a port. If the command line names no
// port, named is false and the port is our own codecs.
func (p *portFlags) parse(cmd *cobra.Command, args []string) (_ conformance.Port, named bool, err error) {
	out := p.withoutWayIn()
	out.Outputs, out.PanicStatuses = p.outputs, p.panicStatuses
	if p.trace {
		out.Trace = &lockedWriter{w: cmd.ErrOrStderr()}
	}
	_, out.Program = splitArgs(cmd, args)
	if out.EncodeCommand, err = safetext.Split(p.encodeCmd); err != nil {
		return out, false, fmt.Errorf("--encode-cmd: %w", err)
	}
	if out.DecodeCommand, err = safetext.Split(p.decodeCmd); err != nil {
		return out, false, fmt.Errorf("--decode-cmd: %w", err)
	}
	byAdapter, byFiles, byCommand := cmd.ArgsLenAtDash() >= 0, p.outputs != "", p.encodeCmd+p.decodeCmd != ""
	switch err = refuseEmpty(cmd, "outputs", "encode-cmd", "decode-cmd"); {
	case err != nil:
	case p.timeout <= 0:
		err = errors.New("--timeout must be above 0")
	case byAdapter && (byCommand || byFiles) || byCommand && byFiles:
		err = errors.New("give one of: an adapter after --, --encode-cmd and --decode-cmd, or --outputs")
	case byAdapter && len(out.Program) == 0:
		err = errors.New("no adapter follows the --")
	case byCommand && len(out.Formats) == 0:
		err = errors.New("--encode-cmd and --decode-cmd need --format; " +
			"for a codec with bytes of its own that is any-floats, any-ints, any-points, any-quotes, any-table or any-csv")
	}
	if named = byAdapter || byFiles || byCommand; !named {
		out.Adapter = new(adapter.Builtin())
	}
	return out, named, err
}

// showProgress gives a run a progress bar, unless a trace has the terminal.
func (p *portFlags) showProgress(title string, options *conformance.Options) (closeBar func()) {
	var bar *progress.Bar
	if !p.trace {
		options.Progress = func(steps int) func() {
			bar = progress.Steps(title, int64(steps))
			return func() { bar.Add(1) }
		}
	}
	return func() { bar.Close() }
}

type lockedWriter struct {
	mu sync.Mutex
	w  io.Writer
}

func (l *lockedWriter) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.w.Write(p)
}

// byteSize is a flag such as 512MiB. Units are powers of 1024, however spelt.
type byteSize int64

var byteSizePattern = regexp.MustCompile(`^(?i)(\d+(?:\.\d+)?) ?(?:([kmgt])i?)?b?$`)

func (b *byteSize) Type() string   { return "size" }
func (b *byteSize) String() string { return strconv.FormatInt(int64(*b)>>20, 10) + "MiB" }

func (b *byteSize) Set(text string) error {
	match := byteSizePattern.FindStringSubmatch(text)
	if match == nil {
		return errors.New("write a size such as 512MiB or 2GiB")
	}
	size, _ := strconv.ParseFloat(match[1], 64) // the pattern admits only numbers
	if unit := strings.ToLower(match[2]); unit != "" {
		size *= float64(int64(1024) << (10 * strings.Index("kmgt", unit)))
	}
	if size < 1<<20 || size > 1<<60 {
		return errors.New("write a size of 1MiB or more, with its unit")
	}
	*b = byteSize(size)
	return nil
}
