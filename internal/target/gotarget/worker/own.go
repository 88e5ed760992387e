package worker

import (
	"encoding/json"
	"errors"
	"maps"
	"reflect"
	"slices"
	"strconv"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/internal/target/gotarget/protocol"
	"github.com/compatcheck/compatcheck/internal/target/gotypes"
)

// ownStates returns what makes each of the game's own states: its examples, a new game, and one in which every action has been played.
func (g Game) ownStates() []func() (any, error) {
	var makers []func() (any, error)
	for _, example := range g.Examples {
		makers = append(makers, func() (any, error) { return example(), nil })
	}
	for _, rounds := range []int{0, 3} {
		if g.Start != nil {
			makers = append(makers, func() (any, error) { return g.stateAfter(rounds) })
		}
	}
	return makers
}

func (g Game) stateAfter(rounds int) (state any, err error) {
	defer func() {
		if recover() != nil {
			err = errors.New("the game crashes in play") // which the play family reports
		}
	}()
	live := g.Start()
	for round := range rounds {
		for _, name := range slices.Sorted(maps.Keys(live.Actions)) {
			live.Actions[name](round, round+1)
		}
	}
	return g.stateOf(live)
}

// stateOf loads the save of a running game that does not show its state.
func (g Game) stateOf(live Live) (any, error) {
	if live.State != nil {
		return live.State(), nil
	}
	save, err := live.write()
	if err != nil {
		return nil, err
	}
	return g.Read(save)
}

// stateFor returns a pointer to the state that a request is about: one of the game's own, or one that is built from its value.
func (s *server) stateFor(request *protocol.Message) (reflect.Value, error) {
	if request.Text == "" {
		if s.setup.Own.Wired && !s.hasDonors {
			s.model.UseDonors(s.usableStates(s.setup))
			s.hasDonors = true
		}
		return s.model.ToGo(request.Value)
	}
	own, _ := strconv.Atoi(request.Text)
	state, err := s.ownState(own, request.Save)
	if err != nil {
		return state, errors.Join(gotypes.ErrImpossible, err)
	}
	return state, nil
}

func (s *server) ownState(own int, save formats.Save) (reflect.Value, error) {
	makers := s.game.ownStates()
	maker := func() (any, error) { return s.game.Read(save) }
	if own != target.OwnLoaded {
		if own > len(makers) {
			return reflect.Value{}, errors.New("the Game has fewer examples")
		}
		maker = makers[own-1]
	}
	state, err := maker()
	pointer := s.asPointer(state)
	if err == nil && pointer.IsNil() {
		err = errors.New("the state is nil")
	}
	return pointer, err
}

// asPointer is the reverse of asGameType.
func (s *server) asPointer(state any) reflect.Value {
	x := reflect.New(s.game.Type).Elem()
	if state != nil {
		x.Set(reflect.ValueOf(state))
	}
	if x.Kind() == reflect.Pointer {
		return x.Convert(reflect.PointerTo(x.Type().Elem()))
	}
	return x.Addr()
}

// usableStates makes the states that the study has seen the game save.
func (s *server) usableStates(setup protocol.Setup) (states []reflect.Value) {
	for _, usable := range setup.Usable {
		if state, err := s.ownState(usable.Own, usable.Save); err == nil {
			states = append(states, state)
		}
	}
	return append(states, s.model.DrawnStates()...)
}

func (s *server) links() (*protocol.Message, error) {
	return done(json.Marshal(s.model.LinksIn(s.usableStates(s.setup))))
}

// losses judges a state of the game's own as it is, and gives any other made-up values in its hidden fields.
func (s *server) losses(request *protocol.Message) (*protocol.Message, error) {
	cycle := gotypes.Cycle{Reload: func(live reflect.Value) (reflect.Value, error) {
		save, err := s.game.Write(s.asGameType(live))
		if err != nil {
			return reflect.Value{}, err
		}
		loaded, err := s.game.Read(save)
		return s.asPointer(loaded), err
	}}
	if len(s.game.Options) > 0 {
		cycle.Same = s.same
	}
	var lost []target.Unsaved
	state, err := s.stateFor(request)
	switch {
	case err != nil:
	case request.Text != "":
		lost = s.model.Compare(state, cycle, s.setup.SavesOnly)
	default:
		lost = append(s.model.Splits(state, cycle), s.model.Losses(request.Value, cycle)...)
	}
	return done(json.Marshal(lost))
}
