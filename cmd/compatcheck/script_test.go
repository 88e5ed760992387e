package main

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	savejson "github.com/compatcheck/compatcheck/internal/format/json"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"compatcheck": main, "game": gameMain, "served": servedMain, "ticker": tickerMain})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, scriptParams(t, "testdata/script"))
}

func TestLongScripts(t *testing.T) {
	if os.Getenv("COMPATCHECK_LONG") == "" {
		t.Skip("they start the game hundreds of times, or wait for it; set COMPATCHECK_LONG")
	}
	testscript.Run(t, scriptParams(t, "testdata/long"))
}

// TestWalkThrough follows docs/getting-started.md in a new module, and must arrive at examples/go.
func TestWalkThrough(t *testing.T) {
	runWithGo(t, "testdata/walkthrough")
}

func TestGoGamesAsTheyAreWritten(t *testing.T) {
	runWithGo(t, "testdata/gogames")
}

func runWithGo(t *testing.T, dir string) {
	t.Helper()
	if os.Getenv("COMPATCHECK_LONG") == "" {
		t.Skip("it builds a Go module at each stage; set COMPATCHECK_LONG")
	}
	// Scripts have no home folder, so the go command is told of its caches and settings.
	out, err := exec.CommandContext(t.Context(), "go", "env", "-json",
		"GOCACHE", "GOMODCACHE", "GOPATH", "GOPROXY", "GOSUMDB", "GONOSUMDB", "GOFLAGS", "GOTOOLCHAIN", "CGO_ENABLED").Output()
	require.NoError(t, err)
	var settings map[string]string
	require.NoError(t, json.Unmarshal(out, &settings))
	settings["CHECKOUT"], err = filepath.Abs("../..")
	require.NoError(t, err)

	params := scriptParams(t, dir)
	params.Setup = func(env *testscript.Env) error {
		for name, value := range settings {
			env.Setenv(name, value)
		}
		return nil
	}
	testscript.Run(t, params)
}

func scriptParams(t *testing.T, dir string) testscript.Params {
	t.Helper()
	sample, err := filepath.Abs("testdata/sample")
	require.NoError(t, err)
	return testscript.Params{Dir: dir, Cmds: map[string]func(*testscript.TestScript, bool, []string){
		// sample copies the test game's configuration and history into the working folder.
		"sample":  command(0, func(ts *testscript.TestScript, _ []string) { ts.Check(os.CopyFS(ts.MkAbs("."), os.DirFS(sample))) }),
		"exits":   command(2, exits),
		"glob":    command(1, glob),
		"json":    command(2, jsonIs),
		"replace": command(3, replace),
		"recode":  command(3, recode),
		"zip":     command(2, zipFolder),
	}}
}

func command(leastArgs int, body func(*testscript.TestScript, []string)) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, negated bool, args []string) {
		if negated || len(args) < leastArgs {
			ts.Fatalf("this command cannot be negated, and needs %d arguments", leastArgs)
		}
		body(ts, args)
	}
}

// exits CODE COMMAND... tells exit code 1 from 2, which "! exec" cannot.
func exits(ts *testscript.TestScript, args []string) {
	code := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

// glob PATTERN sets FOUND to the first file that matches.
func glob(ts *testscript.TestScript, args []string) {
	found, err := filepath.Glob(ts.MkAbs(args[0]))
	ts.Check(err)
	if len(found) == 0 {
		ts.Fatalf("no file matches %s", args[0])
	}
	ts.Setenv("FOUND", found[0])
}

// json POINTER VALUE requires all of standard output to be JSON, with that value at that place.
// In a list, the segment rule=forward/lost is spelt rule=forward~1lost. The value "absent" means none.
func jsonIs(ts *testscript.TestScript, args []string) {
	data := []byte(ts.ReadFile("stdout"))
	if !json.Valid(data) {
		ts.Fatalf("standard output is not JSON")
	}
	value, err := savejson.Parse(data)
	ts.Check(err)
	got := "absent"
	if found := value.At(args[0]); found.Exists() {
		got = string(found.AppendJSON(nil))
	}
	if got != args[1] {
		ts.Fatalf("%s is %s, want %s", args[0], got, args[1])
	}
}

// replace FILE OLD NEW changes the first OLD, which must be there. In both, \n and \t are escapes.
func replace(ts *testscript.TestScript, args []string) {
	unescape := strings.NewReplacer(`\n`, "\n", `\t`, "\t").Replace
	before, after, found := strings.Cut(ts.ReadFile(args[0]), unescape(args[1]))
	if !found {
		ts.Fatalf("%s does not contain %q", args[0], args[1])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(before+unescape(args[2])+after), 0o600))
}

// recode bom|utf16|crlf|gzip FROM TO writes a file as another tool would have.
func recode(ts *testscript.TestScript, args []string) {
	text := ts.ReadFile(args[1])
	switch args[0] {
	case "bom":
		text = "\uFEFF" + text
	case "crlf":
		text = strings.ReplaceAll(text, "\n", "\r\n")
	case "utf16":
		var err error
		text, err = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		ts.Check(err)
	case "gzip":
		text = string(compress([]byte(text)))
	default:
		ts.Fatalf("unknown encoding %q", args[0])
	}
	to := ts.MkAbs(args[2])
	ts.Check(os.MkdirAll(filepath.Dir(to), 0o750))
	ts.Check(os.WriteFile(to, []byte(text), 0o600))
}

// zip FOLDER FILE packs a folder.
func zipFolder(ts *testscript.TestScript, args []string) {
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	ts.Check(errors.Join(w.AddFS(os.DirFS(ts.MkAbs(args[0]))), w.Close()))
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), packed.Bytes(), 0o600))
}

func compress(data []byte) []byte {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write(data) // a buffer takes everything
	_ = w.Close()
	return packed.Bytes()
}
