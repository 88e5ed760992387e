package harness_test

import (
	"encoding/json"
	"testing"

	"github.com/compatcheck/compatcheck/harness"
)

func ExampleCheck() {
	type World struct {
		Health int      `json:"health" compat:"min=0,max=100"`
		Items  []string `json:"items"`
	}
	game := harness.Game[World]{
		Version: 1,
		Save:    func(w World) ([]byte, error) { return json.Marshal(w) },
		Load: func(data []byte) (w World, err error) {
			err = json.Unmarshal(data, &w)
			return w, err
		},
	}

	// In a test file, this is func TestSaves.
	_ = func(t *testing.T) { harness.Check(t, game) }
}
