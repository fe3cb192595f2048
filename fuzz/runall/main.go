// Command runall runs each native fuzz target of the module for a set time, since
// go test fuzzes only one at once. Run it from the module's root:
//
//	go run ./fuzz/runall -time 5m
package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
)

type target struct{ pkg, name string }

func (t target) String() string { return t.pkg + " " + t.name }

func main() {
	duration := flag.String("time", "30s", "how long to fuzz each target: a `duration`, or a number of runs such as 1000x")
	match := flag.String("run", "", "only the targets whose names match this `regexp`")
	list := flag.Bool("list", false, "list the targets and run none")
	flag.Parse()
	packages := flag.Args()
	if len(packages) == 0 {
		packages = []string{"./..."}
	}
	targets, err := find(packages, *match)
	if err != nil {
		fmt.Fprintln(os.Stderr, "runall:", err)
		os.Exit(2)
	}
	var failed []string
	for _, t := range targets {
		if fmt.Println(t); !*list && !fuzz(t, *duration) {
			failed = append(failed, t.name)
		}
	}
	if len(failed) > 0 {
		fmt.Fprintln(os.Stderr, "runall: failed:", strings.Join(failed, ", "))
		os.Exit(1)
	}
}

func find(packages []string, match string) ([]target, error) {
	events, err := exec.Command("go", slices.Concat([]string{"test", "-json", "-vet=off", "-list", "^Fuzz"}, packages)...).Output()
	if err != nil {
		return nil, fmt.Errorf("the tests cannot be listed; go vet says why: %w", err)
	}
	return parseListing(events, match)
}

// fuzz prints the target's last progress line, or all that it said if it failed.
func fuzz(t target, duration string) bool {
	// By default up to a minute goes on minimizing each new input, during which nothing is fuzzed.
	out, err := exec.Command("go", "test", "-vet=off", t.pkg, "-run", "^$", "-fuzz", "^"+t.name+"$", "-fuzztime", duration,
		"-fuzzminimizetime", "100x").CombinedOutput()
	// Now and then go test takes the end of its own time for a failure, with no input to show.
	timeIsUp := bytes.Contains(out, []byte(")\n    context deadline exceeded\nFAIL"))
	if err != nil && !timeIsUp {
		fmt.Printf("%s%v\n", out, err)
		return false
	}
	progress, _, _ := bytes.Cut(out[max(0, bytes.LastIndex(out, []byte("fuzz: elapsed"))):], []byte("\n"))
	fmt.Printf("    %s\n", progress)
	return true
}

func parseListing(events []byte, match string) (targets []target, err error) {
	wanted, err := regexp.Compile(match)
	if err != nil {
		return nil, err
	}
	for decoder := json.NewDecoder(bytes.NewReader(events)); decoder.More(); {
		var event struct{ Package, Output string }
		if err := decoder.Decode(&event); err != nil {
			return nil, err
		}
		if name := strings.TrimSpace(event.Output); strings.HasPrefix(name, "Fuzz") && wanted.MatchString(name) {
			targets = append(targets, target{event.Package, name})
		}
	}
	if len(targets) == 0 {
		return nil, errors.New("no fuzz target matches")
	}
	slices.SortFunc(targets, func(a, b target) int { return strings.Compare(a.String(), b.String()) })
	return targets, nil
}
