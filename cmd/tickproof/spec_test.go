package main

import (
	"testing"

	"github.com/tickproof/tickproof/spec"
)

func TestSpecListsAndPrintsEveryDocument(t *testing.T) {
	list := tickproof(t, "spec")
	for _, document := range spec.Documents() {
		list.expect(t, 0, document.Name)
		if got := tickproof(t, "spec", document.Name).expect(t, 0); got.stdout != document.Text {
			t.Errorf("spec %s printed another text", document.Name)
		}
	}
	tickproof(t, "spec", "Gorilla_XOR.md").expect(t, 0, "# gorilla-xor")
	tickproof(t, "spec", "any-floats").expect(t, 0, "ANY-ROUND-TRIP")
}

func TestSpecPrintsOneRule(t *testing.T) {
	tickproof(t, "spec", "xor-lead-clamp").expect(t, 0, "XOR-LEAD-CLAMP (lossless): An XOR with 32", "gorilla-tsz", "tickpack-price")
}

func TestSpecHelpsOnANearMiss(t *testing.T) {
	for asked, offered := range map[string]string{
		"gorila":        "did you mean gorilla?",
		"XOR-LEAD-CLMP": "did you mean XOR-LEAD-CLAMP?",
		"prometheus":    "did you mean gorilla-prometheus?",
		"price":         "tickpack-price, PRICE-",
		"parquet":       "the documents are ",
	} {
		tickproof(t, "spec", asked).expect(t, 2, offered)
	}
}
