package savekit

import (
	"errors"
	"fmt"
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
