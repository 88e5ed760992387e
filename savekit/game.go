package savekit

import (
	"reflect"

	"github.com/compatcheck/compatcheck/savekit/guard"
)

// A Game describes one build of a game to the save system.
type Game struct {
	// Engine names the build. It is written into every save, for the validator.
	Engine   string
	Concerns []Concern
	Classes  []Class
	// BaseMap adds what every game starts with. It runs for each new game, load
	// and prescan, and must make the same new objects each time.
	BaseMap func(*Scene)
	// Redirects gives today's name for each class or GUID that was renamed. An
	// empty name retires an object or an actor's class: its saved data is passed over.
	Redirects map[string]string
	// Check may refuse a restored scene, before it replaces the running one.
	Check func(*Scene) error
	// MaxSize, in bytes, and MaxDepth bound a save. They are 64 MiB and 64 if left at zero.
	MaxSize, MaxDepth int
	// Types adds to what Apply knows of type names: which are forbidden in an entry, and which lead to others.
	Types guard.Types
	// Log is given warnings. It may be nil.
	Log func(line string)
}

// A Mod is a mod or a plugin. Its actors are saved under its id, apart from the game's.
type Mod struct {
	// ID ignores case.
	ID       string
	Concerns []Concern
	Classes  []Class
	// BaseMap runs after the game's. It may be nil.
	BaseMap func(*Scene)
}

// A Concern is a part of the save format that has a version number of its own.
type Concern struct {
	// GUID is generated once for the concern, and never changes.
	GUID string
	// Latest is the version that this build writes, and Oldest the first that it
	// reads. A save from before the concern existed has version 0.
	Latest, Oldest int
}

// A Class is a type that a save may name. A save can make the game build nothing else.
type Class struct {
	name  string
	typ   reflect.Type
	build func() any
	// isVariant means that it is held by interface fields, and is not an object.
	isVariant bool
	mod       *namespace
	// plan is for the struct that its values are or point to.
	plan *plan
}

// Actor declares a class of objects. A save may spawn one only if it has a constructor.
func Actor[T any](name string, construct func() *T) Class {
	class := Class{name: name, typ: reflect.TypeFor[*T]()}
	if construct != nil {
		class.build = func() any { return construct() }
	}
	return class
}

// Variant declares a struct, or a pointer to one, that fields of an interface type may hold.
func Variant[T any](name string) Class {
	return Class{name: name, typ: reflect.TypeFor[T](), isVariant: true}
}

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
