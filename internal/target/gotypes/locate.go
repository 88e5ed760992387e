package gotypes

import (
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"runtime/debug"
	"strings"

	"github.com/compatcheck/compatcheck/internal/target/gotypes/constants"
	"github.com/compatcheck/compatcheck/schema"
)

// An origin is a Go type, or one of its fields.
type origin struct {
	owner reflect.Type
	field string
}

func (o origin) goType() reflect.Type {
	field, _ := o.owner.FieldByName(o.field)
	return field.Type
}

func (o origin) String() string {
	if o.owner.Name() == "" {
		return o.field
	}
	return o.owner.String() + "." + o.field
}

// Positions returns where the structs of the module around the working folder
// are declared: under a type's name, and under that name, a space and a field's.
func (m *Model) Positions() map[string]schema.Position {
	l, positions := m.locator, map[string]schema.Position{}
	for _, c := range m.named {
		positions[c.typ.Name] = c.typ.Pos
	}
	for _, c := range m.structs {
		positions[c.typ.Name] = l.find(origin{owner: c.goType})
		for _, f := range c.typ.Fields {
			if from, ok := m.origins[f]; ok {
				positions[c.typ.Name+" "+f.Name] = l.find(from)
			}
		}
	}
	return positions
}

// Place replaces the positions in s with those from [Model.Positions], and has advice on it spelt as struct tags.
func Place(s *schema.Schema, positions map[string]schema.Position) {
	s.UseNotation(structTags{})
	for _, t := range s.Types() {
		t.Pos = positions[t.Name]
		for _, f := range t.Fields {
			f.Pos = positions[t.Name+" "+f.Name]
		}
	}
}

// A locator reads Go source, as reflection knows no lines.
type locator struct {
	dir, module string
	packages    map[string]map[string]schema.Position
}

var moduleLine = regexp.MustCompile(`(?m)^\s*module\s+"?([^\s"]+)`)

// ModulePath returns the path of the module whose go.mod is in dir, or "".
func ModulePath(dir string) string {
	text, _ := os.ReadFile(filepath.Join(dir, "go.mod"))
	if match := moduleLine.FindSubmatch(text); match != nil {
		return string(match[1])
	}
	return ""
}

func newLocator() *locator {
	l := &locator{packages: map[string]map[string]schema.Position{}}
	for dir, _ := os.Getwd(); dir != l.dir && l.module == ""; dir = filepath.Dir(dir) {
		l.dir, l.module = dir, ModulePath(dir)
	}
	return l
}

// find returns a position with a path from the module's root, or none.
func (l *locator) find(o origin) schema.Position {
	pkg := strings.TrimSuffix(o.owner.PkgPath(), "_test")
	folder, inModule := strings.CutPrefix(pkg+"/", l.module+"/")
	if !inModule || l.module == "" {
		return schema.Position{}
	}
	if l.packages[folder] == nil {
		l.packages[folder] = l.declarations(folder)
	}
	name, _, _ := strings.Cut(o.owner.Name(), "[")
	return l.packages[folder][name+"."+o.field]
}

func (l *locator) declarations(folder string) map[string]schema.Position {
	found := map[string]schema.Position{}
	entries, _ := os.ReadDir(filepath.Join(l.dir, folder))
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".go" {
			continue
		}
		files := token.NewFileSet()
		file, err := parser.ParseFile(files, filepath.Join(l.dir, folder, entry.Name()), nil, parser.SkipObjectResolution)
		if err != nil {
			continue
		}
		eachDeclared(file, func(key string, at token.Pos) {
			found[key] = schema.Position{File: folder + entry.Name(), Line: files.Position(at).Line}
		})
	}
	return found
}

func eachDeclared(file *ast.File, visit func(key string, at token.Pos)) {
	for node := range ast.Preorder(file) {
		spec, ok := node.(*ast.TypeSpec)
		if !ok {
			continue
		}
		visit(spec.Name.Name+".", spec.Pos())
		if structure, ok := spec.Type.(*ast.StructType); ok {
			for _, f := range structure.Fields.List {
				for _, name := range f.Names {
					visit(spec.Name.Name+"."+name.Name, name.Pos())
				}
			}
		}
	}
}

// ConstantReader returns a reader for the source of this test binary, whose package is the working folder.
func ConstantReader() *constants.Reader {
	var tags []string
	if info, known := debug.ReadBuildInfo(); known {
		for _, setting := range info.Settings {
			if setting.Key == "-tags" {
				tags = strings.Split(setting.Value, ",")
			}
		}
	}
	l := newLocator()
	dir, _ := os.Getwd()
	return constants.NewReader(l.dir, l.module, dir, tags)
}

// addConstants gives a named integer or string the constants that its source has. Those of the standard library never change.
func (b *builder) addConstants(c *codec) {
	t := c.goType
	isPlain := t.PkgPath() == "" || (!b.model.owns(t) && isStandard(t.PkgPath()))
	if b.source.Constants == nil || isPlain || (!c.typ.Kind.IsInteger() && c.typ.Kind != schema.KindString) {
		return
	}
	set, found := b.source.Constants(t)
	if !found {
		b.note("the source of %s cannot be found, so a change to its constants is not seen", t.PkgPath())
	}
	if set.Constants != nil {
		c.typ.Constants, c.typ.Meaning, c.typ.Pos = set.Constants, set.Meaning, set.Pos
		b.name(c)
		b.model.named = append(b.model.named, c)
	}
}

// isStandard looks in Go's own folder, as a module of a workspace need have no dot in its name either.
func isStandard(importPath string) bool {
	_, err := os.Stat(filepath.Join(build.Default.GOROOT, "src", importPath))
	return err == nil || (build.Default.GOROOT == "" && !strings.Contains(importPath, "."))
}
