package build_test

import (
	"github.com/tickproof/tickproof/vectors/build"
	// Gorilla and the tickpack columns.
	// Text.
	// Archives.
	// Codecs whose bytes we do not know.
)

// familyPackages are all that write the corpus. No two share a format.
var familyPackages = map[string]func(*build.Corpus){
	// Gorilla and the tickpack columns.

	// Text.

	// Archives.

	// Codecs whose bytes we do not know.

}
