package profile

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/tickproof/tickproof/codec"
)

// A name has to fit in a word of the protocol, a case's id and a file name.
var formatName = regexp.MustCompile(`^[a-z0-9]([a-z0-9-]{0,62}[a-z0-9])?$`)

// LayoutName returns the name of the format whose bytes the layout describes, or "" if there is no layout.
func (p *Profile) LayoutName() string {
	if p == nil || p.Layout == nil {
		return ""
	}
	byRows := "any-points"
	switch {
	case p.Layout.Times == nil:
		byRows = "any-floats"
	case p.Layout.Values == nil:
		byRows = "any-ints"
	}
	return cmp.Or(strings.ToLower(p.Format), byRows)
}

// Described returns the format that the layout describes, or nil if there is no layout. It has the name that the
// port declares. If that is a format of the table, declared is that format.
func (p *Profile) Described() (described, declared *codec.Format, err error) {
	name := p.LayoutName()
	if name == "" {
		return nil, nil, nil
	}
	if !formatName.MatchString(name) {
		return nil, nil, fmt.Errorf(`"format" is %.70q, and a name is up to 64 letters, digits and hyphens`, name)
	}
	if described, err = codec.OfLayout(name, *p.Layout); err != nil {
		return nil, nil, err
	}
	declared, _ = codec.Lookup(name) // any other name is that of a private format
	if declared != nil && (declared.IsTable() || !declared.Schema.SameRows(described.Schema)) {
		return nil, nil, fmt.Errorf("the layout holds %s, and %s holds %s", described.Schema, name, declared.Schema)
	}
	return described, declared, nil
}
