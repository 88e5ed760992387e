package runtimes

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

// needs lists each example's programs, and its libraries by the paths that Debian gives them. Any other runtime is one program of its own name.
var needs = map[string][]string{
	"csharp":             {"make", "mcs", "mono", "/usr/lib/cli/Newtonsoft.Json-5.0/Newtonsoft.Json.dll"},
	"godot":              {"make", "godot3-server"},
	"cpp":                {"make", "g++", "/usr/include/nlohmann/json.hpp", "/usr/include/cereal/cereal.hpp"},
	"lua":                {"lua5.4"},
	"clang":              {"clang++-14"},
	"java":               append([]string{"make", "java", "javac", "/usr/share/java/gson.jar"}, javaSerializers...),
	"luasocket":          {"luajit", "/usr/share/lua/5.1/socket.lua"},
	"python":             {"python3"},
	"python-oldest":      {pythons["python-oldest"]},
	"python-newest":      {pythons["python-newest"]},
	"python-serializers": {debianPython, "/usr/lib/python3/dist-packages/jsonpickle", "/usr/lib/python3/dist-packages/yaml"},
}

// requireRuntime skips the test, or fails it where every runtime is meant to be there.
func requireRuntime(tb testing.TB, language string) {
	tb.Helper()
	stop := tb.Skipf
	if os.Getenv("COMPATCHECK_REQUIRE_RUNTIMES") != "" {
		stop = tb.Fatalf
	}
	wanted, isListed := needs[language]
	if !isListed {
		wanted = []string{language}
	}
	for _, need := range wanted {
		_, notAFile := os.Stat(need)
		if _, notAProgram := exec.LookPath(need); notAFile != nil && notAProgram != nil {
			stop("%s is not installed; .ci/install lists the packages", need)
		}
	}
	if os.Getenv("COMPATCHECK_LONG") == "" {
		stop("it builds and runs a real engine, which is done only if COMPATCHECK_LONG is set")
	}
}

// copyInto leaves out what a run in the checkout may have left there.
func copyInto(tb testing.TB, to, from string) {
	tb.Helper()
	require.NoError(tb, fs.WalkDir(os.DirFS(from), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == "build" || entry.Name() == "findings":
			return fs.SkipDir
		case entry.IsDir():
			return os.MkdirAll(filepath.Join(to, name), 0o755)
		}
		data, err := os.ReadFile(filepath.Join(from, name))
		if err != nil {
			return err
		}
		return os.WriteFile(filepath.Join(to, name), data, 0o644)
	}))
}
