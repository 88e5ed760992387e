package runner

import (
	"context"
	"regexp"
	"slices"

	"github.com/compatcheck/compatcheck/oracles"
)

// explainFatal finds why the game failed a case outright, and reports whether later cases can do without that cause.
func (r *run) explainFatal(ctx context.Context, v *version, s *source, h hearing) (avoidable bool, err error) {
	const mostCauses = 8
	tally := r.tallies[v]
	f, _ := h.fatal()
	switch _, known := tally.tolerated[wording(f)]; {
	case r.failsWhenLarge != nil && h.size() > largeSave/2 && !isHang(f):
		f.Path = r.failsWhenLarge.Path
		r.addLead(&lead{Finding: f.Finding, sightings: []sighting{h.sighting(f)}, shrunk: true})
		return false, nil
	case !r.isShrinkable(h.trial):
		r.record(h)
		return false, nil
	case h.Save != nil && r.avoiding(v, s, h.trial, true).Save == nil:
		return true, nil // a stored save is tried as it is first, and this one has a known cause in it
	case known:
		r.tolerate(v, f)
		return false, nil
	case len(tally.causes) == mostCauses:
		r.skip("all", v.Label, "the search stopped after %d crashes, hangs and refusals; mend those first", mostCauses)
		tally.stopped = true
		return false, nil
	}
	found, triggers, err := r.diagnose(ctx, s, h)
	if err != nil {
		return false, err
	}
	r.addLead(found)
	repeats := len(slices.DeleteFunc(slices.Clone(tally.causes), func(l *lead) bool { return l.Path != found.Path }))
	tally.causes = append(tally.causes, found)
	switch {
	case found == r.failsWhenLarge || found.Severity != oracles.Error || found.best().file != "":
	case len(triggers) == 0 || repeats > 1:
		r.tolerate(v, f)
	case repeats == 1:
		tally.avoided = append(tally.avoided, triggers[0].Widened())
		return true, nil
	default:
		tally.avoided = append(tally.avoided, triggers[0])
		return true, nil
	}
	return false, nil
}

var exhaustion = regexp.MustCompile(`(?i)stack ?overflow|out ?of ?memory`)

// takesLong reports whether the game failed by using up its time, stack or memory.
func takesLong(f oracles.Failure) bool { return isHang(f) || exhaustion.MatchString(f.Message) }

var particulars = regexp.MustCompile(`[0-9]+|"[^"]*"|'[^']*'`)

// wording is what the game said of a failure, less the values that it quotes.
func wording(f oracles.Failure) string { return particulars.ReplaceAllString(f.Message, "") }

// tolerate lets a version's run go on past a known failure, until that has cost too much.
func (r *run) tolerate(v *version, f oracles.Failure) {
	const mostFailures, mostLongOnes = 24, 2
	tally := r.tallies[v]
	if tally.tolerated == nil {
		tally.tolerated = map[string]int{}
	}
	tally.tolerated[wording(f)]++
	if count := tally.tolerated[wording(f)]; count < mostLongOnes || count < mostFailures && !takesLong(f) {
		return
	}
	tally.stopped = true
	if last := tally.causes[len(tally.causes)-1]; tally.loaded > 0 || last.Path != "" {
		r.skip("all", v.Label, "the search stopped early, as the same failure kept coming; mend that first")
	} else {
		last.Message = "No save of this version loads, not even the simplest. " + last.Message
		last.Fix = "check that the target handles this version and writes its save where it is asked to, and that `format`, the stamp and the schema match the game's saves"
	}
}

func (r *run) isShrinkable(t trial) bool {
	v := r.version(t.Version)
	return r.sources[v] != nil && t.Value.Exists() && (t.Save == nil || v.Schema.Validate(t.Value) == nil)
}
