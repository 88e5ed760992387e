package trace

import (
	"maps"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/compatcheck/compatcheck/schema"
)

var kindNames = map[kinds]string{booleans: "true or false", numbers: "a number", texts: "text", lists: "a list", objects: "an object"}

// checkShape holds an upgraded save to the shape of today's real ones.
func (j *judge) checkShape(b *base) {
	if j.Own == j.Today {
		return
	}
	var check func(n *node)
	check = func(n *node) {
		has, wanted := kindOf(n.value), j.Today.kinds[n.pattern]
		if has != 0 && wanted != 0 && has&wanted == 0 && j.isLeftAsItWas(b, n) {
			j.violate(Violation{
				Law: Shape, Path: n.pattern, At: n.name, Loaded: n.value, Base: b.Name, Save: b.Save,
				Detail: "It is " + kindNames[has] + ", where today's saves have " + kindNames[wanted&-wanted] + ".",
			})
			return
		}
		j.checkLeftovers(b, n)
		for _, child := range n.children {
			check(child)
		}
	}
	check(planter{}.plant(address{typ: j.Today.root}, b.result, nil, nil))
}

// isLeftAsItWas tells a part that the upgrade has passed over from one that today's game may write either way.
func (j *judge) isLeftAsItWas(b *base, n *node) bool {
	if n.value.IsContainer() || j.Today.kinds[n.pattern]&(lists|objects) != 0 {
		// One save may have the part as today's do, in a place that takes both.
		return j.Own.kinds[n.pattern]&j.Today.kinds[n.pattern] == 0
	}
	spellsNoNumber := func(v schema.Value) bool {
		x, err := strconv.ParseFloat(v.Text(), 64)
		return err == nil && (math.IsInf(x, 0) || math.IsNaN(x))
	}
	if spellsNoNumber(n.value) || slices.ContainsFunc(j.Today.values[n.pattern], spellsNoNumber) {
		return false
	}
	takesBoth := func(s *Survey) bool { return bits.OnesCount8(uint8(s.kinds[n.pattern])) > 1 }
	return !slices.ContainsFunc(j.survey, takesBoth) && b.seen.At(n.pointer).Equal(n.value)
}

// checkLeftovers finds a rename that the loader has not made: an object keeps an old field, and lacks one of the same kind that today's all have.
func (j *judge) checkLeftovers(b *base, n *node) {
	today := j.Today
	if n.value.Kind() != schema.ObjectValue || n.isMap(n.value) || today.objects[n.pattern] == 0 {
		return
	}
	for _, child := range n.children {
		if today.members[child.pattern] > 0 || j.Own.members[child.pattern] < max(1, j.Own.objects[n.pattern]) {
			continue
		}
		for _, pattern := range slices.Sorted(maps.Keys(today.members)) {
			key, isInside := strings.CutPrefix(pattern, n.pattern+"/")
			isMissing := isInside && !strings.Contains(key, "/") && !n.value.Get(schema.Unescape(key)).Exists()
			if isMissing && today.members[pattern] == today.objects[n.pattern] && today.kinds[pattern] == kindOf(child.value) {
				j.violate(Violation{
					Law: Leftover, Path: child.pattern, At: child.name, Loaded: child.value, Base: b.Name, Save: b.Save,
					Detail: "Today's saves have no such field, and all have " + strconv.Quote(schema.Unescape(key)) + ", which this one is left without.",
				})
				break
			}
		}
	}
}
