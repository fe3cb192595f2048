package process

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/port"
	"github.com/tickproof/tickproof/internal/safetext"
)

// Commands are the two command lines of a tool that has no adapter, as words.
// One may be empty. In a word, {in} and {out} stand for files to use instead of
// the standard streams, {format} for the format, and {NAME} for a parameter.
type Commands struct {
	Encode, Decode []string
	Formats        []*codec.Format
	// PanicStatuses are the exit statuses by which the tool's runtime reports a crash.
	PanicStatuses []int
}

// DefaultPanicStatuses returns the exit status with which a Rust program panics. Go's is 2, which
// gzip, bzip2 and many other tools use to reject a stream, so a Go panic is told by its stack.
func DefaultPanicStatuses() []int { return []int{101} }

var placeholder = regexp.MustCompile(`\{([a-z_]+)\}`)

// Command opens a tool that runs once for each call.
func Command(commands Commands, options Options) port.Opener {
	return port.RetryTimeouts(func(context.Context) (port.Port, error) {
		c := &command{options: options, panics: commands.PanicStatuses}
		c.words = map[codec.Op][]string{codec.Encode: commands.Encode, codec.Decode: commands.Decode}
		c.info = port.Info{Formats: codec.Names(commands.Formats), Keys: map[string]string{}}
		for op, other := range map[codec.Op]codec.Op{codec.Encode: codec.Decode, codec.Decode: codec.Encode} {
			if len(c.words[op]) == 0 {
				c.info.Keys["ops"] = string(other)
			} else if err := checkCommand(c.words[op], op, commands.Formats); err != nil {
				return nil, err
			}
		}
		c.info.Name = filepath.Base(slices.Concat(commands.Encode, commands.Decode)[0])
		for _, format := range commands.Formats {
			for _, param := range format.Params {
				if param.Op == codec.Encode && !c.uses(codec.Encode, param.Name) {
					c.info.Withheld = append(c.info.Withheld, param.Name)
				}
			}
		}
		var err error
		c.dir, err = os.MkdirTemp("", "tickproof-")
		return c, err
	})
}

func checkCommand(words []string, op codec.Op, formats []*codec.Format) error {
	if _, err := exec.LookPath(programPath(words[0])); err != nil {
		return fmt.Errorf("cannot start the %s command: %w", op, err)
	}
	for _, word := range words {
		for _, match := range placeholder.FindAllStringSubmatch(word, -1) {
			name := match[1]
			taken := slices.ContainsFunc(formats, func(f *codec.Format) bool { return f.Takes(op, name) })
			taken = taken || op == codec.Encode && name == codec.ParamCount
			if !taken && !slices.Contains([]string{"in", "out", "format"}, name) {
				return fmt.Errorf("the %s command has %s, which is not a parameter to %s %s",
					op, match[0], op, strings.Join(codec.Names(formats), " or "))
			}
		}
	}
	return nil
}

type command struct {
	words   map[codec.Op][]string
	panics  []int
	options Options
	info    port.Info
	dir     string
}

func (c *command) Info() port.Info { return c.info }
func (c *command) Restart()        {}
func (c *command) Close()          { _ = os.RemoveAll(c.dir) } // a leftover temporary folder changes no result

func (c *command) uses(op codec.Op, name string) bool {
	return slices.ContainsFunc(c.words[op], func(word string) bool { return strings.Contains(word, "{"+name+"}") })
}

func (c *command) Call(ctx context.Context, request port.Request) (port.Outcome, error) {
	if len(c.words[request.Op]) == 0 {
		return port.Outcome{Status: port.Unsupported, Message: fmt.Sprintf("there is no %s command", request.Op)}, nil
	}
	args, unasked := c.arguments(request)
	if unasked != "" {
		return port.Outcome{Status: port.Unasked, Message: unasked}, nil
	}
	var total time.Duration
	for run := 1; ; run++ {
		outcome, err := c.run(ctx, args, request)
		total += outcome.Elapsed
		if err != nil || outcome.Status != port.OK || run >= request.Repeat {
			if outcome.Elapsed = 0; request.Repeat > 0 {
				outcome.Elapsed = total
			}
			return outcome, err
		}
	}
}

