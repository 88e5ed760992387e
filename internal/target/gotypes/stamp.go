package gotypes

import (
	"slices"

	"github.com/compatcheck/compatcheck/schema"
)

func (b *builder) markStamp(f *field) {
	EachPlace(b.model.Schema.Root, func(pattern string, other *schema.Field) {
		if other == f.Field && !slices.Contains(b.model.Stamps, pattern) {
			b.model.Stamps = append(b.model.Stamps, pattern)
		}
	})
}

// EachPlace visits every field at each of its patterns, short of those that pass through one type twice.
func EachPlace(root *schema.Type, visit func(pattern string, f *schema.Field)) {
	budget := 100_000 // types that all hold each other have more paths than could ever be walked
	var enter func(t *schema.Type, pattern string, outer []*schema.Type)
	enter = func(t *schema.Type, pattern string, outer []*schema.Type) {
		budget--
		if t == nil || t.Kind == schema.KindRef || budget < 0 || slices.Contains(outer, t) {
			return
		}
		outer = append(slices.Clip(outer), t)
		for _, f := range t.Fields {
			visit(schema.Join(pattern, f.Name), f)
		}
		for _, f := range t.Fields {
			enter(f.Type, schema.Join(pattern, f.Name), outer)
		}
		for _, arm := range t.Choices {
			enter(arm.Type, pattern, outer)
		}
		if t.Kind != schema.KindOptional {
			pattern += "/*"
		}
		enter(t.Elem, pattern, outer)
	}
	enter(root, "", nil)
}
