package worker

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/internal/target/gotarget/protocol"
	"github.com/compatcheck/compatcheck/internal/target/gotypes"
	"github.com/compatcheck/compatcheck/schema"
)

func (s *server) saveState(request *protocol.Message) *protocol.Message {
	state, err := s.model.ToGo(request.Value)
	if err != nil {
		return &protocol.Message{Kind: protocol.Refused, Text: "the game's types cannot read this state: " + err.Error()}
	}
	if request.Kind == protocol.AskSave {
		s.send(&protocol.Message{Kind: protocol.Saving})
	}
	hides := s.model.Hides(state)
	reply := s.save(request, s.asGameType(state))
	reply.Value = schema.Bool(hides)
	return reply
}

// saveAndLoad spares a round trip that goes well a second request, and the way back for its state.
func (s *server) saveAndLoad(request *protocol.Message) *protocol.Message {
	written := s.saveState(request)
	if failure := s.guard.checkMemory(); failure != nil || written.Kind != protocol.Done {
		return cmp.Or(failure, written)
	}
	written.Kind = protocol.Saved
	s.send(written)
	request.Save = written.Save
	s.guard.begin(request)
	loaded, failure := s.loadState(request)
	if failure != nil {
		return failure
	}
	reply := &protocol.Message{Kind: protocol.Done}
	if state := s.model.FromGo(reflect.ValueOf(loaded)); !state.Equal(request.Value) {
		reply.Value = state
	}
	return reply
}

func (s *server) asGameType(pointer reflect.Value) any {
	if s.game.Type.Kind() == reflect.Pointer {
		return pointer.Convert(s.game.Type).Interface()
	}
	return pointer.Elem().Interface()
}

func (s *server) resave(request *protocol.Message) *protocol.Message {
	if request.Kind == protocol.AskResaveAfter {
		if state, err := s.load(request, request.Before); err == nil {
			s.save(request, state)
		}
	}
	state, failure := s.loadState(request)
	if failure != nil {
		return failure
	}
	s.send(&protocol.Message{Kind: protocol.Saving, Value: s.model.FromGo(reflect.ValueOf(state))})
	return s.save(request, state)
}

func (s *server) loadState(request *protocol.Message) (state any, failure *protocol.Message) {
	built := s.game.Canary.count()
	state, err := s.load(request, request.Save)
	built = s.game.Canary.count() - built
	if built > 0 {
		s.send(&protocol.Message{Kind: protocol.Stepped, Data: protocol.Encode(target.Result{Canaries: built})})
	}
	if failure := s.guard.checkMemory(); failure != nil {
		return nil, failure
	}
	if err != nil {
		return nil, notLoaded(err)
	}
	return state, nil
}

// notLoaded is the reply for an error from Load.
func notLoaded(err error) *protocol.Message {
	if errors.Is(err, ErrRecovered) {
		return &protocol.Message{Kind: protocol.Recovered, Text: err.Error()}
	}
	return &protocol.Message{Kind: protocol.Refused, Text: err.Error()}
}

func (s *server) load(request *protocol.Message, save formats.Save) (state any, err error) {
	if request.InJSON {
		if save, err = s.convertFiles(save, "Game.Encode", s.game.Encode); err != nil {
			return nil, err
		}
	}
	return s.game.Read(save)
}

func (s *server) save(request *protocol.Message, state any) *protocol.Message {
	save, err := s.game.Write(state)
	if err == nil && request.InJSON {
		save, err = s.convertFiles(save, "Game.Decode", s.game.Decode)
	}
	if err != nil {
		return &protocol.Message{Kind: protocol.Refused, Text: err.Error()}
	}
	return &protocol.Message{Kind: protocol.Done, Save: save}
}

// convertFiles converts the only file of a save, or those of a folder that have no format of their own.
func (s *server) convertFiles(save formats.Save, name string, convert func([]byte) ([]byte, error)) (_ formats.Save, err error) {
	save = slices.Clone(save)
	for i, file := range save.Files() {
		f := gotypes.FieldOfFile(s.model.Schema.Root, file.Name)
		hasUsualFormat := f != nil && f.Format == "" && !gotypes.HoldsBytes(f)
		if file.Name != "" && !hasUsualFormat {
			continue
		}
		if save[i].Data, err = convert(file.Data); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	return save, nil
}
