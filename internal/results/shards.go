package results

import (
	"fmt"
	"slices"

	"github.com/compatcheck/compatcheck/internal/fuzz"
	"github.com/compatcheck/compatcheck/reports"
)

// undone returns all that keeps a join from being whole: what each part left undone, and the shards that none holds.
// Shards of different runs are an error.
func undone(parts []Part) (reasons []string, err error) {
	var first *Part
	var held []string
	for _, part := range parts {
		shards := part.shards()
		// What an earlier join lacked may be among the other parts.
		lacked := missing(shards)
		for _, reason := range part.reasons() {
			if slices.Contains(lacked, reason) {
				continue
			}
			if len(parts) > 1 {
				reason = part.Path + ": " + reason
			}
			reasons = append(reasons, reason)
		}
		if len(shards) == 0 {
			continue
		}
		if first == nil {
			first = &part
		}
		if what := first.differsFrom(part); what != "" {
			return nil, fmt.Errorf("%s is part of another run than %s: %s", part.Path, first.Path, what)
		}
		held = append(held, shards...)
	}
	return append(reasons, missing(held)...), nil
}

// reasons says why a part is incomplete. It also has a reason for an interrupted search that was stored without one.
func (p Part) reasons() []string {
	if p.Fuzz != nil && p.Fuzz.Interrupted && len(p.Incomplete) == 0 {
		return []string{"the search was interrupted"}
	}
	return p.Incomplete
}

// shards leaves out a run that was not split.
func (p Part) shards() []string {
	if p.Fuzz == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(p.Fuzz.Shards), func(shard string) bool { return countOf(shard) < 2 })
}

func countOf(shard string) int {
	parsed, _ := fuzz.ParseShard(shard) // one that is damaged holds nothing
	return parsed.Count
}

func (p Part) differsFrom(other Part) string {
	isSameVersion := func(a, b reports.Version) bool { return versionKey(a) == versionKey(b) }
	switch a, b := p.Fuzz, other.Fuzz; {
	case p.sizeOrSeedDiffers(other):
		return "its --cases or --seed differs"
	case countOf(p.shards()[0]) != countOf(other.shards()[0]):
		return "its number of shards differs"
	case !slices.Equal(sortedSet(p.Only), sortedSet(other.Only)):
		return "its --only differs"
	case !slices.EqualFunc(p.Versions, other.Versions, isSameVersion):
		return "it has other kinds or versions of save"
	case a.Commit != "" && b.Commit != "" && a.Commit != b.Commit:
		return "it is of another commit"
	}
	return ""
}

// sizeOrSeedDiffers lets runs of no fixed size have any seeds.
func (p Part) sizeOrSeedDiffers(other Part) bool {
	return p.Fuzz.Cases != other.Fuzz.Cases || (p.Fuzz.Cases > 0 && p.Seed != other.Seed)
}

func missing(held []string) (reasons []string) {
	if len(held) == 0 {
		return nil
	}
	count := countOf(held[0])
	for index := 1; index <= count; index++ {
		if shard := (fuzz.Shard{Index: index, Count: count}).String(); !slices.Contains(held, shard) {
			reasons = append(reasons, "the result of shard "+shard+" was not given")
		}
	}
	return reasons
}
