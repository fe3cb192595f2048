package suites

import (
	"fmt"
	"slices"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/cases/tablecases"
	"github.com/tickproof/tickproof/internal/claims"
	"github.com/tickproof/tickproof/internal/judge"
	"github.com/tickproof/tickproof/spec"
	"github.com/tickproof/tickproof/vectors"
)

// derived returns the suite of a table whose cases follow from its columns.
func derived(format *codec.Format, document spec.Document) *judge.Suite {
	return New(format, document, func() ([]*vectors.Case, error) { return tablecases.Cases(format), nil })
}

// withClaimedColumns returns a table's suite for the columns that a port claims.
func withClaimedColumns(example *judge.Suite, document spec.Document, claimed claims.Set) (*judge.Suite, error) {
	format, err := claimed.Table(example.Format)
	if err != nil {
		return nil, fmt.Errorf("the port offers %s, but %w", example.Format.Name, err)
	}
	suite := derived(format, document)
	suite.Corpus, suite.ForClaims = example.Corpus, nil
	return suite, nil
}

// WithColumns returns the catalog with the columns that some KEY=VALUE claims give to any-table.
// If they give none, it keeps its example columns. Where a port runs, [judge.Connect] does this.
func WithColumns(catalog judge.Catalog, userClaims []string) (judge.Catalog, error) {
	claimed, err := claims.New(nil, userClaims, catalog.Names())
	if err != nil {
		return nil, err
	}
	catalog = slices.Clone(catalog)
	for i, suite := range catalog {
		if lacksColumns(suite) && suite.LimitsUnder(claimed).Columns != "" {
			if catalog[i], err = suite.ForClaims(claimed); err != nil {
				return nil, err
			}
		}
	}
	return catalog, nil
}

// lacksColumns reports whether a suite is a table's, and has only example columns so far.
func lacksColumns(s *judge.Suite) bool { return s.Format.TakesClaimedColumns() && s.ForClaims != nil }
