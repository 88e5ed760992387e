package trace

import (
	"math"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/schema"
)

// An edged leaf stands for its place among the changes that go past the real values.
type edged struct {
	*node
	base *base
	// came holds what came back for each value that the game accepted, and isRejected the values that it did not.
	came       map[string]schema.Value
	isRejected map[string]bool
}

// keeps reports whether a value was tried, and came back as it was, or was accepted where every value is converted.
func (e *edged) keeps(v schema.Value) bool {
	came, isAccepted := e.came[v.String()]
	return hasArrived(v, came) || (isAccepted && e.probe.arrival == nil)
}

// An edge returns a value to try in a leaf's place, or the zero Value.
type edge func(t *tracer, e *edged) schema.Value

const (
	// negative is not -1, whose size many defaults and bounds have.
	negative     = -7
	accentedName = "Zoë Ångström"
)

// edges are tried in order, each at every place at once. The ordinary ones come first.
var edges = []edge{
	knownValue(0), knownValue(1), knownValue(2), knownValue(3),
	plainEdge(1, ""), plainEdge(negative, accentedName), plainEdge(0, "名前 🎲 x"),
	further(past8Bits, 1, `a "b" \c/ <d>&`), further(past16Bits, past8Bits, " a b "), further(past32Bits, past16Bits, longText),
	halfMore, manyDigits, asItsLimit, veryLong, bound(func(t *schema.Type) schema.Value { return t.Min }), bound(func(t *schema.Type) schema.Value { return t.Max }),
}

func knownValue(nth int) edge {
	return func(t *tracer, e *edged) schema.Value {
		known := t.usable(e.node, t.survey.known(e.node))
		if nth >= len(known) || isNumber(e.value) {
			return schema.Value{}
		}
		return known[nth]
	}
}

// plainEdge has a number for the numbers, and a text for the places that take any. With no text it finds out which those are.
func plainEdge(number int64, text string) edge {
	return func(t *tracer, e *edged) schema.Value {
		switch {
		case isNumber(e.value):
			return like(e.value, number)
		case text == "":
			return t.unusedText(e.node)
		}
		return t.freeText(e, text)
	}
}

// further tries a larger number only where a smaller one was kept.
func further(number, after int64, text string) edge {
	return func(t *tracer, e *edged) schema.Value {
		x, _ := e.value.Float()
		switch {
		case !isNumber(e.value):
			return t.freeText(e, text)
		case x < float64(number) && (x >= float64(after) || e.keeps(like(e.value, after))):
			return like(e.value, number)
		}
		return schema.Value{}
	}
}

func (t *tracer) freeText(e *edged, text string) schema.Value {
	if isNumeral(e.value.Text()) || isTime(e.value.Text()) || !e.keeps(t.unusedText(e.node)) {
		return schema.Value{}
	}
	return schema.String(text)
}

// halfMore tries a fraction where real saves have a float that happens to be whole.
func halfMore(_ *tracer, e *edged) schema.Value {
	if x, _ := e.value.Float(); e.value.Kind() == schema.FloatValue && x == math.Trunc(x) && math.Abs(x) < 1e6 {
		return schema.Float(x + 0.5)
	}
	return schema.Value{}
}

// asItsLimit tries the value of a number beside it that is named after it, as maxHealth is.
func asItsLimit(_ *tracer, e *edged) schema.Value {
	name := strings.ToLower(lastKey(e.name))
	for i := 0; isNumber(e.value) && e.parent != nil && i < len(e.parent.value.Members()); i++ {
		m := e.parent.value.Members()[i]
		if len(m.Key) > len(name) && strings.Contains(strings.ToLower(m.Key), name) && m.Value.Kind() == e.value.Kind() {
			return m.Value
		}
	}
	return schema.Value{}
}

// veryLong tries a text that no buffer of 64 KB holds, in one place that takes a long one.
func veryLong(t *tracer, e *edged) schema.Value {
	if t.triedVeryLong || !e.keeps(schema.String(longText)) {
		return schema.Value{}
	}
	t.triedVeryLong = true
	return schema.String(strings.Repeat(longText, 240))
}

var longText = strings.Repeat("abcdefghij", 30)

