package cases_test

import (
	"github.com/tickproof/tickproof/internal/cases"
	// Gorilla and the tickpack columns.
	"github.com/tickproof/tickproof/internal/cases/columncases"
	// Text.
	"github.com/tickproof/tickproof/internal/cases/csvcases"
	// Archives.
	"github.com/tickproof/tickproof/internal/cases/tkzcases"
	// Codecs whose bytes we do not know.
	"github.com/tickproof/tickproof/internal/cases/anycases"
)

// familyPackages are all that write the corpus. No two share a format.
var familyPackages = map[string]func(*cases.Corpus){
	// Gorilla and the tickpack columns.
	"columncases": columncases.Build,

	// Text.
	"csvcases": csvcases.Add,

	// Archives.
	"tkzcases": tkzcases.Build,

	// Codecs whose bytes we do not know.
	"anycases": anycases.Build,
}
