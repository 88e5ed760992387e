package loadrules_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/internal/format/ags"
	"github.com/compatcheck/compatcheck/internal/format/ags/loadrules"
	"github.com/compatcheck/compatcheck/internal/format/engine"
	"github.com/compatcheck/compatcheck/schema"
)

const realFiles = "../../../../../shared/saves/ags"

// table returns the rows of the one table of real files that matches, and its folder.
func table(t *testing.T, pattern string) (rows []map[string]string, dir string) {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join(realFiles, pattern))
	if len(paths) == 0 {
		t.Skip("the real AGS files are not in ../shared")
	}
	data, err := os.ReadFile(paths[0])
	require.NoError(t, err)
	lines := strings.Split(strings.TrimSpace(string(data)), "\n")
	for _, line := range lines[1:] {
		row, cells := map[string]string{}, strings.Split(line, "\t")
		for i, column := range strings.Split(lines[0], "\t") {
			row[column] = cells[i]
		}
		rows = append(rows, row)
	}
	return rows, filepath.Dir(paths[0])
}

func realSide(t *testing.T, pattern string) engine.Side {
	t.Helper()
	paths, _ := filepath.Glob(pattern)
	require.Len(t, paths, 1, pattern)
	data, err := os.ReadFile(paths[0])
	require.NoError(t, err)
	return sideOf(t, paths[0], data)
}

func TestRealFilesAgreeWithTheirManifest(t *testing.T) {
	rows, dir := table(t, "manifest.tsv")
	for _, row := range rows {
		file := realSide(t, filepath.Join(dir, row["file"])).Saves[0]
		facts := schema.Object(hooks.Summary(file)...)
		for _, column := range []string{"kind", "engine_version", "format_version", "characters", "dialogs", "guis", "inventory_items", "views"} {
			if fact := facts.Get(column); row[column] == "-" {
				assert.False(t, fact.Exists(), "%s %s", row["file"], column)
			} else {
				assert.Equal(t, row[column], strings.Trim(fact.String(), `"`), "%s %s", row["file"], column)
			}
		}
		if hooks.IsSave(file) {
			assert.NotContains(t, file.Value.String(), `"undecoded"`, row["file"])
			again, err := ags.Codec{}.Encode(file.Value, nil)
			require.NoError(t, err)
			assert.True(t, slices.Equal(file.Data, again), row["file"])
		}
	}
}

var engineNumbers = regexp.MustCompile(`\(game: (\d+), save: (\d+)\)`)

// Each game is given once by a save of the build that the engine ran, and once by its project.
func TestVerdictsAgreeWithTheRealEngine(t *testing.T) {
	rows, dir := table(t, "*/engine_verdicts.tsv")
	require.Len(t, rows, 120)
	games := map[string]*loadrules.Game{}
	gameAt := func(pattern string) *loadrules.Game {
		if games[pattern] == nil {
			var err error
			games[pattern], err = loadrules.Read(realSide(t, filepath.Join(dir, pattern)).Saves[0])
			require.NoError(t, err)
		}
		return games[pattern]
	}
	agreeByProject := 0
	for _, row := range rows {
		old, release := gameAt(row["save"]), row["loading_engine"]
		agrees := func(v loadrules.Verdict) bool {
			loaded := v == loadrules.Loads || (v == loadrules.NeedsValidator && strings.Contains(row["callback"], "Cancel=false"))
			return loaded == (row["verdict"] == "loaded")
		}
		build, project := gameAt("generated_"+row["game_commit"]+"/engine_3.6.2.21/agssave.999"), gameAt("r*_"+row["game_commit"]+"/Game.agf")
		byBuild, changes := loadrules.Judge(old, build, release)
		assert.True(t, agrees(byBuild), row)
		if n := engineNumbers.FindStringSubmatch(row["engine_message"]); n != nil {
			assert.True(t, slices.ContainsFunc(changes, func(c schema.Change) bool {
				return strings.Contains(c.Message, " is "+n[2]+" in the save and "+n[1]+" in the game")
			}), row)
		}
		if byProject, _ := loadrules.Judge(old, project, release); agrees(byProject) {
			agreeByProject++
		} else {
			ofBuild, _ := loadrules.Judge(build, project, "3.6.3")
			assert.NotEqual(t, loadrules.Loads, ofBuild, "only a build that is older than its project may disagree: %v", row)
		}
	}
	t.Logf("%d of %d agree when the game is given by its project", agreeByProject, len(rows))
}
