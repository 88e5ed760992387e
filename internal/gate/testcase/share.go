package testcase

import (
	"fmt"

	"github.com/compatcheck/compatcheck/internal/finding/related"
	"github.com/compatcheck/compatcheck/internal/project"
)

// A Share is this shard's place among the shards that test a version. Each of those runs the cases that
// later checks build on, and they divide the rest. The zero value has no part in the version.
type Share struct{ place, of int }

// ShareOf gives today's version to every shard, as each check builds on it, and deals out the old ones.
func (r *Runner) ShareOf(v *project.Version) Share {
	index, count := max(r.Shard.Index, 1)-1, max(r.Shard.Count, 1)
	if v.IsCurrent {
		return Share{count - 1 - index, count} // the first shards have most old versions
	}
	teams := min(len(r.Versions)-1, count)
	team := (len(r.Versions) - 2 - v.Index) % teams
	if index%teams != team {
		return Share{}
	}
	return Share{index / teams, (count - team + teams - 1) / teams}
}

// HasAny reports whether the shard tests the version.
func (s Share) HasAny() bool { return s.of > 0 }

// Leads reports whether the shard is the one for what cannot be divided.
func (s Share) Leads() bool { return s.Has(0) }

// Has reports whether the nth of some things falls to the shard.
func (s Share) Has(n int) bool { return s.HasAny() && n%s.of == s.place }

// HasNamed is [Share.Has] for things of which two shards may have different lists.
func (s Share) HasNamed(name string) bool {
	const mixed = 8 // the digest's lowest bits follow those of the name's bytes
	return s.Has(int(related.DigestOf(name) >> mixed))
}

// Takes reports whether a case falls to this shard. Its save is not looked at, as that may do without what only one shard knows to fail.
func (r *Runner) Takes(c Case) bool {
	return !r.IsSharded() || r.ShareOf(r.Versions.Find(c.Version)).HasNamed(fmt.Sprint(c.Check.Name, c.File, c.Detail, c.Moves))
}
