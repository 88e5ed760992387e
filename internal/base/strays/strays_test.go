package strays

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestIsStray(t *testing.T) {
	for _, name := range []string{
		".DS_Store", "._slot1.sav", ".gitkeep", "Thumbs.db", "DESKTOP.INI", "README", "Readme.txt", "notes.md", "slot1.PNG",
		"slot1.json~", "#slot1.json#", "slot1.json.bak", "__MACOSX", "slot1.sav:Zone.Identifier", "saves/.hidden",
	} {
		assert.True(t, IsStray(name), name)
	}
	for _, name := range []string{"slot1.json", "slot1", "save.txt", "agssave.999", "readme-run.sav", "#1.sav", "../.games/é.sav", ".", ".."} {
		assert.False(t, IsStray(name), name)
	}
}
