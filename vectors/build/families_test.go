package build_test

import (
	"github.com/tickproof/tickproof/vectors/build"
	// Gorilla and the tickpack columns.
	"github.com/tickproof/tickproof/vectors/build/columncases"
	// Text.
	"github.com/tickproof/tickproof/vectors/build/csvcases"
	// Archives.
	"github.com/tickproof/tickproof/vectors/build/tkzcases"
	// Codecs whose bytes we do not know.
	"github.com/tickproof/tickproof/vectors/build/anycases"
)

// familyPackages are all that write the corpus. No two share a format.
var familyPackages = map[string]func(*build.Corpus){
	// Gorilla and the tickpack columns.
	"columncases": columncases.Build,

	// Text.
	"csvcases": csvcases.Add,

	// Archives.
	"tkzcases": tkzcases.Build,

	// Codecs whose bytes we do not know.
	"anycases": anycases.Build,
}
