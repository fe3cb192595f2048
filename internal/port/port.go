// Package port is the interface to the codec under test. Adapters, command-line
// tools, folders of results and Go functions are each a [Port], so one judge serves all.
package port

import (
	"context"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/wire"
)

// Port is an implementation under test. It takes one call at a time.
type Port interface {
	// Info describes the port.
	Info() Info
	// Call runs one request. Any behaviour of the port, even a crash, is an
	// Outcome. An error means that the run cannot go on.
	Call(ctx context.Context, request Request) (Outcome, error)
	// Restart makes the port forget its earlier requests, where it can.
	Restart()
	// Close ends the port and every process that it started.
	Close()
}

// Opener starts one instance of a port. Instances run side by side.
type Opener func(ctx context.Context) (Port, error)

// Info is what a port says about itself.
type Info struct {
	Name    string
	Version string
	// Formats are the names of the formats that the port implements.
	Formats []string
	// Keys are the other keys of the protocol's hello: claims such as max-count,
	// and the list that [Info.Can] reads.
	Keys map[string]string
	// Withheld are the encoder's parameters that cannot be passed to the port.
	Withheld []string
	// FixedInputs is set if the port's answers were made in advance, so that the
	// judge cannot alter a case to fit the port's claims.
	FixedInputs bool
}

// Can reports whether the port offers a further way to use a format, such as
// "append". The hello lists these as can=WORD,WORD or as FORMAT.can=WORD,WORD.
func (i Info) Can(format, word string) bool {
	list, scoped := i.Keys[format+".can"]
	if !scoped {
		list = i.Keys["can"]
	}
	return slices.Contains(strings.Split(list, ","), word)
}

// Request is one call of a codec.
type Request struct {
	Op      codec.Op
	Format  *codec.Format
	Payload []byte
	Params  codec.Params
	// Keys are further keys of the protocol that are not parameters of the format.
	Keys map[string]string
	// Repeat, if positive, asks for that many runs and their total time.
	Repeat int
	// Memory asks for the port's peak memory, which takes a while to find out.
	Memory bool
	// Case is the id of the check that makes the request, if there is one.
	Case string
	// Timeout, if positive, replaces the port's own time limit.
	Timeout time.Duration
	// ResultBytes is the size of the right result, where the caller knows it. A
	// short stream can hold many rows.
	ResultBytes int

	// forSize, if positive, is the most time that the request's size adds to its limit.
	forSize time.Duration
}

// AllKeys returns every key=value of the request's line in the protocol.
func (r Request) AllKeys() codec.Params {
	all := codec.Params{}
	maps.Copy(all, r.Params)
	maps.Copy(all, r.Keys)
	if r.Repeat > 0 {
		return all.With("repeat", int64(r.Repeat))
	}
	return all
}

// Line returns the request as the protocol writes it, without the line end.
func (r Request) Line(seq uint64) string {
	line := wire.Request{Seq: seq, Op: string(r.Op), Format: r.Format.Name, Payload: r.Payload, Keys: r.AllKeys()}
	return strings.TrimSpace(string(line.Append(nil)))
}

// Size is the larger of the request's input and its right result, in bytes.
func (r Request) Size() int { return max(len(r.Payload), r.ResultBytes) }

// bytesPerTimeLimit is the size for which a call gets the port's time limit once
// more. By default that asks for 13 KB a second: TKZ in Python, the slowest
// sound port that we know, does about 30 on a busy machine.
const bytesPerTimeLimit = 128 << 10

// TimeLimit returns the limit for this request. It grows with the request's size
// from own, the port's limit for a small one.
func (r Request) TimeLimit(own time.Duration) time.Duration {
	if r.Timeout > 0 {
		return r.Timeout
	}
	shares := time.Duration(1 + (r.Size()+bytesPerTimeLimit/2)/bytesPerTimeLimit)
	limit := min(own, math.MaxInt64/shares) * shares
	if r.forSize > 0 && r.forSize < limit-own {
		return own + r.forSize
	}
	return limit
}

// The limits that a port has unless the user sets others.
const (
	DefaultTimeout       = 10 * time.Second
	DefaultMemory  int64 = 2 << 30
)

// OwnStream is added to a request's Case when the port is to decode the stream
// that it wrote itself for that case.
const OwnStream = ".back"

// Status is how a call ended.
type Status string

// An adapter replies with one of the first four. The runner detects the others.
const (
	OK          Status = "ok"
	Reject      Status = "reject"
	Unsupported Status = "unsupported"
	Error       Status = "error"
	Crash       Status = "crash"
	Timeout     Status = "timeout"
	OutOfMemory Status = "memory"
	BrokenReply Status = "broken-reply"
	Missing     Status = "missing" // a port that works through files left no result
	Unasked     Status = "unasked" // such a port was never given this input
)

// Faulted reports whether the port crashed, hung or otherwise failed to give a result or a rejection.
func (s Status) Faulted() bool {
	return s == Error || s.EndsProcess()
}

// EndsProcess reports whether the port's process is gone after such a call, so
// that the next call starts a new one.
func (s Status) EndsProcess() bool {
	return s == Crash || s == Timeout || s == OutOfMemory || s == BrokenReply
}

// Outcome is the result of a call.
type Outcome struct {
	Status Status
	// Payload is the output, if Status is OK. The caller may keep it.
	Payload []byte
	// Message explains any other status. It is raw text from the port.
	Message string
	// Keys are those of the port's reply.
	Keys map[string]string
	// Elapsed is the total time of a request's repeats; 0 if not measured.
	Elapsed time.Duration
	// PeakMemory is the port's highest resident memory in bytes, for a request
	// with Memory; 0 if not measured.
	PeakMemory int64
}
