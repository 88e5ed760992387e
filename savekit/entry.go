package savekit

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"sync"

	"github.com/compatcheck/compatcheck/savekit/guard"
	"github.com/compatcheck/compatcheck/savekit/internal/jsontree"
	"github.com/compatcheck/compatcheck/savekit/internal/undo"
	"github.com/compatcheck/compatcheck/savekit/typename"
)

// What Capture and Apply refuse before they look at an object's values or at an entry.
var (
	ErrNotSavable    = errors.New("the object is not one that the game saves")
	ErrNotRegistered = errors.New("no load or Apply has registered an object with this GUID")
	ErrNotAllowed    = errors.New("the GUID is not in the allow-list")
)

// Capture returns an object's entry as a save would hold it: {"GUID":..,"Data":{..}}.
// It runs the object's save hooks, touches no file and never panics.
func (w *World) Capture(object any) (string, error) {
	return w.capture(func() (*record, error) { return w.recordOf(object) })
}

// CaptureByGUID is Capture for an object that a load or an Apply has registered.
func (w *World) CaptureByGUID(guid string) (string, error) {
	return w.capture(func() (*record, error) { return w.registeredAs(guid) })
}

func (w *World) capture(find func() (*record, error)) (entry string, err error) {
	if !w.begin() {
		return "", ErrBusy
	}
	defer w.end()
	err = safely(func() error {
		r, err := find()
		if err != nil {
			return err
		}
		if !r.shouldSave() {
			return ErrNotSavable
		}
		notify(r, preSaver.PreSave)
		defer notify(r, postSaver.PostSave)
		text, err := w.writeEntry(r)
		entry = string(text)
		return err
	})
	if err != nil {
		return "", err
	}
	return entry, nil
}

func (w *World) recordOf(object any) (*record, error) {
	if r := w.holding(object); r != nil {
		return r, nil
	}
	return nil, ErrNotSavable
}

func (w *World) registeredAs(guid string) (*record, error) {
	if r := w.byGUID[guid]; r != nil && r.registered {
		return r, nil
	}
	return nil, ErrNotRegistered
}

// safely turns a panic in the game's hooks into an error.
func safely(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	return work()
}

// Apply puts an entry into an object as a load would, runs its PreLoad and PostLoad hooks, and registers it.
// The entry may come from anyone: after an error the object is as it was, down to its unsaved fields. Apply never panics.
func (w *World) Apply(object any, entry string) error {
	return w.apply(entry, func() (*record, error) { return w.recordOf(object) })
}

// ApplyByGUID is Apply for an object that a load or an Apply has registered, if its GUID is allowed. A nil list allows none.
func (w *World) ApplyByGUID(guid, entry string, allowed []string) error {
	return w.apply(entry, func() (*record, error) {
		if !slices.Contains(allowed, guid) {
			return nil, ErrNotAllowed
		}
		return w.registeredAs(guid)
	})
}

// ApplyByAnyGUID is ApplyByGUID with no allow-list.
//
// Deprecated: a player who chooses the GUID could replace any object, such as the host's inventory. Use [World.ApplyByGUID].
func (w *World) ApplyByAnyGUID(guid, entry string) error {
	return w.ApplyByGUID(guid, entry, []string{guid})
}

func (w *World) apply(entry string, find func() (*record, error)) error {
	if !w.begin() {
		return ErrBusy
	}
	defer w.end()
	a := application{World: w}
	var parsed map[string]any
	for stage, run := range []func() error{
		func() (err error) { a.target, err = find(); return err },
		func() error { return w.Guards.Text(entry) },
		func() (err error) { parsed, err = w.Guards.Parse(entry); return err },
		func() error { return w.Guards.GUID(parsed, a.target.guid) },
		func() error { return w.Guards.Pairs(parsed) },
		func() (err error) { a.data, err = w.Guards.Type(parsed, a.target.class.name); return err },
		func() error { return w.Guards.Tags(a.data) },
		a.load,
	} {
		if err := safely(run); err != nil {
			w.logRefusal(stage, err)
			return fmt.Errorf("the entry is refused: %w", err)
		}
	}
	return nil
}