// manyDigits tries more digits than real saves have, where those hold fractions or integers of over 32 bits. It also tries the empty text.
func manyDigits(t *tracer, e *edged) schema.Value {
	x, _ := e.value.Float()
	switch {
	case !isNumber(e.value):
		return t.freeText(e, "")
	case e.value.Kind() == schema.FloatValue && math.Abs(x) < 100:
		return schema.Float(math.Trunc(x) + 0.12345)
	case e.value.Kind() == schema.IntValue && x > 1e13:
		return schema.Int(1<<53 + 1)
	}
	return schema.Value{}
}

func bound(of func(*schema.Type) schema.Value) edge {
	return func(_ *tracer, e *edged) schema.Value {
		if t := e.withoutOptional(); t != nil {
			return of(t)
		}
		return schema.Value{}
	}
}

// tryEdges gives one leaf of each place that has an effect the values that no real save has there.
func (t *tracer) tryEdges() {
	isTaken := map[string]bool{}
	var all []*edged
	for _, b := range t.bases {
		var leaves []*edged
		for _, n := range b.root.leaves() {
			if n.probe == nil || isTaken[n.field()] || n.value.Kind() == schema.BoolValue || (n.probe.arrival == nil && n.probe.outcomes() == 0) {
				continue
			}
			isTaken[n.field()] = true
			e := &edged{node: n, base: b, came: map[string]schema.Value{n.value.String(): n.landed()}, isRejected: map[string]bool{}}
			leaves = append(leaves, e)
		}
		for _, next := range edges {
			t.tryEdge(b, leaves, next)
		}
		all = append(all, leaves...)
	}
	t.spareOwnWidths(all)
	t.spareRanges(all)
}

func (t *tracer) tryEdge(b *base, leaves []*edged, next edge) {
	var changes []change
	byNode := map[*node]*edged{}
	for _, e := range leaves {
		to := t.usable(e.node, []schema.Value{next(t, e)})
		if len(to) == 0 || e.isRejected[to[0].String()] || e.isKey {
			continue
		}
		if _, wasTried := e.came[to[0].String()]; !wasTried {
			changes, byNode[e.node] = append(changes, change{e.node, to[0]}), e
		}
	}
	if len(changes) == 0 || t.isLate() {
		return
	}
	first := len(t.tested)
	accepted, rejected := t.try(b, t.MostToIsolate, changes)
	// One value may be changed because of another, so what does not come back is tried alone, and what looks wrong first.
	var suspect, other [][]change
	for _, e := range accepted {
		landings := t.landings(b, e)
		for i, c := range e.changes {
			switch leaf := byNode[c.node]; {
			case len(e.changes) > 1 && t.harmIn(leaf, c.to, landings[i]) != nil:
				suspect = append(suspect, []change{c})
			case len(e.changes) == 1 || c.probe.arrival == nil || hasArrived(c.to, landings[i]):
				t.noteEdge(leaf, e, c, landings[i])
			default:
				other = append(other, []change{c})
			}
		}
	}
	alone := slices.Concat(suspect, other)
	accepted, rejectedAlone := t.try(b, 0, alone[:min(len(alone), t.MostToIsolate)]...)
	for _, e := range accepted {
		t.noteEdge(byNode[e.changes[0].node], e, e.changes[0], t.landings(b, e)[0])
	}
	for _, e := range append(rejected, rejectedAlone...) {
		c := e.changes[0]
		byNode[c.node].isRejected[c.to.String()] = true
		if e.save != nil {
			t.tested = append(t.tested, c.fact(b, string(rejection(e))))
		}
	}
	for i := first; i < len(t.tested); i++ {
		t.tested[i].round = changes
	}
	for _, c := range changes {
		if _, wasTried := byNode[c.node].came[c.to.String()]; !wasTried && !byNode[c.node].isRejected[c.to.String()] {
			t.tested = append(t.tested, c.leftOut(b))
		}
	}
}

// destination returns the one value of the result that follows a leaf, or nil.
func (p *probe) destination() *difference {
	if p.arrival == nil && len(p.responses) > 0 && len(p.responses[0].effects) == 1 && p.responses[0].effects[0].whole == nil {
		return &p.responses[0].effects[0]
	}
	return p.arrival
}

