package gotarget

import (
	"archive/zip"
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// writeTree puts the library's path for LIB, in names and in texts.
func writeTree(t *testing.T, files map[string]string) (root string) {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	for name, text := range files {
		path := filepath.Join(root, strings.ReplaceAll(name, "LIB", libraryPath))
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
		require.NoError(t, os.WriteFile(path, []byte(strings.ReplaceAll(text, "LIB", libraryPath)), 0o600))
	}
	return root
}

const (
	libraryModule = "module LIB\ngo 1.26.0\n"
	gameModule    = "module game\ngo 1.26.0\nrequire LIB v0.0.0\n"
	gameSource    = "package game\nimport _ \"LIB/harness\"\n"
)

// harnessNamed is a package that can be told by its comment.
func harnessNamed(name string) string { return "// " + name + "\npackage harness\n" }

// release returns the archive of a module proxy for version 1.0.0.
func release(t *testing.T) string {
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	for name, text := range map[string]string{"go.mod": "module " + libraryPath + "\ngo 1.26.0\n", "harness/h.go": harnessNamed("released")} {
		file, err := w.Create(libraryPath + "@v1.0.0/" + name)
		require.NoError(t, err)
		_, err = file.Write([]byte(text))
		require.NoError(t, err)
	}
	require.NoError(t, w.Close())
	return archive.String()
}

func TestAnOldGameGetsTodaysLibrary(t *testing.T) {
	root := writeTree(t, map[string]string{
		"new/go.mod": libraryModule, "new/harness/h.go": harnessNamed("new"),
		"old/go.mod": libraryModule, "old/harness/h.go": harnessNamed("old"),
		"proxy/LIB/@v/v1.0.0.mod": libraryModule, "proxy/LIB/@v/v1.0.0.info": `{"Version": "v1.0.0"}`, "proxy/LIB/@v/v1.0.0.zip": release(t),

		"today/go.mod":  gameModule + "replace LIB => ../new\n",
		"pinned/go.mod": "module game\ngo 1.26.0\nrequire LIB v1.0.0\n", "pinned/g.go": gameSource,

		"replaced/go.mod": gameModule + "replace LIB v0.0.0 => ../old\n", "replaced/g.go": gameSource,
		"seeded/go.mod": gameModule + "godebug randseednop=0\nreplace LIB => ../old\n", "seeded/g.go": "package main\nimport _ \"LIB/harness\"\nfunc main() {}\n",
		"astray/go.mod": gameModule + "replace LIB => ../gone\n", "astray/g.go": gameSource,
		"vendored/go.mod": gameModule + "replace LIB => ../old\n", "vendored/g.go": gameSource,

		"work/go.work":     "go 1.26.0\nuse (\n./game\n./engine\n../old\n../gone\n)\nreplace maths => ./maths\n",
		"work/game/go.mod": "module game\ngo 1.26.0\nrequire maths v0.0.0\n", "work/game/g.go": gameSource + "import (_ \"engine\"; _ \"maths\")\n",
		"work/engine/go.mod": "module engine\n", "work/engine/e.go": "package engine\n",
		"work/maths/go.mod": "module maths\n", "work/maths/m.go": "package maths\n",
	})
	t.Setenv("GOPROXY", "file:///"+strings.TrimPrefix(filepath.ToSlash(root), "/")+"/proxy")
	t.Setenv("GOSUMDB", "off")
	t.Setenv("GOMODCACHE", filepath.Join(root, "cache"))
	t.Setenv("GOFLAGS", "-modcacherw")
	for dir, command := range map[string]string{"vendored": "vendor", "pinned": "tidy"} {
		_, err := goTool{dir: filepath.Join(root, dir)}.run(t.Context(), "mod", command)
		require.NoError(t, err)
	}
	for _, c := range []struct{ then, today, want string }{
		{"replaced", "today", "new"}, {"astray", "today", "new"}, {"vendored", "today", "new"}, {"work/game", "today", "new"},
		{"pinned", "today", "new"}, {"replaced", "pinned", "released"}, {"today", "vendored", "old"}, {"vendored", "vendored", "old"},
		{"old", "today", "old"},
	} {
		lib, err := libraryOf(t.Context(), filepath.Join(root, c.today))
		require.NoError(t, err, c)
		builder, err := withLibrary(t, filepath.Join(root, c.then), lib)
		require.NoError(t, err, c)
		listed, err := builder.run(t.Context(), "list", "-deps", "-f", "{{.Doc}}", "./...", libraryPath+"/harness")
		require.NoError(t, err, c)
		assert.Equal(t, c.want, listed, c)
	}
	lib, err := libraryOf(t.Context(), filepath.Join(root, "today"))
	require.NoError(t, err)
	builder, err := withLibrary(t, filepath.Join(root, "seeded"), lib)
	require.NoError(t, err)
	settings, err := builder.run(t.Context(), "list", "-f", "{{.DefaultGODEBUG}}")
	require.NoError(t, err)
	assert.Equal(t, "randseednop=0", settings, "the old game's standard library behaves as it did")
}

func withLibrary(t *testing.T, dir string, lib library) (goTool, error) {
	w, err := goTool{dir: dir}.workspaceWith(t.Context(), lib)
	require.NoError(t, err)
	return w.write(t.TempDir(), w.pinnings()[0])
}

func TestAWorkerOfAnotherProtocolIsBuiltAgain(t *testing.T) {
	root := writeTree(t, map[string]string{
		"old/go.mod": libraryModule,
		// It sends the ready message of protocol 1.
		"old/harness/h.go": `package harness
			import "os"
			type Game[T any] struct { Version any; Save func(T) ([]byte, error); Load func([]byte) (T, error) }
			func Check[T any](any, Game[T]) {
				os.Stdout.WriteString("\x00" + os.Getenv("COMPATCHECK_WORKER") + "\x0c\x00\x00\x00\x0d\x00\x00\x02\x00\x00\x011\x00\x00\x00\x00")
			}`,
		"game/go.mod": gameModule + "replace LIB => ../old\n",
		"game/game_test.go": `package game
			import ("encoding/json"; "testing"; "LIB/harness")
			type World struct{ Gold int }
			func TestSaves(t *testing.T) {
				harness.Check(t, harness.Game[World]{
					Version: 7,
					Save: func(w World) ([]byte, error) { return json.Marshal(w) },
					Load: func(data []byte) (w World, err error) { err = json.Unmarshal(data, &w); return w, err },
				})
			}`,
	})
	game, err := Build(t.Context(), root, "game", Options{Timeout: time.Minute})
	require.NoError(t, err)
	defer func() { assert.NoError(t, game.Close()) }()
	assert.Equal(t, "7", game.Describe().Version)
	assert.Contains(t, game.Describe().Notes[0], "the one in its go.mod cannot work with it")
}
