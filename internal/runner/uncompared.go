package runner

import (
	"maps"
	"math"
	"slices"
	"strings"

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
func (r *run) storedValuesIn(h hearing) (count storedValues) {
	switch {
	case h.file == "" || h.endsBatch() || h.check == checkRetired || !h.applied:
		return count
	case !h.verdict.Compared:
		return storedValues{unreadSaves: 1, unreadBytes: h.Save.Size()}
	}
	count = storedValues{total: leavesIn(h.Value), in: map[*schema.Field]bool{}}
	if c := r.tallies[r.version(h.Version)].values; c != nil {
		eachField(c.root, h.Value, math.MaxInt, func(f *schema.Field, part schema.Value) bool {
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
func (r *run) noteUncompared(v *version) {
	const mostNamed = 5
	t := r.tallies[v]
	s := t.storedValues
	if s.unreadSaves > 0 {
		r.skip("stored values", v.Label, "none is compared in %d of %d stored saves (%d bytes)", s.unreadSaves, t.stored, s.unreadBytes)
	}
	if s.uncompared == 0 {
		return
	}
	var places []string
	t.values.eachPlace(func(pattern string, f *schema.Field) {
		if s.in[f] && !slices.Contains(places, pattern) {
			places = append(places, pattern)
		}
	})
	if len(places) > mostNamed {
		places = append(places[:mostNamed], "more")
	}
	r.skip("stored values", v.Label, "%d of %d are not compared, being volatile, dropped or of a changed type: %s", s.uncompared, s.total, strings.Join(places, ", "))
}
