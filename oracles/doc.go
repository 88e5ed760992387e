// Package oracles holds the promises that a game's saves must keep. An [Oracle] judges
// one [Case] of a [Game], and returns a [Verdict] with a [Failure] for each promise that is broken.
//
// An oracle takes the expected value from the schema history or from a frozen file,
// never from the game. It does not choose, shrink or store cases.
package oracles
