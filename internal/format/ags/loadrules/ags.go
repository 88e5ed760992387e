// Package loadrules gives the verdicts of the Adventure Game Studio engine on saves
// and projects, and finds the changes that it accepts but restores wrongly.
package loadrules

import (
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

// today returns what stands for a build: its project, or else the save of its newest engine.
func today(side engine.Side) (*game, loader, error) {
	games, err := readAll(side)
	if err != nil {
		return nil, loader{}, err
	}
	if len(games) == 0 {
		return nil, loader{}, fmt.Errorf("%s has no Game.agf and no AGS save to stand for the game", side.Label)
	}
	now := projectAmong(games)
	if now == nil {
		now = slices.MaxFunc(games, func(a, b *game) int { return a.format - b.format })
	}
	l, err := loaderFor(now, side.Engine)
	return now, l, err
}

func projectAmong(games []*game) *game {
	if i := slices.IndexFunc(games, func(g *game) bool { return g.project != nil }); i >= 0 {
		return games[i]
	}
	return nil
}

func diff(oldSide, nowSide engine.Side) (engine.Comparison, error) {
	now, l, err := today(nowSide)
	if err != nil {
		return engine.Comparison{}, err
	}
	olds, err := readAll(oldSide)
	worst, changes := judgeAll(olds, now, l)
	return engine.Comparison{Verdict: worst.String(), Changes: merged(changes, oldSide.Label)}, err
}

// judgeAll names the file in each message if there are several.
func judgeAll(olds []*game, now *game, l loader) (worst verdict, changes []schema.Change) {
	for _, old := range olds {
		t := judge(old, now, l)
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
	now, l, err := today(versions[len(versions)-1])
	if err != nil {
		return nil, err
	}
	games := make([][]*game, len(versions))
	for i, side := range versions {
		if games[i], err = readAll(side); err != nil {
			return nil, err
		}
	}
	var all []schema.Change
	for i, side := range versions {
		_, changes := judgeAll(slices.DeleteFunc(slices.Clone(games[i]), func(g *game) bool { return g.path == now.path }), now, l)
		reuse := &comparison{old: projectAmong(games[i]), now: now}
		for j := i + 1; j < len(versions) && reuse.old != nil && now.project != nil; j++ {
			if between := projectAmong(games[j]); between != nil {
				reuse.findReuse(between.project, versions[j].Label)
			}
		}
		all = append(all, merged(append(changes, reuse.changes...), side.Label)...)
	}
	return all, nil
}
