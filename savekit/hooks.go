package savekit

import "reflect"

// The optional methods that the package comment lists.
type (
	chooser    interface{ ShouldSave() bool }
	serializer interface{ Serialize(*Archive) }
	defaulter  interface{ SetDefaults() }
	joiner     interface{ Join(guid string) }
	preSaver   interface{ PreSave() }
	postSaver  interface{ PostSave() }
	preLoader  interface{ PreLoad() }
	postLoader interface{ PostLoad(*Scene) }
	beginner   interface{ BeginPlay(*Scene) }
	reviser    interface{ Revision() int64 }
	detector   interface{ Detection() Detection }
)

// notify calls a hook on an object and then on its components, if they have it.
func notify[Hook any](r *record, call func(Hook)) { notifyWithin(r.object, r.class.plan, call) }

func notifyWithin[Hook any](object any, p *plan, call func(Hook)) {
	if hook, ok := object.(Hook); ok {
		call(hook)
	}
	for _, f := range p.components {
		if component := componentIn(reflect.ValueOf(object).Elem(), f); component != nil {
			notifyWithin(component, f.plan.pointee(), call)
		}
	}
}

func notifyAll[Hook any](records []*record, call func(Hook)) {
	for _, r := range records {
		notify(r, call)
	}
}

// componentIn returns a pointer to a component, or nil if its owner has none.
func componentIn(owner reflect.Value, f *field) any {
	switch v := owner.FieldByIndex(f.index); {
	case v.Kind() != reflect.Pointer:
		return v.Addr().Interface()
	case v.IsNil():
		return nil
	default:
		return v.Interface()
	}
}

func shouldSave(object any) bool {
	c, ok := object.(chooser)
	return !ok || c.ShouldSave()
}
