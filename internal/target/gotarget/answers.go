package gotarget

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"

	"github.com/google/go-cmp/cmp"

	"github.com/compatcheck/compatcheck/internal/target/gotypes"
	"github.com/compatcheck/compatcheck/schema"
)

// An introduction is what a worker knows of its game without calling Save or Load.
type introduction struct {
	Version    string
	Format     string
	HasOptions bool
	Folder     bool
	Converts   bool           // it has Decode and Encode
	Marshal    *gotypes.Rules // nil if the game has no generic encoder
}

// A portrait is the game's type as one encoder's rules see it.
type portrait struct {
	Schema     string
	Stamps     []string
	Notes      []string
	Positions  map[string]schema.Position
	GobNames   map[string]string
	Identities schema.Identities
}

func (s *server) introduce() (*message, error) {
	folder, err := s.game.checkFunctions()
	if err != nil {
		return nil, err
	}
	intro := introduction{Version: labelOf(s.game.Version), Format: s.game.Format, Folder: folder, HasOptions: len(s.game.Options) > 0}
	intro.Converts = s.game.Decode != nil
	if intro.Converts {
		intro.Format = "" // the study sees only JSON
	} else if s.game.Marshal != nil {
		intro.Marshal = new(gotypes.RulesOf(s.game.Marshal))
	}
	data, err := json.Marshal(intro)
	return &message{kind: done, data: data}, err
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

func (s *server) describe() (*message, error) {
	samples, err := s.model.Samples()
	if err != nil {
		return nil, err
	}
	var byName []schema.Member
	for name, values := range samples {
		byName = append(byName, schema.Member{Key: name, Value: schema.List(values...)})
	}
	data, err := json.Marshal(portrait{
		Schema: string(s.model.Schema.Marshal()), Stamps: s.model.Stamps, Notes: s.model.Notes,
		Positions: s.model.Positions(), GobNames: gotypes.GobNames(s.game.Types), Identities: s.game.Identities,
	})
	return &message{kind: done, data: data, value: schema.Object(byName...)}, err
}

func (s *server) marshal(request *message) (*message, error) {
	if s.game.Marshal == nil {
		return nil, errors.New("this version was frozen with Game.Marshal, which the game no longer gives")
	}
	if s.rebuilders[request.text] == nil {
		frozen, err := schema.Parse("schema", []byte(request.text))
		if err != nil {
			return nil, err
		}
		s.rebuilders[request.text] = gotypes.NewRebuilder(frozen.Root)
	}
	rebuilt, err := s.rebuilders[request.text].Build(request.value)
	if err != nil {
		return nil, err
	}
	data, err := s.game.Marshal(rebuilt)
	return &message{kind: done, data: data}, err
}

func (s *server) compare(states []schema.Value) (*message, error) {
	a, errA := s.model.ToGo(states[0])
	b, errB := s.model.ToGo(states[1])
	return &message{kind: done, value: schema.Bool(errA == nil && errB == nil && s.same(a, b))}, nil
}

func (s *server) same(a, b reflect.Value) bool {
	everyField := cmp.Exporter(func(reflect.Type) bool { return true })
	return cmp.Equal(s.asGameType(a), s.asGameType(b), everyField, cmp.Options(s.game.Options))
}
