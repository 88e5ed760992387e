package engine

import "github.com/compatcheck/compatcheck/schema"

// Samples are the saves that one version of a game wrote.
type Samples struct {
	Label string
	Saves []schema.Value
	// Files has the Name, File and Format of each member, if the saves are
	// folders. Format is the one that a file has unless its field says otherwise.
	Files  []*schema.Field
	Format string
}

// An Inference is what a series of versions shows.
type Inference struct {
	// History has an entry for each version. One with no saves has no schema.
	History schema.History
	// Renames are proposals: the schemas mention them in notes only.
	Renames []Rename
}

// A Rename is a field, union arm or enum member that seems to have a new name.
type Rename struct {
	// Version is the label of the first version with the new name.
	Version string `json:"version"`
	// Path is where the struct, union or enum is.
	Path string `json:"path"`
	// What is "field", "arm" or "member".
	What string `json:"what"`
	From string `json:"from"`
	To   string `json:"to"`
	// Line is what confirms it in the version's schema.
	Line string `json:"line"`
}
