package oracles_test

import (
	"strings"

	"github.com/compatcheck/compatcheck/internal/damage/hostile"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/target"
	"github.com/compatcheck/compatcheck/oracles"
	"github.com/compatcheck/compatcheck/schema"
)

var (
	whole = todaysHero.String()

	empty     = damaged("", hostile.Mutation{Demand: hostile.MustRefuse, Breach: hostile.Empty})
	cutOff    = damaged(whole[:len(whole)/2], hostile.Mutation{Demand: hostile.MustRefuse, Breach: hostile.Truncated})
	tooLarge  = damaged(padded(heroSizeLimit+1), hostile.Mutation{Demand: hostile.MustRefuse, Breach: hostile.TooLarge})
	largest   = damaged(padded(heroSizeLimit), hostile.Mutation{Demand: hostile.MustLoad, Breach: hostile.TooLarge})
	tooDeep   = damaged(`{"junk":[[[[[[]]]]]],`+whole[1:], hostile.Mutation{Demand: hostile.MustRefuse, Breach: hostile.TooDeep})
	nullMana  = damaged(todaysHero.With("mana", schema.Null()).String(), hostile.Mutation{Demand: hostile.MustSurvive, Pattern: "/mana"})
	oddHealth = damaged(todaysHero.With("health", schema.Int(-1)).String(), hostile.Mutation{Demand: hostile.MustSurvive, Pattern: "/health"})

	inOldBuild = scenario[*hero]{besideAnother, oracles.OldBuild, oracles.Case{Version: "2", Value: todaysHero, Detail: value("{build: v1}")}}
)

var _ = register(
	empty.catches(finding.HostileEmpty, "", onRefusal(func(_ *hero, r *target.Result) { r.Refused = false })),
	cutOff.catches(finding.HostileTruncated, "", instead(target.OpLoad, func(h *hero, s target.Step) target.Result {
		r := h.do(s)
		r.Refused = s.Save.Size() == 0
		return r
	})),
	tooLarge.catches(finding.HostileSizeLimit, "", rewrites(strings.TrimSpace)),
	largest.catches(finding.HostileSizeLimit, "", rewrites(func(text string) string { return text + "\n" })),
	tooDeep.catches(finding.HostileDepthLimit, "", rewrites(replacing(`"junk":[[[[[[]]]]]],`, ""))),

	nullMana.catches(finding.HostileCrash, "/mana", onRefusal(func(*hero, *target.Result) { panic(crash) })),
	nullMana.catches(finding.HostileHang, "/mana", onRefusal(func(*hero, *target.Result) { panic(hang) })),
	nullMana.catches(finding.HostileMemory, "/mana", onRefusal(func(*hero, *target.Result) { panic(outOfMemory) })),
	nullMana.catches(finding.HostileCanary, "/mana", onRefusal(func(_ *hero, r *target.Result) { r.Canaries++ })),
	nullMana.catches(finding.HostileHalfLoaded, "/mana", onRefusal(func(h *hero, _ *target.Result) { h.set("/health", 40) })),

	oddHealth.catches(finding.HostileUnstable, "/health", refuses[*hero](target.OpSave)),
	oddHealth.catches(finding.HostileUnstable, "/health", after(target.OpLoad, func(h *hero, _ *target.Result) { h.add("/health", -1) })),

	heroIn(oracles.Newer, today).catches(finding.HostileNewerVersion, "/version", rewrites(replacing(`"version":3`, `"version":2`))),
	inOldBuild.catches(finding.HostileOldBuildLoses, "/builds/v1", loadsAs("/mana", 10)),
	inOldBuild.catches(finding.HostileOldBuildCrashes, "/builds/v1", ends[*hero](target.OpLoad, crash)),
	pair{finding.HostileFileChanged, "", withInput(finding.Hostile, target.InputChanged), withInput(finding.Hostile, target.InputKept)},
)

func padded(size int) string { return whole + strings.Repeat(" ", size-len(whole)) }

// damaged gives the hero's game a text in place of today's save.
func damaged(text string, m hostile.Mutation) scenario[*hero] {
	detail := hostile.Record{Mutation: m}.Value(hostile.Limits{Size: heroSizeLimit, Depth: heroDepthLimit})
	return heroIn(oracles.Hostile, oracles.Case{Version: "2", Save: file(text), Before: file(whole), Detail: detail, Thorough: true})
}
