package suites

import (
	"fmt"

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
	suite.Corpus = example.Corpus
	return suite, nil
}
