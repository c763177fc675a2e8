package main

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"regexp"
	"sort"
	"strconv"
	"strings"
)

// The recorder's packages overlay standard directories without a package, since go vet needs an existing directory.
const probePath, harnessPath = "archive", "container"

var embedArgument = regexp.MustCompile("\"[^\"]*\"|`[^`]*`|\\S+")

type insertion struct {
	position token.Pos
	text     string
}

// rewriter adds probes to one file, without moving any of its code to another line.
type rewriter struct {
	files       *token.FileSet
	syntax      *ast.File
	flags       string // The name of the file's array of flags.
	isTest      bool
	headerLines int // The number of lines that `go tool cover` prepended.
	insertions  []insertion
	sites       []string
	onceBodies  map[ast.Expr]bool
}

// rewrite returns nil for a file with a syntax error, which the compiler then reports.
func rewrite(source []byte, root, path string, headerLines int) []byte {
	source = bytes.TrimPrefix(source, []byte("\uFEFF"))
	r := rewriter{
		files:       token.NewFileSet(),
		flags:       fmt.Sprintf("_whichtests_%.8x", sha256.Sum256([]byte(path))),
		isTest:      strings.HasSuffix(path, "_test.go"),
		headerLines: headerLines,
		onceBodies:  map[ast.Expr]bool{},
	}
	file, err := parser.ParseFile(r.files, root+"/"+path, source, parser.ParseComments)
	if err != nil {
		return nil
	}
	r.syntax = file
	imports := fmt.Sprintf("; import _whichtests %q", probePath)
	if r.isTest {
		imports += fmt.Sprintf("; import _ %q", harnessPath)
	}
	r.insert(file.Name.End(), imports)
	for _, declaration := range file.Decls {
		r.probeDeclaration(declaration)
	}

	var out bytes.Buffer
	fmt.Fprintf(&out, "//line %s/%s:1:1\n", root, path)
	r.splice(&out, source)
	fmt.Fprintf(&out, "\nvar %s [%d]byte\n", r.flags, len(r.sites))
	fmt.Fprintf(&out, "func init() { _whichtests.Register(_whichtests.File{Path: %q, Flags: %s[:], ", path, r.flags)
	fmt.Fprintf(&out, "Sites: []_whichtests.Site{%s}, Embeds: %#v, ", strings.Join(r.sites, ", "), findEmbedPatterns(file))
	fmt.Fprintf(&out, "Variables: _whichtests.Pointers{%s}}) }\n", formatVariables(file))
	return out.Bytes()
}

func (r *rewriter) insert(position token.Pos, text string) {
	r.insertions = append(r.insertions, insertion{position, text})
}

func (r *rewriter) splice(out *bytes.Buffer, source []byte) {
	sort.SliceStable(r.insertions, func(a, b int) bool { return r.insertions[a].position < r.insertions[b].position })
	offset := 0
	for _, added := range r.insertions {
		position := r.files.Position(added.position)
		out.Write(source[offset:position.Offset])
		out.WriteString(added.text)
		if position.Column > 0 {
			fmt.Fprintf(out, "/*line :%d:%d*/", position.Line, position.Column)
		}
		offset = position.Offset
	}
	out.Write(source[offset:])
}

// probeDeclaration gives each closure its own site, since it can run under a later test than its function did.
func (r *rewriter) probeDeclaration(declaration ast.Decl) {
	name := ""
	if function, ok := declaration.(*ast.FuncDecl); ok {
		if function.Body == nil {
			return
		}
		name = function.Name.Name
		r.probeFunction(function.Body, name, false)
		if r.isTest && name == "TestMain" {
			r.insert(function.Body.Lbrace+1, "defer _whichtests.Exiting(0);")
		}
	}
	ast.Inspect(declaration, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncLit:
			r.probeFunction(node.Body, "", name == "" && r.onceBodies[node])
		case *ast.CallExpr:
			r.visitCall(node)
		case *ast.BlockStmt:
			r.markPauses(node)
			r.probeAssignments(node.List)
		case *ast.CaseClause:
			r.probeAssignments(node.Body)
		case *ast.CommClause:
			r.probeAssignments(node.Body)
		}
		return true
	})
}

func (r *rewriter) probeFunction(body *ast.BlockStmt, name string, once bool) {
	line := r.files.PositionFor(body.Rbrace, false).Line - r.headerLines
	site := fmt.Sprintf("{Line: %d, Name: %q, Once: %t, References: %q}", line, name, once, r.collectReferences(body))
	r.addSite(body.Lbrace+1, site)
}

// addSite takes the composite literal of a probe.Site.
func (r *rewriter) addSite(position token.Pos, site string) {
	r.insert(position, fmt.Sprintf("_whichtests.Hit(&%s[%d]);", r.flags, len(r.sites)))
	r.sites = append(r.sites, site)
}

func (r *rewriter) visitCall(call *ast.CallExpr) {
	receiver, method := splitQualifiedCall(call)
	if len(call.Args) != 1 {
		return
	}
	if receiver == "sync" && strings.HasPrefix(method, "Once") {
		r.onceBodies[call.Args[0]] = true
	} else if r.isTest && receiver == "os" && method == "Exit" {
		r.insert(call.Args[0].Pos(), "_whichtests.Exiting(")
		r.insert(call.Args[0].End(), ")")
	}
}

func (r *rewriter) markPauses(block *ast.BlockStmt) {
	for _, statement := range block.List {
		if expression, ok := statement.(*ast.ExprStmt); ok && r.isTest {
			if receiver, method := splitQualifiedCall(expression.X); method == "Parallel" && receiver == "t" {
				r.insert(statement.Pos(), "_whichtests.Pause(t);")
				r.insert(statement.End(), ";_whichtests.Resume(t)")
			}
		}
	}
}

// splitQualifiedCall returns "os" and "Exit" for os.Exit(1), and empty names for any other kind of expression.
func splitQualifiedCall(expression ast.Expr) (receiver, method string) {
	if call, ok := expression.(*ast.CallExpr); ok {
		if selector, ok := call.Fun.(*ast.SelectorExpr); ok {
			if identifier, ok := selector.X.(*ast.Ident); ok {
				return identifier.Name, selector.Sel.Name
			}
		}
	}
	return "", ""
}

func findEmbedPatterns(file *ast.File) (patterns []string) {
	for _, group := range file.Comments {
		for _, comment := range group.List {
			if !strings.HasPrefix(comment.Text, "//go:embed") {
				continue
			}
			for _, pattern := range embedArgument.FindAllString(comment.Text, -1)[1:] {
				if unquoted, err := strconv.Unquote(pattern); err == nil {
					pattern = unquoted
				}
				patterns = append(patterns, pattern)
			}
		}
	}
	return patterns
}
