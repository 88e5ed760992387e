package savekit

import (
	"errors"
	"maps"
	"sync"

	"github.com/compatcheck/compatcheck/savekit/guard"
	"github.com/compatcheck/compatcheck/savekit/internal/jsontree"
	"github.com/compatcheck/compatcheck/savekit/internal/undo"
	"github.com/compatcheck/compatcheck/savekit/typename"
)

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
