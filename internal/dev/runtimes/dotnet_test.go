package runtimes

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/command/adopt"
	"github.com/compatcheck/compatcheck/internal/format/formattest"
	"github.com/compatcheck/compatcheck/internal/gate/run"
	"github.com/compatcheck/compatcheck/internal/target/process"
)

// A dotnetGame is testdata/Dotnet.cs with one of its serializers, and the saves that it has written.
type dotnetGame struct {
	*testing.T
	dir, serializer string
}

func TestDotnetSerializers(t *testing.T) {
	for serializer, format := range map[string]string{"xml": "xml", "contract": "xml", "binary": "nrbf"} {
		t.Run(serializer, func(t *testing.T) {
			requireRuntime(t, "csharp")
			t.Parallel()
			g := dotnetGame{t, withAdapters(t), serializer}
			g.run("mcs", "-r:System.Runtime.Serialization", "Dotnet.cs", "CompatCheck.cs")
			g.run(g.command("write", "saves")...)
			g.checkOursIsRead(format)

			values := run.Options{Cases: 4, Only: []string{"schema", "roundtrip", "forward"}}
			assert.Empty(t, g.findings("faithful", values))
			lost := g.findings("lossy", values)
			require.Len(t, lost, 1)
			assert.Contains(t, lost[0], "roundtrip/lost /Gold")

			// The XML serializers build only the classes that they were told of.
			found := strings.Join(g.findings("trusting", run.Options{Cases: 2, Only: []string{"hostile"}}), "\n")
			assert.Equal(t, serializer == "binary", strings.Contains(found, "hostile/canary"), found)
		})
	}
}

func (g dotnetGame) command(arguments ...string) []string {
	return append([]string{"mono", filepath.Join(g.dir, "Dotnet.exe"), g.serializer}, arguments...)
}

func (g dotnetGame) run(command ...string) {
	require.NoError(g, process.Build(g.Context(), command, g.dir))
}

func (g dotnetGame) read(name string) []byte {
	data, err := os.ReadFile(filepath.Join(g.dir, name))
	require.NoError(g, err)
	return data
}

func (g dotnetGame) checkOursIsRead(name string) {
	theirs := g.read("saves/late.sav")
	format := formats.Detect(theirs)
	require.Equal(g, name, format.Name())
	want, err := format.Decode(theirs, nil)
	require.NoError(g, err)
	ours, err := format.Encode(want, nil)
	require.NoError(g, err)
	require.NoError(g, os.WriteFile(filepath.Join(g.dir, "ours"), ours, 0o644))

	g.run(g.command("resave", "ours", "resaved")...)
	got, err := format.Decode(g.read("resaved"), nil)
	require.NoError(g, err)
	assert.Equal(g, formattest.Spelt(want), formattest.Spelt(got))
}

// findings are those of a project that init has just made.
func (g dotnetGame) findings(loader string, options run.Options) []string {
	project := g.TempDir()
	_, err := adopt.Init(g.Context(), adopt.Options{Dir: project, Paths: []string{filepath.Join(g.dir, "saves")}, Adapter: "csharp", Resave: g.command(loader)})
	require.NoError(g, err)
	return check(g.T, project, "compatcheck.yaml", options)
}
