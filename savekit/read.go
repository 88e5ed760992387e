package savekit

import (
	"encoding"
	"encoding/base64"
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/compatcheck/compatcheck/savekit/internal/jsontree"
)

// A reader puts parsed JSON into values. It allocates only for what the text really holds.
type reader struct {
	world *World
	// versions is nil for text of today's versions.
	versions map[string]int
	path     path
	counts   []slotCount
	// fewer means that some slot or global was not in the save.
	fewer bool
}

// A slotCount is the length of a list of slots in a save.
type slotCount struct {
	pointer string
	length  int
}

func (w *World) newReader(versions map[string]int) *reader {
	return &reader{world: w, versions: versions, path: make(path, 0, 10)}
}

func (r *reader) at(s step, v reflect.Value, p *plan, saved *jsontree.Value) error {
	r.path.push(s)
	return r.path.popUnless(r.value(v, p, saved))
}

// object loads an entry's data into an object, in place, and runs no hooks.
func (r *reader) object(o *record, data *jsontree.Value) error {
	if err := r.structure(reflect.ValueOf(o.object).Elem(), o.class.plan, data); err != nil {
		return fmt.Errorf("at %s: %w", r.path, err)
	}
	return nil
}

func (r *reader) structure(v reflect.Value, p *plan, saved *jsontree.Value) error {
	if saved.Kind != jsontree.Object {
		return errors.New("expected an object")
	}
	a := r.world.borrowArchive(v, p)
	a.reader, a.saved, a.savedExtra = r, saved, saved.Member(extraKey).AsList()
	a.run()
	if a.next < len(a.savedExtra) {
		a.Fail(fmt.Errorf("only %d of %d hand-written values were read", a.next, len(a.savedExtra)))
	}
	return r.world.returnArchive(a)
}

// field leaves a field that the save lacks at its default.
func (r *reader) field(owner reflect.Value, f *field, object *jsontree.Value) error {
	name, saved := f.name, object.Member(f.name)
	for i := 0; saved == nil && i < len(f.was); i++ {
		name, saved = f.was[i], object.Member(f.was[i])
	}
	switch v := owner.FieldByIndex(f.index); {
	case f.isSlots:
		r.path.push(toMember(name))
		return r.path.popUnless(r.slots(v, f.plan, saved))
	case saved == nil:
		return nil
	case f.isComponent && saved.Kind == jsontree.Null:
		return fmt.Errorf("the component %q is null", name)
	default:
		return r.at(toMember(name), v, f.plan, saved)
	}
}

// slots overwrites the first items of a list, and leaves the others in their initial state.
func (r *reader) slots(v reflect.Value, p *plan, saved *jsontree.Value) error {
	if saved != nil && saved.Kind != jsontree.List && saved.Kind != jsontree.Null {
		return errors.New("expected a list")
	}
	items := saved.AsList()
	if len(items) > v.Len() {
		return fmt.Errorf("the save has %d slots, and the game only %d", len(items), v.Len())
	}
	r.counts = append(r.counts, slotCount{r.path.String(), len(items)})
	r.fewer = r.fewer || len(items) < v.Len()
	return r.items(v, p, items)
}

