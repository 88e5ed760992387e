package gotarget

import "github.com/compatcheck/compatcheck/internal/target/gotarget/worker"

// These name the worker's side, for a program that is both a target and its own worker.
type (
	Game   = worker.Game   // a saved type with its functions
	Live   = worker.Live   // one running game
	Object = worker.Object // a part of that
	Canary = worker.Canary // a type that counts its own construction
)

// IsWorker is [worker.IsWorker].
func IsWorker() bool { return worker.IsWorker() }

// Serve is [worker.Serve].
func Serve(game Game) { worker.Serve(game) }
