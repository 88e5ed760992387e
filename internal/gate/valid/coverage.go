package valid

import (
	"maps"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/compatcheck/compatcheck/internal/gate/testcase"
	"github.com/compatcheck/compatcheck/internal/project"
	"github.com/compatcheck/compatcheck/internal/trace"
	"github.com/compatcheck/compatcheck/reports"
	"github.com/compatcheck/compatcheck/schema"
)

// A valueCoverage follows which of a version's values were compared with what a load made of them.
type valueCoverage struct {
	root       *schema.Type
	uncompared map[*schema.Field]bool

	mutex sync.Mutex
	first map[*schema.Field]schema.Value
	// varied holds the fields that were compared with two different values. One alone may be what the loader puts there anyway.
	varied map[*schema.Field]bool
}

// coverageOf returns nil for a version that no schema describes.
func coverageOf(upgrader *schema.Upgrader, v *project.Version) *valueCoverage {
	s := upgrader.Describing(v.Label).Schema
	if s == nil || v.Retired {
		return nil
	}
	return &valueCoverage{
		root: s.Root, uncompared: upgrader.Uncompared(v.Label),
		first: map[*schema.Field]schema.Value{}, varied: map[*schema.Field]bool{},
	}
}

// eachField visits the fields of a value and of its parts, as far as visit asks for those.
// Of a list or map it takes at most so many items.
func eachField(t *schema.Type, v schema.Value, mostItems int, visit func(*schema.Field, schema.Value) (enter bool)) {
	switch {
	case t.Kind == schema.KindOptional:
		eachField(t.Elem, v, mostItems, visit)
	case t.Kind == schema.KindUnion:
		if arm, content := t.Unwrap(v); arm != nil {
			eachField(arm.Type, content, mostItems, visit)
		}
	case t.Kind == schema.KindStruct && v.Kind() == schema.ObjectValue:
		for _, f := range t.Fields {
			part := v.Get(f.Name)
			if !part.Exists() {
				part = f.Absent
			}
			if part.Exists() && visit(f, part) {
				eachField(f.Type, part, mostItems, visit)
			}
		}
	case t.Elem != nil && t.Kind != schema.KindRef:
		for _, item := range v.Items()[:min(len(v.Items()), mostItems)] {
			eachField(t.Elem, item, mostItems, visit)
		}
		for _, m := range v.Members()[:min(len(v.Members()), mostItems)] {
			eachField(t.Elem, m.Value, mostItems, visit)
		}
	}
}

// observe notes the values of a case that was compared.
func (c *valueCoverage) observe(v schema.Value) {
	const mostItems = 64
	c.mutex.Lock()
	defer c.mutex.Unlock()
	eachField(c.root, v, mostItems, func(f *schema.Field, part schema.Value) bool {
		switch {
		case c.uncompared[f]:
			return false
		case c.varied[f]:
		case !c.first[f].Exists():
			c.first[f] = part
		case !c.first[f].Equal(part):
			c.varied[f] = true
			delete(c.first, f)
		}
		return true
	})
}

// fields counts those that have more than one value and are meant to be compared, and names the ones that were not covered.
func (c *valueCoverage) fields() (count reports.Count, missed []string) {
	c.eachPlace(func(pattern string, f *schema.Field) {
		if c.uncompared[f] || hasOneValue(f.Type) {
			return
		}
		count.Total++
		switch {
		case c.varied[f]:
			count.Covered++
		case c.first[f].Exists():
			missed = append(missed, pattern+": a second value")
		default:
			missed = append(missed, pattern)
		}
	})
	return count, missed
}

func hasOneValue(t *schema.Type) bool {
	if t.Kind == schema.KindStruct {
		// A struct can hold itself only through a field that may be left out.
		return !slices.ContainsFunc(t.Fields, func(f *schema.Field) bool { return f.Omittable || !hasOneValue(f.Type) })
	}
	return t.Const.Exists() || len(t.Values) == 1 || (t.Kind == schema.KindEnum && len(t.Choices) == 1 && !t.Open)
}

// eachPlace visits each field once, at the first pattern that leads to it, and none that lies only inside one that is not compared.
func (c *valueCoverage) eachPlace(visit func(pattern string, f *schema.Field)) {
	entered := map[*schema.Type]bool{nil: true}
	var enter func(t *schema.Type, pattern string)
	enter = func(t *schema.Type, pattern string) {
		if entered[t] || t.Kind == schema.KindRef {
			return
		}
		entered[t] = true
		for _, f := range t.Fields {
			visit(schema.Join(pattern, f.Name), f)
			if !c.uncompared[f] {
				enter(f.Type, schema.Join(pattern, f.Name))
			}
		}
		for _, arm := range t.Choices {
			at := pattern
			if list, isItem := strings.CutSuffix(pattern, "/*"); isItem && arm.Name != "" {
				at = schema.Join(list, t.Tag+"="+t.Stored(&arm).Key())
			}
			enter(arm.Type, at)
		}
		if t.Kind != schema.KindOptional {
			pattern += "/*"
		}
		enter(t.Elem, pattern)
	}
	enter(c.root, "")
}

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

// isAllRewritten reports whether a trace, which may be nil, saw values change and could judge none, as with the lines of a dump.
func isAllRewritten(t *trace.Trace) bool {
	isRewritten := func(p trace.Place) bool { return p.Why == trace.WhyRewritten }
	return t != nil && coverageOfTrace(t).Fields.Covered == 0 && slices.ContainsFunc(t.Places, isRewritten)
}
