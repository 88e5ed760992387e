package play

import (
	"fmt"
	"slices"

	"github.com/leanovate/gopter"
	"github.com/leanovate/gopter/commands"
	"github.com/leanovate/gopter/gen"

	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/oracles"
)

// Play is a state machine for gopter/commands. Its model counts moves and saves, so that only a save that exists is loaded.
// Its system is a game behind a pipe: the moves queue up, and a last command sends them as one request and has the oracle judge.
type (
	model  struct{ moves, saves int }
	system struct {
		queued Moves
		fails  func(Moves) bool
	}
	move  oracles.Move
	judge struct{}
)

func (m move) Run(s commands.SystemUnderTest) commands.Result {
	game := s.(*system)
	game.queued = append(game.queued, oracles.Move(m))
	return nil
}

func (m move) NextState(state commands.State) commands.State {
	next := state.(model)
	next.moves++
	if m.Op == target.OpSave || m.Op == target.OpSaveChanges {
		next.saves++
	}
	return next
}

func (m move) PreCondition(state commands.State) bool {
	return m.Op != target.OpLoad || m.Which < state.(model).saves
}

func (move) PostCondition(commands.State, commands.Result) *gopter.PropResult {
	return gopter.NewPropResult(true, "")
}
func (m move) String() string { return fmt.Sprint(oracles.Move(m)) }

func (judge) Run(s commands.SystemUnderTest) commands.Result {
	game := s.(*system)
	return game.fails(game.queued)
}

func (judge) NextState(state commands.State) commands.State { return state }
func (judge) PreCondition(commands.State) bool              { return true }
func (judge) String() string                                { return "judge" }

func (judge) PostCondition(_ commands.State, failed commands.Result) *gopter.PropResult {
	return gopter.NewPropResult(!failed.(bool), "")
}

// drive has gopter play so many moves, and shrink them for as long as they fail.
func drive(parameters *gopter.GenParameters, length int, next func(model) gopter.Gen, fails func(Moves) bool) {
	parameters.MaxSize = length + 1
	commands.Prop(&commands.ProtoCommands{
		NewSystemUnderTestFunc: func(commands.State) commands.SystemUnderTest { return &system{fails: fails} },
		InitialStateGen:        gen.Const(model{}),
		GenCommandFunc: func(state commands.State) gopter.Gen {
			if state.(model).moves == length {
				return only(judge{}, gopter.NoShrinker)
			}
			return next(state.(model))
		},
	})(parameters)
}

func only(c commands.Command, shrinker gopter.Shrinker) gopter.Gen {
	return func(*gopter.GenParameters) *gopter.GenResult { return gopter.NewGenResult(c, shrinker) }
}

// Draw returns a sequence that depends only on the seed and the index. It is drawn
// whole before it is played, so that any worker can take it and a finding can keep it.
func Draw(a target.Abilities, seed int64, index int) (sequence Moves) {
	const longest, spread = 24, 1_000_003
	parameters := gopter.DefaultGenParameters().CloneWithSeed(seed*spread + int64(index))
	drive(parameters, 2+index%(longest-1), func(model) gopter.Gen { return anyMove(a) }, func(drawn Moves) bool {
		sequence = drawn
		return false
	})
	return sequence
}

// anyMove favours a few targets and small amounts, so that moves meet each other.
func anyMove(a target.Abilities) gopter.Gen {
	return func(p *gopter.GenParameters) *gopter.GenResult {
		upTo := func(limits ...int) int { return p.Rng.Intn(limits[p.Rng.Intn(len(limits))]) }
		m := SaveInFull
		switch roll := p.Rng.Intn(20); {
		case roll < 13 && len(a.Actions) > 0:
			m = act(a.Actions[p.Rng.Intn(len(a.Actions))], upTo(2, 6, 64), upTo(4, 16, 1000))
		case roll >= 18:
			m = oracles.Move{Op: target.OpLoad, Which: upTo(1, 3)}
		case roll < 17 && a.Can(target.OpSaveChanges):
			m = SaveChanges
		}
		return gopter.NewGenResult(move(m), simplerMoves)
	}
}

// Shorten returns the shortest and plainest moves that still fail, of a sequence that does. It asks at most budget times.
func Shorten(sequence Moves, budget int, fails func(Moves) bool) Moves {
	best := sequence
	replayed := func(m model) gopter.Gen { return only(move(sequence[m.moves]), simplerMoves) }
	drive(gopter.DefaultGenParameters(), len(sequence), replayed, func(candidate Moves) bool {
		if slices.Equal(candidate, best) {
			return true
		}
		budget--
		if budget < 0 || !fails(candidate) {
			return false
		}
		best = candidate
		return true
	})
	return best
}

func simplerMoves(value any) gopter.Shrink {
	m := value.(move)
	var simpler []move
	for _, n := range []int{0, 1, 2} {
		if n < m.Amount {
			simpler = append(simpler, move{Op: m.Op, Name: m.Name, Which: m.Which, Amount: n})
		}
		if n < m.Which {
			simpler = append(simpler, move{Op: m.Op, Name: m.Name, Which: n, Amount: m.Amount})
		}
	}
	return func() (any, bool) {
		if len(simpler) == 0 {
			return nil, false
		}
		first := simpler[0]
		simpler = simpler[1:]
		return first, true
	}
}
