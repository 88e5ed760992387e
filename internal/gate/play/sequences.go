// Package play makes and shortens sequences of moves for a running game.
package play

import (
	"slices"

	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/oracles"
)

// Moves is what a player does, in order.
type Moves = []oracles.Move

// The moves that are no action.
var (
	SaveInFull  = oracles.Move{Op: target.OpSave}
	SaveChanges = oracles.Move{Op: target.OpSaveChanges}
	LoadLatest  = oracles.Move{Op: target.OpLoad}
)

func act(name string, which, amount int) oracles.Move {
	return oracles.Move{Op: target.OpAct, Name: name, Which: which, Amount: amount}
}

// EveryAction does each action once, and then goes on, which gives later moves something to act on.
func EveryAction(a target.Abilities, then ...oracles.Move) (sequence Moves) {
	for i, name := range a.Actions {
		sequence = append(sequence, act(name, i, i+1))
	}
	return append(sequence, then...)
}

// OthersThen does every other action before a move, which could hide what an earlier one of its kind has left for them.
func OthersThen(a target.Abilities, last oracles.Move) Moves {
	return append(slices.DeleteFunc(EveryAction(a), func(m oracles.Move) bool { return m.Name == last.Name }), last)
}

// Rounds does every action in each of some rounds. Each round has a target and an amount of its own.
func Rounds(a target.Abilities, first, count int) (sequence Moves) {
	const amounts = 5
	for round := first; round < first+count; round++ {
		for _, name := range a.Actions {
			if a.Can(target.OpAct) {
				sequence = append(sequence, act(name, round, 1+round%amounts))
			} else {
				sequence = append(sequence, act(name, 0, 1)) // a command is told only how many
			}
		}
	}
	return sequence
}

// AtLeast returns the fewest rounds that have so many moves.
func AtLeast(a target.Abilities, moves int) Moves {
	return Rounds(a, 0, (moves+len(a.Actions)-1)/len(a.Actions))
}

// OffBeat is a long play that ends within the period of any timer, as its rounds are a prime that is one short of most round numbers.
func OffBeat(a target.Abilities) Moves {
	const fewActions = 2
	if len(a.Actions) <= fewActions {
		return Rounds(a, 0, 139)
	}
	return Rounds(a, 0, 59)
}

// AFew is what a save has to survive once it is loaded.
func AFew(a target.Abilities) Moves { return AtLeast(a, 8) }

// Acts returns a sequence's actions alone.
func Acts(sequence Moves) Moves {
	return slices.DeleteFunc(sequence, func(m oracles.Move) bool { return m.Op != target.OpAct })
}

// ForEachAction makes a sequence of each action on each of its first few targets, up to three. It is given the action with two amounts.
func ForEachAction(a target.Abilities, targets int, sequence func(first, second oracles.Move) Moves) (all []Moves) {
	secondAmounts := []int{2, 0, 3}
	for which := range targets {
		for _, name := range a.Actions {
			all = append(all, sequence(act(name, which, 1), act(name, which, secondAmounts[which])))
		}
	}
	return all
}

// Actions returns the script of a sequence's actions alone.
func Actions(sequence Moves) (steps []target.Step) {
	for _, m := range sequence {
		if m.Op == target.OpAct {
			steps = append(steps, target.Step{Op: m.Op, Name: m.Name, Which: m.Which, Amount: m.Amount})
		}
	}
	return steps
}
