package judge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/claims"
	"github.com/tickproof/tickproof/internal/randomcase"
	"github.com/tickproof/tickproof/spec"
	"github.com/tickproof/tickproof/vectors"
)

// Suite is everything that is needed to judge and fuzz one format.
type Suite struct {
	Format *codec.Format
	// Rules are all that a result may cite, by id.
	Rules map[string]spec.Rule
	// Documents are where the rules stand.
	Documents []spec.Document
	// Cases returns the fixed cases, which it makes or loads on the first call.
	// They are shared, and must not be changed.
	Cases func() ([]*vectors.Case, error)

	// The rest is optional.

	// Corpus is the version of the cases, for reports.
	Corpus string
	// Hints steer the fuzzer towards the format's own edges.
	Hints randomcase.Hints
	// Checks are the suite's own, besides those that every suite has.
	Checks []*Check
	// DeclaredAs is the format that the port declares and is addressed by, if that
	// is not Format. With it, a port of any-points can be judged by a known layout.
	DeclaredAs *codec.Format
	// ForClaims is set where the rows depend on the port's claims. [Connect] replaces
	// this suite by the result.
	ForClaims func(claims.Set) (*Suite, error)

	// traits holds those of the fixed cases, by case, once a failing port has needed them.
	traits *sync.Map
}

// NewSuite returns the suite of a format under the rules of some documents. It calls
// cases once, and only when they are needed. The format needs no tuned codec.
func NewSuite(format *codec.Format, cases func() ([]*vectors.Case, error), documents ...spec.Document) *Suite {
	s := &Suite{Format: format.WithCodec(), Rules: map[string]spec.Rule{}, Documents: documents, Cases: sync.OnceValues(cases)}
	for _, document := range documents {
		for _, rule := range document.Rules {
			s.Rules[rule.ID] = rule
		}
	}
	s.traits = new(sync.Map)
	return s
}

// portFormat returns the format that requests to the port name.
func (s *Suite) portFormat() *codec.Format { return cmp.Or(s.DeclaredAs, s.Format) }

// LimitsUnder returns those of a port's claims that apply to the suite.
func (s *Suite) LimitsUnder(claimed claims.Set) claims.Limits {
	return claimed.For(s.Format, s.portFormat().Name)
}

// Catalog is the suites to choose from, in the order of reports. Those whose bytes
// are unknown come last.
type Catalog []*Suite

// Names returns the names of the suites' formats.
func (c Catalog) Names() (names []string) {
	for _, suite := range c {
		names = append(names, suite.Format.Name)
	}
	return names
}

func (c Catalog) String() string { return strings.Join(c.Names(), ", ") }

// Where returns the suites for which keep is true.
func (c Catalog) Where(keep func(*Suite) bool) Catalog {
	return slices.DeleteFunc(slices.Clone(c), func(s *Suite) bool { return !keep(s) })
}

// Find returns a suite by its own name or the one that its port declares, in any letter case.
func (c Catalog) Find(name string) (*Suite, error) {
	for _, suite := range c {
		if strings.EqualFold(suite.Format.Name, name) || strings.EqualFold(suite.portFormat().Name, name) {
			return suite, nil
		}
	}
	return nil, fmt.Errorf("unknown format %q; the formats are %s", name, c)
}

// Named returns the suites of some names, each once.
func (c Catalog) Named(names []string) (named Catalog, err error) {
	for _, name := range names {
		suite, err := c.Find(name)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(named, suite) {
			named = append(named, suite)
		}
	}
	return named, nil
}

// Formats returns the suites' formats.
func (c Catalog) Formats() (formats []*codec.Format) {
	for _, suite := range c {
		formats = append(formats, suite.Format)
	}
	return formats
}

// Format returns the format of the suite that [Catalog.Find] finds.
func (c Catalog) Format(name string) (*codec.Format, error) {
	suite, err := c.Find(name)
	if err != nil {
		return nil, err
	}
	return suite.Format, nil
}

// Rule finds a rule of any suite by its id.
func (c Catalog) Rule(id string) (spec.Rule, bool) {
	for _, suite := range c {
		if rule, ok := suite.Rules[id]; ok {
			return rule, true
		}
	}
	return spec.Rule{}, false
}

// CasesAmong returns those of the given vectors that are of the suite's format or,
// if given is nil, the suite's own cases.
func (s *Suite) CasesAmong(given []*vectors.Case) ([]*vectors.Case, error) {
	if given == nil {
		return s.Cases()
	}
	return slices.DeleteFunc(slices.Clone(given), func(c *vectors.Case) bool { return c.Format != s.Format.Name }), nil
}
