// Package schema describes a game's saves: the types of each version, the
// values that saves hold, and what an old value must become in the current
// version.
//
// It knows nothing of bytes on disk or of the game, so an expected value can
// never come from the code under test.
package schema
