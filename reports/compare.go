package reports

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

func (d *document) compare() *comparison {
	c := &comparison{}
	for _, k := range d.Kinds {
		d.compareVersions(c, k)
	}
	for _, k := range d.baseline.Kinds {
		if gone := those(k.Rows, func(v *row) bool { return d.row(v.Kind, v.Label) == nil }); len(gone) > 0 {
			c.Worse = append(c.Worse, k.savesFrom(gone)+": no longer listed.")
		}
	}
	d.compareFindings(c)
	return c
}

func (d *document) compareVersions(c *comparison, k *kind) {
	steps := grouped(k.Rows, func(v *row) [2]finding.Status {
		if before := d.baseline.row(v.Kind, v.Label); before != nil {
			return [2]finding.Status{before.Status, v.Status}
		}
		return [2]finding.Status{"", v.Status}
	})
	for _, step := range steps {
		before, now := step.key[0], step.key[1]
		if before == now {
			continue
		}
		list, what := c.listFor(before, now), fmt.Sprintf("went from %s to %s", before, now)
		if d.isIncomplete() && list == &c.Better {
			list, what = &c.Other, what+" in the part that ran"
		}
		if before == "" {
			what = "new, " + string(now)
		}
		*list = append(*list, k.savesFrom(step.items)+": "+what+".")
	}
}

// listFor takes a player's side: saves that loaded and are now given up, or no longer tested, are worse off.
func (c *comparison) listFor(before, now finding.Status) *[]string {
	improved := slices.Contains(tested, now) && isBroken(before) && now.Worse(before) == before
	supportedAgain := before == finding.StatusUnsupported && now == finding.StatusLoads
	switch {
	case improved || supportedAgain:
		return &c.Better
	case before == finding.StatusLoads, isBroken(now) && before != finding.StatusUnsupported:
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
	if e.Family() == finding.RoundTrip {
		return identity{e.Kind, path, finding.Forward.Rule(e.Rule.Fault())}
	}
	return identity{e.Kind, path, e.Rule}
}

// statesByIdentity gives each finding's gravest state.
func (d *document) statesByIdentity() map[identity]state {
	all := map[identity]state{}
	for _, e := range slices.Backward(d.Entries) {
		for _, path := range append([]string{e.Path}, e.AlsoPaths...) {
			all[identify(e, path)] = e.State
		}
	}
	return all
}

func (d *document) compareFindings(c *comparison) {
	before, now := d.baseline.statesByIdentity(), d.statesByIdentity()
	for _, e := range d.Entries {
		was, found := before[identify(e, e.Path)]
		e.New = !found
		switch {
		case e.New && e.State != isNote:
			c.Worse = append(c.Worse, fmt.Sprintf("New (%s): %s.", e.State, e.Title()))
		case found && was != e.State && now[identify(e, e.Path)] == e.State:
			c.Other = append(c.Other, fmt.Sprintf("Was %s, now %s: %s.", was, e.State, e.Title()))
		}
	}
	for _, e := range d.baseline.Entries {
		switch _, found := now[identify(e, e.Path)]; {
		case found || e.State == isNote:
		case d.lookedFor(e):
			c.Better = append(c.Better, fmt.Sprintf("No longer found: %s.", e.Title()))
		default:
			c.Other = append(c.Other, fmt.Sprintf("Not checked this time: %s.", e.Title()))
		}
	}
}

// lookedFor keeps a check that did not run, or a version that was given up, from passing for a fix.
func (d *document) lookedFor(e *entry) bool {
	family, v := e.Family(), d.row(e.Kind, e.Version)
	switch {
	case d.isIncomplete():
		return false
	case e.Version != "" && v == nil:
		return false
	case e.Version != "" && v.Status == finding.StatusUnsupported && e.Rule != finding.ForwardNotRefused:
		return false
	case family == finding.Schema:
		return d.readHistory()
	case v != nil && (family == finding.RoundTrip || family == finding.Forward):
		loaded := v.Status != finding.StatusRefused && v.Status != finding.StatusCrashes
		return v.hasGateCases() && loaded && !v.isUncompared()
	}
	return slices.ContainsFunc(d.Rows(), func(v *row) bool { return v.Kind == e.Kind && v.Checks[family] > 0 })
}
