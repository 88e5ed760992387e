package loadrules

import (
	"fmt"
	"slices"
	"sync"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/format/engine"
	"github.com/compatcheck/compatcheck/schema"
)

func scan(file engine.Save, current engine.Side) (engine.Judgement, error) {
	old, err := read(file)
	if err != nil {
		return engine.Judgement{}, err
	}
	if old.isLegacySave() {
		return judge(old, old, loader{}).judgement(), nil
	}
	if len(current.Saves) == 0 {
		return engine.Judgement{Version: old.release, Status: finding.StatusUntested, Detail: "no Game.agf to judge it by; give one with --against"}, nil
	}
	now, l, err := scanned.today(current)
	if err != nil {
		return engine.Judgement{}, err
	}
	return judge(old, now, l).judgement(), nil
}

// scanned spares a scan from reading the project and its scripts again for every save.
var scanned lastSide

type lastSide struct {
	sync.Mutex
	first  *engine.Save
	named  string
	game   *game
	loader loader
}

func (s *lastSide) today(side engine.Side) (*game, loader, error) {
	s.Lock()
	defer s.Unlock()
	if s.first != &side.Saves[0] || s.named != side.Engine {
		now, l, err := today(side)
		if err != nil {
			return nil, l, err
		}
		s.first, s.named, s.game, s.loader = &side.Saves[0], side.Engine, now, l
	}
	return s.game, s.loader, nil
}

func (t *comparison) judgement() engine.Judgement {
	j := engine.Judgement{Version: t.old.release, Status: finding.StatusLoads, Verdict: t.verdict.String(), Changes: merged(t.changes, t.old.release)}
	breaking := slices.DeleteFunc(slices.Clone(j.Changes), func(c schema.Change) bool { return c.Level != schema.Breaking })
	switch {
	case t.verdict == refused || (t.verdict == needsValidator && !t.now.scripts.Validator):
		j.Status = finding.StatusRefused
	case len(breaking) > 0:
		j.Status = finding.StatusCrashes // on entering a room
	}
	// What rules a save out matters more than what a validator could let through.
	first := max(0, slices.IndexFunc(breaking, func(c schema.Change) bool { return c.Rule != ruleSaveHasFewer }))
	switch {
	case t.old.isLegacySave():
		j.Detail = "from before AGS 3.5"
	case len(breaking) > 1:
		j.Detail = fmt.Sprintf("%s %s and %d more", breaking[first].Rule, breaking[first].Path, len(breaking)-1)
	case len(breaking) == 1:
		j.Detail = string(breaking[0].Rule) + " " + breaking[0].Path
	}
	return j
}
