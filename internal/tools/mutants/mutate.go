package main

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"strconv"
	"strings"
)

// mutant is one edit of one declaration.
type mutant struct {
	*decl
	// id shows the edit within its line. It has no line number, so that it
	// outlasts changes elsewhere.
	id       string
	from, to int // in the file
	edit     string
}

// apply returns the source of n, which contains the edit, with the edit made.
func (m *mutant) apply(n ast.Node) string {
	return m.applyBetween(m.file.offset(n.Pos()), m.file.offset(n.End()))
}

func (m *mutant) applyBetween(from, to int) string {
	return string(m.file.text[from:m.from]) + m.edit + string(m.file.text[m.to:to])
}

var swaps = map[token.Token]token.Token{
	token.LSS: token.LEQ, token.LEQ: token.LSS, token.GTR: token.GEQ, token.GEQ: token.GTR,
	token.EQL: token.NEQ, token.NEQ: token.EQL,
	token.SHL: token.SHR, token.SHR: token.SHL, token.SHL_ASSIGN: token.SHR_ASSIGN, token.SHR_ASSIGN: token.SHL_ASSIGN,
	token.ADD: token.SUB, token.SUB: token.ADD, token.ADD_ASSIGN: token.SUB_ASSIGN, token.SUB_ASSIGN: token.ADD_ASSIGN,
	token.MUL: token.QUO, token.QUO: token.MUL, token.REM: token.QUO, token.MUL_ASSIGN: token.QUO_ASSIGN, token.QUO_ASSIGN: token.MUL_ASSIGN,
	token.AND: token.OR, token.OR: token.AND, token.XOR: token.OR, token.AND_NOT: token.AND,
	token.AND_ASSIGN: token.OR_ASSIGN, token.OR_ASSIGN: token.AND_ASSIGN, token.XOR_ASSIGN: token.OR_ASSIGN, token.AND_NOT_ASSIGN: token.AND_ASSIGN,
	token.LAND: token.LOR, token.LOR: token.LAND, token.INC: token.DEC, token.DEC: token.INC,
}

var opposites = map[string]string{"min": "max", "max": "min", "true": "false", "false": "true"}

// mutants returns every edit of the code that a format reaches, in source order.
func (p *program) mutants() []*mutant {
	e := editor{program: p, seen: map[string]int{}}
	for _, e.decl = range p.decls {
		if len(e.decl.targets) > 0 {
			p.walkLive(e.decl.node, e.visit)
		}
	}
	return e.made
}

type editor struct {
	*program
	decl *decl
	made []*mutant
	seen map[string]int
}

func (e *editor) visit(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.BasicLit:
		if n.Kind != token.STRING {
			e.offByOne(n)
		}
	case *ast.SelectorExpr:
		if e.isInteger(n) {
			e.offByOne(n)
			return false
		}
		e.otherField(n)
	case *ast.Ident:
		e.otherVariable(n)
		if e.isInteger(n) {
			e.offByOne(n)
		} else if opposite := opposites[n.Name]; opposite != "" && e.info.Uses[n] == types.Universe.Lookup(n.Name) {
			e.add(n.Pos(), n.End(), opposite, opposite)
		}
	case *ast.BinaryExpr:
		e.swap(n.OpPos, n.Op)
		if n.Op == token.LAND || n.Op == token.LOR {
			e.dropOperand(n.X, n.Op)
			e.dropOperand(n.Y, n.Op)
		}
	case *ast.UnaryExpr:
		if n.Op == token.SUB || n.Op == token.XOR || n.Op == token.NOT {
			e.add(n.OpPos, n.OpPos+1, "", "")
		}
	case *ast.AssignStmt:
		e.swap(n.TokPos, n.Tok)
	case *ast.IncDecStmt:
		e.swap(n.TokPos, n.Tok)
	case *ast.IfStmt:
		e.force(n.Cond, false)
	case *ast.CaseClause:
		if len(n.List) == 1 && e.isBool(n.List[0]) {
			e.force(n.List[0], false)
		}
		e.dropStatements(n.Body)
	case *ast.BlockStmt:
		e.dropStatements(n.List)
	case *ast.CallExpr:
		return !e.visitReport(n)
	}
	return true
}

