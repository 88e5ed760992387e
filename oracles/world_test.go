package oracles_test

import (
	"slices"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/oracles"
)

var playedWorld = worldIn(oracles.World, act("open", 3), act("mine", 0), act("drop", 4), act("light", 5), act("shoot", 6), act("hover", 1))

var _ = register(
	playedWorld.catches(finding.WorldNotSaved, "/objects/spawned", afterLoad(func(w *world) { w.remove("chest") })),
	playedWorld.catches(finding.WorldLost, "/objects/placed", afterLoad(func(w *world) { w.find("door").Value = 0 })),
	playedWorld.catches(finding.WorldRemovedReturns, "/objects/placed", before(target.OpSave, func(w *world, _ *target.Step) { w.removed = nil })),
	playedWorld.catches(finding.WorldDuplicated, "/objects/placed", afterLoad(func(w *world) { w.actors = append(w.actors, *w.find("door")) })),
	playedWorld.catches(finding.WorldDuplicated, "/objects/spawned", afterLoad(func(w *world) { w.actors = append(w.actors, actor{ID: "starter kit"}) })),

	playedWorld.catches(finding.WorldWronglySaved, "/objects/spawned", alsoSaves("spark")),
	playedWorld.catches(finding.WorldTransient, "/objects/placed", instead(target.OpSave, func(w *world, _ target.Step) target.Result {
		actors := w.toSave()
		actors[0].Glow = w.find("door").Glow
		return w.write(actors)
	})),
	worldIn(oracles.World).catches(finding.WorldUntouchedSaved, "/objects/placed", alsoSaves("rock")),

	playedWorld.catches(finding.WorldLoadOrder, "/phases/begin-play", after(target.OpLoad, func(_ *world, r *target.Result) {
		last := len(r.Events) - 1
		r.Events = slices.Concat(r.Events[:1], r.Events[last:], r.Events[1:last])
	})),
	playedWorld.catches(finding.WorldLoadOrder, "/phases/begin-play", after(target.OpLoad, func(_ *world, r *target.Result) {
		r.Events = append(r.Events, events("door", target.PhaseBeginPlay)...)
	})),
	playedWorld.catches(finding.WorldHooks, "/phases/post-load", silences[*world](target.OpLoad, target.PhasePostLoad)),
	playedWorld.catches(finding.WorldHooks, "/phases/pre-save", silences[*world](target.OpSave, target.PhasePreSave)),

	playedWorld.catches(finding.WorldModNamespace, "/objects/spawned", afterLoad(func(w *world) {
		if w.disabledMod != "" {
			w.remove("chest")
		}
	})),
	playedWorld.catches(finding.WorldModLossUnreported, "/objects/spawned", after(target.OpLoad, func(_ *world, r *target.Result) { r.Losses = nil })),

	playedWorld.catches(finding.WorldRefused, "", refuses[*world](target.OpLoad)),
	playedWorld.catches(finding.World.Rule(finding.Crash), "/act/open", ends[*world](target.OpAct, crash)),
	playedWorld.catches(finding.World.Rule(finding.Hang), "/load", ends[*world](target.OpLoad, hang)),
)

func afterLoad(change func(*world)) mistake[*world] {
	return after(target.OpLoad, func(w *world, _ *target.Result) { change(w) })
}

func alsoSaves(id string) mistake[*world] {
	return instead(target.OpSave, func(w *world, _ target.Step) target.Result { return w.write(append(w.toSave(), *w.find(id))) })
}
