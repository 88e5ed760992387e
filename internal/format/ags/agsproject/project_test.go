package agsproject

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/format/ags/agstest"
)

func parsed(t testing.TB, data []byte) *Project {
	t.Helper()
	require.True(t, Sniff(data))
	p, err := Parse(data, limit.Limits{})
	require.NoError(t, err)
	return p
}

func document(game string) []byte {
	return []byte("<AGSEditorDocument><Game><Settings/>" + game + "</Game></AGSEditorDocument>")
}

func TestWriteThenReadInEveryEncoding(t *testing.T) {
	r := rand.New(rand.NewPCG(6, 4))
	for _, c := range []struct {
		declared string
		actual   encoding.Encoding
	}{
		{"utf-8", unicode.UTF8},
		{"Windows-1252", charmap.Windows1252},
		{"Windows-1252", unicode.UTF8BOM},
		{"utf-16", unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)},
		{"utf-16", unicode.UTF8},
	} {
		g := agstest.New()
		for _, n := range r.Perm(1 + r.IntN(30)) {
			g.Characters = append(g.Characters, fmt.Sprintf("cZoë€%d", n))
		}
		text := strings.NewReplacer("utf-8", c.declared, "\n", "\r\n").Replace(string(g.Project()))
		data, err := c.actual.NewEncoder().Bytes([]byte(text))
		require.NoError(t, err)
		var names []string
		for _, character := range parsed(t, data).Characters {
			names = append(names, character.Name)
		}
		assert.Equal(t, g.Characters, names, c.declared)
	}
}

func TestFoldersAndGlobals(t *testing.T) {
	p := parsed(t, document(`
		<Characters><Character><ID>1</ID><ScriptName>b</ScriptName><RealName>&#x1B;</RealName></Character>
			<F><Character><ID>0</ID><ScriptName>a</ScriptName></Character></F></Characters>
		<Scripts><ScriptFolder><S><Script><FileName>Own.asc</FileName></Script></S>
			<SubFolders><Script><FileName>Sub.asc</FileName></Script></SubFolders></ScriptFolder></Scripts>
		<GlobalVariables><GlobalVariable><Name>a</Name><Type>short</Type><ArrayType>Array</ArrayType><ArraySize>3</ArraySize></GlobalVariable>
			<GlobalVariable><Name>b</Name><Type>GUI*</Type></GlobalVariable></GlobalVariables>`))
	assert.Equal(t, []Item{{ID: 0, Name: "a"}, {ID: 1, Name: "b"}}, p.Characters)
	assert.Equal(t, []Module{{File: GlobalsModule}, {File: "Sub.asc"}, {File: "Own.asc"}}, p.Modules)
	scripts := p.ReadScripts(t.TempDir(), limit.Limits{})
	assert.Equal(t, 10, scripts.ByFile[GlobalsModule].Size)
	assert.Equal(t, "Own.asc is not beside the project", scripts.ByFile["Own.asc"].Unknown)
}

func TestDamageIsNamed(t *testing.T) {
	for data, want := range map[string]string{
		string(document("")[:30]):                                         "offset 30: XML syntax error",
		string(document("\n<<<<<<< HEAD\n")):                              "merge conflict",
		string(document("<Views><View><ID>99999999</ID></View></Views>")): `offset 43: the ID of this View is "99999999"`,
		string(document(strings.Repeat("<a>", 10_001))):                   "--max-nesting",
		`<?xml version="1.0" encoding="elvish"?>`:                         `"elvish" is unknown`,
		"<AGSEditorDocument/>":                                            "no AGSEditorDocument/Game/Settings",
	} {
		_, err := Parse([]byte(data), limit.Limits{})
		assert.ErrorContains(t, err, want)
	}
}

func compiled(p *Project, source string) *unit {
	u := newUnit(p)
	u.compileText("a.asc", source)
	return u
}

func TestLayout(t *testing.T) {
	p := parsed(t, agstest.New().Project())
	for source, want := range map[string]int{
		"char a; short b; int c = -1, d; bool e;":                                                 15,
		"String s; Character *a, *b; int list[]; float f = 1.5; string old;":                      224,
		"// int a;\n/* int b;\n*/ import int c; export c; char d = ';';":                          1,
		`function f(int a) { int b; if (a) { Display("}"); } } int c;`:                            4,
		"int[] f() { } static void S::g(int a = 1) { } noloopcheck void h() {}":                   0,
		"#define N 5\n#define M N\nshort a[M];":                                                   10,
		"enum E { a, b = 7, n }; E e[n];":                                                         32,
		"struct S { char a; protected int b; import void f(); import attribute int c; }; S s[2];": 16,
		"struct A { int a; }; struct B extends A { short b[3]; }; B b;":                           12,
		"managed struct M; managed struct M { int a[9]; }; M* m[2];":                              8,
		"#ifdef X\nint a;\n#ifndef Y\nint b;\n#endif\n#else\nchar c;\n#endif":                     1,
		"#ifver 3.6\nint a;\n#endif\n#ifnver 3.6.3\nchar b;\n#endif":                              4,
		"#ifdef SCRIPT_API_v3507\nint a;\n#endif\n#ifdef SCRIPT_API_v400\nchar b;\n#endif":        4,
		"#region r\rint a;\r#endregion\r#define A A\rint A;":                                      8,
	} {
		script := compiled(p, source).script()
		assert.Empty(t, script.Unknown, source)
		assert.Equal(t, want, script.Size, source)
	}
	for source, want := range map[string]string{
		"int a[MAX_INV];":    "the length of a, MAX_INV, is not defined",
		"#ifdef A\nint a;":   "#endif is missing",
		"int a[2000000000];": "larger than a save can hold",
		"unsigned int a;":    "not understood",
	} {
		assert.Contains(t, compiled(p, source).script().Unknown, want)
	}
}

func TestOnlyAValidatorThatClearsCancelCounts(t *testing.T) {
	p := parsed(t, document(""))
	for body, want := range map[string]bool{
		"": false, "i.Cancel = true;": false, "if (i.Cancel == false) {}": false, "i.Cancel = false;": true, "i.Cancel=i.ViewCount<3;": true,
	} {
		assert.Equal(t, want, compiled(p, "function validate_restored_save(RestoredSaveInfo* i) {"+body+"}").validates(), body)
	}
}

func FuzzProject(f *testing.F) {
	f.Add(agstest.New().Project())
	f.Fuzz(func(t *testing.T, data []byte) {
		if p, err := Parse(data, limit.Limits{}); err == nil {
			require.True(t, bytes.HasPrefix(p.JSON(), []byte("{")))
			require.GreaterOrEqual(t, p.globalsScript().Size, 0)
		}
	})
}

func FuzzScript(f *testing.F) {
	f.Add("#define N 2\n#ifver 3.1\nenum E { a = 3 }; struct S { char c[a]; }; S s[N], t; int f() { }\n#endif")
	p := parsed(f, agstest.New().Project())
	f.Fuzz(func(t *testing.T, source string) {
		script, end := compiled(p, source).script(), 0
		for _, v := range script.Variables {
			require.Equal(t, end, v.Offset)
			end = v.End()
		}
		require.Equal(t, end, script.Size)
	})
}
