package trace

import "github.com/compatcheck/compatcheck/schema"

// A filling is a value in a place that no save of its version has anything in, with what became of it.
type filling struct {
	value schema.Value
	fate  Fate
}

// tryFillings finds the list or the object that a load drops, and that happens to be empty in every save.
func (t *tracer) tryFillings(b *base) {
	var changes []change
	isTaken := map[string]bool{}
	for _, n := range b.root.leaves() {
		example := t.fillingFor(n)
		isAlwaysEmpty := n.holdsNothing() && t.Own.kinds[n.pattern] == 0 && !n.isSetAnew() && !t.noise.has(n.name)
		fits := example.Exists() && (n.value.Kind() == schema.NullValue || n.value.Kind() == example.Kind())
		if isAlwaysEmpty && fits && !isTaken[n.place] && b.rewritten != nil && t.game.MayChange(b.Value, n.pointer) {
			changes, isTaken[n.place] = append(changes, change{n, example}), true
		}
	}
	t.tryLengths(b, changes, func(c change, e *experiment) bool {
		switch loaded := e.Value.At(c.pointer); {
		case loaded.Exists() && !loaded.Equal(b.result.At(c.pointer)):
			c.filling = &filling{c.to, Kept}
		case len(t.noise.between(t.Today.root, b.result, e.Value)) == 0 && !mayBeName(c.to):
			c.filling = &filling{c.to, Lost}
		}
		return c.filling != nil
	})
}

// fillingFor returns today's content for an old save's place, and anything at all for one of today's that is no longer written.
func (t *tracer) fillingFor(n *node) schema.Value {
	switch {
	case t.Own != t.Today && n.isBack:
		return t.Today.examples[n.place]
	case t.Own != t.Today || !n.isGone || n.parent == nil || n.parent.isGone:
		return schema.Value{}
	case n.value.Kind() == schema.ObjectValue:
		return n.value.With("a", schema.Int(1))
	}
	return schema.List(schema.Int(1))
}
