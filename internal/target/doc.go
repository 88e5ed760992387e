// Package target says what can be asked of a game, however it is run. The packages below it each run one sort.
//
// # Adding a target
//
// A game in another language needs no code here, only an adapter. A new way of running games is a package below this one:
//
//   - Implement [Target]. Whatever the game does is an [Outcome], and an error means that it could not be run at all.
//   - Implement whichever interfaces of optional.go fit, such as [Describer] for a game whose own types are its schema. The code
//     above asks for these, and never for the kind of target.
//   - Read its key in internal/project/config/target.go, and start it in package launch.
package target
