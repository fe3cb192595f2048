// Package suites puts together the suite of each format: the format from package
// codec, its rules from package spec and its cases from a corpus.
//
// A new built-in format needs no edit here; the comment of package codec says where it goes.
// A format that is made at run time gets its suite from [New].
package suites

import (
	"io/fs"
	"sync"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/claims"
	"github.com/tickproof/tickproof/internal/judge"
	"github.com/tickproof/tickproof/spec"
	"github.com/tickproof/tickproof/vectors"
)

// Builtin returns the suite of every format in codec's table, with the embedded corpus.
var Builtin = sync.OnceValue(func() judge.Catalog { return FromCorpus(vectors.Corpus(), codec.All()) })

// FromCorpus returns the suites of formats of the table. All but the described layouts have their cases in corpus.
func FromCorpus(corpus fs.FS, formats []*codec.Format) (catalog judge.Catalog) {
	version := vectors.Version(corpus)
	for _, format := range formats {
		if format.Untuned {
			suite := ofDescribed(format)
			suite.Corpus = version
			catalog = append(catalog, suite)
			continue
		}
		document, _ := spec.Find(format.Name) // a test of package spec finds one for every format
		suite := New(format, document, func() ([]*vectors.Case, error) { return vectors.Load(corpus, format) })
		if format.TakesClaimedColumns() {
			suite = derived(format, document)
		}
		suite.Corpus = version
		catalog = append(catalog, suite)
	}
	return catalog
}

// New returns a suite with the rules of a document, and those that hold for every port.
func New(format *codec.Format, document spec.Document, cases func() ([]*vectors.Case, error)) *judge.Suite {
	anyCodec, _ := spec.Find("any")
	protocol, _ := spec.Find("adapter")
	suite := judge.NewSuite(format, cases, anyCodec, protocol, document)
	if format.TakesClaimedColumns() {
		suite.ForClaims = func(claimed claims.Set) (*judge.Suite, error) {
			return withClaimedColumns(suite, document, claimed)
		}
	}
	return suite
}
