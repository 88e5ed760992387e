package sigil

import (
	"testing"

	"github.com/compatcheck/compatcheck/harness"
)

var game = harness.Game[Door]{Version: 1, Save: Save, Load: Load, Start: start}

func start() harness.Live[Door] {
	door := Door{Seal: "wax"}
	return harness.Live[Door]{
		State: func() Door { return door },
		Save:  func() ([]byte, error) { return Save(door) },
		Load: func(data []byte) error {
			loaded, err := Load(data)
			if err == nil {
				door = loaded
			}
			return err
		},
		Objects: func() []harness.Object { return []harness.Object{{ID: "door", GUID: "door", State: door}} },
		Capture: func(id string) string { return map[string]string{"door": Capture(door)}[id] },
		Apply:   func(id, entry string) bool { return id == "door" && Apply(&door, entry) == nil },
	}
}

func TestSaves(t *testing.T) { harness.Check(t, game) }

func FuzzApply(f *testing.F) { harness.FuzzApply(f, game) }
