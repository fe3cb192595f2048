package spec_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/tickproof/tickproof/spec"
)

func TestAssembleFillsInAnotherLayout(t *testing.T) {
	const outline = `{{define "length-rule"}}- **LENGTH-LESS-1** (lossless): It MUST be 1 less.{{end}}{{template "xor" .}}`
	layout := map[string]any{"Reuse": "11", "Open": "10", "LeadBits": 6, "MaxLead": 63, "LengthBits": 6}
	document, err := spec.Assemble("other", outline, layout)
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []spec.Rule{
		{ID: "LENGTH-LESS-1", Level: spec.Lossless, Sentence: "It MUST be 1 less."},
		{ID: "XOR-ZERO-BITS", Level: spec.Lossless,
			Sentence: "A decoder MUST accept `11` or `10` with XOR bits that are all zero, as a repeat of the previous value."},
	} {
		if !slices.Contains(document.Rules, want) {
			t.Errorf("the document lacks %+v", want)
		}
	}
	if strings.Contains(document.Text, "XOR-LENGTH-64") {
		t.Error("the redefined block is still there")
	}

	delete(layout, "LeadBits")
	if _, err := spec.Assemble("other", outline, layout); err == nil || !strings.Contains(err.Error(), "LeadBits") {
		t.Errorf("a missing width gives the error %v", err)
	}
}
