package main

// This file makes the edits that take one variable for another.

import (
	"go/ast"
	"go/token"
	"go/types"
)

// otherVariable replaces a local variable by the one of its type that was declared last, of those in scope.
func (e *editor) otherVariable(name *ast.Ident) {
	used, ok := e.info.Uses[name].(*types.Var)
	global := e.decl.file.pkg.Scope()
	if !ok || used.IsField() || used.Parent() == used.Pkg().Scope() {
		return
	}
	var other types.Object
	latest, here := token.NoPos, global.Innermost(name.Pos())
	for scope := here; scope != nil && scope != global; scope = scope.Parent() {
		for _, candidate := range scope.Names() {
			_, found := here.LookupParent(candidate, name.Pos())
			if v, ok := found.(*types.Var); ok && v != used && v.Parent() == scope && v.Pos() > latest && types.Identical(v.Type(), used.Type()) {
				other, latest = v, v.Pos()
			}
		}
	}
	if other != nil {
		e.add(name.Pos(), name.End(), other.Name(), "variable "+other.Name())
	}
}

// otherField replaces a field by the next of its type in the same struct.
func (e *editor) otherField(selector *ast.SelectorExpr) {
	used, ok := e.info.Uses[selector.Sel].(*types.Var)
	if !ok || !used.IsField() {
		return
	}
	owner := e.info.TypeOf(selector.X).Underlying()
	if pointer, ok := owner.(*types.Pointer); ok {
		owner = pointer.Elem().Underlying()
	}
	fields, ok := owner.(*types.Struct)
	for at := 0; ok && at < fields.NumFields(); at++ {
		for step := 1; fields.Field(at) == used && step < fields.NumFields(); step++ {
			if other := fields.Field((at + step) % fields.NumFields()); types.Identical(other.Type(), used.Type()) {
				e.add(selector.Sel.Pos(), selector.Sel.End(), other.Name(), "variable "+other.Name())
				return
			}
		}
	}
}