// arguments fills in the placeholders, or says why it cannot.
func (c *command) arguments(request port.Request) (args []string, unasked string) {
	values := codec.Params{}
	if request.Op == codec.Encode {
		values = request.Format.Defaults(request.Payload).With(codec.ParamCount, int64(request.Format.Schema.Rows(request.Payload)))
	}
	maps.Copy(values, request.Params)
	values["in"], values["out"], values["format"] = filepath.Join(c.dir, "in"), filepath.Join(c.dir, "out"), request.Format.Name
	for _, word := range c.words[request.Op] {
		args = append(args, placeholder.ReplaceAllStringFunc(word, func(match string) string {
			value, ok := values[strings.Trim(match, "{}")]
			if !ok {
				unasked = "the case has no value for " + match
			}
			return value
		}))
	}
	return args, unasked
}

func (c *command) run(ctx context.Context, args []string, request port.Request) (port.Outcome, error) {
	in, out := filepath.Join(c.dir, "in"), filepath.Join(c.dir, "out")
	input := request.Payload
	err := os.RemoveAll(out)
	if c.uses(request.Op, "in") {
		input, err = nil, errors.Join(err, os.WriteFile(in, input, 0o600))
	}
	if err != nil {
		return port.Outcome{}, err
	}
	trace(c.options.Trace, "> ", []byte(safetext.Command(args...)))

	began := time.Now()
	var exception exceptionFinder
	child, err := startChild(args, c.options, &exception)
	if err != nil {
		return port.Outcome{}, err
	}
	go func() {
		_, _ = child.stdin.Write(input) // a tool may stop reading; its exit status tells whether it failed
		closeAll(child.stdin)
	}()
	limit, toFile := outputLimit(request), c.uses(request.Op, "out")
	outcome, err := child.guard(ctx, request.TimeLimit(c.options.Timeout), func() port.Outcome {
		result := port.Outcome{Status: port.OK}
		if toFile {
			_, _ = io.Copy(io.Discard, child.stdout)
		} else if result = readOutput(child.stdout, limit); result.Status != port.OK {
			return result
		}
		state := child.tree.State()
		result.Elapsed = child.tree.Ended().Sub(began)
		switch {
		case c.crashed(state.ExitCode()):
			return port.Outcome{Status: port.Crash, Message: "the command ended with " + state.String()}
		case !state.Success():
			return port.Outcome{Status: port.Reject, Message: state.String()}
		}
		return result
	})
	child.stop()

	if outcome.Status == port.Reject && exception.found {
		outcome.Status, outcome.Message = port.Crash, "the command died of an uncaught exception, with "+outcome.Message
	}
	if outcome.Status == port.OK && toFile {
		outcome = readOutputFile(out, limit, outcome)
	}
	if outcome.Status != port.OK {
		outcome.Message += child.stderr.clause("standard error")
	}
	trace(c.options.Trace, "< ", fmt.Appendf(nil, "%s, %d bytes %s", outcome.Status, len(outcome.Payload), outcome.Message))
	return outcome, err
}

func readOutput(r io.Reader, limit int64) port.Outcome {
	output, _ := io.ReadAll(io.LimitReader(r, limit+1)) // after an error, the partial output is judged
	if int64(len(output)) > limit {
		return port.Outcome{Status: port.BrokenReply, Message: fmt.Sprintf("the output is longer than %d MiB", limit>>20)}
	}
	return port.Outcome{Status: port.OK, Payload: output}
}

func readOutputFile(path string, limit int64, outcome port.Outcome) port.Outcome {
	file, err := os.Open(path)
	if err != nil {
		return port.Outcome{Status: port.BrokenReply, Message: "the command succeeded and left no {out} file"}
	}
	defer closeAll(file)
	read := readOutput(file, limit)
	read.Elapsed, read.PeakMemory = outcome.Elapsed, outcome.PeakMemory
	return read
}

// crashed reports whether an exit status shows a crash, and not an ordinary failure.
func (c *command) crashed(status int) bool {
	signalled := status < 0 || status > 128 && status <= 128+64 // a shell adds 128 to the signal's number
	windowsException := status > 255
	panicked := status != 0 && slices.Contains(c.panics, status)
	return signalled || windowsException || panicked
}
