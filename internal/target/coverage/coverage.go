// Package coverage says which lines of a game's source ran, and which of its load code did not.
package coverage

// A File is a source file of the game's own, of which something ran.
type File struct {
	// Path is absolute.
	Path string
	// Functions holds those that did not run too, as far as the game's runtime shows them.
	Functions []Function
	// Code holds the lines that could have run, and Ran those that did. Both are counted from 1.
	Code, Ran []int
}

// A Function may lie inside another. Its name is "" if it has none.
type Function struct {
	Name        string
	First, Last int
}
