package coverage

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// unreached takes source whose lines start with a mark: T ran for any save, O for old ones alone, - for none, and a space is no code.
func unreached(t *testing.T, name, marked string) (found []string) {
	t.Helper()
	today := File{Path: filepath.Join(t.TempDir(), name)}
	var text []string
	var open, oldLines []int
	for i, line := range strings.Split(strings.Trim(marked, "\n"), "\n") {
		number, code := i+1, strings.TrimSpace(line[1:])
		text = append(text, code)
		if line[0] != ' ' {
			today.Code = append(today.Code, number)
		}
		switch line[0] {
		case 'T':
			today.Ran = append(today.Ran, number)
		case 'O':
			oldLines = append(oldLines, number)
		}
		if function, starts := strings.CutPrefix(code, "def"); starts {
			open = append(open, len(today.Functions))
			today.Functions = append(today.Functions, Function{Name: strings.TrimSpace(function), First: number})
		}
		if code == "end" {
			today.Functions[open[len(open)-1]].Last = number
			open = open[:len(open)-1]
		}
	}
	require.NoError(t, os.WriteFile(today.Path, []byte(strings.Join(text, "\r\n")), 0o600))
	old := today
	old.Ran = slices.Concat(oldLines, today.Ran)
	for _, s := range Unreached([]File{today}, []File{old}) {
		found = append(found, fmt.Sprintf("%d-%d %s: %s %t", s.First, s.Last, s.Name, s.Text, s.IsMigration))
	}
	return found
}

func TestABranchIsNamedByItsCondition(t *testing.T) {
	assert.Equal(t, []string{"3-4 Game.__init__: if data.saveVersion < 2 true"}, unreached(t, "game.py", `
  def Game.__init__
T   if data.saveVersion < 2
-     hp = health
-     mana = 0
T   if data.saveVersion < 3
O     gold = coins
T   if data.saveVersion > 3
-     raise TooNew
  end`))
}

func TestPlayAndSavingAreLeftOut(t *testing.T) {
	assert.Empty(t, unreached(t, "upgrades.js", `
  def cost
T   if bought
-     return 0
  end
  def buyUpgrade
-   bought = true
  end`))
	assert.Equal(t, []string{"5-7 loadLegacy: def loadLegacy true", "8-10 readBinary: def readBinary false", "3-3 open: if packed false"}, unreached(t, "savegame.js", `
  def open
T   if packed
-     unpack
  end
  def loadLegacy
-   work
  end
  def readBinary
-   work
  end
  def write
-   work
  end`))
}

func TestAMigrationThatNoSaveEntersIsListedWhole(t *testing.T) {
	const patches = `
  def
-   first
  end
  def
O   second
  end
  def apply
T   if player.version < 3
O     a
O     b
O     c
O     d
O     e
O     f
O     g
  end`
	for _, name := range []string{"migrations.js", "patches.js"} {
		assert.Equal(t, []string{"1-3 : def true"}, unreached(t, name, patches), name)
	}
}

func TestAnInnerFunctionIsListedOnce(t *testing.T) {
	assert.Equal(t, []string{"3-4 load: if bag false", "9-9 load: if worn false"}, unreached(t, "game.lua", `
  def load
T   if bag
-     def
-       item
      end
T   if hats
T     def
T       if worn
-         wear
      end
  end`))
}
