package oracles_test

import (
	"fmt"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/oracles"
)

var (
	old     = oracles.Case{Version: "1", Value: oldHero}
	forward = heroIn(oracles.Forward, old)
	// retiresVersion1 is no mistake: it is what a game does once its oldest version is 2.
	retiresVersion1 = before(target.OpLoad, func(h *hero, _ *target.Step) { h.oldest = 2 })
)

var _ = register(ofEveryLoad(finding.Forward, forward)...)

var _ = register(
	forward.catches(finding.ForwardLost, "/health", loadsAs("/health", 100)),
	forward.catches(finding.ForwardDefault, "/mana", loadsAs("/mana", 0)),
	pair{finding.ForwardNotRefused, "/version", judged(oracles.Retired, heroGame(), old), judged(oracles.Retired, heroGame(retiresVersion1), old)},
	pair{finding.SchemaConversionFailed, "/time", inMilliseconds(3_000_000), inMilliseconds(3)},
)

// inMilliseconds loads a save that has so many seconds, which today are thousandths in 32 bits.
func inMilliseconds(seconds int32) check {
	loader := fake{run: func(target.Request) target.Outcome {
		return target.Outcome{Status: target.Loaded, Saved: saveOf(fmt.Sprintf("{time: %d}", seconds*1000))}
	}}
	g := described(loader, fields("time: int32"), fields("time: {type: int32, from: old.time * 1000}"))
	return judged(oracles.Forward, g, oracles.Case{Version: "1", Value: value(fmt.Sprintf("{time: %d}", seconds))})
}
