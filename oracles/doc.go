// Package oracles holds the promises that a game's saves must keep, one to a
// file. It says what it needs of a game, and what a finding is.
//
// An oracle judges one case. It takes the expected value from the schema history
// or from a frozen file, never from the game, and it does not choose, shrink or store cases.
package oracles
