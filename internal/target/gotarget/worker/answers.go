package worker

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"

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
	intro.Converts = s.game.Decode != nil
	if intro.Converts {
		intro.Format = "" // the study sees only JSON
	} else if s.game.Marshal != nil {
		intro.Marshal = new(gotypes.RulesOf(s.game.Marshal))
	}
	data, err := json.Marshal(intro)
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
	if encodedRules == s.rules {
		return nil
	}
	var rules gotypes.Rules
	if err := json.Unmarshal([]byte(encodedRules), &rules); err != nil {
		return err
	}
	model, err := gotypes.Describe(gotypes.Source{Type: s.game.Type, Types: s.game.Types, Generators: s.game.Generators}, rules)
	if err == nil {
		s.rules, s.model = encodedRules, model
	}
	return err
}

func (s *server) describe() (*protocol.Message, error) {
	samples, err := s.model.Samples()
	if err != nil {
		return nil, err
	}
	var byName []schema.Member
	for name, values := range samples {
		byName = append(byName, schema.Member{Key: name, Value: schema.List(values...)})
	}
	data, err := json.Marshal(protocol.Description{
		Schema: string(s.model.Schema.Marshal()), Stamps: s.model.Stamps, Notes: s.model.Notes,
		Positions: s.model.Positions(), GobNames: gotypes.GobNames(s.game.Types), Identities: s.game.Identities,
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
	data, err := s.game.Marshal(rebuilt)
	return &protocol.Message{Kind: protocol.Done, Data: data}, err
}

func (s *server) compare(states []schema.Value) (*protocol.Message, error) {
	a, errA := s.model.ToGo(states[0])
	b, errB := s.model.ToGo(states[1])
	return &protocol.Message{Kind: protocol.Done, Value: schema.Bool(errA == nil && errB == nil && s.same(a, b))}, nil
}

func (s *server) same(a, b reflect.Value) bool {
	return gotypes.Equal(s.asGameType(a), s.asGameType(b), s.game.Options)
}

func (s *server) losses(state schema.Value) (*protocol.Message, error) {
	cycle := gotypes.Cycle{Reload: func(live reflect.Value) (reflect.Value, error) {
		save, err := s.game.Write(s.asGameType(live))
		if err != nil {
			return reflect.Value{}, err
		}
		loaded, err := s.game.Read(save)
		return reflect.ValueOf(loaded), err
	}}
	if len(s.game.Options) > 0 {
		cycle.Same = s.same
	}
	data, err := json.Marshal(s.model.Losses(state, cycle))
	return &protocol.Message{Kind: protocol.Done, Data: data}, err
}

func (s *server) convert(request *protocol.Message) (*protocol.Message, error) {
	convert := s.game.Encode
	if request.Kind == protocol.AskDecode {
		convert = s.game.Decode
	}
	if convert == nil {
		return nil, errors.New("this version was frozen with it, and the game no longer gives it")
	}
	data, err := convert(request.Data)
	return &protocol.Message{Kind: protocol.Done, Data: data}, err
}
