package gotarget

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/target/coverage"
)

// Each line of code ends with the saves that run it, or with a dash.
const (
	countedGame = `package game

import ("encoding/json"; "os"; "dice"; "game/internal/rules")

type World struct{ Gold int }

var start = rules.Repair(-1)

func Save(w World) ([]byte, error) {
	return json.Marshal(w) // -
}

func (w *World) Load(data []byte) error {
	switch string(data) { // rich poor bad
	case "panic":
		panic("boom") // -
	case "exit":
		os.Exit(3) // -
	}
	if err := json.Unmarshal(data, w); err != nil { // rich poor bad
		return err // bad
	}
	repair := func() { // rich poor
		w.Gold = rules.Repair(w.Gold) + dice.Roll() // poor
	}
	if w.Gold < 5 { // rich poor
		repair() // poor
	}
	return nil // rich poor
}

func Start() func([]byte) error {
	w := World{Gold: start} // -
	return func(data []byte) error { // -
		return w.Load(data) // rich poor bad
	}
}
`
	countedRules = `package rules

func Repair(gold int) int {
	if gold >= 0 { // poor
		goto done // poor
	}
counting:
	for { // -
		select { // -
		default:
			break counting // -
		}
	}
done:
	return gold // poor
}
`
	countedTest = `//go:build ignore

package game

import ("testing"; "LIB/harness")

func TestSaves(t *testing.T) {
	harness.Check(t, harness.Game[World]{
		Version: 1, Save: Save, Load: func(data []byte) (w World, err error) { err = w.Load(data); return },
		Start: func() harness.Live[World] {
			return harness.Live[World]{Load: Start(), Save: func() ([]byte, error) { return Save(World{}) }}
		},
	})
}
`
)

func linesWith(source, save string) (lines []int) {
	for i, line := range strings.Split(source, "\n") {
		_, saves, isCode := strings.Cut(line, " // ")
		if isCode && (save == "" || slices.Contains(strings.Fields(saves), save)) {
			lines = append(lines, i+1)
		}
	}
	return lines
}

// The game is old, has a detached test and a vendor folder, needs a tag, and does not name the library. Its user has coverage on.
func TestLinesRun(t *testing.T) {
	if os.Getenv("COMPATCHECK_LONG") == "" {
		t.Skip("it builds a Go module twice; set COMPATCHECK_LONG")
	}
	root := writeTree(t, map[string]string{
		"go.mod": "module game\ngo 1.14\nrequire dice v1.0.0\n", "game.go": countedGame, "game_test.go": countedTest,
		"internal/rules/rules.go": "// +build full\n\n" + countedRules, "unused/unused.go": "no Go",
		"vendor/modules.txt": "# dice v1.0.0\n## explicit\ndice\n", "vendor/dice/dice.go": "package dice\nfunc Roll() int { return 0 }\n",
	})
	t.Setenv("GOFLAGS", "-coverpkg=game")
	game, err := Build(t.Context(), root, ".", Options{Timeout: time.Minute, Tags: []string{"full"}})
	require.NoError(t, err)
	defer func() { assert.NoError(t, game.Close()) }()
	require.True(t, game.Abilities().Lines)
	linesRun := func(texts ...string) []coverage.File {
		var saves []formats.Save
		for _, text := range texts {
			saves = append(saves, formats.SingleFile([]byte(text)))
		}
		files, err := game.LinesRun(t.Context(), saves)
		require.NoError(t, err)
		return files
	}
	own := func(save string) coverage.File {
		return coverage.File{
			Path: filepath.Join(root, "game.go"), Code: linesWith(countedGame, ""), Ran: linesWith(countedGame, save),
			Functions: []coverage.Function{
				{Name: "Save", First: 9, Last: 11}, {Name: "World.Load", First: 13, Last: 30}, {First: 23, Last: 25},
				{Name: "Start", First: 32, Last: 37}, {First: 34, Last: 36},
			},
		}
	}
	rules := coverage.File{
		Path: filepath.Join(root, "internal", "rules", "rules.go"), Functions: []coverage.Function{{Name: "Repair", First: 5, Last: 18}},
		Code: linesWith("\n\n"+countedRules, ""), Ran: linesWith("\n\n"+countedRules, "poor"),
	}
	const rich, poor = `{"Gold":9}`, `{"Gold":1}`
	assert.Equal(t, []coverage.File{own("poor"), rules}, linesRun(poor, "exit", "panic", rich))
	assert.Equal(t, []coverage.File{own("rich")}, linesRun("panic", rich))
	assert.Equal(t, []coverage.File{own("bad")}, linesRun("{"))
}
