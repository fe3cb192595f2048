package main

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/conformance"
)

// profileFlag is --profile, for every command that takes a format or a claim.
type profileFlag struct {
	path    string
	profile *conformance.Profile // nil if the flag is absent
}

func (p *profileFlag) register(cmd *cobra.Command) {
	cmd.Flags().Var(p, "profile", "take the port's format, claims and layout from this `file`, which probe writes")
}

func (p *profileFlag) String() string { return p.path }
func (p *profileFlag) Type() string   { return "file" }

func (p *profileFlag) Set(path string) (err error) {
	if p.profile != nil {
		return errors.New("give only one profile")
	}
	p.path = path
	p.profile, err = conformance.ReadProfile(path)
	return err
}

// described returns the format of the profile's layout, for a command that has no use for a profile without one.
func (p *profileFlag) described() (*codec.Format, error) {
	format, _, err := p.profile.Described()
	if format == nil && err == nil {
		err = errors.New(p.path + " has no layout; `tickproof probe` finds that of a Gorilla codec")
	}
	return format, err
}

// addFormatFlags gives a command that works on one stream --format and --profile.
// The target stays nil if both are absent.
func addFormatFlags(cmd *cobra.Command, target **codec.Format, usage string) *profileFlag {
	var p profileFlag
	p.register(cmd)
	cmd.Flags().Var(formatFlag{target}, "format", usage)
	cmd.PreRunE = func(*cobra.Command, []string) (err error) {
		if p.profile == nil {
			return nil
		}
		name := cmp.Or(p.profile.Format, p.profile.LayoutName())
		if *target != nil {
			name = (*target).Name
		} else if name == "" {
			return errors.New("the profile names no format; give --format")
		}
		*target, err = conformance.Port{Profile: p.profile}.Catalog().Format(name)
		return err
	}
	return &p
}
