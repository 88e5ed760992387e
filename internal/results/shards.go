package results

import (
	"fmt"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/fuzz"
	"github.com/compatcheck/compatcheck/reports"
)

// A Part is one of the results that are joined.
type Part struct {
	Path string
	*reports.Result
}

// Undone returns all that keeps a join from being whole: what each part left undone, and the shards that none holds.
// Shards of different runs are an error.
func Undone(parts []Part) (reasons []string, err error) {
	var first *Part
	var held []string
	for _, part := range parts {
		shards := part.shards()
		// What an earlier join lacked may be among the other parts.
		lacked := missing(shards)
		for _, reason := range part.undone() {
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

// undone also has a reason for an interrupted search that was stored without one.
func (p Part) undone() []string {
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
	isSameVersion := func(a, b reports.Version) bool { return a.Kind == b.Kind && a.Version == b.Version }
	sorted := func(words []string) string { return strings.Join(slices.Sorted(slices.Values(words)), ",") }
	switch a, b := p.Fuzz, other.Fuzz; {
	case a.Cases != b.Cases, a.Cases > 0 && p.Seed != other.Seed:
		return "its --cases or --seed differs"
	case countOf(p.shards()[0]) != countOf(other.shards()[0]):
		return "its number of shards differs"
	case sorted(p.Only) != sorted(other.Only):
		return "its --only differs"
	case !slices.EqualFunc(p.Versions, other.Versions, isSameVersion):
		return "it has other kinds or versions of save"
	case a.Commit != "" && b.Commit != "" && a.Commit != b.Commit:
		return "it is of another commit"
	}
	return ""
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
