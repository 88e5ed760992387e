// Package demo holds the frozen history of the game that "compatcheck demo" checks.
//
// Each folder is what a freeze of that release of the game wrote.
// "go generate" makes them all again.
package demo

import "embed"

//go:generate go test ../../internal/demo -count=1 -run TestHistory -update

// History has a folder for each version.
//
//go:embed */schema.yaml */frozen.json */saves */expected
var History embed.FS
