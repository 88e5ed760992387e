package savekit

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// tutorialGUID is the one that people copy from examples.
const tutorialGUID = "11111111222222223333333344444444"

// A namespace is a mod, or the game itself, which has no id.
type namespace struct {
	Mod
	classes map[string]*Class
}

// RegisterMod adds a mod. What it places appears with the next new game or load.
func (w *World) RegisterMod(mod Mod) error {
	if !w.begin() {
		return ErrBusy
	}
	defer w.end()
	if mod.ID == "" {
		return errors.New("a mod needs an id")
	}
	if err := w.register(mod); err != nil {
		return fmt.Errorf("mod %q: %w", mod.ID, err)
	}
	return nil
}

// RemoveMod takes a mod and its objects out of the game, if it is there.
func (w *World) RemoveMod(id string) error {
	if !w.begin() {
		return ErrBusy
	}
	defer w.end()
	gone := w.mod(id)
	if gone == nil {
		return nil
	}
	for _, r := range slices.Clone(w.live()) {
		if r.class.mod == gone {
			w.forget(r)
		}
	}
	for _, class := range gone.classes {
		delete(w.classes, class.typ)
	}
	w.namespaces = slices.DeleteFunc(w.namespaces, func(n *namespace) bool { return n == gone })
	return nil
}

func (w *World) mod(id string) *namespace {
	for _, n := range w.namespaces {
		if id != "" && strings.EqualFold(n.ID, id) {
			return n
		}
	}
	return nil
}

// register changes nothing if it fails.
func (w *World) register(mod Mod) error {
	if other := w.mod(mod.ID); other != nil {
		return fmt.Errorf("it is already registered, as %q", other.ID)
	}
	if err := w.checkConcerns(mod.Concerns); err != nil {
		return err
	}
	n := &namespace{Mod: mod, classes: map[string]*Class{}}
	for i, class := range mod.Classes {
		class.plan = planOf(class.typ).pointee()
		if err := w.checkClass(&class, n, mod.Classes[:i]); err != nil {
			return fmt.Errorf("class %q: %w", class.name, err)
		}
		class.mod, n.classes[class.name] = n, &class
	}
	for _, class := range n.classes {
		w.classes[class.typ] = class
	}
	w.namespaces = append(w.namespaces, n)
	if mod.BaseMap != nil {
		w.baseEntries = nil
	}
	return nil
}

func (w *World) checkClass(class *Class, n *namespace, earlier []Class) error {
	clashes := func(other Class) bool { return other.name == class.name || other.typ == class.typ }
	switch {
	case class.name == "" || class.plan.kind != reflect.Struct:
		return errors.New("a class needs a name and a struct")
	case w.classes[class.typ] != nil || slices.ContainsFunc(earlier, clashes):
		return errors.New("its name or its type is declared twice")
	case class.isVariant && n.ID != "":
		return errors.New("a mod cannot add a variant, which would be saved outside its namespace")
	}
	return class.plan.err
}

func (w *World) checkConcerns(added []Concern) error {
	taken := map[string]bool{"": true, tutorialGUID: true}
	for _, n := range w.namespaces {
		for _, c := range n.Concerns {
			taken[digitsOf(c.GUID)] = true
		}
	}
	for _, c := range added {
		if taken[digitsOf(c.GUID)] {
			return fmt.Errorf("the GUID %q is empty, in use or a tutorial's; generate a new one", c.GUID)
		}
		taken[digitsOf(c.GUID)] = true
	}
	return nil
}

// digitsOf is the same for every spelling of a GUID.
func digitsOf(guid string) string {
	return strings.ToLower(strings.ReplaceAll(strings.Trim(guid, "{}"), "-", ""))
}

// today follows a name's redirects, and stops if they go round in a circle.
func (w *World) today(name string) string {
	for range len(w.game.Redirects) {
		next, renamed := w.game.Redirects[name]
		if !renamed {
			break
		}
		name = next
	}
	return name
}

// variant returns the class that a "$type" inside an object's data names, or nil.
func (w *World) variant(name string) *Class {
	if class := w.namespaces[0].classes[w.today(name)]; class != nil && class.isVariant {
		return class
	}
	return nil
}
