package main

import (
	"fmt"
	"go/ast"
	"go/token"
	"sort"
	"strings"
)

// formatVariables returns the entries of probe.File.Variables.
func formatVariables(file *ast.File) string {
	var entries []string
	for name, object := range file.Scope.Objects {
		if object.Kind == ast.Var && !isCoverageCounter(name) {
			entries = append(entries, fmt.Sprintf("%q: &%s", name, name))
		}
	}
	sort.Strings(entries)
	return strings.Join(entries, ", ")
}

// isCoverageCounter reports whether `go tool cover` generated the identifier.
func isCoverageCounter(name string) bool {
	return strings.HasPrefix(name, "goCover_") || strings.HasPrefix(name, "GoCover_")
}

// getReference returns the name by which an expression may refer to a package-level variable, in the form of
// probe.Site.References, or "".
func (r *rewriter) getReference(node ast.Node) string {
	switch node := node.(type) {
	case *ast.Ident:
		if isCoverageCounter(node.Name) {
			return ""
		}
		if node.Obj == nil || (node.Obj.Kind == ast.Var && r.syntax.Scope.Lookup(node.Name) == node.Obj) {
			return node.Name
		}
	case *ast.SelectorExpr:
		if qualifier, ok := node.X.(*ast.Ident); ok && qualifier.Obj == nil && node.Sel.IsExported() {
			return "." + node.Sel.Name
		}
	}
	return ""
}

func (r *rewriter) collectReferences(root ast.Node) string {
	var names []string
	seen := map[string]bool{"": true}
	var visit func(ast.Node) bool
	visit = func(node ast.Node) bool {
		if name := r.getReference(node); !seen[name] {
			seen[name] = true
			names = append(names, name)
		}
		selector, isSelector := node.(*ast.SelectorExpr)
		if isSelector {
			ast.Inspect(selector.X, visit)
		}
		return !isSelector
	}
	ast.Inspect(root, visit)
	return strings.Join(names, " ")
}

// probeAssignments adds a site before each statement that assigns an element of a package-level map or slice, since
// the harness does not hash elements.
func (r *rewriter) probeAssignments(statements []ast.Stmt) {
	for _, statement := range statements {
		var targets []ast.Expr
		switch statement := statement.(type) {
		case *ast.AssignStmt:
			if statement.Tok != token.DEFINE {
				targets = statement.Lhs
			}
		case *ast.IncDecStmt:
			targets = []ast.Expr{statement.X}
		}
		for _, target := range targets {
			if names := r.collectReferences(findIndexedBase(target)); names != "" {
				r.addSite(statement.Pos(), fmt.Sprintf("{IsAssignment: true, References: %q}", names))
			}
		}
	}
}

// findIndexedBase returns a.b for a.b[c].d, and an empty node for a target without an index.
func findIndexedBase(target ast.Expr) ast.Node {
	var base ast.Node = &ast.BadExpr{}
	for {
		switch expression := target.(type) {
		case *ast.IndexExpr:
			base, target = expression.X, expression.X
		case *ast.SelectorExpr:
			target = expression.X
		default:
			return base
		}
	}
}
