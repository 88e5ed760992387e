package loadrules

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/format/engine"
	"github.com/compatcheck/compatcheck/schema"
)

// Engine holds the hooks for the format "ags".
var Engine = engine.Engine{
	Summary: summary, Unpacked: unpacked, Text: text, Diff: diff, Scan: scan, History: history,
	GapRules:    []finding.Rule{ruleNotCompared},
	ProjectFile: projectFile, IsStored: isStored, IsSave: isSave, Companions: companions,
	NoSchema: true, NeedsRealSave: true,
}

const projectFile = "Game.agf"

func isStored(name string) bool {
	return strings.EqualFold(name, projectFile) || strings.HasPrefix(strings.ToLower(name), "agssave.")
}

func companions(file engine.Save) []string {
	g, err := read(file)
	if err != nil {
		return nil
	}
	return g.scripts.Paths
}

func readAll(side engine.Side) ([]*game, error) {
	games := make([]*game, len(side.Saves))
	for i, file := range side.Saves {
		var err error
		if games[i], err = read(file); err != nil {
			return nil, err
		}
	}
	return games, nil
}

// A build is what stands for today's game, with the engine that loads into it.
type build struct {
	*game
	loader loader
	err    error
}

// today takes a side's project, or else the save of its newest engine.
func today(side engine.Side) build {
	games, err := readAll(side)
	if err != nil {
		return build{err: err}
	}
	if len(games) == 0 {
		return build{err: fmt.Errorf("%s has no Game.agf and no AGS save to stand for the game", side.Label)}
	}
	newest := slices.MaxFunc(games, func(a, b *game) int { return a.format - b.format })
	now := build{game: cmp.Or(projectAmong(games), newest)}
	now.loader, now.err = loaderFor(now.game, side.Engine)
	return now
}

func projectAmong(games []*game) *game {
	if i := slices.IndexFunc(games, func(g *game) bool { return g.project != nil }); i >= 0 {
		return games[i]
	}
	return nil
}

func diff(oldSide, nowSide engine.Side) (engine.Comparison, error) {
	now := today(nowSide)
	if now.err != nil {
		return engine.Comparison{}, now.err
	}
	olds, err := readAll(oldSide)
	worst, changes := judgeAll(olds, now)
	return engine.Comparison{Verdict: worst.String(), Changes: merged(changes, oldSide.Label)}, err
}

// judgeAll names the file in each message if there are several.
func judgeAll(olds []*game, now build) (worst verdict, changes []schema.Change) {
	for _, old := range olds {
		t := judge(old, now.game, now.loader)
		worst = max(worst, t.verdict)
		for _, c := range t.changes {
			if len(olds) > 1 && old.project == nil {
				c.Message = filepath.Base(old.path) + ": " + c.Message
			}
			changes = append(changes, c)
		}
	}
	return worst, changes
}

// merged keeps the gravest change of each rule and path, and gives them their version.
func merged(changes []schema.Change, version string) []schema.Change {
	var kept []schema.Change
	index := map[[2]string]int{}
	for _, c := range changes {
		key := [2]string{string(c.Rule), c.Path}
		c.Version = version
		if i, seen := index[key]; !seen {
			index[key], kept = len(kept), append(kept, c)
		} else if c.Level > kept[i].Level {
			kept[i] = c
		}
	}
	return kept
}

// history judges every version against the last, since a player may skip those between.
func history(versions []engine.Side) ([]schema.Change, error) {
	if len(versions) == 0 {
		return nil, nil
	}
	now := today(versions[len(versions)-1])
	if now.err != nil {
		return nil, now.err
	}
	games := make([][]*game, len(versions))
	for i, side := range versions {
		var err error
		if games[i], err = readAll(side); err != nil {
			return nil, err
		}
	}
	var all []schema.Change
	for i, side := range versions {
		_, changes := judgeAll(slices.DeleteFunc(slices.Clone(games[i]), func(g *game) bool { return g.path == now.path }), now)
		reuse := &comparison{old: projectAmong(games[i]), now: now.game}
		for j := i + 1; j < len(versions) && reuse.old != nil && now.project != nil; j++ {
			if between := projectAmong(games[j]); between != nil {
				reuse.findReuse(between.project, versions[j].Label)
			}
		}
		all = append(all, merged(append(changes, reuse.changes...), side.Label)...)
	}
	return all, nil
}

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
	now := scanned.Of(current, today)
	if now.err != nil {
		return engine.Judgement{}, now.err
	}
	return judge(old, now.game, now.loader).judgement(), nil
}

var scanned engine.Memo[build]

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
