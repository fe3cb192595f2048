package vectors

import "testing"

func TestMatch(t *testing.T) {
	const id = "gorilla-xor/decode/lead/align-12"
	for pattern, want := range map[string]bool{
		id:                                true,
		"gorilla-xor":                     true,
		"gorilla-xor/decode/":             true,
		"*/lead":                          true,
		"*align-1*":                       true,
		"*":                               true,
		"gorilla":                         false,
		"gorilla-xor/decode/lead/align-1": false,
		"*/encode/*":                      false,
		"*12*12":                          false,
		"":                                false,
	} {
		if got := Match(pattern, id); got != want {
			t.Errorf("Match(%q) = %v", pattern, got)
		}
	}
}
