package oracles

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/compatcheck/compatcheck/schema"
)

// afterTidying returns what the loader is meant to make of a current value.
func (g *Game) afterTidying(v schema.Value) (schema.Value, error) {
	if g.Normalizer == nil {
		return v, nil
	}
	return g.Normalizer.Normalize(v)
}

// Trying returns a test of whether, with one more tidy rule, nothing would differ at that rule's path in a case that was compared.
// The state is the zero Value for a case that came back as expected.
func (g *Game) Trying(rule schema.Tidy) func(c Case, state schema.Value) bool {
	with := *g
	normalizer, invalid := g.Current.Schema.Normalizer([]schema.Tidy{rule}, nil)
	if g.Normalizer != nil {
		normalizer = g.Normalizer.Then(normalizer)
	}
	with.Normalizer = normalizer
	return func(c Case, state schema.Value) bool {
		upgraded, err := g.Upgrader.Upgrade(c.Version, c.Value)
		if invalid != nil || err != nil {
			return false
		}
		if !state.Exists() {
			state, _ = g.afterTidying(upgraded.Value) // it has been worked out once
		}
		expected, err := with.afterTidying(upgraded.Value)
		differences, _ := with.differences(expected, state)
		return err == nil && !slices.ContainsFunc(differences, func(d schema.Difference) bool {
			isAtRule := schema.IsAt(d.Path, rule.Path) || strings.HasPrefix(rule.Path, d.Pattern+"/")
			return isAtRule && d.Actual.Kind() != schema.UnknownValue
		})
	}
}

// declaration guesses the tidy rule that would make a difference an intended one, or returns "".
func declaration(d schema.Difference, foundAt string, expected schema.Value) string {
	var rule string
	path := d.Pattern
	was, wasNumber := d.Expected.Float()
	is, isNumber := d.Actual.Float()
	saved, loaded := d.Expected.Text(), d.Actual.Text()
	isFinite := !math.IsNaN(is+was) && !math.IsInf(is, 0) && !math.IsInf(was, 0)
	lostInStorage := (wasNumber && is == was) || wrappedTo(d) > 0 // it passed through a float or a narrow integer
	switch {
	case foundAt != "" || !d.Expected.Exists() || strings.HasSuffix(path, "/$ref"):
		return ""
	case !d.Actual.Exists() && (strings.HasSuffix(path, "/*") || (d.Field != nil && d.Field.Omittable)):
		rule = expression("drop", "value == "+d.Expected.String())
	case !d.Actual.Exists():
		return ""
	case isNumber && (lostInStorage || !isFinite):
		return ""
	case wasNumber && isNumber && is == 0 && was >= 1 && d.Field != nil && !d.Field.Type.Kind.IsFloat():
		rule = expression("becomes", "0")
	case wasNumber && isNumber:
		rule = numberRule(d, was, is, expected)
	case loaded != saved && d.Actual.Kind() == schema.StringValue && d.Expected.Kind() == schema.StringValue:
		rule = textRule(saved, loaded)
	case d.Expected.Kind() == schema.ListValue && len(d.Actual.Items()) < len(d.Expected.Items()):
		path, rule = listRule(path, d.Expected.Items(), d.Actual)
	default:
		rule = expression("becomes", strings.ReplaceAll(d.Actual.String(), "null", "nil"))
	}
	const longest = 120
	if len(rule) > longest {
		return ""
	}
	return fmt.Sprintf("{path: %s, %s}", strconv.Quote(path), rule)
}

func expression(key, source string) string {
	return fmt.Sprintf("%s: '%s'", key, strings.ReplaceAll(source, "'", "''"))
}

func numberRule(d schema.Difference, was, is float64, expected schema.Value) string {
	if gap := math.Abs(was - is); d.Expected.Kind() == schema.FloatValue && gap <= 0.5 && was != math.Trunc(was) {
		_, fraction, _ := strings.Cut(strconv.FormatFloat(is, 'f', -1, 64), ".")
		tolerance := math.Pow10(int(math.Ceil(math.Log10(gap))))
		if fraction != "" {
			tolerance = max(tolerance, math.Pow10(-len(fraction)))
		}
		return fmt.Sprintf("within: %g", tolerance)
	}
	bound := d.Actual.String()
	for _, m := range expected.At(d.Path[:max(0, strings.LastIndex(d.Path, "/"))]).Members() {
		// A neighbour with that value and a name like its own, such as maxHealth, is the likely bound.
		if m.Value.Equal(d.Actual) && d.Field != nil && strings.Contains(strings.ToLower(m.Key), strings.ToLower(strings.TrimPrefix(d.Field.Name, "current"))) {
			bound = "self[" + strconv.Quote(m.Key) + "]"
		}
	}
	if is < was {
		return expression("becomes", "min(value, "+bound+")")
	}
	return expression("becomes", "max(value, "+bound+")")
}

func textRule(saved, loaded string) string {
	switch {
	case loaded == strings.TrimSpace(saved):
		return expression("becomes", "trim(value)")
	case loaded == strings.ToLower(saved):
		return expression("becomes", "lower(value)")
	case loaded == strings.ToUpper(saved):
		return expression("becomes", "upper(value)")
	case loaded != "" && strings.HasPrefix(saved, loaded):
		return expression("holds", "value startsWith loaded")
	case saved == "":
		return expression("becomes", fmt.Sprintf(`value == "" ? %s : value`, schema.String(loaded)))
	}
	return expression("becomes", schema.String(loaded).String())
}

func listRule(path string, saved []schema.Value, loaded schema.Value) (string, string) {
	kept := len(loaded.Items())
	switch {
	case kept > 0 && schema.List(saved[:kept]...).Equal(loaded):
		return path, expression("becomes", fmt.Sprintf("value[:%d]", kept))
	case kept > 0 && schema.List(saved[len(saved)-kept:]...).Equal(loaded):
		return path, expression("becomes", fmt.Sprintf("value[-%d:]", kept))
	}
	gone := 0
	for gone < kept && saved[gone].Equal(loaded.Items()[gone]) {
		gone++
	}
	if members := saved[gone].Members(); len(members) > 0 {
		return path + "/*", expression("drop", fmt.Sprintf("value[%q] == %s", members[len(members)-1].Key, members[len(members)-1].Value))
	}
	return path + "/*", expression("drop", "value == "+saved[gone].String())
}
