package bugs

import (
	"github.com/compatcheck/compatcheck/internal/demo/game"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/target/gotarget/worker"
)

const boltsInSave = "/Globals/dungeon/Data/doors/*/bolts"

func init() {
	add("constants have meanings", Bug{
		Name: "constant-inserted", Rule: finding.SchemaUnbumped, Path: boltsInSave,
		Mistake: "A door can now be ajar, which moves each constant after it, and the version is still 6.",
		declare: func(g *worker.Game) { g.Constants = game.BoltsAre("Open", "Ajar", "Latched", "Bolted", "Barred") },
	}, Bug{
		Name: "constant-reused", Rule: finding.SchemaConstantRenamed, Path: boltsInSave,
		Mistake: "Doors are no longer barred, and the number for that now means that one is broken.",
		declare: func(g *worker.Game) { g.Constants = game.BoltsAre("Open", "Latched", "Bolted", "Broken") },
	})
	add("one object loads as one", Bug{
		Name: "shared-trap-copied", Rule: "roundtrip/unshared", Path: "/Spawned/*/Data/Trap",
		Mistake: "Two chests hang on one trap, and a load gives each its own.",
		declare: func(g *worker.Game) { g.Examples = []func() any{func() any { return sharingATrap(g.Start()) }} },
	})
}

func sharingATrap(live worker.Live) game.View {
	live.Actions["hide-chest"](0, 0)
	live.Actions["hide-chest"](0, 0)
	view, trap := live.State().(game.View), &game.TrapState{Charge: 4}
	for i := range view.Spawned {
		view.Spawned[i].GUID += "-wired"
		view.Spawned[i].Data.Trap, view.Spawned[i].Data.KeyIn = trap, nil
	}
	return view
}
