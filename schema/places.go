package schema

import "slices"

// EachPlace visits every field at each of its patterns, short of those that pass through one type twice.
func EachPlace(root *Type, visit func(pattern string, f *Field)) {
	budget := 100_000 // types that all hold each other have more paths than could ever be walked
	var enter func(t *Type, pattern string, outer []*Type)
	enter = func(t *Type, pattern string, outer []*Type) {
		budget--
		if t == nil || t.Kind == KindRef || budget < 0 || slices.Contains(outer, t) {
			return
		}
		outer = append(slices.Clip(outer), t)
		for _, f := range t.Fields {
			visit(Join(pattern, f.Name), f)
		}
		for _, f := range t.Fields {
			enter(f.Type, Join(pattern, f.Name), outer)
		}
		for _, arm := range t.Choices {
			enter(arm.Type, pattern, outer)
		}
		if t.Kind != KindOptional {
			pattern += "/*"
		}
		enter(t.Elem, pattern, outer)
	}
	enter(root, "", nil)
}
