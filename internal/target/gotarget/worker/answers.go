package worker

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/internal/target/gotarget/protocol"
	"github.com/compatcheck/compatcheck/internal/target/gotypes"
	"github.com/compatcheck/compatcheck/schema"
)

func (s *server) introduce() (*protocol.Message, error) {
	folder, err := s.game.checkFunctions()
	if err != nil {
		return nil, err
	}
	intro := protocol.Introduction{Version: labelOf(s.game.Version), Format: s.game.Format, Folder: folder, HasOptions: len(s.game.Options) > 0}
	intro.OwnStates, intro.Examples, intro.IsPrivate = len(s.game.ownStates()), len(s.game.Examples), gotypes.IsPrivate(s.game.Type)
	intro.DrawsStates = s.game.Generators[s.game.Type] != nil || (s.game.Type.Kind() == reflect.Pointer && s.game.Generators[s.game.Type.Elem()] != nil)
	intro.Converts = s.game.Decode != nil
	if intro.Converts {
		intro.Format = "" // the study sees only JSON
	} else if s.game.Marshal != nil {
		intro.Marshal = new(gotypes.RulesOf(s.game.Marshal))
	}
	return done(json.Marshal(intro))
}

// done is the reply that holds data.
func done(data []byte, err error) (*protocol.Message, error) {
	return &protocol.Message{Kind: protocol.Done, Data: data}, err
}

// labelOf spells a number as one even if its type has a String method, since the stamp holds the number.
func labelOf(version any) string {
	switch x := reflect.ValueOf(version); {
	case version == nil:
		return ""
	case x.CanInt():
		return fmt.Sprint(x.Int())
	case x.CanUint():
		return fmt.Sprint(x.Uint())
	}
	return fmt.Sprint(version)
}

// follow makes the model of the game's type under the rules, unless it is already so.
func (s *server) follow(encodedRules string) error {
	if encodedRules == "" || encodedRules == s.rules {
		return nil
	}
	var setup protocol.Setup
	if err := json.Unmarshal([]byte(encodedRules), &setup); err != nil {
		return err
	}
	model, err := gotypes.Describe(s.game.source(setup.Own), setup.Rules)
	if err != nil {
		return err
	}
	s.rules, s.setup, s.model, s.hasDonors = encodedRules, setup, model, false
	return nil
}

func (s *server) describe(allowance time.Duration) (*protocol.Message, error) {
	source := s.game.source(s.setup.Own)
	source.Constants = s.game.Constants
	model, err := gotypes.Describe(source, s.setup.Rules)
	if err != nil {
		return nil, err
	}
	samples, err := model.Samples(allowance, s.drawn)
	if err != nil {
		return nil, err
	}
	var byName []schema.Member
	for name, values := range samples {
		byName = append(byName, schema.Member{Key: name, Value: schema.List(values...)})
	}
	data, err := json.Marshal(protocol.Description{
		Schema: string(model.Schema.Marshal()), ShowsLinks: model.ShowsLinks(), Stamps: model.Stamps, Notes: model.Notes,
		Positions: model.Positions(), GobNames: gotypes.GobNames(s.game.Types), Identities: s.game.Identities,
	})
	return &protocol.Message{Kind: protocol.Done, Data: data, Value: schema.Object(byName...)}, err
}

func (s *server) marshal(request *protocol.Message) (*protocol.Message, error) {
	if s.game.Marshal == nil {
		return nil, errors.New("this version was frozen with Game.Marshal, which the game no longer gives")
	}
	if s.rebuilders[request.Text] == nil {
		frozen, err := schema.Parse("schema", []byte(request.Text))
		if err != nil {
			return nil, err
		}
		s.rebuilders[request.Text] = gotypes.NewRebuilder(frozen.Root)
	}
	rebuilt, err := s.rebuilders[request.Text].Build(request.Value)
	if err != nil {
		return nil, err
	}
	return done(s.game.Marshal(rebuilt))
}

func (s *server) compare(states []schema.Value) (*protocol.Message, error) {
	a, errA := s.model.ToGo(states[0])
	b, errB := s.model.ToGo(states[1])
	return &protocol.Message{Kind: protocol.Done, Value: schema.Bool(errA == nil && errB == nil && s.same(a, b))}, nil
}

func (s *server) same(a, b reflect.Value) bool {
	return gotypes.Equal(s.asGameType(a), s.asGameType(b), s.game.Options)
}

func convertWith(convert func([]byte) ([]byte, error), data []byte) (*protocol.Message, error) {
	if convert == nil {
		return nil, errors.New("this version was frozen with it, and the game no longer gives it")
	}
	return done(convert(data))
}

func (s *server) saveState(request *protocol.Message) *protocol.Message {
	state, err := s.stateFor(request)
	switch {
	case errors.Is(err, gotypes.ErrImpossible):
		return &protocol.Message{Kind: protocol.Impossible, Text: err.Error()}
	case err != nil:
		return &protocol.Message{Kind: protocol.Refused, Text: "the game's types cannot read this state: " + err.Error()}
	}
	isOwn := request.Text != ""
	if s.model.HasLinks() || isOwn {
		request.Value = s.model.FromGo(state)
		s.send(&protocol.Message{Kind: protocol.Saving, Value: request.Value})
	} else if request.Kind == protocol.AskSave {
		s.send(&protocol.Message{Kind: protocol.Saving})
	}
	hides := isOwn || s.model.HasLinks() || s.model.Hides(state)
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
	switch {
	case errors.Is(err, ErrRecovered):
		return nil, &protocol.Message{Kind: protocol.Recovered, Text: err.Error()}
	case err != nil:
		return nil, &protocol.Message{Kind: protocol.Refused, Text: err.Error()}
	}
	return state, nil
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
