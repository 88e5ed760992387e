package gotarget_test

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/internal/target/gotarget/worker"
)

type purse struct{ Gold int32 }

// slotGame has an action for each thing that its LoadFrom can then do to the slot.
func slotGame() worker.Live {
	content, onLoad := []byte("old"), func(string) error { return nil }
	live := worker.Live{
		State:    func() any { return purse{} },
		Save:     func() ([]byte, error) { return content, nil },
		Load:     func([]byte) error { return nil },
		SaveTo:   func(dir string) error { return os.WriteFile(filepath.Join(dir, "slot"), content, 0o600) },
		LoadFrom: func(dir string) error { return onLoad(filepath.Join(dir, "slot")) },
		Actions:  map[string]func(int, int){},
	}
	for name, act := range map[string]func(string) error{
		"keep":   onLoad,
		"delete": os.Remove,
		"empty":  func(slot string) error { return os.Truncate(slot, 0) },
		"rename": func(slot string) error { return os.Rename(slot, slot+".bak") },
		"resave": func(slot string) error {
			content = []byte("new")
			return os.WriteFile(slot, content, 0o600)
		},
	} {
		live.Actions[name] = func(int, int) { onLoad = act }
	}
	return live
}

func TestWhatLoadFromDoesToItsSlotIsReported(t *testing.T) {
	game := jsonGame[purse]()
	game.Start = slotGame
	loader := start(t, game)
	if runtime.GOOS == "windows" {
		t.Skip("a slot is saved to only where a full disk can be simulated")
	}
	for action, want := range map[string]target.InputFate{
		"keep": target.InputKept, "resave": target.InputKept,
		"rename": target.InputSetAside, "empty": target.InputChanged, "delete": target.InputDeleted,
	} {
		script := []target.Step{{Op: target.OpAct, Name: action}, {Op: target.OpSaveToDisk}, {Op: target.OpLoadFromDisk}}
		assert.Equal(t, want, run(t, loader, target.Request{Script: script}).Input, action)
	}
}