// visitReport handles a call that takes a format string. It words an error, and
// no verdict depends on an error's text or offset, so only its conditions are edited.
func (e *editor) visitReport(call *ast.CallExpr) bool {
	signature, ok := e.info.TypeOf(call.Fun).(*types.Signature)
	if !ok || !signature.Variadic() || signature.Params().Len() < 2 || signature.Params().At(signature.Params().Len()-2).Name() != "format" {
		return false
	}
	for _, argument := range call.Args {
		if e.isBool(argument) {
			e.walkLive(argument, e.visit)
		}
	}
	return true
}

func (e *editor) isInteger(x ast.Expr) bool {
	value := e.info.Types[x].Value
	return value != nil && value.Kind() == constant.Int
}

func (e *editor) isBool(x ast.Expr) bool {
	basic, ok := e.info.TypeOf(x).(*types.Basic)
	return ok && basic.Info()&types.IsBoolean != 0
}

func (e *editor) offByOne(x ast.Expr) {
	for _, step := range []string{"+1", "-1"} {
		text := e.decl.file.source(x)
		shown := text + step
		if number, err := strconv.Atoi(text); err == nil {
			change, _ := strconv.Atoi(step)
			shown = strconv.Itoa(number + change)
		}
		e.add(x.Pos(), x.End(), "("+text+step+")", shown)
	}
}

func (e *editor) swap(at token.Pos, op token.Token) {
	if other, ok := swaps[op]; ok {
		e.add(at, at+token.Pos(len(op.String())), other.String()+" ", other.String())
	}
}

// dropOperand drops one test of a chain.
func (e *editor) dropOperand(x ast.Expr, op token.Token) {
	if inner, ok := x.(*ast.BinaryExpr); !ok || inner.Op != op {
		e.force(x, op == token.LAND)
	}
}

// force fixes a condition's result, and keeps its text so that its variables stay in use.
func (e *editor) force(condition ast.Expr, result bool) {
	op := map[bool]string{true: "||", false: "&&"}[result]
	e.add(condition.Pos(), condition.End(), fmt.Sprintf("(%t %s (%s))", result, op, e.decl.file.source(condition)), strconv.FormatBool(result))
}

func (e *editor) dropStatements(list []ast.Stmt) {
	for _, statement := range list {
		switch statement := statement.(type) {
		case *ast.ExprStmt, *ast.IncDecStmt:
		case *ast.AssignStmt:
			if statement.Tok == token.DEFINE {
				continue
			}
		default:
			continue
		}
		e.add(statement.Pos(), statement.End(), "if false { "+e.decl.file.source(statement)+" }", "")
	}
}

// An id has this many bytes of the line on each side of the edit, and twice as
// many of the text that is replaced.
const idContext = 28

func (e *editor) add(from, to token.Pos, edit, shown string) {
	f := e.decl.file
	m := &mutant{decl: e.decl, from: f.offset(from), to: f.offset(to), edit: edit}
	before := f.text[bytes.LastIndexByte(f.text[:m.from], '\n')+1 : m.from]
	after, _, _ := bytes.Cut(f.text[m.to:], []byte("\n"))
	after, _, _ = bytes.Cut(after, []byte("//"))
	old := f.text[m.from:m.to]
	m.id = fmt.Sprintf("%s: %s«%s → %s»%s", m.name, before[max(len(before)-idContext, 0):], old[:min(len(old), 2*idContext)], shown, after[:min(len(after), idContext)])
	m.id = strings.Join(strings.Fields(strings.ToValidUTF8(m.id, "")), " ")
	if e.seen[m.id]++; e.seen[m.id] > 1 {
		m.id += fmt.Sprintf(" #%d", e.seen[m.id])
	}
	e.made = append(e.made, m)
}
