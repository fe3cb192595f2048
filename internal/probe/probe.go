// Package probe finds out what a port can do by asking it, and writes that down as a profile.
package probe

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"strings"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/claims"
	"github.com/tickproof/tickproof/internal/judge"
	"github.com/tickproof/tickproof/internal/probe/layoutprobe"
	"github.com/tickproof/tickproof/internal/probe/limits"
	"github.com/tickproof/tickproof/internal/profile"
)

// mostHangs bounds the wait for a port that hangs past an edge. To locate an edge takes up to 30 of them.
const mostHangs = 8

// Result is what was found out about a port.
type Result struct {
	Port    string
	Formats []*Format
	// given are the user's claims, which the profile keeps.
	given claims.Set
	// oneFormat is set if the port has only one, or the user chose one.
	oneFormat bool
}

// Format is what was found out about one of the port's formats.
type Format struct {
	// Declared is the format as the port knows it.
	Declared *codec.Format
	// Limits is nil if they could not be searched, and Unprobed then says why.
	Limits   *limits.Result
	Unprobed string
	// Layout is set for a Gorilla codec, and NoLayout for any other whose rows one could hold.
	Layout   *layoutprobe.Result
	NoLayout *layoutprobe.NotFound
}

// Run probes the named formats of a port, or else its any- formats, or else all. It goes past
// the port's claims and the user's, which are KEY=VALUE, unless they are marked as unchecked.
func Run(ctx context.Context, target *judge.Target, userClaims []string) (*Result, error) {
	info := target.Port.Info()
	if info.FixedInputs {
		return nil, errors.New("a port that works through files cannot be probed, since each question depends on the last answer")
	}
	given, err := claims.New(nil, userClaims, target.Catalog.Names())
	if err != nil {
		return nil, err
	}
	r := &Result{Port: strings.TrimSpace(info.Name + " " + info.Version), given: given, oneFormat: len(target.Suites) == 1}
	suites := target.Suites.Where(func(s *judge.Suite) bool { return target.Named || !s.Format.KnownBytes() })
	if len(suites) == 0 {
		suites = target.Suites
	}
	for _, suite := range suites {
		f := &Format{Declared: cmp.Or(suite.DeclaredAs, suite.Format)}
		claimed := suite.LimitsUnder(target.Claims)
		if err := f.findLimits(ctx, target, claimed); err != nil {
			return nil, err
		}
		if err := f.findLayout(ctx, target.Port, claimed); err != nil {
			return nil, err
		}
		r.Formats = append(r.Formats, f)
	}
	return r, nil
}

func (f *Format) findLimits(ctx context.Context, target *judge.Target, claimed claims.Limits) (err error) {
	if claimed.OnlyOp != "" {
		f.Unprobed = "limits are found by round trips, and the port can only " + string(claimed.OnlyOp)
		return nil
	}
	f.Limits, err = limits.Find(ctx, target.Port, f.Declared, limits.Options{Bounds: claimed.OnlyUnchecked(), MostHangs: mostHangs})
	if errors.Is(err, limits.ErrNothingKept) {
		f.Unprobed, err = err.Error(), nil
	}
	return err
}

// Learned reports whether there is anything to write a profile from.
func (r *Result) Learned() bool {
	for _, f := range r.Formats {
		if f.Limits != nil || f.Layout != nil {
			return true
		}
	}
	return false
}

// withLayout returns the format whose layout goes in the profile, which holds only one.
func (r *Result) withLayout() *Format {
	for _, f := range r.Formats {
		if f.Layout != nil {
			return f
		}
	}
	return nil
}

// Profile returns the layout, the user's claims and those that the port has earned. A fault earns none, and gets a note.
// A profile for one format names it once; otherwise each claim does.
func (r *Result) Profile() profile.Profile {
	p := profile.Profile{Claims: maps.Clone(r.given)}
	if r.oneFormat {
		p.Format = r.Formats[0].Declared.Name
	}
	if f := r.withLayout(); f != nil {
		p.Layout = &f.Layout.Layout
	}
	for _, f := range r.Formats {
		if f.Limits == nil {
			continue
		}
		for key, value := range f.Limits.Claims() {
			scoped := f.Declared.Name + "." + key
			switch old := cmp.Or(p.Claims[scoped], p.Claims[key]); {
			case strings.HasSuffix(old, claims.Unchecked):
			case r.oneFormat && p.Claims[scoped] == "":
				p.Claims[key] = value
			default:
				p.Claims[scoped] = value
			}
		}
		for _, fault := range f.faults() {
			p.Notes = append(p.Notes, "Fault in "+f.Declared.Name+": "+fault)
		}
	}
	return p
}
