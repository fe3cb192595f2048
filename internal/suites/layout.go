package suites

import (
	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/cases/columncases"
	"github.com/tickproof/tickproof/internal/judge"
	"github.com/tickproof/tickproof/internal/plain/layout"
	"github.com/tickproof/tickproof/internal/profile"
	"github.com/tickproof/tickproof/spec"
	"github.com/tickproof/tickproof/vectors"
)

// OfLayout returns the suite of a format that a layout describes. Its cases are derived when they are first needed.
func OfLayout(name string, l layout.Layout) (*judge.Suite, error) {
	format, err := codec.OfLayout(name, l)
	if err != nil {
		return nil, err
	}
	return ofDescribed(format), nil
}

func ofDescribed(format *codec.Format) *judge.Suite {
	document := spec.Document{Name: format.Name}
	for _, id := range format.Layout.Rules() {
		rule, _ := spec.FindRule(id) // a test of package spec finds every rule that a layout names
		document.Rules = append(document.Rules, rule)
	}
	suite := New(format, document, func() ([]*vectors.Case, error) { return columncases.Derive(format).Cases() })
	suite.Hints.Input = columncases.RandomInputs(format)
	return suite
}

// WithProfile returns the catalog in which a profile's layout, if it has one, judges the format that it describes.
func WithProfile(catalog judge.Catalog, p *profile.Profile) judge.Catalog {
	format, declared, err := p.Described()
	if format == nil && err == nil {
		return catalog
	}
	if err != nil { // reading a profile finds this, so a program has filled this one in
		return failing(p.LayoutName(), err)
	}
	suite := ofDescribed(format)
	suite.DeclaredAs, suite.Corpus = declared, catalog[0].Corpus
	others := catalog.Where(func(s *judge.Suite) bool { return s.Format.Name != format.Name })
	return append(judge.Catalog{suite}, others...)
}

// failing returns a catalog whose only suite has an error in place of its cases.
func failing(name string, err error) judge.Catalog {
	format := &codec.Format{Name: name, Schema: codec.PointSchema}
	return judge.Catalog{New(format, spec.Document{}, func() ([]*vectors.Case, error) { return nil, err })}
}
