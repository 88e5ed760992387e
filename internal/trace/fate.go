package trace

import (
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/infer"
	"github.com/compatcheck/compatcheck/internal/target"
)

// A Fate is what a load does with a value.
type Fate string

// The fates.
const (
	Kept       Fate = "kept"
	Moved      Fate = "moved"
	Converted  Fate = "converted"
	Recomputed Fate = "recomputed"
	Lost       Fate = "lost"
	Unchecked  Fate = "unchecked"
)

// A verdict is the fate of one leaf.
type verdict struct {
	fate Fate
	// to is where the value goes.
	to *address
	// why says more of a leaf that is unchecked or recomputed, or whose loss is declared.
	why string
	// isDeclared means that the history gives the value up.
	isDeclared bool
}

const (
	setAnew     = "each save sets it anew"
	noOtherName = "no save has another name here, and the game takes none that is made up"
)

// A judge gives each leaf of the real saves its verdict, by its own changes or by those of others like it.
type judge struct {
	*tracer
	// byName and byPattern hold the leaves that were changed, and arrivals those of them whose change arrived, by where.
	byName, byPattern map[class][]*node
	arrivals          map[string]*node
	// returned holds the different values that came back at each place, and isEverAway the places where one did not.
	returned   map[string]map[string]bool
	isEverAway map[string]bool

	verdicts map[*node]verdict
}

func (t *tracer) newJudge() *judge {
	j := &judge{
		tracer: t, byName: map[class][]*node{}, byPattern: map[class][]*node{}, arrivals: map[string]*node{},
		returned: map[string]map[string]bool{}, isEverAway: map[string]bool{}, verdicts: map[*node]verdict{},
	}
	for _, n := range t.probed {
		if len(n.probe.responses) == 0 {
			continue
		}
		j.byName[n.ofName()] = append(j.byName[n.ofName()], n)
		j.byPattern[n.ofPattern()] = append(j.byPattern[n.ofPattern()], n)
		j.noteReturn(n)
		for _, d := range n.probe.responses[len(n.probe.responses)-1].effects {
			to := n.probe.arrival
			if to != nil && !isSameName(d.name, n.name) && d.after.Equal(to.after) && (!d.before.Exists() || hasArrived(n.value, d.before)) {
				j.arrivals[d.name] = n
			}
		}
	}
	for _, b := range t.bases {
		for _, n := range b.root.leaves() {
			j.noteReturn(n)
		}
	}
	return j
}

func (j *judge) noteReturn(n *node) {
	switch {
	case n.holdsNothing():
	case !n.isBack:
		j.isEverAway[n.name] = true
	case j.returned[n.name] == nil:
		j.returned[n.name] = map[string]bool{plainKey(n.value): true}
	default:
		j.returned[n.name][plainKey(n.value)] = true
	}
}

func (j *judge) verdictOn(b *base, n *node) verdict {
	v, isKnown := j.verdicts[n]
	if !isKnown {
		v = j.decide(b, n)
		j.verdicts[n] = v
	}
	return v
}

func (j *judge) decide(b *base, n *node) verdict {
	switch {
	case n.isSetAnew():
		return verdict{fate: Recomputed, why: setAnew}
	case j.noise.has(n.name) && n.isBack:
		return verdict{fate: Unchecked, why: wavers}
	case j.noise.has(n.name):
		return verdict{fate: Unchecked, why: "it varies by itself"}
	case n.filling != nil:
		return verdict{fate: n.filling.fate}
	case n.holdsNothing():
		return verdict{fate: Unchecked, why: "no save has a value here"}
	case n.probe != nil && len(n.probe.responses) > 0:
		return j.byEvidence(b, n, n)
	}
	for _, alike := range [][]*node{j.byName[n.ofName()], j.byPattern[n.ofPattern()]} {
		if len(alike) == 0 || !j.mayChange(b, n) {
			continue
		}
		// It is lost only if all like it are.
		i := slices.IndexFunc(alike, func(other *node) bool { return j.byEvidence(b, other, other).fate != Lost })
		v := j.byEvidence(b, n, alike[max(0, i)])
		if v.fate != Lost || !n.isBack || alike[0].name == n.name {
			return v
		}
	}
	return j.byComparison(b, n)
}

// wavers is said of a value that comes back, and has been seen to vary all the same. Chance decides whether a trace sees that.
const wavers = "it now and then varies by itself"

// WhyRewritten is said of an old save's text that may have been renamed as well as spoilt.
const WhyRewritten = "it comes back as other text, and could not be changed to show why"

// byComparison judges a leaf that could not be changed, by whether its value is still there.
func (j *judge) byComparison(b *base, n *node) verdict {
	isRenamed := n.returned.Text() != "" && !n.value.HoldsBytes() && j.Own != j.Today
	switch {
	case n.isBack && n.isTag:
		return verdict{fate: Kept, to: &n.address}
	case !n.isBack && isRenamed:
		return verdict{fate: Unchecked, why: WhyRewritten}
	case n.isBack && j.mayChange(b, n):
		return verdict{fate: Unchecked, why: "no change to it was tried"}
	case n.isBack || (n.isGone && b.has(j.Today.root, anywhere, n.value)):
		return verdict{fate: Unchecked, why: "it could not be changed"}
	case j.mayChange(b, n) || (n.isTag && n.isGone && len(n.parent.children) > 1):
		return verdict{fate: Unchecked, why: "no change to it was tried"}
	}
	return verdict{fate: Lost}
}

