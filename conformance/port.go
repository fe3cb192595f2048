package conformance

import (
	"cmp"
	"errors"
	"io"
	"time"

	"github.com/tickproof/tickproof/conformance/adapter"
	"github.com/tickproof/tickproof/internal/judge"
	"github.com/tickproof/tickproof/internal/port"
	"github.com/tickproof/tickproof/internal/port/files"
	"github.com/tickproof/tickproof/internal/port/process"
	"github.com/tickproof/tickproof/internal/profile"
	"github.com/tickproof/tickproof/internal/suites"
)

// Port says how to reach the codec under test, and as what to judge it. Set exactly
// one way in: Program, the commands, Outputs or Adapter.
type Port struct {
	// Program is the command line of a program that speaks the adapter protocol.
	Program []string
	// EncodeCommand and DecodeCommand are run once for each call. One may be empty. They need Formats.
	EncodeCommand, DecodeCommand []string
	// Outputs is an exported folder in which the port has left its results.
	Outputs string
	// Adapter is Go code, which is called in this process.
	Adapter *adapter.Adapter

	// Formats are the names of the formats to judge; all that the port offers if empty.
	Formats []string
	// Claims narrow the inputs, as in "max-count=65535". They override the port's own.
	Claims []string
	// Profile, if set, gives claims, a format and a layout. Claims and Formats override it.
	Profile *Profile
	// Timeout limits a small call, and grows with larger ones; 10 seconds if zero.
	Timeout time.Duration
	// Memory limits the port's resident bytes; 2 GiB if zero.
	Memory int64
	// PanicStatuses are the exit statuses of the commands that are crashes and not
	// rejections. If nil, that is 101, with which Rust panics.
	PanicStatuses []int
	// Trace, if set, receives the traffic with a program or the commands.
	Trace io.Writer
}

// Profile describes a port, as `tickproof probe` found it or a person wrote it down.
type Profile = profile.Profile

// ReadProfile reads a profile's JSON file.
func ReadProfile(path string) (*Profile, error) { return profile.Read(path) }

// AllClaims returns the profile's claims and those that override them.
func (p Port) AllClaims() []string { return p.Profile.ClaimsWith(p.Claims) }

func (p Port) formats() []string { return p.Profile.FormatsOr(p.Formats) }

func (p Port) timeout() time.Duration { return cmp.Or(p.Timeout, port.DefaultTimeout) }

// Catalog returns the suites that the port can be judged by. Every command resolves
// the names of formats and rules in it.
func (p Port) Catalog() judge.Catalog { return suites.WithProfile(suites.Builtin(), p.Profile) }

// Opener returns the function that starts an instance of the port.
func (p Port) Opener() (port.Opener, error) {
	limits := process.Options{Timeout: p.timeout(), Memory: cmp.Or(p.Memory, port.DefaultMemory), Trace: p.Trace}
	var ways []port.Opener
	if len(p.Program) > 0 {
		ways = append(ways, process.Adapter(p.Program, limits))
	}
	if len(p.EncodeCommand)+len(p.DecodeCommand) > 0 {
		commands, err := p.commands()
		if err != nil {
			return nil, err
		}
		ways = append(ways, process.Command(commands, limits))
	}
	if p.Outputs != "" {
		ways = append(ways, files.Results(p.Outputs))
	}
	if p.Adapter != nil {
		ways = append(ways, watchMemory(adapter.InProcess(*p.Adapter, limits.Timeout), limits.Memory))
	}
	if len(ways) != 1 {
		return nil, errors.New("a port needs exactly one of: a program, commands, a folder of outputs, or an adapter")
	}
	return ways[0], nil
}

func (p Port) commands() (process.Commands, error) {
	commands := process.Commands{Encode: p.EncodeCommand, Decode: p.DecodeCommand, PanicStatuses: p.PanicStatuses}
	if p.PanicStatuses == nil {
		commands.PanicStatuses = process.DefaultPanicStatuses()
	}
	named, err := p.Catalog().Named(p.formats())
	if err == nil && len(named) == 0 {
		err = errors.New("commands cannot say which format they are for, so it must be named")
	}
	for _, suite := range named {
		commands.Formats = append(commands.Formats, cmp.Or(suite.DeclaredAs, suite.Format))
	}
	return commands, err
}
