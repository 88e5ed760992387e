package runtimes

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/command/adopt"
	"github.com/compatcheck/compatcheck/internal/gate/run"
	"github.com/compatcheck/compatcheck/internal/target/process"
)

// dotnetBuild takes the name of a program. It sends nothing anywhere, and leaves no server running.
const dotnetBuild = "env DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1 DOTNET_GENERATE_ASPNET_CERTIFICATE=0 " +
	"dotnet build Game.csproj --disable-build-servers -o out -p:Program="

func TestCSharpAdapterCompilesBesideAGlobalClassOfEachNameThatItUses(t *testing.T) {
	for language, build := range map[string]string{"csharp": "mcs -langversion:5 -warnaserror Names.cs CompatCheck.cs", "dotnet": dotnetBuild + "Names"} {
		t.Run(language, func(t *testing.T) {
			requireRuntime(t, language)
			t.Parallel()
			dir := withAdapters(t)
			adapter, err := os.ReadFile(filepath.Join(dir, "CompatCheck.cs"))
			require.NoError(t, err)
			names := regexp.MustCompile(`\b[A-Z]\w*`).FindAllString(string(adapter), -1)
			slices.Sort(names)
			var source strings.Builder
			source.WriteString("class EntryPoint { static void Main() {} }\n")
			for _, name := range slices.Compact(names) {
				if name != "System" && name != "CompatCheck" {
					fmt.Fprintf(&source, "class %[1]s {} class %[1]s<T1> {} class %[1]s<T1, T2> {}\n", name)
				}
			}
			require.NoError(t, os.WriteFile(filepath.Join(dir, "Names.cs"), []byte(source.String()), 0o644))
			require.NoError(t, process.Build(t.Context(), strings.Fields(build), dir))
		})
	}
}

func TestSystemTextJSON(t *testing.T) {
	requireRuntime(t, "dotnet")
	dir := echoGame{build: dotnetBuild + "TextJson"}.built(t)
	saves, users := t.TempDir(), t.TempDir()
	t.Setenv("XDG_CONFIG_HOME", users)
	t.Setenv("TMPDIR", users)
	for name, save := range map[string]string{
		"early.json": `{"Version":1,"Name":"Ann","Items":[],"Level":2,"Gold":5}`,
		"late.json":  `{"Version":1,"Name":"Zo\u00EB","Items":["axe","rope"],"Level":31,"Gold":1200}`,
	} {
		require.NoError(t, os.WriteFile(filepath.Join(saves, name), []byte(save), 0o644))
	}
	findings := func(overlooked string) []string {
		project := t.TempDir()
		command := []string{"dotnet", filepath.Join(dir, "out", "Game.dll"), overlooked}
		_, err := adopt.Init(t.Context(), adopt.Options{Dir: project, Paths: []string{saves}, Adapter: "csharp", Resave: command})
		require.NoError(t, err)
		return check(t, project, "compatcheck.yaml", run.Options{Cases: 10, Only: []string{"schema", "roundtrip", "forward"}})
	}
	assert.Empty(t, findings("nothing"))
	for overlooked, lost := range map[string]string{"fields": "/Gold", "setters": "/Level"} {
		found := findings(overlooked)
		require.Len(t, found, 1, overlooked)
		assert.Contains(t, found[0], "roundtrip/lost "+lost)
	}
	for _, litter := range []string{"slot.json", "clr-debug-pipe-*", "dotnet-diagnostic-*"} {
		left, err := filepath.Glob(filepath.Join(users, litter))
		require.NoError(t, err)
		assert.Empty(t, left)
	}
}
