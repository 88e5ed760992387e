// Package harness stands in for the public one, which imports the package under test.
package harness

import (
	"encoding/json"
	"reflect"

	"github.com/compatcheck/compatcheck/internal/target/gotarget/worker"
)

// Check serves a game that saves T as JSON.
func Check[T any]() {
	worker.Serve(worker.Game{Type: reflect.TypeFor[*T](), Version: 1, Save: json.Marshal, Load: func(data []byte) (any, error) {
		state := new(T)
		return state, json.Unmarshal(data, state)
	}})
}