// logRefusal logs the first refusal at each stage, so that no sender can flood the log.
func (w *World) logRefusal(stage int, cause error) {
	if bit := uint(1) << stage; w.refusalsLogged&bit == 0 {
		w.refusalsLogged |= bit
		_ = safely(func() error {
			w.logf("save data apply refused: %v", cause)
			return nil
		})
	}
}

// An application is one call of Apply.
type application struct {
	*World
	target *record
	data   map[string]any
}

func (a *application) load() error {
	restore, err := a.Guards.Backup(a.target.object)
	if err != nil {
		return fmt.Errorf("no backup can be made: %w", err)
	}
	if err := safely(a.restoreValues); err != nil {
		restore()
		return err
	}
	a.target.registered, a.target.marked = true, true
	return nil
}

func (a *application) restoreValues() error {
	data := new(jsontree.FromAny(a.data))
	notify(a.target, preLoader.PreLoad)
	if err := a.resetWhatIsAbsent(data); err != nil {
		return err
	}
	reader := a.newReader(nil)
	if err := reader.object(a.target, data); err != nil {
		return err
	}
	if reader.fewer {
		return errors.New("it has fewer slots than the object")
	}
	if err := a.checkRestored(); err != nil {
		return err
	}
	notify(a.target, func(h postLoader) { h.PostLoad(a.Scene) })
	return nil
}

// checkRestored keeps an entry from leaving the game with a state that it could not save, or would not load.
func (a *application) checkRestored() error {
	text, err := a.writeEntry(a.target)
	if err == nil {
		err = a.Guards.Text(string(text))
	}
	if err == nil && a.game.Check != nil {
		err = a.game.Check(a.Scene)
	}
	return err
}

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

// Guards are the steps that Apply takes before it loads an entry, in order. [New] fills them
// in. A game may replace any, to set lower limits or add a check, from the parts in package [guard].
type Guards struct {
	// Text comes before any parsing.
	Text  func(text string) error
	Parse func(text string) (entry map[string]any, err error)
	GUID  func(entry map[string]any, guid string) error
	Pairs func(entry map[string]any) error
	// Type returns the data to load into an object of this class.
	Type func(entry map[string]any, class string) (data map[string]any, err error)
	// Tags judges the type names below the data.
	Tags func(data map[string]any) error
	// Backup returns the function that undoes a failed load. The usual one remembers all that the object reaches,
	// but for other objects, the standard library's handles, and what lies behind a field tagged apply:"shared".
	Backup func(object any) (restore func(), err error)
}

func (w *World) usualGuards() Guards {
	types := sync.OnceValue(w.Types)
	return Guards{
		Text:   func(text string) error { return guard.CheckText(text, guard.MaxLength, guard.MaxDepth) },
		Parse:  parseEntry,
		GUID:   guard.CheckGUID,
		Pairs:  guard.CheckPairs,
		Type:   guard.ForceType,
		Backup: func(object any) (func(), error) { return undo.Mark(object, w.isOutsideObjects), nil },
		Tags: func(data map[string]any) error {
			return guard.CheckTags(data, func(name string) error { return w.checkTag(name, types()) })
		},
	}
}

// Types returns the types that an entry may name: the library's and the game's variants, and then Game.Types.
func (w *World) Types() guard.Types {
	types := guard.Library()
	for _, class := range w.game.Classes {
		if class.isVariant {
			types[class.name] = guard.Type{}
		}
	}
	maps.Copy(types, w.game.Types)
	return types
}

// checkTag judges the class that a load would build, whose name need not be one that .NET could have.
func (w *World) checkTag(name string, types guard.Types) error {
	if class := w.variant(name); class != nil {
		return types.Check(typename.Name{Path: class.name})
	}
	return types.CheckName(name)
}

func parseEntry(text string) (map[string]any, error) {
	// The depth is for Guards.Text to judge.
	tree, err := jsontree.Parse(text, len(text))
	if err != nil {
		return nil, err
	}
	defer tree.Release()
	entry, ok := tree.Root.Any().(map[string]any)
	if !ok {
		return nil, errors.New("it is not an object")
	}
	return entry, guard.CheckSpelling(text, entry)
}

func (w *World) isOutsideObjects(pointer any) bool {
	switch pointer.(type) {
	case *World, *Scene:
		return true
	}
	return w.holding(pointer) != nil
}
