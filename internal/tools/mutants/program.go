package main

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/constant"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tickproof/tickproof/codec"
)

const (
	module      = "github.com/tickproof/tickproof/"
	portPackage = module + "internal/tools/mutants/port"
	buildTags   = "-tags=purego"
)

// glue is reached from the table of formats, but is no part of a codec: the
// table itself, the error type, and the casts between rows and bytes.
var glue = []string{"codec", "codec/codecerr", "internal/words"}

// program is the source of the port.
type program struct {
	// findingsPercent of the killed mutants have their findings counted.
	findingsPercent int
	// fuzzTime is how long each survivor is fuzzed.
	fuzzTime time.Duration

	fset     *token.FileSet
	info     *types.Info
	decls    []*decl
	declOf   map[types.Object]*decl
	packages map[string]*types.Package
	std      types.Importer
}

type file struct {
	path   string
	pkg    *types.Package
	text   []byte
	syntax *ast.File
}

// dir returns the file's folder within the module.
func (f *file) dir() string { return strings.TrimPrefix(f.pkg.Path(), module) }

func (f *file) offset(pos token.Pos) int { return int(pos - f.syntax.FileStart) }

func (f *file) source(n ast.Node) string { return string(f.text[f.offset(n.Pos()):f.offset(n.End())]) }

// decl is a function, or one constant, variable or type of a package.
type decl struct {
	file *file
	node ast.Node
	name string
	// targets are the formats whose results it can change.
	targets []target
}

// target is one format, in the directions that reach a declaration.
type target struct {
	format string
	only   codec.Op // "" for both
	code   string   // a hash of all that those directions reach
}

func loadProgram(ctx context.Context) (*program, error) {
	list := exec.CommandContext(ctx, "go", "list", buildTags, "-deps", "-export", "-json=ImportPath,Dir,GoFiles,Export", portPackage)
	list.Stderr = os.Stderr
	listing, err := list.Output()
	if err != nil {
		return nil, fmt.Errorf("go list: %w; run this in a clone of the repository", err)
	}
	p := newProgram()
	exports := map[string]string{}
	p.std = importer.ForCompiler(p.fset, "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })
	for decoder := json.NewDecoder(bytes.NewReader(listing)); decoder.More(); {
		var listed struct {
			ImportPath, Dir, Export string
			GoFiles                 []string
		}
		if err := decoder.Decode(&listed); err != nil {
			return nil, err
		}
		exports[listed.ImportPath] = listed.Export
		if strings.HasPrefix(listed.ImportPath, module) {
			if err := p.addPackage(listed.ImportPath, listed.Dir, listed.GoFiles); err != nil {
				return nil, err
			}
		}
	}
	p.findTargets()
	return p, nil
}

func newProgram() *program {
	return &program{
		fset: token.NewFileSet(), declOf: map[types.Object]*decl{}, packages: map[string]*types.Package{},
		info: &types.Info{Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}},
	}
}

// Import makes the program a [types.Importer].
func (p *program) Import(path string) (*types.Package, error) {
	if pkg := p.packages[path]; pkg != nil {
		return pkg, nil
	}
	return p.std.Import(path)
}

func (p *program) addPackage(path, dir string, names []string) (err error) {
	files, trees := make([]*file, len(names)), make([]*ast.File, len(names))
	for i, name := range names {
		f := &file{path: filepath.Join(dir, name)}
		if f.text, err = os.ReadFile(f.path); err != nil {
			return err
		}
		if f.syntax, err = parser.ParseFile(p.fset, f.path, f.text, parser.SkipObjectResolution); err != nil {
			return err
		}
		files[i], trees[i] = f, f.syntax
	}
	if p.packages[path], err = (&types.Config{Importer: p}).Check(path, p.fset, trees, p.info); err != nil {
		return err
	}
	for _, f := range files {
		f.pkg = p.packages[path]
		for _, d := range f.syntax.Decls {
			p.addDecl(f, d)
		}
	}
	return nil
}

func (p *program) addDecl(f *file, node ast.Node) {
	var names []*ast.Ident
	prefix := ""
	switch node := node.(type) {
	case *ast.GenDecl:
		for _, spec := range node.Specs {
			p.addDecl(f, spec)
		}
	case *ast.FuncDecl:
		if names = []*ast.Ident{node.Name}; node.Recv != nil {
			prefix = strings.TrimPrefix(f.source(node.Recv.List[0].Type), "*") + "."
		}
	case *ast.ValueSpec:
		names = node.Names
	case *ast.TypeSpec:
		names = []*ast.Ident{node.Name}
	}
	if len(names) > 0 {
		d := &decl{file: f, node: node, name: f.pkg.Name() + "." + prefix + names[0].Name}
		p.decls = append(p.decls, d)
		for _, name := range names {
			p.declOf[p.info.Defs[name]] = d
		}
	}
}

