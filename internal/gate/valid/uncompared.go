package valid

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/gate/testcase"
	"github.com/compatcheck/compatcheck/internal/project"
	"github.com/compatcheck/compatcheck/schema"
)

// storedValues counts what a version's stored saves hold, and the part of it that is not compared.
type storedValues struct {
	total, uncompared int
	// in holds the fields that the uncompared values are in.
	in map[*schema.Field]bool
	// unreadSaves and unreadBytes are of the saves that loaded and had no value compared.
	unreadSaves, unreadBytes int
}

// storedValuesIn returns the count for one stored save that was judged.
func (s *Saves) storedValuesIn(result testcase.Result) (count storedValues) {
	switch {
	case result.File == "" || result.FailedOutright() || result.Check == testcase.Retired || !result.Applied:
		return count
	case !result.Verdict.Compared:
		return storedValues{unreadSaves: 1, unreadBytes: result.Save.Size()}
	}
	count = storedValues{total: leavesIn(result.Value), in: map[*schema.Field]bool{}}
	if c := s.tallies[s.runner.Versions.Find(result.Version)].values; c != nil {
		eachField(c.root, result.Value, math.MaxInt, func(f *schema.Field, part schema.Value) bool {
			if c.uncompared[f] {
				count.uncompared += leavesIn(part)
				count.in[f] = true
			}
			return !c.uncompared[f]
		})
	}
	return count
}

func leavesIn(v schema.Value) (n int) {
	for _, item := range v.Items() {
		n += leavesIn(item)
	}
	for _, m := range v.Members() {
		n += leavesIn(m.Value)
	}
	return max(n, 1)
}

func (s *storedValues) add(more storedValues) {
	s.total += more.total
	s.uncompared += more.uncompared
	s.unreadSaves += more.unreadSaves
	s.unreadBytes += more.unreadBytes
	if s.in == nil {
		s.in = map[*schema.Field]bool{}
	}
	maps.Copy(s.in, more.in)
}

// noteUncompared says in the result how much of a version's stored saves was loaded and not compared.
func (s *Saves) noteUncompared(v *project.Version) {
	const mostNamed = 5
	t := s.tallies[v]
	count := t.storedValues
	if count.unreadSaves > 0 {
		s.runner.Notes.Skip("stored values", v.Label, "none is compared in %d of %d stored saves (%d bytes)", count.unreadSaves, t.stored, count.unreadBytes)
	}
	if count.uncompared == 0 {
		return
	}
	var places []string
	t.values.eachPlace(func(pattern string, f *schema.Field) {
		if count.in[f] && !slices.Contains(places, pattern) {
			places = append(places, pattern)
		}
	})
	if len(places) > mostNamed {
		places = append(places[:mostNamed], "more")
	}
	s.runner.Notes.Skip("stored values", v.Label, "%d of %d are not compared, being volatile, dropped or of a changed type: %s", count.uncompared, count.total, strings.Join(places, ", "))
}
