package serve

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/base/suggest"
	"github.com/compatcheck/compatcheck/internal/target"
)

// The optional abilities of a served game.
var _ interface {
	target.Adviser
	target.Connection
} = (*Target)(nil)

// HowToAdd names the adapter's hooks, which are called as a Go game's fields are.
func (t *Target) HowToAdd(hooks string, ops ...target.Op) string {
	if slices.Contains(ops, target.OpSaveToDisk) {
		return "" // the protocol has no way to fill a disk
	}
	hooks = strings.NewReplacer("Live.", "", "Game.", "").Replace(hooks)
	if !t.Abilities().Can(target.OpStart) {
		hooks = "Start, Load and Save, with " + hooks
	}
	return "it needs the adapter to give " + hooks
}

// HowToRefuse is the same as for a command.
func (*Target) HowToRefuse() string { return target.CommandAdviser{}.HowToRefuse() }

// Transport names what the game is spoken to over.
func (t *Target) Transport() string {
	_, transport := t.Offers()
	return transport
}

// Doubts names the verbs that the adapter offers and is never asked for.
func (t *Target) Doubts() (doubts []string) {
	standAlone := []string{"resave", "write", string(target.OpStart), string(target.OpLoad), string(target.OpSave)}
	offered, _ := t.Offers()
	for _, verb := range offered {
		switch {
		case !slices.Contains(Verbs(), verb):
			doubts = append(doubts, fmt.Sprintf("The adapter offers %q, which this compatcheck does not know%s", verb, cmp.Or(suggest.Hint(verb, Verbs()), ".")))
		case !slices.Contains(standAlone, verb) && !t.Abilities().Can(target.Op(verb)):
			doubts = append(doubts, fmt.Sprintf("The adapter offers %q, which is used only with start, load and save.", verb))
		}
	}
	return doubts
}
