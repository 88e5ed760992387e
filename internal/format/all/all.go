// Package all adds to the registry the formats that need a library of their own.
// Only the command imports it, so that a Go game which imports the harness gets none of those libraries.
package all
