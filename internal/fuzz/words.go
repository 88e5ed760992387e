package fuzz

import (
	"encoding/binary"
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A Word is a constant that the game compares something with. Coverage
// cannot lead a fuzzer to one that is compared whole, so they are read from the source.
type Word struct {
	Bytes  []byte
	Number uint64
}

const mostWords = 1024

// Words returns the constants of the Go files in and below a folder.
func Words(dir string) []Word {
	const mostFiles = 200
	var words []Word
	seen, files := map[string]bool{}, 0
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || files == mostFiles:
			return filepath.SkipDir
		case entry.IsDir() && path != dir && (entry.Name() == "vendor" || entry.Name() == "testdata" || strings.HasPrefix(entry.Name(), ".")):
			return filepath.SkipDir
		case !entry.Type().IsRegular() || filepath.Ext(path) != ".go":
			return nil
		}
		files++
		for _, value := range constantsIn(path) {
			if !seen[value.ExactString()] {
				words, seen[value.ExactString()] = append(words, wordsOf(value)...), true
			}
		}
		return nil
	})
	return words[:min(len(words), mostWords)]
}

const anyLiteral = `("[^"\\\n]+"|'[^'\\\n]+'|\b0x[0-9a-fA-F]+\b|\b\d+\b)`

var comparedLiteral = regexp.MustCompile(`(?:[=!~]=|\bcase|(?i:startswith|endswith|includes|equals)\()\s*` + anyLiteral + `|` + anyLiteral + `\s*(?:[=!~]=|in\b)`)

// WordsOfAny is [Words] for source files in any language, which are read as mere text.
func WordsOfAny(paths []string) (words []Word) {
	seen := map[string]bool{}
	for _, path := range paths {
		source, _ := os.ReadFile(path) // one that is not here has none
		for _, match := range comparedLiteral.FindAllStringSubmatch(string(source), -1) {
			text := match[1] + match[2]
			value := constant.MakeFromLiteral(text, token.INT, 0)
			if text[0] == '"' || text[0] == '\'' {
				value = constant.MakeString(text[1 : len(text)-1])
			}
			if !seen[text] {
				words, seen[text] = append(words, wordsOf(value)...), true
			}
		}
	}
	return words[:min(len(words), mostWords)]
}

var comparer = regexp.MustCompile(`^(Has|Cut|Equal|Contains|Index|Compare)`)

func constantsIn(path string) (values []constant.Value) {
	file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
	if err != nil {
		return nil
	}
	for node := range ast.Preorder(file) {
		for _, e := range comparedIn(node) {
			if value := literal(e); value.Kind() != constant.Unknown {
				values = append(values, value)
			}
		}
	}
	return values
}

func comparedIn(node ast.Node) []ast.Expr {
	switch node := node.(type) {
	case *ast.BinaryExpr:
		if node.Op == token.EQL || node.Op == token.NEQ {
			return []ast.Expr{node.X, node.Y}
		}
	case *ast.CaseClause:
		return node.List
	case *ast.ValueSpec:
		return node.Values
	case *ast.CallExpr:
		if function, ok := node.Fun.(*ast.SelectorExpr); ok && comparer.MatchString(function.Sel.Name) {
			return node.Args
		}
	}
	return nil
}

// literal looks through a conversion, and takes a list of small numbers for text.
func literal(e ast.Expr) constant.Value {
	switch e := ast.Unparen(e).(type) {
	case *ast.BasicLit:
		return constant.MakeFromLiteral(e.Value, e.Kind, 0)
	case *ast.CallExpr:
		if _, isCall := e.Fun.(*ast.SelectorExpr); !isCall && len(e.Args) == 1 {
			return literal(e.Args[0])
		}
	case *ast.CompositeLit:
		var text []byte
		for _, item := range e.Elts {
			n, exact := constant.Uint64Val(constant.ToInt(literal(item)))
			if !exact || n > math.MaxUint8 {
				return constant.MakeUnknown()
			}
			text = append(text, byte(n))
		}
		return constant.MakeString(string(text))
	}
	return constant.MakeUnknown()
}

// wordsOf gives a number in both byte orders.
func wordsOf(value constant.Value) []Word {
	const longest = 64
	if value.Kind() == constant.String {
		text := []byte(constant.StringVal(value))
		if len(text) == 0 || len(text) > longest {
			return nil
		}
		return []Word{{text, binary.LittleEndian.Uint64(slices.Concat(text, make([]byte, 8)))}}
	}
	n, exact := constant.Uint64Val(constant.ToInt(value))
	if !exact {
		return nil
	}
	width := 1
	for width < 8 && n>>(8*width) > 0 {
		width *= 2
	}
	little, big := binary.LittleEndian.AppendUint64(nil, n)[:width], binary.BigEndian.AppendUint64(nil, n)[8-width:]
	return []Word{{little, n}, {big, n}}[:min(width, 2)]
}
