package codectest_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/tickproof/tickproof/conformance/codectest"
)

func TestProfileWithALayoutJudgesTheBytes(t *testing.T) {
	const profile = `{"layout": {"bit_order": "high-bit-first", "padding": "0-to-7-zeros",
		"head": [{"field": "count", "coding": "varint"}, {"field": "first-value", "bits": 64}],
		"values": {"control": "10-reuses-11-opens", "leading_zeros": "5-bits-at-most-31", "length": "6-bits-64-as-0",
			"first_window": "none", "window": "kept-until-replaced"}}}`
	c := soundCodec()
	c.Profile = filepath.Join(t.TempDir(), "profile.json")
	if err := os.WriteFile(c.Profile, []byte(profile), 0o666); err != nil {
		t.Fatal(err)
	}
	// Without the layout, any-floats has no such checks, and a pattern that matches nothing is an error.
	c.Cases = []string{"any-floats/canonical/*", "any-floats/decode/*", "any-floats/reject/*"}
	codectest.Run(t, "any-floats", c)
}
