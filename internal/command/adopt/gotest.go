package adopt

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"text/template"

	"github.com/compatcheck/compatcheck/internal/target/launch"
)

const goTestName = "compatcheck_test.go"

var goTest = template.Must(template.New("").Parse(`//go:build ignore

// The first line hides this file from go build, go test and go mod tidy. Run it with: compatcheck check
package {{.Package}}

import (
	"testing"

	"github.com/compatcheck/compatcheck/harness"
)

func TestCompatcheck(t *testing.T) {
	harness.Check(t, harness.Game[{{.Type}}]{
		Version: {{or .Version "1"}},{{if not .Version}} // raise it whenever saves change{{end}}
		Save: {{or .Save "nil"}},{{if not .Save}} // TODO: func({{.Type}}) ([]byte, error){{end}}
		Load: {{or .Load "nil"}},{{if not .Load}} // TODO: func([]byte) ({{.Type}}, error){{end}}
		{{- if .Registered}}
		Types: map[string]any{ {{range .TypeLines}}
			{{.}},{{end}}
		},{{end}}
	})
}
`))

// A goGame is what a package's source suggests for its test.
type goGame struct {
	Package, Type, Version, Save, Load string
	// Registered holds what the package gives gob.Register.
	Registered []string
}

// TypeLines spells the entries of Game.Types, a few to a line.
func (g goGame) TypeLines() (lines []string) {
	const toALine = 4
	for examples := range slices.Chunk(g.Registered, toALine) {
		var entries []string
		for _, example := range examples {
			entries = append(entries, fmt.Sprintf("%q: %[1]s", example))
		}
		lines = append(lines, strings.Join(entries, ", "))
	}
	return lines
}

// planGoTest writes the test of a Go game that has none.
func (p *project) planGoTest(ctx context.Context) error {
	if p.Go == "" {
		return nil
	}
	dir, err := filepath.Abs(p.Dir)
	if err != nil {
		return err
	}
	pkg, err := launch.FindGoPackage(ctx, dir, p.Go, p.Tags)
	if err != nil || pkg.HasTest() {
		return err
	}
	game, err := guessGoGame(pkg)
	if err != nil {
		return err
	}
	var text bytes.Buffer
	if err := goTest.Execute(&text, game); err != nil {
		return err
	}
	source, err := format.Source(text.Bytes())
	if err != nil {
		return err
	}
	name, err := filepath.Rel(dir, filepath.Join(pkg.Dir, goTestName))
	name = filepath.ToSlash(name)
	p.files, p.result.goTest = append(p.files, file{name: name, data: source}), name
	p.goSteps = []string{fmt.Sprintf("See that %s calls the code that the game really saves and loads with. It is a guess from the source.", name)}
	if game.Save == "" || game.Load == "" {
		p.goSteps = []string{fmt.Sprintf("Give Save and Load in %s the game's own code.", name)}
	}
	p.notef("The game's go.mod and go.sum stay as they are: compatcheck builds the test apart from them.")
	return err
}

var (
	versionName = regexp.MustCompile(`(?i)^(current)?(save|savegame|format|data|file|schema)?(format)?version$`)
	// ownMethod matches those that an encoder calls, which are seldom all that a game's save does.
	ownMethod = regexp.MustCompile(`^(Marshal|Unmarshal|Gob)`)
)

// A goSource is what a package declares.
type goSource struct {
	// fields counts those of each struct.
	fields map[string]int
	// saves and loads hold a function literal for each struct that has one.
	saves, loads map[string]string
	versions     []string
	registered   []string
}

