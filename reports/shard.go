package reports

import (
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/finding/related"
)

// A Shard is what one part of a gate leaves for the merge. Only the release that wrote it reads more than its Part.
type Shard struct {
	// Part is I/N.
	Part string `json:"part"`
	// Commit and Settings tell the shards of one run from those of another.
	Commit   string         `json:"commit,omitempty"`
	Settings related.Digest `json:"settings"`

	Grounds []Grounds `json:"grounds,omitempty"`
	Damage  []Damage  `json:"damage,omitempty"`
	// Pending holds the findings that stand only if every shard has them, such as a waiver that matched nothing.
	Pending []finding.Finding `json:"pending,omitempty"`
	// Idle holds the reasons that the run is incomplete if every shard has them.
	Idle []string `json:"idle,omitempty"`
}

// Grounds are the failures that one finding stands for. The first is the one that it shows.
type Grounds struct {
	// ID, Waiver and IsKnown together name the finding.
	ID       string             `json:"id"`
	Waiver   string             `json:"waiver,omitempty"`
	IsKnown  bool               `json:"isKnown,omitempty"`
	Evidence []related.Evidence `json:"evidence"`
}

// Damage is what the game did with a shard's damaged saves of one kind, and the fix if it catches nothing.
type Damage struct {
	Kind    string          `json:"kind,omitempty"`
	Answers related.Answers `json:"answers"`
	Fix     string          `json:"fix"`
}
