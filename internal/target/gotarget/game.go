// Package gotarget runs a Go game's save and load functions in worker
// processes, where a stack overflow or an endless loop costs one request and
// not the run. A worker is the game's own test binary, started again.
package gotarget

import (
	"os"
	"reflect"

	"github.com/google/go-cmp/cmp"
	"github.com/leanovate/gopter"

	"github.com/compatcheck/compatcheck/schema"
)

// A Game is a saved type with the functions that save and load it.
type Game struct {
	// Type is a struct or a pointer to one. Save is given, and Load returns, a value of it.
	Type    reflect.Type
	Version any
	// Format is a name that formats.Parse knows, or "" to detect it.
	Format string
	Save   func(any) ([]byte, error)
	Load   func([]byte) (any, error)
	// SaveFiles and LoadFiles stand in place of Save and Load for a save that is a folder.
	SaveFiles func(any) (map[string][]byte, error)
	LoadFiles func(map[string][]byte) (any, error)
	// Types holds an example of each type that an interface may hold, by its tag or gob name.
	Types      map[string]any
	Generators map[reflect.Type]gopter.Gen
	// Marshal is the generic encoder that Save uses, such as cbor.Marshal, if it is not JSON or gob.
	Marshal func(any) ([]byte, error)
	// Decode and Encode turn a save into JSON and back, for a format of the game's own.
	Decode, Encode func([]byte) ([]byte, error)
	// Options say which differences do not count; see [Target.Equivalent].
	Options    []cmp.Option
	Identities schema.Identities
	// Start begins a new game. It and Canary may be left out.
	Start  func() Live
	Canary Canary
}

// workerVariable holds the marker that sets a worker's messages apart from what the game prints.
const workerVariable = "COMPATCHECK_WORKER"

// IsWorker reports whether this process was started to call [Serve].
func IsWorker() bool { return os.Getenv(workerVariable) != "" }
