package main

import (
	"go/ast"
	"go/types"
	"maps"
)

// usesByRow reads the map in codec.Format.Uses, which names the further uses of each row of the table of formats.
func (p *program) usesByRow() map[*decl]*decl {
	uses := map[*decl]*decl{}
	for _, d := range p.decls {
		if d.name != "codec.Format.Uses" {
			continue
		}
		ast.Inspect(d.node, func(n ast.Node) bool {
			if pair, ok := n.(*ast.KeyValueExpr); ok {
				row, _ := pair.Key.(*ast.Ident)
				value, _ := pair.Value.(*ast.Ident)
				uses[p.declOf[p.info.Uses[row]]] = p.declOf[p.info.Uses[value]]
			}
			return true
		})
	}
	return uses
}

// reachStepwise returns the code of the appender and the iterator that a row's uses are made
// of, if any. They are type arguments and are called through interfaces, so no name leads to their methods.
func (p *program) reachStepwise(uses *decl) map[*decl]bool {
	reached := map[*decl]bool{}
	if uses == nil {
		return reached
	}
	ast.Inspect(uses.node, func(n ast.Node) bool {
		instance, ok := n.(*ast.IndexListExpr)
		if !ok {
			return true
		}
		for _, argument := range instance.Indices {
			for method := range types.NewMethodSet(p.info.TypeOf(argument)).Methods() {
				if d := p.declOf[method.Obj().(*types.Func).Origin()]; d != nil && method.Obj().Exported() {
					reached[d] = true
					maps.Copy(reached, p.reach(d.node))
				}
			}
		}
		return false
	})
	return reached
}
