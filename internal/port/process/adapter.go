package process

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/tickproof/tickproof/internal/port"
	"github.com/tickproof/tickproof/internal/safetext"
	"github.com/tickproof/tickproof/internal/wire"
)

// Adapter opens the program args, which speaks the adapter protocol.
func Adapter(args []string, options Options) port.Opener {
	return port.RetryTimeouts(func(ctx context.Context) (port.Port, error) {
		a := &adapter{args: args, options: options}
		if err := a.start(ctx); err != nil {
			return nil, err
		}
		return a, nil
	})
}

type adapter struct {
	args    []string
	options Options
	info    port.Info

	child   *child // nil once the process has ended; the next call starts another
	replies *bufio.Reader
	noise   excerpt // standard output that was not the reply
	seq     uint64
	// line and reply are buffers that every exchange reuses.
	line, reply []byte
}

// pipeRoom is how many bytes an empty pipe takes without blocking, on any system.
const pipeRoom = 4096

func (a *adapter) Info() port.Info { return a.info }

// launch starts the adapter's process and sends hello.
func (a *adapter) launch(ctx context.Context) (port.Outcome, error) {
	child, err := startChild(a.args, a.options, io.Discard)
	if err != nil {
		return port.Outcome{}, err
	}
	a.child, a.replies, a.seq = child, bufio.NewReaderSize(child.stdout, 64<<10), 0

	// A runtime may need a while to start, or even to compile the adapter.
	timeout := max(3*a.options.Timeout, 5*time.Second)
	return a.exchange(ctx, wire.Request{Op: "hello", Format: "-"}, timeout, 1<<20)
}

func (a *adapter) start(ctx context.Context) error {
	outcome, err := a.launch(ctx)
	if err == nil && outcome.Status == port.Timeout {
		outcome, err = a.launch(ctx) // like any time-out, it counts only if it recurs
	}
	keys := outcome.Keys
	switch {
	case err != nil:
	case outcome.Status != port.OK:
		err = fmt.Errorf("the adapter did not answer hello (%s): %s\n`tickproof spec adapter` describes the protocol",
			outcome.Status, safetext.Line(outcome.Message))
	case keys["protocol"] != wire.Version:
		err = fmt.Errorf("the adapter's hello has protocol=%.20q, and this runner speaks protocol=%s", keys["protocol"], wire.Version)
	}
	if err != nil {
		a.Restart()
		return err
	}
	a.info = port.Info{Name: keys["name"], Version: keys["version"], Keys: keys}
	a.info.Formats = strings.FieldsFunc(keys["formats"], func(r rune) bool { return r == ',' })
	if a.info.Name == "" {
		a.info.Name = filepath.Base(a.args[0])
	}
	for _, key := range []string{"protocol", "name", "version", "formats"} {
		delete(keys, key)
	}
	return nil
}

func (a *adapter) Call(ctx context.Context, request port.Request) (port.Outcome, error) {
	if a.child == nil {
		if err := a.start(ctx); err != nil {
			return port.Outcome{Status: port.Crash, Message: "the adapter could not be restarted: " + err.Error()}, ctx.Err()
		}
	}
	line := wire.Request{Op: string(request.Op), Format: request.Format.Name, Payload: request.Payload, Keys: request.AllKeys()}
	outcome, err := a.exchange(ctx, line, request.TimeLimit(a.options.Timeout), outputLimit(request))
	if ns, bad := strconv.ParseInt(outcome.Keys["ns"], 10, 64); bad == nil && ns > 0 {
		outcome.Elapsed = time.Duration(ns)
	}
	if request.Memory && a.child != nil {
		outcome.PeakMemory = max(outcome.PeakMemory, a.child.tree.Memory())
	}
	return outcome, err
}

