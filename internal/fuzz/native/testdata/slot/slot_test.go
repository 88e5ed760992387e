// Package slot is a game that loads by way of a file in its home folder, and works out that path when it starts.
package slot

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/compatcheck/compatcheck/harness"
)

type purse struct{ Version, Gold int32 }

var slot = filepath.Join(os.Getenv("HOME"), "slot")

func save(p purse) ([]byte, error) { return json.Marshal(p) }

func load(data []byte) (p purse, err error) {
	if err := os.WriteFile(slot, data, 0o600); err != nil {
		return p, err
	}
	data, _ = os.ReadFile(slot)
	if json.Unmarshal(data, &p) != nil || p.Version != 1 {
		return p, errors.New("not a save")
	}
	return p, nil
}

func FuzzLoad(f *testing.F) { harness.Fuzz(f, harness.Game[purse]{Version: 1, Save: save, Load: load}) }
