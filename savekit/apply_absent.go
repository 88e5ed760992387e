package savekit

import (
	"reflect"

	"github.com/compatcheck/compatcheck/savekit/internal/jsontree"
)

// resetWhatIsAbsent gives the members that an entry lacks their initial values, as a load
// would. That takes a new base map, so an entry that has every member is spared it.
func (a *application) resetWhatIsAbsent(data *jsontree.Value) error {
	object := reflect.ValueOf(a.target.object).Elem()
	if overwrites(data, object, a.target.class.plan) {
		return nil
	}
	initial, err := a.initial(a.target)
	if err == nil {
		copyFlagged(object, reflect.ValueOf(initial).Elem(), a.target.class.plan)
	}
	return err
}

// overwrites reports whether reading saved into v leaves nothing of what v's flagged fields hold.
func overwrites(saved *jsontree.Value, v reflect.Value, p *plan) bool {
	switch {
	case p.readsText:
	case saved.Kind == jsontree.Object && reflect.Indirect(v).Kind() == reflect.Struct:
		for _, f := range p.pointee().fields {
			if member := saved.Member(f.name); member == nil || !overwrites(member, reflect.Indirect(v).FieldByIndex(f.index), f.plan) {
				return false
			}
		}
	case saved.Kind == jsontree.List && (p.kind == reflect.Slice || p.kind == reflect.Array):
		for i := range min(len(saved.Items), v.Len()) {
			if !overwrites(&saved.Items[i], v.Index(i), p.elem) {
				return false
			}
		}
	}
	return true
}

// copyFlagged leaves components where they are, with their unsaved fields.
func copyFlagged(to, from reflect.Value, p *plan) {
	for _, f := range p.fields {
		target, source := to.FieldByIndex(f.index), from.FieldByIndex(f.index)
		if f.isComponent && componentIn(to, f) != nil && componentIn(from, f) != nil {
			copyFlagged(reflect.Indirect(target), reflect.Indirect(source), f.plan.pointee())
		} else {
			target.Set(source)
		}
	}
}
