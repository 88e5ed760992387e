// Package constants reads from a game's source the constants of its types, which reflection cannot see.
package constants

import (
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/schema"
)

// A Reader reads each package once.
type Reader struct {
	context build.Context
	// root is the folder of the module, and test that of the package under test.
	root, module, test string

	files    *token.FileSet
	packages map[string]*types.Package
	byType   map[string][]declared
	uses     uses
}

// A declared is a constant with the way that it is written.
type declared struct {
	*types.Const
	// expression may be that of an earlier line.
	expression ast.Expr
	info       *types.Info
	isLast     bool // of its block
}

// NewReader is for the test of the package in dir, which is in the module at root.
func NewReader(root, module, dir string, tags []string) *Reader {
	r := &Reader{
		context: build.Default, root: root, module: module, test: dir, files: token.NewFileSet(),
		packages: map[string]*types.Package{}, byType: map[string][]declared{}, uses: uses{map[string]bool{}, map[string]bool{}},
	}
	r.context.BuildTags, r.context.CgoEnabled = tags, true
	return r
}

// A Set is the constants of one type.
type Set struct {
	Constants []schema.Constant
	Meaning   schema.Meaning
	// Pos is that of the first, from the module's root.
	Pos schema.Position
}

// Of returns the constants of a named type, from its own package and from those of the module that the test imports.
// It reports false if the source of the type's package cannot be found.
func (r *Reader) Of(t reflect.Type) (_ Set, found bool) {
	if inside, err := filepath.Rel(r.root, r.test); err == nil && r.module != "" {
		tested := path.Join(r.module, filepath.ToSlash(inside))
		r.load(tested)
		r.load(tested + "_test")
	}
	pkg := r.load(t.PkgPath())
	all := r.byType[t.PkgPath()+"."+t.Name()]
	set := r.uses.classify(all, pkg)
	if len(all) > 0 {
		at := r.files.Position(all[0].Pos())
		if file, err := filepath.Rel(r.root, at.Filename); err == nil && filepath.IsLocal(file) {
			set.Pos = schema.Position{File: filepath.ToSlash(file), Line: at.Line}
		}
	}
	return set, len(pkg.Scope().Names()) > 0
}

// Import gives an empty package for one outside the module. Few constants need it, and to read it would be slow.
func (r *Reader) Import(importPath string) (*types.Package, error) {
	if _, inModule := r.folderInModule(importPath); inModule {
		return r.load(importPath), nil
	}
	empty := types.NewPackage(importPath, path.Base(importPath))
	empty.MarkComplete()
	return empty, nil
}

func (r *Reader) folderInModule(importPath string) (string, bool) {
	inside, inModule := strings.CutPrefix(importPath+"/", r.module+"/")
	return filepath.Join(r.root, filepath.FromSlash(inside)), inModule && r.module != ""
}

// load checks a package's declarations, and passes over all that does not resolve.
func (r *Reader) load(importPath string) *types.Package {
	if pkg := r.packages[importPath]; pkg != nil {
		return pkg
	}
	pkg := types.NewPackage(importPath, "")
	r.packages[importPath] = pkg
	files := r.parse(importPath)
	info := &types.Info{Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}}
	config := &types.Config{Importer: r, IgnoreFuncBodies: true, FakeImportC: true, Error: func(error) {}}
	_ = types.NewChecker(config, r.files, pkg, info).Files(files)
	for _, file := range files {
		r.uses.add(file)
		for _, declaration := range file.Decls {
			if block, is := declaration.(*ast.GenDecl); is && block.Tok == token.CONST {
				r.addBlock(block, info)
			}
		}
	}
	return pkg
}

func (r *Reader) parse(importPath string) (files []*ast.File) {
	tested, isExternalTest := strings.CutSuffix(importPath, "_test")
	dir, inModule := r.folderInModule(tested)
	pkg, _ := r.context.ImportDir(dir, 0)
	if !inModule || len(pkg.GoFiles)+len(pkg.CgoFiles)+len(pkg.TestGoFiles)+len(pkg.XTestGoFiles) == 0 {
		pkg, _ = r.context.Import(tested, r.test, 0) // this asks the go command
	}
	names := slices.Concat(pkg.GoFiles, pkg.CgoFiles)
	if isExternalTest {
		names = pkg.XTestGoFiles
	} else if pkg.Dir == r.test {
		names = append(names, pkg.TestGoFiles...)
	}
	for _, name := range names {
		if file, err := parser.ParseFile(r.files, filepath.Join(pkg.Dir, name), nil, parser.SkipObjectResolution); err == nil {
			files = append(files, file)
		}
	}
	return files
}

func (r *Reader) addBlock(block *ast.GenDecl, info *types.Info) {
	var expressions []ast.Expr
	last := map[string]int{}
	for _, spec := range block.Specs {
		line := spec.(*ast.ValueSpec)
		if line.Values != nil {
			expressions = line.Values
		}
		for i, name := range line.Names {
			c, _ := info.Defs[name].(*types.Const)
			if c == nil || name.Name == "_" || i >= len(expressions) {
				continue
			}
			named, isNamed := types.Unalias(c.Type()).(*types.Named)
			if d := (declared{Const: c, expression: expressions[i], info: info}); isNamed && named.Obj().Pkg() != nil && !d.isAlias() {
				key := named.Obj().Pkg().Path() + "." + named.Obj().Name()
				last[key] = len(r.byType[key])
				r.byType[key] = append(r.byType[key], d)
			}
		}
	}
	for _, key := range slices.Sorted(maps.Keys(last)) {
		r.byType[key][last[key]].isLast = true
	}
}
