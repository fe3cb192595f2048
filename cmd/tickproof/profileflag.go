package main

import (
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

// addFormatFlags gives a command that works on one stream --format and --profile.
// The target stays nil if both are absent.
func addFormatFlags(cmd *cobra.Command, target **codec.Format, usage string) *profileFlag {
	var p profileFlag
	p.register(cmd)
	cmd.Flags().Var(formatFlag{target}, "format", usage)
	cmd.PreRunE = func(*cobra.Command, []string) (err error) {
		if p.profile == nil || *target != nil {
			return nil
		}
		if p.profile.Format == "" {
			return errors.New("the profile names no format; give --format")
		}
		*target, err = conformance.Port{Profile: p.profile}.Catalog().Format(p.profile.Format)
		return err
	}
	return &p
}
