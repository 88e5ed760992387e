package runner

import (
	"fmt"
	"slices"

	"github.com/leanovate/gopter"
	"github.com/leanovate/gopter/commands"
	"github.com/leanovate/gopter/gen"

	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/oracles"
)

type moves = []oracles.Move

// A moveCommand adds its move to the sequence that is the system under test. The model is the number of saves so far.
type moveCommand oracles.Move

func (c moveCommand) Run(sequence commands.SystemUnderTest) commands.Result {
	played := sequence.(*moves)
	*played = append(*played, oracles.Move(c))
	return nil
}

func (c moveCommand) NextState(saves commands.State) commands.State {
	if c.Op == target.OpSave || c.Op == target.OpSaveChanges {
		return saves.(int) + 1
	}
	return saves
}

func (c moveCommand) PreCondition(saves commands.State) bool {
	return c.Op != target.OpLoad || c.Which < saves.(int)
}

func (moveCommand) PostCondition(commands.State, commands.Result) *gopter.PropResult {
	return &gopter.PropResult{Status: gopter.PropTrue}
}

func (c moveCommand) String() string { return fmt.Sprint(oracles.Move(c)) }

// genMove favours a few targets and small amounts, so that moves meet each other.
func genMove(abilities target.Abilities) gopter.Gen {
	return func(p *gopter.GenParameters) *gopter.GenResult {
		upTo := func(limits ...int) int { return p.Rng.Intn(limits[p.Rng.Intn(len(limits))]) }
		m := moveCommand{Op: target.OpSave}
		switch roll := p.Rng.Intn(20); {
		case roll < 13 && len(abilities.Actions) > 0:
			m = moveCommand{Op: target.OpAct, Name: abilities.Actions[p.Rng.Intn(len(abilities.Actions))], Which: upTo(2, 6, 64), Amount: upTo(4, 16, 1000)}
		case roll >= 18:
			m = moveCommand{Op: target.OpLoad, Which: upTo(1, 3)}
		case roll < 17 && abilities.Can(target.OpSaveChanges):
			m.Op = target.OpSaveChanges
		}
		return gopter.NewGenResult(commands.Command(m), gopter.NoShrinker)
	}
}

// moves returns a sequence that depends only on the seed and the index. It is drawn
// whole before it is played, so that one request carries it and a finding can keep it.
func (r *run) moves(index int) moves { return drawMoves(r.game.Target.Abilities(), r.Seed, index) }

func drawMoves(abilities target.Abilities, seed int64, index int) (sequence moves) {
	const longest, spread = 24, 1_000_003
	parameters := gopter.DefaultGenParameters().CloneWithSeed(seed*spread + int64(index))
	parameters.MaxSize = 2 + index%(longest-1)
	move := genMove(abilities)
	commands.Prop(&commands.ProtoCommands{
		NewSystemUnderTestFunc: func(commands.State) commands.SystemUnderTest { return &sequence },
		InitialStateGen:        gen.Const(0),
		GenCommandFunc:         func(commands.State) gopter.Gen { return move },
	})(parameters)
	return sequence
}

// shortest returns the shortest and plainest moves that still fail.
func shortest(sequence moves, budget int, fails func(moves) bool) moves {
	for improved := true; improved && budget > 0; {
		improved = false
		next := gen.SliceShrinker(simplerMoves)(sequence)
		for candidate, ok := next(); ok && !improved && budget > 0; candidate, ok = next() {
			budget--
			if fails(candidate.(moves)) {
				sequence, improved = candidate.(moves), true
			}
		}
	}
	if len(sequence) > 0 && fails(nil) {
		return nil
	}
	return sequence
}

func simplerMoves(value any) gopter.Shrink {
	m := value.(oracles.Move)
	var simpler moves
	for _, n := range []int{0, 1, 2} {
		if n < m.Amount {
			simpler = append(simpler, oracles.Move{Op: m.Op, Name: m.Name, Which: m.Which, Amount: n})
		}
		if n < m.Which {
			simpler = append(simpler, oracles.Move{Op: m.Op, Name: m.Name, Which: n, Amount: m.Amount})
		}
	}
	return func() (any, bool) {
		if len(simpler) == 0 {
			return nil, false
		}
		first := simpler[0]
		simpler = slices.Delete(simpler, 0, 1)
		return first, true
	}
}