// byEvidence judges a leaf by the changes to another, or to itself.
func (j *judge) byEvidence(b *base, n, changed *node) verdict {
	p := changed.probe
	answered := slices.IndexFunc(p.responses, func(r response) bool { return len(r.effects) > 0 })
	switch {
	case p.conditional != nil && isSameName(p.conditional.name, changed.name):
		return verdict{fate: Kept, to: &n.address}
	case p.conditional != nil:
		return verdict{fate: Converted, to: p.conditional}
	case p.arrival != nil && (isSameName(p.arrival.name, changed.name) || p.arrival.place == changed.place):
		return verdict{fate: Kept, to: &n.address}
	case p.arrival != nil:
		return verdict{fate: Moved, to: &p.arrival.address}
	case answered < 0:
		return j.withoutEffect(b, n, changed)
	}
	effects := p.responses[answered].effects
	isOwnOrGone := func(d difference) bool { return isSameName(d.name, changed.name) || !d.after.Exists() }
	if n.isBack && p.outcomes() < 2 && !slices.ContainsFunc(effects, func(d difference) bool { return !isOwnOrGone(d) }) {
		return verdict{fate: Unchecked, why: "the game takes no other value"}
	}
	own := slices.IndexFunc(effects, func(d difference) bool { return isSameName(d.name, changed.name) })
	return verdict{fate: Converted, to: &effects[max(0, own)].address}
}

func (j *judge) withoutEffect(b *base, n, changed *node) verdict {
	responses := changed.probe.responses
	isRejected := func(r response) bool {
		return r.status == target.Refused || r.status == target.Crashed || r.status == target.Hung
	}
	isRealName := func(r response) bool {
		return r.isIgnored() && slices.ContainsFunc(j.survey.known(changed), r.to.Equal)
	}
	if mayBeName(changed.value) && slices.ContainsFunc(responses, isRejected) && n.returned.Text() != "" {
		return verdict{fate: Converted, to: &n.address} // the game knows the name, and has another for it
	}
	if !slices.ContainsFunc(responses, response.isIgnored) {
		return verdict{fate: Unchecked, why: "the game refused every change"}
	}
	if len(j.Own.values[n.place]) == 1 && !n.isGone && infer.MayBeStamp(lastKey(parentOf(n.name)), lastKey(n.name), n.value) {
		return verdict{fate: Recomputed, why: setAnew}
	}
	isOrdinal := j.Own != j.Today && mayBeName(changed.value) && isNumber(n.returned) && j.Today.kinds[n.pattern] == numbers
	if isOrdinal && !slices.ContainsFunc(responses, isRealName) {
		return verdict{fate: Unchecked, why: noOtherName} // its one name may be the one that an unknown name falls back to
	}
	// An old value may be one of many that convert alike.
	if len(changed.probe.waiting) > 0 && (n.isBack || j.Own != j.Today) {
		return verdict{fate: Unchecked, why: "too few changes to it were tried"}
	}
	if !n.isBack {
		if heir := b.heirOf(n); heir != "" && j.arrivals[heir] == nil && j.isRecomputed(n, heir) {
			return verdict{fate: Recomputed}
		}
		if !n.isGone && j.responsive[n.name] && j.IsDerivedToday != nil && j.IsDerivedToday(n.place) {
			return verdict{fate: Recomputed} // by a newer formula
		}
		return verdict{fate: Lost}
	}
	// The value may be of no use in this one item.
	alike := slices.Concat(j.byName[n.ofName()], j.byName[class{n.ofName().path, false}])
	isKept := func(other *node) bool {
		return other.probe.arrival != nil && isSameName(other.probe.arrival.name, other.name)
	}
	isRead := func(other *node) bool { return !slices.ContainsFunc(other.probe.responses, response.isIgnored) }
	switch {
	case slices.ContainsFunc(alike, isKept):
		return verdict{fate: Kept, to: &n.address}
	case slices.ContainsFunc(alike, isRead) && !j.isEverAway[n.name]:
		return verdict{fate: Unchecked, why: "the game reads it only in some items, and takes no other value there"}
	case j.isEverAway[n.name]:
		return verdict{fate: Lost}
	case j.isRecomputed(n, n.name) || n.repeatsItsKey():
		return verdict{fate: Recomputed}
	case mayBeName(changed.value) && !slices.ContainsFunc(responses, isRealName) && j.arrivals[n.name] == nil:
		return verdict{fate: Unchecked, why: noOtherName}
	}
	return verdict{fate: Lost}
}

// isRecomputed judges a leaf that has no effect, and whose value the result has under a name.
func (j *judge) isRecomputed(n *node, name string) bool {
	if source := j.arrivals[name]; source != nil && (isBlank(n.value) || isTwin(source, n)) {
		return false // it is as likely written under the wrong key, and the real saves would not show that
	}
	return len(j.returned[name]) > 1 || j.responsive[name]
}

// isTwin reports whether two leaves are fields of one object, or the same entry of two tables that lie side by side.
func isTwin(a, b *node) bool {
	x, y := strings.Split(a.pattern, "/"), strings.Split(b.pattern, "/")
	i := 0
	for i < min(len(x), len(y)) && x[i] == y[i] {
		i++
	}
	if i == len(x) || len(x) != len(y) {
		return len(x) == len(y)
	}
	isTable := slices.Contains(x[i+1:], "*") || a.parent.value.Equal(b.parent.value)
	return slices.Equal(x[i+1:], y[i+1:]) && (i == len(x)-1 || isTable)
}

// heirOf returns the name under which a result has a leaf's key and value, where the part around it has moved. It is "" if there is none.
func (b *base) heirOf(n *node) string {
	i := slices.IndexFunc(b.added, func(d difference) bool {
		return d.whole != nil && d.after.Equal(n.value) && infer.IsSameName(lastKey(d.name), lastKey(n.name))
	})
	if i < 0 || !n.isGone {
		return ""
	}
	return b.added[i].name
}