// findTargets follows names from Encode and Decode in each row of the table of formats,
// and from the row's appender and iterator.
func (p *program) findTargets() {
	uses := p.usesByRow()
	for _, row := range p.decls {
		ast.Inspect(row.node, func(n ast.Node) bool {
			literal, ok := n.(*ast.CompositeLit)
			if !ok || p.info.TypeOf(literal).String() != module+"codec.Format" {
				return true
			}
			fields := map[string]ast.Expr{}
			for _, element := range literal.Elts {
				if pair, ok := element.(*ast.KeyValueExpr); ok {
					fields[row.file.source(pair.Key)] = pair.Value
				}
			}
			if fields["Encode"] != nil {
				name := constant.StringVal(p.info.Types[fields["Name"]].Value)
				p.addTarget(name, p.reach(fields["Encode"]), p.reach(fields["Decode"]), p.reachStepwise(uses[row]))
			}
			return false
		})
	}
}

func (p *program) addTarget(format string, encoder, decoder, stepwise map[*decl]bool) {
	// An appender reads what it resumes, so its code is tried in both directions.
	maps.Copy(encoder, stepwise)
	maps.Copy(decoder, stepwise)
	both := maps.Clone(encoder)
	maps.Copy(both, decoder)
	encoding, decoding := target{format, codec.Encode, p.hash(encoder)}, target{format, codec.Decode, p.hash(decoder)}
	whole := target{format, "", p.hash(both)}
	for d := range both {
		switch {
		case slices.Contains(glue, d.file.dir()):
		case !decoder[d]:
			d.targets = append(d.targets, encoding)
		case !encoder[d]:
			d.targets = append(d.targets, decoding)
		default:
			d.targets = append(d.targets, whole)
		}
	}
}

// reach returns the declarations that root names, directly or not, the methods that they
// call through an interface, and the init functions of their packages, which fill tables.
func (p *program) reach(root ast.Node) map[*decl]bool {
	reached, packages := map[*decl]bool{}, map[*types.Package]bool{}
	abstract := map[string]bool{} // the ids of our own interfaces' methods that are called
	var add func(*decl)
	visit := func(n ast.Node) bool {
		if name, ok := n.(*ast.Ident); ok {
			object := p.info.Uses[name]
			if function, ok := object.(*types.Func); ok {
				object = function.Origin()
				if receiver := function.Signature().Recv(); receiver != nil && types.IsInterface(receiver.Type()) &&
					function.Pkg() != nil && p.packages[function.Pkg().Path()] != nil {
					abstract[function.Id()] = true
				}
			}
			add(p.declOf[object])
		}
		return true
	}
	add = func(d *decl) {
		if d == nil || reached[d] {
			return
		}
		reached[d] = true
		p.walkLive(d.node, visit)
		if pkg := d.file.pkg; !packages[pkg] && !slices.Contains(glue, d.file.dir()) {
			packages[pkg] = true
			for _, other := range p.decls {
				if other.file.pkg == pkg && other.name == pkg.Name()+".init" {
					add(other)
				}
			}
		}
	}
	p.walkLive(root, visit)
	for before := 0; before < len(reached); {
		before = len(reached)
		for _, d := range slices.Collect(maps.Keys(reached)) {
			for _, method := range p.methodsOf(d) {
				if abstract[method.Id()] {
					add(p.declOf[method])
				}
			}
		}
	}
	return reached
}

// methodsOf returns the methods of the type that d declares, if it declares one.
func (p *program) methodsOf(d *decl) []*types.Func {
	if spec, ok := d.node.(*ast.TypeSpec); ok {
		if named, ok := p.info.Defs[spec.Name].Type().(*types.Named); ok {
			return slices.Collect(named.Methods())
		}
	}
	return nil
}

// walkLive is [ast.Inspect] without the branches that a false constant turns
// off, which lead to assembly.
func (p *program) walkLive(root ast.Node, visit func(ast.Node) bool) {
	ast.Inspect(root, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.IfStmt:
			if p.neverHolds(n.Cond) {
				if n.Else != nil {
					p.walkLive(n.Else, visit)
				}
				return false
			}
		case *ast.CaseClause:
			if len(n.List) == 1 && p.neverHolds(n.List[0]) {
				return false
			}
		}
		return n != nil && visit(n)
	})
}

func (p *program) neverHolds(condition ast.Expr) bool {
	if and, ok := condition.(*ast.BinaryExpr); ok && and.Op == token.LAND {
		return p.neverHolds(and.X)
	}
	value := p.info.Types[condition].Value
	return value != nil && value.Kind() == constant.Bool && !constant.BoolVal(value)
}

func (p *program) hash(reached map[*decl]bool) string {
	var parts []any
	for _, d := range p.decls {
		if reached[d] {
			parts = append(parts, d.file.source(d.node))
			if spec, ok := d.node.(*ast.ValueSpec); ok { // a constant may get its value from its place
				parts = append(parts, p.info.Defs[spec.Names[0]].String(), constantValue(p.info.Defs[spec.Names[0]]))
			}
		}
	}
	return digest(parts...)
}

func constantValue(object types.Object) constant.Value {
	if c, ok := object.(*types.Const); ok {
		return c.Val()
	}
	return nil
}

func digest(parts ...any) string {
	hash := sha256.New()
	fmt.Fprintln(hash, parts...)
	return fmt.Sprintf("%x", hash.Sum(nil)[:6])
}
