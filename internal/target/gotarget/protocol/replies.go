package protocol

import (
	"fmt"
	"strings"
	"time"

	"github.com/compatcheck/compatcheck/internal/target/gotypes"
	"github.com/compatcheck/compatcheck/internal/target/process"
	"github.com/compatcheck/compatcheck/schema"
)

// An Introduction is what a worker knows of its game without calling Save or Load.
type Introduction struct {
	Version    string
	Format     string
	HasOptions bool
	Folder     bool
	Converts   bool           // it has Decode and Encode
	Marshal    *gotypes.Rules // nil if the game has no generic encoder
}

// A Description is the game's type as one encoder's rules see it.
type Description struct {
	Schema     string
	Stamps     []string
	Notes      []string
	Positions  map[string]schema.Position
	GobNames   map[string]string
	Identities schema.Identities
}

// Runaway is the reply for a request that took more memory than its limit.
func Runaway(limit int64) *Message {
	return &Message{Kind: Crashed, Text: process.RunawayReason(limit), Memory: limit}
}

// Timeout is the reply for a request that outlasted its allowance.
func Timeout(allowance time.Duration) *Message {
	return &Message{Kind: Hung, Text: fmt.Sprintf("still running after %s", allowance)}
}

// FirstLine cuts what a game said to one short line.
func FirstLine(text string) string {
	const longest = 300
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	if len(line) > longest {
		line = line[:longest] + "…"
	}
	return strings.ToValidUTF8(strings.TrimSpace(line), "")
}

// GoroutineWith returns the first goroutine of a dump whose text holds the clue.
func GoroutineWith(dump, clue string) string {
	for block := range strings.SplitSeq(dump, "\n\n") {
		if strings.Contains(block, clue) {
			return block
		}
	}
	return ""
}
