package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/ast"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Building a port takes far longer than killing it, so the mutants of a file
// share a build. Each is an edited copy of its function or of its variable's
// value, which takes the place of the original when the port is started with its
// number. A constant or a type has no such switch, and gets a build of its own.

const chosenPackage = module + "internal/tools/mutants/chosen"

// batches groups mutants, which are in source order, into builds.
func (p *program) batches(mutants []*mutant) (batches [][]*mutant) {
	open := map[*file]int{}
	for _, m := range mutants {
		at, found := open[m.file]
		if shares := p.canShare(m); !found || !shares {
			at, batches = len(batches), append(batches, nil)
			if shares {
				open[m.file] = at
			}
		}
		batches[at] = append(batches[at], m)
	}
	return batches
}

func (p *program) canShare(m *mutant) bool {
	switch node := m.node.(type) {
	case *ast.FuncDecl:
		return node.Body != nil && m.from > m.file.offset(node.Body.Pos())
	case *ast.ValueSpec:
		_, variable := p.info.Defs[node.Names[0]].(*types.Var)
		return variable && len(node.Names) == 1 && len(node.Values) == 1 && m.from >= m.file.offset(node.Values[0].Pos())
	}
	return false
}

// mutatedSource returns the batch's file, in which mutant i has the number i+1.
// Those that are nil are left out.
func (p *program) mutatedSource(f *file, batch []*mutant) string {
	if len(batch) == 1 && batch[0] != nil {
		return batch[0].applyBetween(0, len(f.text))
	}
	var out strings.Builder
	copied := 0
	for _, d := range p.decls {
		if !slices.ContainsFunc(batch, func(m *mutant) bool { return m != nil && m.decl == d }) {
			continue
		}
		var original ast.Node
		var head, verb, tail string
		switch node := d.node.(type) {
		case *ast.FuncDecl:
			original, head, tail = node.Body, "{", "}"
		case *ast.ValueSpec:
			name := types.TypeString(p.info.Defs[node.Names[0]].Type(), func(pkg *types.Package) string {
				return map[bool]string{false: pkg.Name()}[pkg == f.pkg]
			})
			original, head, verb, tail = node.Values[0], "func() "+name+" {", "return ", "}()"
		}
		// Each copy is a function literal, so that it has its own labels, and sees
		// the parameters as the original does.
		call := func(body string) string { return verb + body }
		if function, ok := d.node.(*ast.FuncDecl); ok {
			call = func(body string) string { return "func() " + body + "()" }
			if results := function.Type.Results; results != nil {
				call = func(body string) string { return "return func() " + f.source(results) + " " + body + "()" }
			}
		}
		fmt.Fprintf(&out, "%s%s switch chosenMutant {\n", f.text[copied:f.offset(original.Pos())], head)
		for i, m := range batch {
			if m != nil && m.decl == d {
				fmt.Fprintf(&out, "case %d:\n//line mutant-%[1]d:1\n%s\n", i+1, call(m.apply(original)))
			}
		}
		fmt.Fprintf(&out, "//line original:1\ndefault: %s\n}%s", call(f.source(original)), tail)
		copied = f.offset(original.End())
	}
	return out.String() + string(f.text[copied:])
}

var (
	errorInMutant = regexp.MustCompile(`mutant-(\d+):\d+`)
	errorInSource = regexp.MustCompile(`\.go:\d+:\d+: `)
)

// build links a batch as program, and returns the batch with nil for each mutant
// that does not compile.
func (p *program) build(ctx context.Context, batch []*mutant, program string) ([]*mutant, error) {
	f, batch := batch[0].file, slices.Clone(batch)
	for slices.ContainsFunc(batch, func(m *mutant) bool { return m != nil }) {
		output, err := compile(ctx, f, p.mutatedSource(f, batch), program)
		if err == nil {
			break
		}
		if len(batch) == 1 && errorInSource.Match(output) {
			return []*mutant{nil}, nil
		}
		faulty := errorInMutant.FindAllSubmatch(output, -1)
		if len(faulty) == 0 {
			return nil, fmt.Errorf("building mutants of %s: %w\n%.2000s", f.path, err, output)
		}
		for _, match := range faulty {
			number, _ := strconv.Atoi(string(match[1]))
			batch[number-1] = nil
		}
	}
	return batch, nil
}

func compile(ctx context.Context, f *file, source, program string) ([]byte, error) {
	dir := filepath.Dir(program)
	edited, added, overlay := filepath.Join(dir, "edited.go"), filepath.Join(dir, "added.go"), filepath.Join(dir, "overlay.json")
	replace, err := json.Marshal(map[string]any{"Replace": map[string]string{f.path: edited, filepath.Join(filepath.Dir(f.path), "chosen_mutant.go"): added}})
	switcher := fmt.Appendf(nil, "package %s\nimport %q\nvar chosenMutant = chosen.Mutant\n", f.pkg.Name(), chosenPackage)
	err = errors.Join(err, os.WriteFile(edited, []byte(source), 0o600), os.WriteFile(added, switcher, 0o600), os.WriteFile(overlay, replace, 0o600))
	if err != nil {
		return nil, err
	}
	build := exec.CommandContext(ctx, "go", "build", buildTags, "-overlay", overlay, "-gcflags="+f.pkg.Path()+"=-e", "-ldflags=-s -w", "-o", program, portPackage)
	build.Env = append(os.Environ(), "GOGC=off", "GOMEMLIMIT=1GiB") // the collector is a third of a build
	return build.CombinedOutput()
}