// landings returns for each change of an experiment what the result has where such changes arrive.
func (t *tracer) landings(b *base, e *experiment) []schema.Value {
	byPointer, arrived := map[string]schema.Value{}, map[[2]string]schema.Value{}
	for _, d := range t.effectsOf(b, e) {
		byPointer[d.pointer] = d.after
		arrived[[2]string{d.pattern, plainKey(d.after)}] = d.after
	}
	values := make([]schema.Value, len(e.changes))
	for i, c := range e.changes {
		to := c.probe.destination()
		if to == nil {
			continue
		}
		value, hasChanged := byPointer[to.pointer]
		if !hasChanged {
			value = to.before
		}
		// A list that is sorted by the value has it at another index.
		if elsewhere := arrived[[2]string{to.pattern, plainKey(c.to)}]; !hasArrived(c.to, value) && hasArrived(c.to, elsewhere) && c.column != nil {
			value = elsewhere
		}
		values[i] = value
	}
	return values
}

func (t *tracer) noteEdge(leaf *edged, e *experiment, c change, came schema.Value) {
	b := leaf.base
	leaf.came[c.to.String()] = came
	if c.probe.arrival != nil {
		t.tested = append(t.tested, c.fact(b, c.resultFor(came)))
	}
	h := t.harmIn(leaf, c.to, came)
	if h == nil || t.IsTidied(b.result, c.probe.destination().pointer) {
		return
	}
	isKnownCause := slices.ContainsFunc(t.Violations, func(v Violation) bool { return v.Cause == h.cause })
	if h.isWrap && !isKnownCause && !t.wrapsAgain(b, c, came) {
		return
	}
	law := Corruption
	if h.isMild {
		law = Trim
	}
	t.violateWith(b, e, Violation{Law: law, Cause: h.cause, Detail: h.sentence, Loaded: came, isOfZero: h.isOfZero})
}

// harmIn recognises what became of a value that was tried at an edge.
func (t *tracer) harmIn(e *edged, given, came schema.Value) *harm {
	isZero := isBlank(given) && isNumber(given)
	unset := &harm{sentence: "Zero is taken for a value that was never set.", isOfZero: true}
	switch {
	case e.probe.arrival == nil && isZero && e.convertsZeroAsUnset(came):
		return unset
	case e.probe.arrival == nil || hasArrived(given, came):
		return nil
	}
	h := harmTo(given, came)
	switch {
	case e.isBounded() && came.Exists() && (h == nil || h.isMild):
		return &harm{sentence: "The schema allows that value."}
	case h == nil && isZero && e.takesZeroForUnset(came):
		return unset
	case h == nil && given.Equal(like(given, negative)) && came.Equal(like(came, -negative)) && !hasArrived(e.value, came):
		return &harm{cause: "sign", sentence: "It loses its sign."}
	case h == nil || !h.isMild || !isNumber(given):
		return h
	}
	return t.weighRounding(e, h, came)
}

// weighRounding makes more of a loss of digits that real saves have, and nothing of a bound that looks like one.
func (t *tracer) weighRounding(e *edged, h *harm, came schema.Value) *harm {
	y, _ := came.Float()
	switch {
	case hasArrived(came, e.value) && len(e.probe.responses) > 1:
		return nil // the next value up does not arrive either
	case y == math.Trunc(y) && e.value.Kind() == schema.FloatValue:
		h.isMild = !t.survey.hasFraction(e.place, e.probe.arrival.place)
	}
	return h
}

func (c change) resultFor(came schema.Value) string {
	if hasArrived(c.to, came) {
		return string(Kept)
	}
	return spelt(came)
}

func (c change) fact(b *base, result string) Fact {
	// The hostile checks report both. Whether a slow load ends in time is up to the machine.
	switch target.Status(result) {
	case target.Crashed:
		result = string(target.Refused)
	case target.Hung:
		result = notTried
	default:
	}
	return Fact{Path: c.pattern, When: c.name + " is " + spelt(c.to), Result: result, Save: b.Name, IsUsual: result == string(Kept), made: c}
}
