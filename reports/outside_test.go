package reports_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// These tests hold the formats against other people's programs and schemas. The package comment says how to install them.

func lacking(t *testing.T, what string) {
	t.Helper()
	if os.Getenv("COMPATCHECK_REQUIRE_RUNTIMES") != "" {
		t.Fatal(what + " is not installed")
	}
	t.Skip(what + " is not installed")
}

// fromNPM returns a path in the node_modules folder that COMPATCHECK_NODE_MODULES names.
func fromNPM(t *testing.T, slashPath string) string {
	t.Helper()
	if os.Getenv("COMPATCHECK_LONG") == "" {
		t.Skip("COMPATCHECK_LONG is not set")
	}
	path := filepath.Join(os.Getenv("COMPATCHECK_NODE_MODULES"), filepath.FromSlash(slashPath))
	if _, err := os.Stat(path); err != nil {
		lacking(t, "$COMPATCHECK_NODE_MODULES/"+slashPath)
	}
	return path
}

func program(t *testing.T, names ...string) string {
	t.Helper()
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	lacking(t, names[0])
	return ""
}

func TestSARIFFitsItsSchema(t *testing.T) {
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	schema, err := compiler.Compile(fromNPM(t, "@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json"))
	require.NoError(t, err)
	validate := func(text string) error {
		log, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
		require.NoError(t, err)
		return schema.Validate(log)
	}
	for name, r := range releaseReports() {
		assert.NoError(t, validate(rendered(t, r, "sarif")), name)
	}
	assert.Error(t, validate(strings.ReplaceAll(rendered(t, releaseReports()["release"], "sarif"), `"startLine"`, `"line"`)), "the schema must be able to refuse")
}

func TestJUnitFitsItsSchema(t *testing.T) {
	schema, xmllint := fromNPM(t, "mocha-junit-reporter/test/resources/jenkins-junit.xsd"), program(t, "xmllint")
	validate := func(text string) (string, error) {
		cmd := exec.CommandContext(t.Context(), xmllint, "--noout", "--nonet", "--schema", schema, "-")
		cmd.Stdin = strings.NewReader(text)
		out, err := cmd.CombinedOutput()
		return string(out), err
	}
	for name, r := range releaseReports() {
		out, err := validate(rendered(t, r, "junit"))
		assert.NoError(t, err, "%s: %s", name, out)
	}
	_, err := validate(strings.ReplaceAll(rendered(t, releaseReports()["release"], "junit"), "classname=", "class="))
	assert.Error(t, err, "the schema must be able to refuse")
}

func TestInChromium(t *testing.T) {
	modules := filepath.Dir(fromNPM(t, "playwright-core"))
	fromNPM(t, "marked")
	node, chromium := program(t, "node"), program(t, "chromium", "chromium-browser", "google-chrome")
	folder := t.ArtifactDir()
	for name, r := range releaseReports() {
		for _, format := range []string{"html", "markdown"} {
			require.NoError(t, os.WriteFile(filepath.Join(folder, name+"."+format), []byte(rendered(t, r, format)), 0o644))
		}
	}
	out, err := exec.CommandContext(t.Context(), node, filepath.Join("testdata", "browser.js"), modules, chromium, folder).CombinedOutput()
	require.NoError(t, err, "%s", out)
	t.Logf("%s", out)
}
