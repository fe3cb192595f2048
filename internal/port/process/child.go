// Package process makes ports of other programs: adapters that speak the
// protocol, and command-line tools that do not.
package process

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"time"

	"github.com/tickproof/tickproof/internal/port"
	"github.com/tickproof/tickproof/internal/proctree"
)

// Options are the limits on a port's processes.
type Options struct {
	Timeout time.Duration // for a small call; see [port.Request.TimeLimit]
	Memory  int64         // resident bytes of the whole process tree
	// Trace, if set, gets a line for everything sent and received. Instances of
	// a port share it, and each write is a whole line.
	Trace io.Writer
}

const (
	watchEvery = 10 * time.Millisecond
	// Memory is not measured after a shorter call, which cannot have touched much.
	shortestMeasuredCall = 5 * time.Millisecond
	// exitGrace is how long a process may take to exit once it has closed its
	// output or lost its input, and how long its pipes may take to drain.
	exitGrace = 500 * time.Millisecond
)

// outputLimit is the most bytes that a port may give for a request. It is far
// above any right answer, and keeps a flood from filling our own memory.
func outputLimit(request port.Request) int64 {
	if request.Repeat > 0 {
		return 1 << 30
	}
	return 64<<20 + 8*int64(request.Size())
}

// child is a running program under a watchdog.
type child struct {
	tree    *proctree.Tree
	stdin   *os.File
	stdout  *os.File
	stderr  excerpt
	drained chan struct{} // closed at the end of standard error
	memory  int64

	// mu guards what the watchdog shares with the caller.
	mu       sync.Mutex
	ctx      context.Context // of the call in progress, or nil
	deadline time.Time
	breach   port.Status // the limit for which the watchdog killed the tree
	peak     int64
}

// startChild writes all of the program's standard error to stderrCopy before stop returns.
func startChild(args []string, options Options, stderrCopy io.Writer) (*child, error) {
	inRead, inWrite, inErr := os.Pipe()
	outRead, outWrite, outErr := os.Pipe()
	errRead, errWrite, errErr := os.Pipe()
	defer closeAll(inRead, outWrite, errWrite)

	c := &child{stdin: inWrite, stdout: outRead, drained: make(chan struct{}), memory: options.Memory}
	err := errors.Join(inErr, outErr, errErr)
	if err == nil {
		cmd := exec.Command(programPath(args[0]), args[1:]...)
		cmd.Stdin, cmd.Stdout, cmd.Stderr = inRead, outWrite, errWrite
		c.tree, err = proctree.Start(cmd)
	}
	if err != nil {
		closeAll(inWrite, outRead, errRead)
		return nil, fmt.Errorf("cannot start the port: %w", err)
	}
	go func() {
		_, _ = io.Copy(io.MultiWriter(&c.stderr, stderrCopy), errRead) // any error means that the pipe has ended
		close(c.drained)
	}()
	go c.watch(errRead)
	return c, nil
}

func closeAll(files ...*os.File) {
	for _, file := range files {
		_ = file.Close() // pipes have nothing to flush, and may be closed twice
	}
}

// watch kills the tree when a call exceeds a limit. That leaves the caller free
// to block on the pipes, which is faster than waiting on channels and timers.
func (c *child) watch(stderr *os.File) {
	ticker := time.NewTicker(watchEvery)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			if c.overLimit() {
				c.tree.Kill()
			}
		case <-c.tree.Exited():
			// A process that escaped the tree may hold the pipes open for ever.
			deadline := time.Now().Add(exitGrace)
			_, _ = c.stdin.SetWriteDeadline(deadline), stderr.SetReadDeadline(deadline)
			_ = c.stdout.SetReadDeadline(deadline.Add(4 * exitGrace))
			<-c.drained
			closeAll(stderr)
			return
		}
	}
}

func (c *child) overLimit() bool {
	c.measure()
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.ctx != nil && c.breach == "" && time.Now().After(c.deadline) {
		c.breach = port.Timeout
	}
	return c.breach != "" || c.ctx != nil && c.ctx.Err() != nil
}

func (c *child) measure() {
	used := c.tree.Memory()
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.peak = max(c.peak, used); used > c.memory && c.breach == "" {
		c.breach = port.OutOfMemory
	}
}

// guard runs call under the limits. If the port exceeds one, that replaces the outcome.
func (c *child) guard(ctx context.Context, timeout time.Duration, call func() port.Outcome) (port.Outcome, error) {
	began := time.Now()
	c.mu.Lock()
	c.ctx, c.deadline = ctx, began.Add(timeout)
	c.mu.Unlock()

	outcome := call()
	if time.Since(began) > shortestMeasuredCall {
		c.measure()
	}

	c.mu.Lock()
	defer c.mu.Unlock()
	c.ctx = nil
	switch c.breach {
	case port.Timeout:
		outcome = port.Outcome{Status: c.breach, Message: fmt.Sprintf("no answer within %v", timeout)}
	case port.OutOfMemory:
		outcome = port.Outcome{Status: c.breach, Message: fmt.Sprintf("%d MiB resident, and the limit is %d MiB", c.peak>>20, c.memory>>20)}
	}
	outcome.PeakMemory = c.peak
	return outcome, ctx.Err()
}

// exitsSoon gives the process a moment to end by itself.
func (c *child) exitsSoon() bool {
	select {
	case <-c.tree.Exited():
		return true
	case <-time.After(exitGrace):
		return false
	}
}

// stop ends the tree. Standard error is complete afterwards.
func (c *child) stop() {
	c.tree.Kill()
	closeAll(c.stdin, c.stdout)
	<-c.drained
}

// excerpt keeps the start and the end of a text, since some runtimes print the
// cause of a crash first and others last.
type excerpt struct {
	mu         sync.Mutex
	head, tail []byte
	dropped    bool
}

const excerptEnd = 300

func (e *excerpt) Write(p []byte) (int, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	room := min(excerptEnd-len(e.head), len(p))
	e.head = append(e.head, p[:room]...)
	rest := p[room:]
	e.dropped = e.dropped || len(e.tail)+len(rest) > excerptEnd
	e.tail = append(e.tail, rest[max(0, len(rest)-excerptEnd):]...)
	e.tail = append(e.tail[:0], e.tail[max(0, len(e.tail)-excerptEnd):]...)
	return len(p), nil
}

func (e *excerpt) reset() {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.head, e.tail, e.dropped = e.head[:0], e.tail[:0], false
}

// String gives the text on one line.
func (e *excerpt) String() string {
	e.mu.Lock()
	defer e.mu.Unlock()
	gap := ""
	if e.dropped {
		gap = " [...] "
	}
	return string(bytes.Join(bytes.Fields([]byte(string(e.head)+gap+string(e.tail))), []byte(" ")))
}

// clause returns "; label: text" to add to a message, or nothing if the text is empty.
func (e *excerpt) clause(label string) string {
	if text := e.String(); text != "" {
		return "; " + label + ": " + text
	}
	return ""
}