func (r *reader) items(v reflect.Value, p *plan, items []jsontree.Value) error {
	for i := range items {
		if err := r.at(toItem(i), v.Index(i), p.elem, &items[i]); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) value(v reflect.Value, p *plan, saved *jsontree.Value) error {
	switch kind := p.kind; {
	case p.readsText && saved.Kind != jsontree.String:
		return errors.New("expected text")
	case p.readsText:
		return v.Addr().Interface().(encoding.TextUnmarshaler).UnmarshalText([]byte(saved.Text))
	case saved.Kind == jsontree.Null && (kind == reflect.Pointer || kind == reflect.Interface || kind == reflect.Slice):
		v.SetZero()
		return nil
	case kind == reflect.Pointer:
		if v.IsNil() {
			v.Set(p.elem.newValue().Addr())
		}
		return r.value(v.Elem(), p.elem, saved)
	case kind == reflect.Interface:
		return r.variant(v, saved)
	case kind == reflect.Struct:
		return r.structure(v, p, saved)
	case kind == reflect.Map:
		return r.table(v, p, saved)
	case kind == reflect.Array || (kind == reflect.Slice && !p.isBytes):
		return r.list(v, p, saved)
	}
	return readScalar(v, p, saved)
}

// list replaces a slice, so that nothing of what it held stays behind.
func (r *reader) list(v reflect.Value, p *plan, saved *jsontree.Value) error {
	switch count := len(saved.Items); {
	case saved.Kind != jsontree.List:
		return errors.New("expected a list")
	case p.kind == reflect.Slice:
		v.Set(reflect.MakeSlice(p.typ, count, count))
		for i := range count {
			p.elem.setDefaults(v.Index(i))
		}
	case count != v.Len():
		return fmt.Errorf("expected %d items, not %d", v.Len(), count)
	}
	return r.items(v, p, saved.Items)
}

func (r *reader) table(v reflect.Value, p *plan, saved *jsontree.Value) error {
	if saved.Kind != jsontree.Object && saved.Kind != jsontree.Null {
		return errors.New("expected an object")
	}
	members := saved.SortedMembers()
	v.Set(reflect.MakeMapWithSize(p.typ, len(members)))
	for _, member := range members {
		key, value := reflect.New(p.key.typ).Elem(), p.elem.newValue()
		if err := readKey(key, p.key, member.Key); err != nil {
			return fmt.Errorf("the key %.40q: %w", member.Key, err)
		}
		if err := r.at(toMember(member.Key), value, p.elem, member); err != nil {
			return err
		}
		v.SetMapIndex(key, value)
	}
	return nil
}

// variant builds nothing until it knows that the field can hold the class.
func (r *reader) variant(v reflect.Value, saved *jsontree.Value) error {
	name := saved.Member(typeKey).AsString()
	class := r.world.variant(name)
	if class == nil || !class.typ.Implements(v.Type()) {
		return fmt.Errorf("%.80q is not a type that this field can hold", name)
	}
	built := class.plan.newValue()
	if err := r.structure(built, class.plan, saved); err != nil {
		return err
	}
	if class.typ.Kind() == reflect.Pointer {
		built = built.Addr()
	}
	v.Set(built)
	return nil
}

// readScalar never coerces: a value of another kind, or out of range, needs a conversion.
func readScalar(v reflect.Value, p *plan, saved *jsontree.Value) error {
	fits := false
	switch saved.Kind {
	case jsontree.Bool:
		fits = v.Kind() == reflect.Bool
		if fits {
			v.SetBool(saved.Text == "true")
		}
	case jsontree.Number:
		fits = setNumber(v, saved.Text)
	case jsontree.String:
		fits = setText(v, p, saved.Text)
	}
	if !fits {
		return fmt.Errorf("the value does not fit the type %s", v.Type())
	}
	return nil
}

func setText(v reflect.Value, p *plan, text string) bool {
	switch {
	case v.Kind() == reflect.String:
		v.SetString(strings.Clone(text)) // or the game would hold on to the whole save
		return true
	case p.isBytes:
		data, err := base64.StdEncoding.DecodeString(text)
		v.SetBytes(data)
		return err == nil
	}
	return v.CanFloat() && (text == "NaN" || text == "+Inf" || text == "-Inf") && setNumber(v, text)
}

func setNumber(v reflect.Value, digits string) bool {
	switch {
	case v.CanInt():
		n, err := strconv.ParseInt(digits, 10, v.Type().Bits())
		v.SetInt(n)
		return err == nil
	case v.CanUint():
		n, err := strconv.ParseUint(digits, 10, v.Type().Bits())
		v.SetUint(n)
		return err == nil
	case v.CanFloat():
		x, err := strconv.ParseFloat(digits, v.Type().Bits())
		v.SetFloat(x)
		return err == nil
	}
	return false
}

func readKey(key reflect.Value, p *plan, name string) error {
	switch {
	case p.readsText:
		return key.Addr().Interface().(encoding.TextUnmarshaler).UnmarshalText([]byte(name))
	case p.kind == reflect.String:
		return readScalar(key, p, &jsontree.Value{Kind: jsontree.String, Text: name})
	}
	return readScalar(key, p, &jsontree.Value{Kind: jsontree.Number, Text: name})
}
