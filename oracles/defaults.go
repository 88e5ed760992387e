package oracles

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/schema"
)

// lessDefaults takes out the members that an engine left out because they were at their default.
// No schema need say what that is. A member has only one, so it is lost only if other values go missing too.
func lessDefaults(ctx context.Context, g *Game, c Case, state schema.Value, differences []schema.Difference) ([]schema.Difference, error) {
	if !g.traits(g.Current.Label).Engine.OmitsDefaults {
		return differences, nil
	}
	var missing []omission
	for _, d := range differences {
		if o := omissionOf(g, c, d); isLeftOut(d) && o.saved.Exists() && (c.Real || !isZero(o.saved)) {
			missing = append(missing, o)
		}
	}
	// A loader may clamp a value on one side back to the default, so both sides are tried.
	for _, side := range []int{1, -1} {
		var err error
		if missing, err = stillMissing(ctx, g, c, state, missing, side); err != nil {
			return nil, err
		}
	}
	return slices.DeleteFunc(differences, func(d schema.Difference) bool {
		return isLeftOut(d) && !slices.ContainsFunc(missing, func(o omission) bool { return o.Path == d.Path })
	}), nil
}

// isZero reports whether v is the usual default. A real save holds one only where the default is another.
func isZero(v schema.Value) bool {
	n, isNumber := v.Float()
	return (isNumber && n == 0) || slices.ContainsFunc([]schema.Value{schema.Bool(false), schema.String(""), schema.List(), schema.Object()}, v.Equal)
}

// isLeftOut reports whether a struct's member is absent, and not an entry of a map.
func isLeftOut(d schema.Difference) bool {
	return !d.Actual.Exists() && d.Field != nil && (d.Field.Type.Kind == schema.KindAny || strings.HasSuffix(d.Pattern, schema.Join("", d.Field.Name)))
}

// An omission is a member that the game did not write, with its place and value in the case.
type omission struct {
	schema.Difference
	from  string
	saved schema.Value
}

func omissionOf(g *Game, c Case, d schema.Difference) omission {
	if c.Version == g.Current.Label || !isLeftOut(d) {
		return omission{d, d.Path, c.Value.At(d.Path)}
	}
	origin := g.Upgrader.Origin(c.Version, c.Value, d.Path)
	return omission{d, origin.Path, origin.Saved}
}

// stillMissing gives each member another value, and returns those that the game again does not write.
func stillMissing(ctx context.Context, g *Game, c Case, before schema.Value, missing []omission, side int) ([]omission, error) {
	if len(missing) == 0 {
		return nil, nil
	}
	probe := c.withValue(c.Value)
	for _, o := range missing {
		probe.Value = probe.Value.WithAt(o.from, another(o.Field.Type, o.saved, side))
	}
	var after Verdict
	var err error
	probe.Save, err = g.Encode(probe)
	if err == nil {
		after, err = g.load(ctx, finding.RoundTrip, probe)
		if err != nil && !errors.Is(err, ErrNotApplicable) {
			return nil, err
		}
	}
	return slices.DeleteFunc(missing, func(o omission) bool {
		if !after.State.Exists() || probe.Value.At(o.from).Equal(o.saved) {
			// With no other value to try, only a real save shows that this one is no default.
			return !c.Real || isZero(o.saved)
		}
		pattern := strings.Split(o.Pattern, "/")[1:]
		return countAt(after.State, pattern) > countAt(before, pattern)
	}), nil
}

// countAt counts the values at a pattern, whatever the order of lists and the case of names.
func countAt(v schema.Value, pattern []string) int {
	if len(pattern) == 0 {
		return 1
	}
	count := 0
	for _, m := range v.Members() {
		if pattern[0] == "*" || strings.EqualFold(schema.Join("", m.Key)[1:], pattern[0]) {
			count += countAt(m.Value, pattern[1:])
		}
	}
	for _, item := range v.Items() {
		count += countAt(item, pattern[1:])
	}
	return count
}

// another returns a value near v, above or below it, that the same tag can hold. The type may be nil.
func another(t *schema.Type, v schema.Value, side int) schema.Value {
	if known := knownValues(t, v); len(known) > 0 {
		return known[max(0, side*(len(known)-1))]
	}
	switch v.Kind() {
	case schema.BoolValue:
		return schema.Bool(!v.Bool())
	case schema.IntValue:
		return anotherInteger(v, side)
	case schema.FloatValue:
		if f, _ := v.Float(); f != 0 && !math.IsNaN(f) && !math.IsInf(f, 0) {
			return schema.Float(f * (1 + float64(side)/16))
		}
		return schema.Float(float64(side))
	case schema.StringValue:
		return anotherText(v.Text())
	case schema.ListValue:
		return schema.List(v.Items()[:max(0, len(v.Items())-1)]...)
	case schema.ObjectValue:
		members := slices.Clone(v.Members())
		for i, m := range members {
			// In a translatable text, these choose the other members.
			if m.Key != "kind" && m.Key != "type" {
				members[i].Value = another(nil, m.Value, side)
			}
		}
		return schema.Object(members...)
	default:
		return v
	}
}

// knownValues returns the other values that the schema lists for v's place.
func knownValues(t *schema.Type, v schema.Value) []schema.Value {
	if t == nil {
		return nil
	}
	known := slices.Concat(t.Values, t.Seen)
	for i := range t.Choices {
		known = append(known, t.Stored(&t.Choices[i]))
	}
	return slices.DeleteFunc(known, func(other schema.Value) bool { return other.Kind() != v.Kind() || other.Equal(v) })
}

// anotherInteger keeps within every width that holds v.
func anotherInteger(v schema.Value, side int) schema.Value {
	n, fits := v.Int()
	isEnd := n&(n+1) == 0 && n >= math.MaxInt8 // as 127 and 255 are
	switch {
	case !fits:
		return schema.Uint(uint64(n) ^ 1)
	case n <= 0:
		return schema.Int(n + 1)
	case isEnd:
		return schema.Int(n - 1)
	}
	return schema.Int(n + int64(side))
}

// anotherText changes the first letter or digit to a hex digit, which keeps a GUID or base64 valid.
func anotherText(text string) schema.Value {
	at := strings.IndexFunc(text, func(r rune) bool { return (r >= '0' && r <= '9') || (r|0x20 >= 'a' && r|0x20 <= 'z') })
	switch {
	case at < 0:
		return schema.String(text + "AAAA")
	case text[at]|0x20 == 'a':
		return schema.String(text[:at] + "B" + text[at+1:])
	}
	return schema.String(text[:at] + "A" + text[at+1:])
}
