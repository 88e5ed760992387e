package render

import (
	"fmt"
	"slices"

	"github.com/compatcheck/compatcheck/internal/finding"
)

// A comparison says what differs from the baseline, a sentence for each difference.
type comparison struct {
	Worse  []string `json:"worse"`
	Better []string `json:"better"`
	// Other holds what is neither, or cannot be told.
	Other []string `json:"other"`
}

func (r *Report) compare() *comparison {
	c := &comparison{}
	for _, k := range r.Kinds {
		r.compareVersions(c, k)
	}
	for _, k := range r.baseline.Kinds {
		if gone := those(k.Rows, func(v *row) bool { return r.row(v.Kind, v.Label) == nil }); len(gone) > 0 {
			c.Worse = append(c.Worse, k.savesFrom(gone)+": no longer listed.")
		}
	}
	r.compareFindings(c)
	return c
}

func (r *Report) compareVersions(c *comparison, k *kind) {
	steps := grouped(k.Rows, func(v *row) [2]string {
		if before := r.baseline.row(v.Kind, v.Label); before != nil {
			return [2]string{string(before.Status), string(v.Status)}
		}
		return [2]string{"", string(v.Status)}
	})
	for _, step := range steps {
		before, now := step.key[0], step.key[1]
		if before == now {
			continue
		}
		list, what := c.listFor(before, now), fmt.Sprintf("went from %s to %s", before, now)
		if r.isIncomplete() && list == &c.Better {
			list, what = &c.Other, what+" in the part that ran"
		}
		if before == "" {
			what = "new, " + now
		}
		*list = append(*list, k.savesFrom(step.items)+": "+what+".")
	}
}

// listFor takes a player's side: saves that loaded and are now given up, or no longer tested, are worse off.
func (c *comparison) listFor(before, now string) *[]string {
	const best, worst = 0, 3
	was, is := slices.Index(statuses, before), slices.Index(statuses, now)
	wasJudged, isJudged := best <= was && was <= worst, is <= worst
	switch {
	case wasJudged && isJudged && is < was, before == unsupported && now == loads:
		return &c.Better
	case isJudged && is > best && before != unsupported, before == loads:
		return &c.Worse
	}
	return &c.Other
}

// An identity is what stays of a finding from one release to the next. Its id does not: that
// holds the newest version which shows it, and a loss in today's saves is tomorrow's in old ones.
type identity struct {
	kind, path string
	rule       finding.Rule
}

func identify(e *entry, path string) identity {
	if family := e.Family(); family == "roundtrip" || family == "forward" {
		return identity{e.Kind, string("save" + e.Rule[len(family):]), finding.Rule(path)}
	}
	return identity{e.Kind, string(e.Rule), finding.Rule(path)}
}

// statesByIdentity gives each finding's gravest state.
func (r *Report) statesByIdentity() map[identity]state {
	all := map[identity]state{}
	for _, e := range slices.Backward(r.Entries) {
		for _, path := range append([]string{e.Path}, e.AlsoPaths...) {
			all[identify(e, path)] = e.State
		}
	}
	return all
}

func (r *Report) compareFindings(c *comparison) {
	before, now := r.baseline.statesByIdentity(), r.statesByIdentity()
	for _, e := range r.Entries {
		was, found := before[identify(e, e.Path)]
		e.New = !found
		switch {
		case e.New && e.State != isNote:
			c.Worse = append(c.Worse, fmt.Sprintf("New (%s): %s.", e.State, e.Title()))
		case found && was != e.State && now[identify(e, e.Path)] == e.State:
			c.Other = append(c.Other, fmt.Sprintf("Was %s, now %s: %s.", was, e.State, e.Title()))
		}
	}
	for _, e := range r.baseline.Entries {
		switch _, found := now[identify(e, e.Path)]; {
		case found || e.State == isNote:
		case r.lookedFor(e):
			c.Better = append(c.Better, fmt.Sprintf("No longer found: %s.", e.Title()))
		default:
			c.Other = append(c.Other, fmt.Sprintf("Not checked this time: %s.", e.Title()))
		}
	}
}

// lookedFor keeps a check that did not run, or a version that was given up, from passing for a fix.
func (r *Report) lookedFor(e *entry) bool {
	family, v := e.Family(), r.row(e.Kind, e.Version)
	switch {
	case r.isIncomplete():
		return false
	case e.Version != "" && (v == nil || (v.Status == unsupported && e.Rule != finding.ForwardNotRefused)):
		return false
	case family == "schema":
		return r.readHistory()
	case v != nil && (family == "roundtrip" || family == "forward"):
		return v.Checks["roundtrip"]+v.Checks["forward"] > 0 && v.Status != refused && v.Status != crashes && !v.isUncompared()
	}
	return slices.ContainsFunc(r.Rows(), func(v *row) bool { return v.Kind == e.Kind && v.Checks[string(family)] > 0 })
}
