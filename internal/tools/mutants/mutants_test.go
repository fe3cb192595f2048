package main

import (
	"context"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/vectors"
)

// editsOf returns the ids of the mutants of a function f, without its name.
func editsOf(t *testing.T, body string) (ids []string) {
	t.Helper()
	dir := t.TempDir()
	source := "package p\nconst off, size = false, 8\nfunc fail(ok bool, at int, format string, args ...any) {}\nfunc f(a, b int) {\n" + body + "\n}\n"
	if err := os.WriteFile(filepath.Join(dir, "p.go"), []byte(source), 0o600); err != nil {
		t.Fatal(err)
	}
	p := newProgram()
	if err := p.addPackage(module+"p", dir, []string{"p.go"}); err != nil {
		t.Fatal(err)
	}
	p.decls[len(p.decls)-1].targets = []target{{}}
	for _, m := range p.mutants() {
		ids = append(ids, strings.TrimPrefix(m.id, "p.f: "))
	}
	return ids
}

func TestEdits(t *testing.T) {
	for body, want := range map[string][]string{
		"_ = a >> 3 // why": {"«_ = a >> 3 → »", "_ = a «>> → <<» 3", "_ = a >> «3 → 4»", "_ = a >> «3 → 2»"},
		"var _ = -size":     {"var _ = «- → »size", "var _ = -«size → size+1»", "var _ = -«size → size-1»"},
		"var _ = min(a, b)": {"var _ = «min → max»(a, b)"},
		"if a < b || a == b {}": {
			"if «a < b || a == b → false» {}", "if a < b «|| → &&» a == b {}", "if «a < b → false» || a == b {}", "if a < b || «a == b → false» {}",
			"if a «< → <=» b || a == b {}", "if a < b || a «== → !=» b {}",
		},
		"a++\na++":                      {"«a++ → »", "«a++ → » #2", "a«++ → --»", "a«++ → --» #2"},
		"if off && a < b { a++ }":       nil,
		`defer fail(a > b, a+1, "", 2)`: {`defer fail(a «> → >=» b, a+1, "", 2)`},
	} {
		if got := slices.DeleteFunc(editsOf(t, body), takesOtherVariable); !slices.Equal(got, want) {
			t.Errorf("%s:\n got %q\nwant %q", body, got, want)
		}
	}
}

func takesOtherVariable(id string) bool { return strings.Contains(id, "→ variable ") }

func TestEditsOfVariables(t *testing.T) {
	for body, want := range map[string][]string{
		"c := b\nvar _, _, d = c, 0.5, 1\n_ = d":                {"c := «b → variable a»", "var _, _, d = «c → variable b», 0.5, 1", "_ = «d → variable c»"},
		"var s struct{ x int; y bool; z int }\n_, _ = s.z, s.y": {"_, _ = s.«z → variable x», s.y"},
	} {
		got := slices.DeleteFunc(editsOf(t, body), func(id string) bool { return !takesOtherVariable(id) })
		if !slices.Equal(got, want) {
			t.Errorf("%s:\n got %q\nwant %q", body, got, want)
		}
	}
}

func TestScoreFailsOnUnexplainedAndStale(t *testing.T) {
	reasons, err := parseReasons("# a comment\nIt is harmless.\n\tkept\n\tdead\r\n\tgone\n\tnot drawn\nMissed: it is not.\n\tadmitted\n")
	if err != nil {
		t.Fatal(err)
	}
	in := &decl{file: &file{pkg: types.NewPackage("p", "p")}}
	all := []*mutant{
		{decl: in, id: "kept"}, {decl: in, id: "dead"}, {decl: in, id: "alive"}, {decl: in, id: "broken"},
		{decl: in, id: "admitted"}, {decl: in, id: "not drawn"},
	}
	latest := map[string]result{"kept": {Fate: survived}, "dead": {Fate: killed, Case: "c"}, "alive": {Fate: survived}, "broken": {Fate: invalid}, "admitted": {Fate: survived}}
	s := newScore(all, all[:5], latest, reasons)
	want := []string{"stale explanation (killed c): dead", "unexplained survivor: alive", "stale explanation (no such mutant): gone"}
	if !slices.Equal(s.problems, want) || s.total != (tally{killed: 1, harmless: 1, missed: 2}) || s.invalid != 1 {
		t.Errorf("%+v", s)
	}
	latest["kept"] = result{Fate: survived, Findings: []string{"f"}}
	if s := newScore(all, all[:1], latest, reasons); s.problems[0] != "not harmless (the fuzzer finds f): kept" || s.total != (tally{missed: 1}) {
		t.Errorf("%+v", s)
	}
	for _, text := range []string{"\tno reason", "A reason.\n\n\ttoo far below", "A reason.\n\ttwice\n\ttwice"} {
		if _, err := parseReasons(text); err == nil {
			t.Errorf("%q is accepted", text)
		}
	}
}

