package savekit

import (
	"errors"
	"fmt"
	"slices"

	"github.com/compatcheck/compatcheck/savekit/internal/jsontree"
)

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
	a := application{World: w, text: entry}
	for stage, run := range []func() error{
		func() (err error) { a.target, err = find(); return err },
		func() error { return w.Guards.Text(entry) },
		a.parse,
		func() error { return w.Guards.GUID(a.entry, a.target.guid) },
		func() error { return w.Guards.Pairs(a.entry) },
		a.forceType,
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
	target      *record
	text        string
	entry, data map[string]any
}

func (a *application) parse() (err error) {
	a.entry, err = a.Guards.Parse(a.text)
	return err
}

func (a *application) forceType() (err error) {
	a.data, err = a.Guards.Type(a.entry, a.target.class.name)
	return err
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
