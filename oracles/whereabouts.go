package oracles

import (
	"context"
	"slices"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/schema"
)

// whereabouts returns the pattern that each lost value goes to by mistake, by the value's path. That a place holds an equal
// value may be chance, so it counts only if it follows when the saved value is changed.
func (g *Game) whereabouts(ctx context.Context, c Case, expected, state schema.Value, lost, added []schema.Difference) (map[string]string, error) {
	suspected, probe := map[string]string{}, c.Value
	for _, d := range lost {
		place := turnedUp(d, slices.Concat(lost, added))
		if place == "" && d.Undeclared && isTelling(d.Expected) {
			place = amongNewFields(expected, state, d.Expected)
		}
		if place != "" {
			suspected[d.Path], probe = place, g.withAnother(c, probe, d)
		}
	}
	if len(suspected) == 0 || probe.Equal(c.Value) {
		return nil, nil
	}
	upgraded, err := g.Upgrader.Upgrade(c.Version, probe)
	if err != nil {
		return nil, err
	}
	loaded, err := g.stateFor(ctx, c, probe)
	for path, place := range suspected {
		wanted := upgraded.Value.At(path)
		follows := slices.ContainsFunc(loaded.Find(place), func(at string) bool { return loaded.At(at).Equal(wanted) })
		if !follows || wanted.Equal(expected.At(path)) {
			delete(suspected, path)
		}
	}
	return suspected, err
}

// withAnother changes the saved value that a difference is about, if its schema allows another.
func (g *Game) withAnother(c Case, save schema.Value, d schema.Difference) schema.Value {
	from := d.Path
	if c.Version != g.Current.Label {
		from = g.Upgrader.Origin(c.Version, c.Value, d.Path).Path
	}
	s, _ := g.Describe(c.Version)
	isValid := func(v schema.Value) bool { return s == nil || s.Validate(v) == nil }
	var t *schema.Type
	if d.Field != nil && from == d.Path {
		t = d.Field.Type
	}
	for _, side := range []int{1, -1} {
		if changed := save.WithAt(from, another(t, save.At(from), side)); from != "" && (isValid(changed) || !isValid(save)) {
			return changed
		}
	}
	return save
}

// stateFor returns what the game holds once it has loaded a save of a value, or the zero Value. That save is made as the case's was.
func (g *Game) stateFor(ctx context.Context, c Case, v schema.Value) (schema.Value, error) {
	probe := c.withValue(v)
	var err error
	if c.Version == g.Current.Label && g.Target.Abilities().State {
		var written target.Outcome
		written, err = g.Target.Run(ctx, target.Request{State: v, Fresh: c.Fresh})
		if err != nil || written.Status != target.Loaded {
			return schema.Value{}, err
		}
		probe.Save = written.Saved
	} else if probe.Save, err = g.Encode(probe); err != nil {
		return schema.Value{}, nil //nolint:nilerr // nothing then shows where a value goes
	}
	verdict, err := g.load(ctx, finding.RoundTrip, probe)
	return verdict.State, err
}

// turnedUp returns a place that holds d's expected value, and should not, or "".
func turnedUp(d schema.Difference, others []schema.Difference) string {
	if !isTelling(d.Expected) {
		return ""
	}
	for _, other := range others {
		if other.Pattern == d.Pattern {
			continue
		}
		if inner, found := search(other.Actual, d.Expected); found {
			return other.Pattern + inner
		}
	}
	return ""
}

func search(within, wanted schema.Value) (pointer string, found bool) {
	if within.Equal(wanted) {
		return "", true
	}
	for _, m := range within.Members() {
		if inner, found := search(m.Value, wanted); found {
			return schema.Join("", m.Key) + inner, true
		}
	}
	for _, item := range within.Items() {
		if inner, found := search(item, wanted); found {
			return "/*" + inner, true
		}
	}
	return "", false
}

// amongNewFields returns the place of a field that no old value is meant for and that holds the wanted one, or "".
func amongNewFields(expected, state, wanted schema.Value) string {
	for _, m := range expected.Members() {
		loaded := state.Get(m.Key)
		if m.Value.Kind() == schema.UnknownValue && loaded.Equal(wanted) {
			return schema.Join("", m.Key)
		}
		if inner := amongNewFields(m.Value, loaded, wanted); inner != "" {
			return schema.Join("", m.Key) + inner
		}
	}
	return ""
}