func TestResultsStandUntilWhatTheyRestOnChanges(t *testing.T) {
	corpus := func(a, b byte) suites {
		return suites{"f": newSuite([]*vectors.Case{{Kind: vectors.Reject, Name: "a/x", Stream: []byte{a}}, {Kind: vectors.Reject, Name: "b/x", Stream: []byte{b, b}}})}
	}
	in := func(code string) *mutant { return &mutant{id: "m", decl: &decl{targets: []target{{"f", "", code}}}} }
	m, before := in("old"), corpus(0, 0)
	dead, alive := result{Fate: killed, Keys: []string{before["f"].key(m.targets[0], "a")}}, result{Fate: survived, Keys: before.keys(m)}
	for _, c := range []struct {
		name        string
		m           *mutant
		corpus      suites
		dead, alive bool
	}{
		{"nothing", m, corpus(0, 0), true, true},
		{"the killer's family", m, corpus(1, 0), false, false},
		{"another family", m, corpus(0, 1), true, false},
		{"the code", in("new"), before, false, false},
	} {
		if dead.isCurrent(c.m, c.corpus) != c.dead || alive.isCurrent(c.m, c.corpus) != c.alive {
			t.Errorf("wrong after a change to %s", c.name)
		}
	}

	path := filepath.Join(t.TempDir(), "results")
	if err := os.WriteFile(path, []byte(`{"mutant":"torn","fa`), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := open(t, path).add(m, dead); err != nil {
		t.Fatal(err)
	}
	if latest := open(t, path).latest; len(latest) != 1 || !latest["m"].isCurrent(m, before) {
		t.Errorf("resumed with %v", latest)
	}
}

func open(t *testing.T, path string) *results {
	t.Helper()
	kept, err := openResults(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = kept.log.Close() })
	return kept
}

var loadOnce = sync.OnceValues(func() (*program, error) { return loadProgram(context.Background()) })

func ourProgram(t *testing.T) *program {
	t.Helper()
	if testing.Short() {
		t.Skip("it runs the go command")
	}
	p, err := loadOnce()
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestEveryFormatIsReachedBothWays(t *testing.T) {
	reached := map[string]bool{}
	for _, d := range ourProgram(t).decls {
		for _, target := range d.targets {
			reached[target.format+" "+string(target.only)] = true
			if strings.Contains(d.file.dir(), "plain") || d.name == "tickcsv.NewWriter" {
				t.Errorf("%s is no part of what the port runs", d.name)
			}
		}
	}
	for _, f := range codec.Implemented() {
		if !reached[f.Name+" encode"] || !reached[f.Name+" decode"] {
			t.Errorf("%s is not reached both ways", f.Name)
		}
	}
}

func TestCodeBehindAnInterfaceIsReached(t *testing.T) {
	decls := ourProgram(t).decls
	for _, name := range []string{"tableblock.Encoder.Append", "tableblock.Decoder.AppendRows"} {
		if !slices.ContainsFunc(decls, func(d *decl) bool { return d.name == name && len(d.targets) > 0 }) {
			t.Errorf("no format reaches %s", name)
		}
	}
}

func TestFates(t *testing.T) {
	p := ourProgram(t)
	edits := []struct {
		decl, old, edit string
		want            fate
	}{
		{"tickpack.AppendTimes", " 64", "63", killed},
		{"tickpack.AppendTimes", " 64", "(32 + 32)", survived},
		{"tickpack.AppendTimes", " 64", "-1", invalid},
		{"tickpack.timeBuckets", "255", "256", killed},
		{"tickpack.timeBuckets", "255", "0xff", survived},
		{"tickpack.commonTimeBits", "32", "33", killed},
		{"gorilla.BlockAppender.Resume", "a.series.delta", "0", killed},
		{"gorilla.iterator[T].Skip", "inBatch - 1", "inBatch", killed},
		{"tickpack.commonTimeBits", "32", `""`, invalid},
	}
	var mutants []*mutant
	for _, e := range edits {
		d := p.decls[slices.IndexFunc(p.decls, func(d *decl) bool { return d.name == e.decl })]
		at := d.file.offset(d.node.Pos()) + strings.Index(d.file.source(d.node), e.old)
		mutants = append(mutants, &mutant{decl: d, id: e.decl + " " + e.edit, from: at, to: at + len(e.old), edit: e.edit})
	}
	kept := open(t, filepath.Join(t.TempDir(), "results"))
	if err := p.try(t.Context(), mutants, kept); err != nil {
		t.Fatal(err)
	}
	for i, m := range mutants {
		if got := kept.latest[m.id].Fate; got != edits[i].want {
			t.Errorf("%s: %s, want %s", m.id, got, edits[i].want)
		}
	}
}
