package gotarget

import (
	"context"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/target/gotypes"
	"github.com/compatcheck/compatcheck/schema"
)

// A furtherStamp is a tagged version beside the one that names the save's.
type furtherStamp struct {
	pattern   string
	field     *schema.Field
	unstamped *schema.Type
	onSave    bool // Save writes it whatever the state holds
}

// findStamps takes the outermost tagged field that a save has once for the main stamp.
func (v *view) findStamps(tagged []string, label string) {
	slices.SortStableFunc(tagged, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
	var main string
	if i := slices.IndexFunc(tagged, func(pattern string) bool { return v.fieldAt(pattern) != nil }); i >= 0 {
		main = tagged[i]
	}
	gotypes.EachPlace(v.schema.Root, func(pattern string, f *schema.Field) {
		if pattern != main && slices.Contains(tagged, pattern) {
			v.further = append(v.further, &furtherStamp{pattern: pattern, field: f, unstamped: f.Type})
		}
	})
	v.findStamp(main, label)
	for _, s := range v.further {
		if !s.field.Type.Const.Exists() {
			stampWithLabel(s.field, s.unstamped, label)
		}
	}
}

func stampWithLabel(f *schema.Field, unstamped *schema.Type, label string) {
	if number, _ := schema.Number(label); label != "" && !stampWith(f, unstamped, number) {
		stampWith(f, unstamped, schema.String(label))
	}
}

// stampWith makes a field a constant, if its type can hold the value.
func stampWith(f *schema.Field, unstamped *schema.Type, value schema.Value) bool {
	if !value.Exists() || (&schema.Schema{Root: unstamped}).Validate(value) != nil {
		return false
	}
	constant := *unstamped
	constant.Name, constant.Const = "", value
	f.Type, f.Omittable, f.Absent = &constant, false, schema.Value{}
	return true
}

func isUnset(stamp schema.Value) bool {
	return stamp.Equal(schema.Int(0)) || stamp.Equal(schema.String(""))
}

// settleFurtherStamps gives each the value that Save writes over a blank, if it writes one.
func (t *Target) settleFurtherStamps(ctx context.Context, v *view, state schema.Value) error {
	for _, s := range v.further {
		written, err := t.written(ctx, v, withEach(state, s.pattern, schema.Value{}))
		if err != nil {
			return err
		}
		if places := written.Find(s.pattern); len(places) > 0 && !isUnset(written.At(places[0])) {
			s.onSave = stampWith(s.field, s.unstamped, written.At(places[0]))
		}
	}
	return nil
}

func withEach(state schema.Value, pattern string, x schema.Value) schema.Value {
	for _, pointer := range state.Find(pattern) {
		if !state.At(pointer).Equal(x) {
			state = state.WithAt(pointer, x)
		}
	}
	return state
}

// stamps lists the main stamp, and then the others that hold a version.
func (v *view) stamps() []string {
	var patterns []string
	if v.stamp != "" {
		patterns = append(patterns, v.stamp)
	}
	for _, s := range v.further {
		if s.field.Type.Const.Exists() && !slices.Contains(patterns, s.pattern) {
			patterns = append(patterns, s.pattern)
		}
	}
	return patterns
}
