package oracles_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/oracles"
)

var (
	saveInFull  = oracles.Move{Op: target.OpSave}
	saveChanges = oracles.Move{Op: target.OpSaveChanges}
	// loadEarlier loads the save before the latest.
	loadEarlier = oracles.Move{Op: target.OpLoad, Which: 1}

	openedTwice = worldIn(oracles.Incremental, act("open", 1), saveChanges, act("open", 2))
	// The door's counter reaches the same number twice, with another value.
	wentBack  = worldIn(oracles.Incremental, act("open", 1), saveInFull, act("open", 5), saveChanges, loadEarlier, act("open", 2))
	fromASave = scenario[*world]{worldGame, oracles.Incremental, oracles.Case{Version: "1", Save: saveOf("{Actors: [{ID: chest, Value: 4}]}")}}
	modes     = worldIn(oracles.ChangeDetection, act("open", 1), act("drop", 2))
)

var _ = register(
	openedTwice.catches(finding.IncrementalUnsignalled, "/actions/open", after(target.OpAct, func(w *world, _ *target.Result) { w.find("door").Revision-- })),
	wentBack.catches(finding.IncrementalStaleAfterLoad, "", instead(target.OpLoad, func(w *world, s target.Step) target.Result {
		kept := w.kept
		r := w.do(s)
		w.kept = kept
		return r
	})),
	fromASave.catches(finding.IncrementalStale, "", instead(target.OpSaveChanges, func(w *world, _ target.Step) target.Result { return w.write(nil) })),

	modes.catches(finding.IncrementalSkipped, "/modes/always", after(target.OpSaveChanges, func(_ *world, r *target.Result) {
		r.Events = slices.DeleteFunc(r.Events, func(e target.Event) bool { return e.Subject == "player" })
	})),
	modes.catches(finding.IncrementalMarkIgnored, "/modes/manual", ignores[*world](target.OpMark)),
	modes.catches(finding.IncrementalCleanWalked, "/modes/revision", before(target.OpSaveChanges, func(w *world, _ *target.Step) { clear(w.kept) })),
	modes.catches(finding.IncrementalNoWarning, "/modes/revision", silences[*world](target.OpSaveChanges, target.PhaseLog)),

	openedTwice.catches(finding.Incremental.Rule(finding.Crash), "/save-changes", ends[*world](target.OpSaveChanges, crash)),
	modes.catches(finding.Incremental.Rule(finding.Hang), "/mark", ends[*world](target.OpMark, hang)),
)

func TestALoadThatNoSaveComesBeforeIsNotBlamed(t *testing.T) {
	s := worldIn(oracles.Incremental, loadEarlier)
	p := s.catches(finding.IncrementalStale, "", refuses[*world](target.OpSaveChanges))
	assert.Equal(t, []string{name(p.rule, finding.Error, p.path)}, named(p.fires(t)))
}
