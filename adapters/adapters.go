// Package adapters holds the files that let a game in another language be a serve target.
// `compatcheck init --adapter` writes them out, and the comment at the top of each shows its hook-up.
package adapters

import "embed"

// Files holds each adapter under its name in this folder.
//
//go:embed *.cjs *.cs *.gd *.hpp *.java *.lua *.py
var Files embed.FS
