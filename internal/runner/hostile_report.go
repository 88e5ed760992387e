package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/compatcheck/compatcheck/internal/damage/hostile"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/schema"
)

// report makes leads of the strikes that failed. Of each cause only the first is shrunk and confirmed, as only that is shown.
func (s *siege) report(ctx context.Context) error {
	const mostShrunk = 12
	failed := slices.DeleteFunc(slices.Clone(s.strikes), func(k *strike) bool { return k.result.failure == nil || s.isKnown(*k.result.failure) })
	slices.SortStableFunc(failed, func(a, b *strike) int {
		return cmp.Or(s.indexOf(b.victim.version.Label)-s.indexOf(a.victim.version.Label), strings.Count(a.Pattern, "/")-strings.Count(b.Pattern, "/"))
	})
	causes := s.byCause(failed)
	firsts := make([]*lead, len(causes))
	_, err := inParallel(ctx, s.Jobs, len(causes), func(i int) (err error) {
		firsts[i], err = s.leadOf(ctx, causes[i][0], i < mostShrunk)
		return err
	})
	for i, group := range causes {
		if firsts[i] == nil {
			firsts[i] = group[0].lead()
		}
		s.addGroup(firsts[i], group)
	}
	return err
}

// lead returns a strike's failure as it was seen.
func (k *strike) lead() *lead {
	return &lead{Finding: k.result.failure.Finding, sightings: []sighting{*k.result.failure}, shrunk: true, id: k.id()}
}

// isKnown reports whether a valid save has already crashed the game in the same place.
func (s *siege) isKnown(seen sighting) bool {
	_, reason, _ := strings.Cut(seen.Message, seen.Detail.Get("what").Text())
	return slices.ContainsFunc(s.leads, func(l *lead) bool {
		known := l.best()
		switch {
		case faultName(known.Rule) != faultName(seen.Rule):
			return false
		case known.Rule == finding.RoundTripFileChanged:
			return !s.excuses.acceptsLead(l)
		case !known.Fatal:
			return false
		case known.Output == seen.Output && seen.Output != "":
			return true
		}
		// A hang or a bare exit code could have any cause, so one that is accepted stands for no other.
		return !s.excuses.acceptsLead(l) && (isHang(seen.Failure) || strings.HasSuffix(known.Message, reason))
	})
}

const crashesOnAll = "crashes on all"

func (s *siege) byCause(failed []*strike) [][]*strike {
	uncaught := s.catchesNothing()
	var groups [][]*strike
	for _, k := range failed {
		f := k.result.failure
		if uncaught && f.Rule == finding.HostileCrash {
			f.CauseName = crashesOnAll
		}
		i := slices.IndexFunc(groups, func(g []*strike) bool {
			return g[0].result.failure.Rule == f.Rule && g[0].result.failure.CauseName == f.CauseName
		})
		if i < 0 {
			i, groups = len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], k)
	}
	for i, group := range groups {
		if aimed := slices.DeleteFunc(slices.Clone(group), (*strike).isBlind); len(aimed) > 0 {
			groups[i] = aimed
		}
	}
	return groups
}

// isBlind reports whether what a strike hit is a matter of chance, so that another says more of the same cause.
func (k *strike) isBlind() bool {
	return k.Blind
}

// catchesNothing reports whether a crash is the game's usual answer to damage, which one handler would mend.
func (s *siege) catchesNothing() bool {
	const fewest = 4
	crashes, refusals, onEmpty := 0, 0, false
	for _, k := range s.strikes {
		switch f := k.result.failure; {
		case f != nil && f.Rule == finding.HostileCrash:
			crashes, onEmpty = crashes+1, onEmpty || k.Breach == hostile.Empty
		case f == nil && k.result.fits && !k.result.accepted:
			refusals++
		}
	}
	return crashes >= fewest && (crashes > 3*refusals || (onEmpty && 2*crashes > refusals))
}

