package finding

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTheSiteIsTheInnermostLineOfTheGamesOwn(t *testing.T) {
	for trace, want := range map[string]string{
		"panic: x\n\t/go/src/runtime/panic.go:8 +0x1\nsave.Load()\n\t/game/save/load.go:31 +0x2\n\t/game/main.go:4":                                            "load.go:31",
		"  File \"/g/compatcheck.py\", line 9, in a\n  File \"/g/save.py\", line 4, in b\n  File \"/usr/lib/python3.11/json/decoder.py\", line 355, in c":      "save.py:b KeyError",
		"  File \"C:\\g\\main.py\", line 2, in a\r\n  File \"C:\\g\\save.py\", line 4, in b\r\n  File \"C:\\Python312\\Lib\\json\\x.py\", line 3, in c":        "save.py:b KeyError",
		"TypeError: x\n    at JSON.parse (<anonymous>)\n    at f (/g/node_modules/a/i.js:1:2)\n    at load (file:///g/my%20save.mjs:7:19)\n    at /g/m.js:1:1": "my%20save.mjs:7:19",
		"Error: x\n    at node:internal/a:1:2\n    at C:\\g\\bundle.js:1:48213":                                                                                "bundle.js:1:48213",
		"x\nstack traceback:\n\t[C]: in function 'error'\n\t./save.lua:12: in function 'load'":                                                                 "save.lua:12",
		"   at System.Int32.Parse(String s)\n   at Game.Load() in C:\\g\\Game.cs:line 40":                                                                      "Game.cs:40",
		"    #0 0x1 in at /usr/include/c++/12/vector:5\n    #1 0x2 in Load(int) /g/game.cpp:17:3":                                                              "game.cpp:17",
		"SCRIPT ERROR: load: Invalid get index\n   At: res://game.gd:22.":                                                                                      "game.gd:22",
		"it broke at 12:30:01": "",
	} {
		assert.Equal(t, want, siteIn(trace, "KeyError"), trace)
	}
}
