package gotarget

import "github.com/compatcheck/compatcheck/internal/target/gotarget/worker"

// The names in this file are the worker's, for a program that is both a target and its own worker.

type (
	// Game is a saved type with its functions.
	Game = worker.Game
	// Live is one running game.
	Live = worker.Live
	// Object is a part of a running game.
	Object = worker.Object
	// Canary is a type that counts its own construction.
	Canary = worker.Canary
)

// IsWorker is [worker.IsWorker].
func IsWorker() bool { return worker.IsWorker() }

// Serve is [worker.Serve].
func Serve(game Game) { worker.Serve(game) }
