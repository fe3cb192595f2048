package main

import (
	"fmt"
	"testing"
)

func TestParseListing(t *testing.T) {
	events := []byte(`{"Action":"start","Package":"b"}
{"Action":"output","Package":"b","Output":"FuzzTwo\n"}
{"Action":"output","Package":"b","Output":"ok  \tb\t0.01s\n"}
{"Action":"output","Package":"a","Output":"FuzzOne\n"}`)
	for match, want := range map[string]string{"": "[a FuzzOne b FuzzTwo] <nil>", "Tw": "[b FuzzTwo] <nil>", "Three": "[] no fuzz target matches"} {
		if targets, err := parseListing(events, match); fmt.Sprint(targets, err) != want {
			t.Errorf("%q: got %v, %v; want %s", match, targets, err, want)
		}
	}
}