func guessGoGame(pkg *launch.GoPackage) (goGame, error) {
	s := goSource{fields: map[string]int{}, saves: map[string]string{}, loads: map[string]string{}}
	for _, name := range slices.Concat(pkg.GoFiles, pkg.CgoFiles) {
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(pkg.Dir, name), nil, parser.SkipObjectResolution)
		if err != nil {
			return goGame{}, err
		}
		s.add(file)
	}
	if len(s.fields) == 0 {
		return goGame{}, fmt.Errorf("the package in %s declares no struct to save; name the one that does, and give --tags if it needs any", pkg.Dir)
	}
	likelihood := func(name string) int { return min(len(s.saves[name]), 1) + min(len(s.loads[name]), 1) }
	saved := slices.MaxFunc(slices.Sorted(maps.Keys(s.fields)), func(a, b string) int {
		return cmp.Or(likelihood(a)-likelihood(b), s.fields[a]-s.fields[b])
	})
	game := goGame{Package: pkg.Name, Type: "*" + saved, Save: s.saves[saved], Load: s.loads[saved], Registered: s.registered}
	if len(s.versions) > 0 {
		game.Version = slices.MaxFunc(s.versions, func(a, b string) int { return len(a) - len(b) }) // SaveVersion before Version
	}
	return game, nil
}

func (s *goSource) add(file *ast.File) {
	for _, declaration := range file.Decls {
		switch d := declaration.(type) {
		case *ast.FuncDecl:
			s.addFunction(d)
		case *ast.GenDecl:
			s.addSpecs(d.Specs)
		}
	}
	for node := range ast.Preorder(file) {
		if call, is := node.(*ast.CallExpr); is && types.ExprString(call.Fun) == "gob.Register" && len(call.Args) == 1 {
			if example := strings.ReplaceAll(types.ExprString(call.Args[0]), "{…}", "{}"); !strings.Contains(example, ".") && !slices.Contains(s.registered, example) {
				s.registered = append(s.registered, example)
			}
		}
	}
}

func (s *goSource) addSpecs(specs []ast.Spec) {
	for _, spec := range specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			if structure, is := spec.Type.(*ast.StructType); is && spec.TypeParams == nil {
				s.fields[spec.Name.Name] = structure.Fields.NumFields()
			}
		case *ast.ValueSpec:
			if name := spec.Names[0].Name; versionName.MatchString(name) {
				s.versions = append(s.versions, name)
			}
		}
	}
}

// addFunction knows the usual shapes of a save and a load, as functions and as methods.
func (s *goSource) addFunction(f *ast.FuncDecl) {
	receiver, takes, gives := typesIn(f.Recv), typesIn(f.Type.Params), typesIn(f.Type.Results)
	name, owner := f.Name.Name, strings.TrimPrefix(receiver, "*")
	note := func(into map[string]string, t, literal string) {
		if into[t] == "" || !ownMethod.MatchString(name) {
			into[t] = strings.ReplaceAll(literal, "T_", t)
		}
	}
	call := name
	if owner != "" {
		call = "new(" + owner + ")." + name
	}
	switch loaded, givesState := strings.CutSuffix(gives, ",error"); {
	case f.Type.TypeParams != nil:
	case gives == "[]byte,error" && takes == "" && owner != "":
		note(s.saves, owner, "(*T_)."+name)
	case gives == "[]byte,error" && strings.HasPrefix(takes, "*") && owner == "":
		note(s.saves, takes[1:], name)
	case gives == "[]byte,error" && owner == "":
		note(s.saves, takes, "func(s *T_) ([]byte, error) { return "+name+"(*s) }")
	case takes != "[]byte":
	case gives == "error" && owner != "":
		note(s.loads, owner, "func(data []byte) (*T_, error) { s := new(T_); return s, s."+name+"(data) }")
	case givesState && strings.HasPrefix(loaded, "*") && owner == "":
		note(s.loads, loaded[1:], name)
	case givesState && strings.HasPrefix(loaded, "*"):
		note(s.loads, loaded[1:], "func(data []byte) (*T_, error) { return "+call+"(data) }")
	case givesState:
		note(s.loads, loaded, "func(data []byte) (*T_, error) { s, err := "+call+"(data); return &s, err }")
	}
}

// typesIn joins the types of a list of parameters with commas.
func typesIn(list *ast.FieldList) string {
	var each []string
	for i := 0; list != nil && i < len(list.List); i++ {
		field := list.List[i]
		each = append(each, slices.Repeat([]string{types.ExprString(field.Type)}, max(1, len(field.Names)))...)
	}
	return strings.Join(each, ",")
}
