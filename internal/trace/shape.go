package trace

import (
	"maps"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/schema"
)

var kindNames = map[kinds]string{booleans: "true or false", numbers: "a number", texts: "text", lists: "a list", objects: "an object"}

// checkShape holds an upgraded save to the shape of today's real ones.
func (t *tracer) checkShape(b *base, save formats.Save, result schema.Value) {
	if t.Own == t.Today {
		return
	}
	isReal := result.Equal(b.result)
	var check func(n *node)
	check = func(n *node) {
		has, wanted := kindOf(n.value), t.Today.kinds[n.pattern]
		if has != 0 && wanted != 0 && has&wanted == 0 && t.isLeftAsItWas(b, n) {
			t.violate(Violation{
				Law: Shape, Path: n.pattern, At: n.name, Loaded: n.value, Base: b.Name, Save: save,
				Detail: "It is " + kindNames[has] + ", where today's saves have " + kindNames[wanted&-wanted] + ".",
			})
			return
		}
		if isReal {
			t.checkLeftovers(b, n)
		}
		for _, child := range n.children {
			check(child)
		}
	}
	check(planter{}.plant(address{typ: t.Today.root}, result, nil, nil))
}

// tryOtherShapes follows up each switch or name whose change leaves a part of the result as the old save has it, and not upgraded.
func (t *tracer) tryOtherShapes() {
	const mostTried = 8
	for i := 0; i < len(t.bases) && t.Own != t.Today; i++ {
		b := t.bases[i]
		isUnconverted := func(d difference) bool {
			return d.whole != nil && d.after.Exists() && kindOf(b.seen.At(d.whole.pointer))&^t.Today.kinds[d.whole.pattern] != 0 &&
				t.Today.kinds[d.whole.pattern] != 0 && d.whole.pointer != "" && b.result.At(d.whole.pointer).Exists()
		}
		var sets [][]change
		for _, n := range b.root.leaves() {
			for k := 0; n.probe != nil && k < len(n.probe.responses) && len(sets) < mostTried; k++ {
				r := n.probe.responses[k]
				isOrdinary := r.to.Kind() == schema.BoolValue || slices.ContainsFunc(t.survey.known(n), r.to.Equal)
				if isOrdinary && slices.ContainsFunc(r.effects, isUnconverted) {
					sets = append(sets, []change{{n, r.to}})
				}
			}
		}
		for _, e := range t.runEach(b, sets) {
			if e.isAccepted() {
				t.checkShape(b, e.save, e.Value)
			}
		}
	}
}

// isLeftAsItWas tells a part that the upgrade has passed over from one that today's game may write either way.
func (t *tracer) isLeftAsItWas(b *base, n *node) bool {
	if n.value.IsContainer() || t.Today.kinds[n.pattern]&(lists|objects) != 0 {
		// One save may have the part as today's do, in a place that takes both.
		return t.Own.kinds[n.pattern]&t.Today.kinds[n.pattern] == 0
	}
	if isOutsizeNumber(n.value) || slices.ContainsFunc(t.Today.values[n.pattern], isOutsizeNumber) {
		return false
	}
	takesBoth := func(s *Survey) bool { return bits.OnesCount8(uint8(s.kinds[n.pattern])) > 1 }
	return !slices.ContainsFunc(t.survey, takesBoth) && b.seen.At(n.pointer).Equal(n.value)
}

// isOutsizeNumber reports whether a text is infinity, NaN or has an exponent. A game spells so what no number holds, and reads a plain one there too.
func isOutsizeNumber(v schema.Value) bool {
	x, err := strconv.ParseFloat(v.Text(), 64)
	return (err == nil && (math.IsInf(x, 0) || math.IsNaN(x))) || (isNumeral(v.Text()) && strings.Contains(v.Text(), "e+"))
}

// checkLeftovers finds a rename that the loader has not made: an object keeps one old field of a kind, and lacks one of that kind which today's all have.
// Several of either are more likely what this player has and today's have not, such as traits.
func (t *tracer) checkLeftovers(b *base, n *node) {
	today := t.Today
	if n.value.Kind() != schema.ObjectValue || n.isMap(n.value) || today.objects[n.pattern] == 0 {
		return
	}
	old := map[kinds][]*node{}
	for _, child := range n.children {
		isOld := today.members[child.pattern] == 0 && t.Own.members[child.pattern] >= max(1, t.Own.objects[n.pattern])
		if isOld && t.game.MayChange(b.Value, child.leaves()[0].pointer) {
			old[kindOf(child.value)] = append(old[kindOf(child.value)], child)
		}
	}
	for _, kind := range slices.Sorted(maps.Keys(old)) {
		child, missing := old[kind][0], today.fieldsLackedBy(n, kind)
		if len(old[kind]) == 1 && len(missing) == 1 {
			t.violate(Violation{
				Law: Leftover, Path: child.pattern, At: child.name, Loaded: child.value, Base: b.Name, Save: b.Save,
				Detail: "Today's saves have no such field, and all have " + strconv.Quote(missing[0]) + ", which this one is left without.",
			})
		}
	}
}

// fieldsLackedBy returns the keys of a kind that an object has not got, and that all the survey's objects in its place have.
func (s *Survey) fieldsLackedBy(object *node, kind kinds) (keys []string) {
	for pattern, count := range s.members {
		key, isInside := strings.CutPrefix(pattern, object.pattern+"/")
		isMissing := isInside && !strings.Contains(key, "/") && !object.value.Get(schema.Unescape(key)).Exists()
		if isMissing && count == s.objects[object.pattern] && s.kinds[pattern] == kind {
			keys = append(keys, schema.Unescape(key))
		}
	}
	return keys
}