func (s *siege) addGroup(first *lead, group []*strike) {
	cause := group[0].result.failure.CauseName
	first.sightings[0].CauseName = cause
	if cause == crashesOnAll {
		first.Message = fmt.Sprintf("The game crashes on %d damaged saves of many kinds, where it should refuse them. %s", len(group), first.Message)
		first.Fix = "catch what the loader throws, and exit with a code that `target.refusal` lists"
		if s.goGame != nil {
			first.Fix = "return an error from Load, in place of a panic"
		}
	}
	first.id = group[0].id()
	leads := []*lead{first}
	for _, k := range group[1:] {
		l := k.lead()
		l.confirmed = first.confirmed
		leads = append(leads, l)
	}
	// A known cause is still the same where a new field shows it, but not on damage that the game used to stand.
	known := slices.IndexFunc(leads, func(l *lead) bool { return len(s.excuses.entriesFor(l)) > 0 })
	for i, l := range leads {
		if known >= 0 && len(s.excuses.entriesFor(l)) == 0 && !s.excuses.wasTried(l.id) {
			l.sameCauseAs = leads[known]
		}
		if i == 0 || first.confirmed || (s.excuses.acceptsLead(first) && !s.excuses.acceptsLead(l)) {
			s.addLead(l)
		}
	}
}

func (s *siege) leadOf(ctx context.Context, k *strike, shrink bool) (*lead, error) {
	if shrink {
		small, err := s.shrinkStrike(ctx, k)
		if err != nil {
			return nil, err
		}
		// If the small one does not repeat, the first is confirmed with all other leads.
		if small, repeats, err := s.again(ctx, small); repeats || err != nil {
			return &lead{Finding: small.Finding, sightings: []sighting{small}, confirmed: true, shrunk: true}, err
		}
	}
	return k.lead(), nil
}

// shrinkStrike looks for the smallest valid save that, damaged in the same way, fails in the same way.
func (s *siege) shrinkStrike(ctx context.Context, k *strike) (sighting, error) {
	const mostValues, costOfSlow = 400, 8
	best, v := *k.result.failure, k.victim.version
	if s.sources[v] == nil || !k.victim.Value.Exists() || best.Failure.Case != nil || k.victim.Save.Size() > largeSave {
		return best, nil
	}
	budget := s.shrinkBudget() / 4
	var failure error
	s.Progress(fmt.Sprintf("version %s: shrinking %s %s", v.Label, best.Rule, best.Path))
	s.sources[v].Minimize(k.victim.Value, mostValues, func(value schema.Value) bool {
		if budget <= 0 || failure != nil {
			return false
		}
		t, applies := s.sameStrike(ctx, k, value)
		if !applies {
			return false
		}
		t.Thorough = best.Thorough
		seen, fails, err := s.stillFails(ctx, t, best)
		budget--
		if fails {
			best = seen
		}
		if k.Large || (fails && isCostly(best.Failure)) {
			budget -= s.shrinkBudget() / 2 / costOfSlow
		}
		failure = err
		return fails
	})
	return best, failure
}

// sameStrike returns the trial of a strike's attack on another value, if that has a place for it.
func (s *siege) sameStrike(ctx context.Context, k *strike, value schema.Value) (trial, bool) {
	smaller := *k.victim
	smaller.Subject = s.writtenSubject(ctx, smaller.version, value)
	if smaller.Save == nil {
		return trial{}, false
	}
	list := smaller.FieldAttacks
	if k.Edit == nil {
		list = smaller.FileAttacks
	}
	for _, a := range list() {
		if a.Name == k.Name && a.Pattern == k.Pattern && a.Demand == k.Demand {
			save, err := a.Make()
			return s.charged(&smaller, a, save), !errors.Is(err, hostile.ErrDoesNotFit)
		}
	}
	return trial{}, false
}

// stillFails does not wait out a hang. The result is confirmed in full.
func (s *siege) stillFails(ctx context.Context, t trial, like sighting) (sighting, bool, error) {
	brief := ctx
	if isHang(like.Failure) {
		var cancel context.CancelFunc
		brief, cancel = context.WithTimeout(ctx, max(3*time.Duration(s.slowest.Load()), 300*time.Millisecond))
		defer cancel()
	}
	h, err := s.hear(brief, t)
	if brief.Err() != nil && ctx.Err() == nil {
		like.trial, like.input = t, t.Save
		return like, true, nil
	}
	seen, fails := s.shows(h, like.Failure)
	return seen, fails && (seen.CauseName == like.CauseName || like.CauseName == crashesOnAll), err
}
