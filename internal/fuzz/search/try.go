package search

import (
	"context"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/fuzz"
	"github.com/compatcheck/compatcheck/oracles"
)

// A Try is an input that has been made into a case.
type Try struct {
	fuzzer *Fuzzer
	made   *fuzzCase
}

// Prepare returns nil for an input that stands for no case.
func (z *Fuzzer) Prepare(ctx context.Context, scope Scope, in fuzz.Input) *Try {
	if c := z.caseOf(ctx, scope, in); c != nil {
		return &Try{z, c}
	}
	return nil
}

// An InProcess game runs where the engine counts coverage. Each call reports whether the game survived, and calls mark just before the game's part.
type InProcess interface {
	Resave(save formats.Save, mark func()) bool
	Carry(save formats.Save, mark func()) bool
	Apply(actions []oracles.Move, id, entry string, mark func()) bool
}

// Survives gives the case to the game alone, with no oracle.
func (t *Try) Survives(game InProcess, mark func()) bool {
	switch c := t.made; {
	case c.attempt.Object != "":
		return game.Apply(c.Moves, c.attempt.Object, c.attempt.Text, mark)
	case c.strategy == carriedEntry && !c.given.IsFolder():
		return game.Carry(c.given, mark)
	case c.strategy != carriedEntry && c.given != nil:
		return game.Resave(c.given, mark)
	}
	mark()
	return t.made.strategy == intactCase // else the game could not even write it
}

// Judge puts the case to its oracle. It returns the message of each error that no earlier case has shown, by its cause.
func (t *Try) Judge(ctx context.Context) (map[string]string, error) {
	fresh, err := t.fuzzer.try(ctx, t.made, 0)
	messages := map[string]string{}
	for _, f := range fresh {
		messages[f.Cause().Key()] = string(f.Rule) + ": " + f.Message
	}
	return messages, err
}
