// Package loadrules says what a Satisfactory world holds, and what it would lose in another build or without a mod.
package loadrules

import (
	"cmp"
	"maps"
	"strconv"
	"strings"
	"sync"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/format/engine"
	"github.com/compatcheck/compatcheck/schema"
)

// Engine returns the hooks for Satisfactory, given a way into its files.
func Engine(unpack unpacker) engine.Engine {
	return engine.Engine{
		Summary: unpack.summary, Unpacked: unpack.unpacked, Text: text, Diff: diff, Scan: scan, History: history,
		GapRules: []finding.Rule{finding.SchemaClassUnseen},
		Stamp:    stamp, Infer: describe, NeedsRealSave: true, Align: align, Varies: varies,
	}
}

func diff(old, now engine.Side) (engine.Comparison, error) {
	return engine.Comparison{Changes: compare(takeCensus(old.Values()...), takeCensus(now.Values()...), old.Label)}, nil
}

// history judges every version against the last, since a player may skip those between.
func history(versions []engine.Side) ([]schema.Change, error) {
	if len(versions) < 2 || len(versions[len(versions)-1].Saves) == 0 {
		return nil, nil
	}
	var changes []schema.Change
	now := takeCensus(versions[len(versions)-1].Values()...)
	for _, old := range versions[:len(versions)-1] {
		changes = append(changes, compare(takeCensus(old.Values()...), now, old.Label)...)
	}
	return changes, nil
}

func scan(save engine.Save, current engine.Side) (engine.Judgement, error) {
	old := takeCensus(save.Value)
	j := engine.Judgement{Version: strconv.Itoa(old.saveVersion), Status: finding.StatusLoads}
	if len(current.Saves) == 0 {
		j.Detail = "reads whole; " + old.needs()
		return j, nil
	}
	c := &comparison{old: old, now: today.censusOf(current), label: j.Version}
	c.compareVersions()
	c.compareMods()
	var missing, doubtful []string
	for _, change := range c.changes {
		mod := strings.TrimPrefix(change.Path, "/mods/")
		switch change.Level {
		case schema.Harmless:
			continue
		case schema.Risky:
			doubtful = append(doubtful, mod)
		case schema.Breaking:
			missing = append(missing, mod)
		}
		j.Changes = append(j.Changes, change)
	}
	switch {
	case old.saveVersion > c.now.saveVersion:
		j.Status, j.Detail = finding.StatusRefused, "newer than save version "+strconv.Itoa(c.now.saveVersion)
	case missing != nil:
		j.Status, j.Detail = finding.StatusLosesData, "needs "+some(missing)
	case doubtful != nil:
		j.Detail = "may need " + some(doubtful)
	}
	return j, nil
}

func (c *census) needs() string {
	used := maps.Clone(c.mods)
	maps.DeleteFunc(used, func(_ string, f *footprint) bool { return f.size() == 0 })
	return "needs " + cmp.Or(some(largestFirst(used, (*footprint).size)), "no mod")
}

// today spares a scan from counting the current saves again for each of the others.
var today lastCensus

type lastCensus struct {
	sync.Mutex
	first  *engine.Save
	census *census
}

func (l *lastCensus) censusOf(side engine.Side) *census {
	l.Lock()
	defer l.Unlock()
	if l.first != &side.Saves[0] {
		l.first, l.census = &side.Saves[0], takeCensus(side.Values()...)
	}
	return l.census
}
