package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/conformance/adapter"
	"github.com/tickproof/tickproof/internal/judge"
	"github.com/tickproof/tickproof/internal/port"
	"github.com/tickproof/tickproof/internal/port/files"
	"github.com/tickproof/tickproof/internal/port/process"
	"github.com/tickproof/tickproof/internal/progress"
	"github.com/tickproof/tickproof/internal/safetext"
)

// portFlags choose the implementation under test, for every command that takes one.
type portFlags struct {
	formatNames          []string
	claims               []string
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
	flags.DurationVar(&p.timeout, "timeout", port.DefaultTimeout, "time limit for one call of the port")
	flags.Var(&p.memory, "memory", "resident memory limit for the port and its children")
	flags.StringVar(&p.encodeCmd, "encode-cmd", "", "`command` that encodes standard input, or {in} to {out}; takes {start}, {block}")
	flags.StringVar(&p.decodeCmd, "decode-cmd", "", "`command` that decodes standard input, or {in} to {out}; takes {count}")
	flags.IntSliceVar(&p.panicStatuses, "panic-status", []int{2, 101}, "exit statuses of those commands that are crashes, not rejections")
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

// formats returns those that --format names, or nil.
func (p *portFlags) formats() ([]*codec.Format, error) {
	var formats []*codec.Format
	for _, name := range p.formatNames {
		format, err := codec.Lookup(name)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(formats, format) {
			formats = append(formats, format)
		}
	}
	return formats, nil
}

func (p *portFlags) processOptions(cmd *cobra.Command) process.Options {
	options := process.Options{Timeout: p.timeout, Memory: int64(p.memory)}
	if p.trace {
		options.Trace = &lockedWriter{w: cmd.ErrOrStderr()}
	}
	return options
}

// opener returns the port that the command line names, or nil if it names none.
func (p *portFlags) opener(cmd *cobra.Command, args []string) (port.Opener, error) {
	if p.timeout <= 0 {
		return nil, errors.New("--timeout must be above 0")
	}
	// An empty variable in a CI script must not turn into a pass for our own codecs.
	flags := cmd.Flags()
	_, adapterArgs := splitArgs(cmd, args)
	byAdapter, byFiles := cmd.ArgsLenAtDash() >= 0, flags.Changed("outputs")
	byCommand := flags.Changed("encode-cmd") || flags.Changed("decode-cmd")
	switch {
	case byAdapter && (byCommand || byFiles) || byCommand && byFiles:
		return nil, errors.New("give one of: an adapter after --, --encode-cmd and --decode-cmd, or --outputs")
	case byAdapter && len(adapterArgs) == 0:
		return nil, errors.New("no adapter follows the --")
	case byAdapter:
		return process.Adapter(adapterArgs, p.processOptions(cmd)), nil
	case byFiles && p.outputs == "":
		return nil, errors.New("--outputs is empty")
	case byFiles:
		return files.Results(p.outputs), nil
	case byCommand:
		return p.commandOpener(cmd)
	}
	return nil, nil
}

// openerOrOwn is opener, with our own codecs where no port is named.
func (p *portFlags) openerOrOwn(cmd *cobra.Command, args []string) (port.Opener, error) {
	open, err := p.opener(cmd, args)
	if open == nil && err == nil {
		open = adapter.InProcess(adapter.Builtin(), 0)
	}
	return open, err
}

func (p *portFlags) commandOpener(cmd *cobra.Command) (port.Opener, error) {
	formats, err := p.formats()
	if err != nil {
		return nil, err
	}
	if len(formats) == 0 {
		return nil, errors.New("--encode-cmd and --decode-cmd need --format; for a codec with bytes of its own that is any-floats, any-ints, any-points, any-quotes or any-csv")
	}
	commands := process.Commands{Formats: formats, PanicStatuses: p.panicStatuses}
	for flag, words := range map[string]*[]string{"encode-cmd": &commands.Encode, "decode-cmd": &commands.Decode} {
		if *words, err = safetext.Split(cmd.Flag(flag).Value.String()); err != nil {
			return nil, fmt.Errorf("--%s: %w", flag, err)
		}
		if len(*words) == 0 && cmd.Flag(flag).Changed {
			return nil, fmt.Errorf("--%s is empty", flag)
		}
	}
	return process.Command(commands, p.processOptions(cmd)), nil
}

// showProgress gives the judge a bar, unless a trace has the terminal.
func (p *portFlags) showProgress(title string, options *judge.Options) (closeBar func()) {
	var bar *progress.Bar
	if !p.trace {
		options.Progress = func(tasks int) func() {
			bar = progress.Steps(title, int64(tasks))
			return func() { bar.Add(1) }
		}
	}
	return func() { bar.Close() }
}

// programName is how the user called us, unless that was a passing build of go run or go test.
func programName() string {
	if strings.Contains(os.Args[0], "go-build") {
		return "tickproof"
	}
	return os.Args[0]
}

// rerunWords returns the command that judges the same port on a selection of one format's cases.
func (p *portFlags) rerunWords(cmd *cobra.Command, args []string, format string, selection ...string) []string {
	words := append([]string{programName(), "run"}, selection...)
	if p.encodeCmd+p.decodeCmd != "" {
		words = append(words, "--format", format)
	}
	for _, claim := range p.claims {
		words = append(words, "--claim", claim)
	}
	for _, name := range []string{"timeout", "memory", "encode-cmd", "decode-cmd", "outputs"} {
		if flag := cmd.Flag(name); flag.Changed {
			words = append(words, "--"+name, flag.Value.String())
		}
	}
	if flag := cmd.Flag("panic-status"); flag.Changed {
		words = append(words, "--panic-status", strings.Trim(flag.Value.String(), "[]"))
	}
	if _, adapterArgs := splitArgs(cmd, args); len(adapterArgs) > 0 {
		words = append(append(words, "--"), adapterArgs...)
	}
	return words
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