// exchange sends a request and waits for its reply. After a crash, a time-out
// or a broken reply it ends the process.
func (a *adapter) exchange(ctx context.Context, request wire.Request, timeout time.Duration, limit int64) (port.Outcome, error) {
	a.seq++
	request.Seq = a.seq
	a.line = request.Append(a.line[:0])
	a.trace("> ", a.line)
	child := a.child
	child.stderr.reset()
	a.noise.reset()

	outcome, err := child.guard(ctx, timeout, func() port.Outcome {
		waitUntilSent := a.send()
		line, err := a.readReply(2 * limit)
		if errors.Is(err, errNoReply) {
			if child.exitsSoon() {
				return port.Outcome{Status: port.Crash, Message: "the adapter ended with " + child.tree.State().String()}
			}
			return port.Outcome{Status: port.Crash, Message: "the adapter closed its standard output"}
		}
		var reply wire.Reply
		if err == nil {
			reply, err = wire.ParseReply(line)
		}
		if err != nil {
			start := string(bytes.TrimSpace(line[:min(len(line), 200)]))
			return port.Outcome{Status: port.BrokenReply, Message: fmt.Sprintf("%v: %s", err, safetext.Clip(start, 100))}
		}
		waitUntilSent()
		if reply.Status == string(port.OK) {
			return port.Outcome{Status: port.OK, Payload: reply.Payload, Keys: reply.Keys}
		}
		var message excerpt
		_, _ = message.Write(reply.Payload)
		return port.Outcome{Status: port.Status(reply.Status), Message: message.String(), Keys: reply.Keys}
	})
	if err != nil || outcome.Status.EndsProcess() {
		a.Restart()
		if outcome.Status == port.Timeout && strings.Contains(a.noise.String(), "@tick") {
			outcome.Message += fmt.Sprintf("; a reply is a line of its own that begins %q and ends in a newline", wire.ReplyTag(a.seq))
		}
		outcome.Message += a.noise.clause("standard output") + child.stderr.clause("standard error")
		a.trace("! ", []byte(string(outcome.Status)+": "+outcome.Message))
	}
	return outcome, err
}

// send writes the request's line and returns a function that waits until it is
// written. A long line is written by another goroutine: an adapter that prints
// while it reads would otherwise deadlock with us. Write errors are ignored,
// because the missing reply reports them.
func (a *adapter) send() (wait func()) {
	stdin, line := a.child.stdin, a.line
	if len(line) <= pipeRoom {
		_, _ = stdin.Write(line)
		return func() {}
	}
	a.line = nil
	done := make(chan struct{})
	go func() {
		_, _ = stdin.Write(line)
		close(done)
	}()
	return func() {
		<-done
		a.line = line
	}
}

var errNoReply = errors.New("no reply")

// readReply returns the reply to the current request. Of any other output it
// keeps only an excerpt, for error messages.
func (a *adapter) readReply(limit int64) ([]byte, error) {
	tag := wire.ReplyTag(a.seq)
	var reply []byte
	for lineStart := true; ; {
		piece, err := a.replies.ReadSlice('\n')
		if reply != nil || lineStart && bytes.HasPrefix(piece, tag) {
			if len(reply)+len(piece) > cap(a.reply) {
				a.reply = append(make([]byte, 0, 2*(len(reply)+len(piece))), reply...)
			}
			reply = append(a.reply[:len(reply)], piece...)
		} else if len(bytes.TrimSpace(piece)) > 0 {
			_, _ = a.noise.Write(piece)
			a.trace("  ", piece[:min(len(piece), 200)])
		}
		lineStart = err == nil
		switch {
		case int64(len(reply)) > limit:
			return reply, fmt.Errorf("the reply is longer than %d MiB", limit>>20)
		case reply != nil && lineStart:
			a.trace("< ", reply)
			return reply, nil
		case err != nil && !errors.Is(err, bufio.ErrBufferFull):
			_, _ = a.noise.Write(reply)
			return nil, errNoReply
		}
	}
}

func (a *adapter) trace(direction string, line []byte) { trace(a.options.Trace, direction, line) }

func trace(w io.Writer, direction string, line []byte) {
	if w != nil {
		fmt.Fprintln(w, direction+safetext.Line(string(bytes.TrimRight(line, "\r\n"))))
	}
}

func (a *adapter) Restart() {
	if a.child != nil {
		a.child.stop()
		a.child = nil
	}
}

// Close lets the adapter exit by itself first, so that it can write a profile
// or remove its files.
func (a *adapter) Close() {
	if a.child != nil {
		closeAll(a.child.stdin)
		a.child.exitsSoon()
	}
	a.Restart()
}
