package runner

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"

	"github.com/compatcheck/compatcheck/corpus"
	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/oracles"
	"github.com/compatcheck/compatcheck/schema"
)

// A caseID names a reference case: a stored save, a planned case or a damaged save. These come again in
// every run, so a baseline can tell a fault that has spread from one that is as it was.
type caseID = string

func idOf(parts ...string) caseID {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:4])
}

// asReference marks a trial as one that every run has. It gets its id only if there is a baseline to use it.
func (r *run) asReference(t trial) trial {
	t.isReference = true
	if !r.excuses.needsIDs() {
		return t
	}
	parts := []string{t.check, t.Version, strconv.FormatBool(t.Thorough)}
	for _, file := range t.Save {
		parts = append(parts, file.Name, strings.ReplaceAll(string(file.Data), "\r\n", "\n"))
	}
	if t.Save == nil {
		parts = append(parts, t.Value.String())
	}
	t.id = idOf(parts...)
	return t
}

// An entry is a known fault of this kind of save.
type entry struct {
	corpus.Known
	marks marks
	// seen means that this run has met it.
	seen bool
}

func setOf(ids string) map[caseID]bool {
	set := map[caseID]bool{}
	for id := range strings.FieldsSeq(ids) {
		set[id] = true
	}
	return set
}

func listOf(ids []caseID) string {
	return strings.Join(slices.Compact(slices.Sorted(slices.Values(ids))), " ")
}

// covers reports whether a failure is the fault that an entry records. Id is that of the case that showed it, if it has one.
func (s *sieve) covers(e *entry, f oracles.Failure, id caseID) bool {
	switch {
	case !s.isOfRuleAndVersion(e, f.Finding):
		return false
	case e.AnySave:
		return s.isSamePlace(e.Path, f.Path)
	case e.marks.has(id):
		// The value that a crash is blamed on may vary, and the save that shows it does not.
		return f.Fatal || (s.isSamePlace(e.Path, f.Path) && e.marks.allow(id, f.Extents))
	case s.triedBefore[id]:
		return false
	}
	return s.isSamePlace(e.Path, f.Path) && (e.Cause == "" || e.Cause == causeID(f))
}

var changedValueRules = []finding.Rule{finding.RoundTripLost, finding.RoundTripDrift, finding.RoundTripLeak, finding.RoundTripFlaky}

// isOfRuleAndVersion lets a fault in today's code stay known when the game gets a new version, and its saves become old ones.
func (s *sieve) isOfRuleAndVersion(e *entry, f finding.Finding) bool {
	family, name, _ := strings.Cut(string(e.Rule), "/")
	if family == "forward" || family == "schema" {
		return e.Rule == f.Rule && e.Version == f.Version
	}
	since := s.indexOf(e.Version)
	isSince := e.Version == f.Version || (since >= 0 && since < s.indexOf(f.Version))
	isItsFirstCycle := e.Rule == finding.RoundTripDrift && f.Rule == finding.RoundTripLost
	// Chance decides which cycle shows a value that does not come out the same each time.
	isAnyCycle := e.AnySave && slices.Contains(changedValueRules, e.Rule) && slices.Contains(changedValueRules, f.Rule)
	return isSince && (e.Rule == f.Rule || isItsFirstCycle || isAnyCycle || (family == "roundtrip" && string(f.Rule) == "forward/"+name))
}

// isSamePlace reports whether a path is a known one, or what the history has since renamed that to.
func (s *sieve) isSamePlace(known, path string) bool {
	if known == path || len(s.renames) == 0 {
		return known == path
	}
	return slices.EqualFunc(strings.Split(known, "/"), strings.Split(path, "/"), func(was, is string) bool {
		return was == is || s.renames[[2]string{was, is}]
	})
}

// allRenames pairs each name that a field has had with each of its later ones.
func (p *Project) allRenames() map[[2]string]bool {
	segment := func(name string) string { return schema.Join("", name)[1:] }
	renames := map[[2]string]bool{}
	for _, v := range p.versions {
		if v.Schema == nil {
			continue
		}
		for _, t := range v.Schema.Types() {
			for _, f := range t.Fields {
				if f.Was == "" {
					continue
				}
				for earlier := range renames {
					if earlier[1] == segment(f.Was) {
						renames[[2]string{earlier[0], segment(f.Name)}] = true
					}
				}
				renames[[2]string{segment(f.Was), segment(f.Name)}] = true
			}
		}
	}
	return renames
}

// hasGrown reports whether a lead is new only in that its case loses more than the baseline has.
// To shrink that case could leave the loss that is known.
func (s *sieve) hasGrown(l *lead) bool {
	return s != nil && slices.ContainsFunc(s.known, func(e *entry) bool {
		return !l.best().Fatal && e.marks.has(l.id) && s.isOfRuleAndVersion(e, l.Finding) && s.isSamePlace(e.Path, l.Path)
	})
}

// causeID tells apart the fatal failures of one path, and is "" for any other.
// Where a value is to blame, the game's words may hold it, so only the kind of error counts.
func causeID(f oracles.Failure) string {
	switch {
	case !f.Fatal:
		return ""
	case f.Path == "":
		return idOf(wording(f))
	}
	return idOf(errorKind(f))
}

// entryOf returns what the baseline is to hold for a lead.
func (s *sieve) entryOf(l *lead) corpus.Known {
	k := s.bareEntry(l.Finding)
	k.Cause, k.Saves, k.AnySave = causeID(l.failure()), l.marks.String(), l.unsteady
	return k
}

func (s *sieve) bareEntry(f finding.Finding) corpus.Known {
	return corpus.Known{ID: s.finish(f).ID, Rule: f.Rule, Version: f.Version, Path: f.Path, Kind: s.config.Kind}
}

// markUnsteady finds the lost values that do not come out the same each time, as with the order of a hash map.
// A save that kept one by chance says nothing of the next run.
func (r *run) markUnsteady(ctx context.Context) error {
	const repeats = 5
	_, err := inParallel(ctx, r.Jobs, len(r.leads), func(i int) error {
		l := r.leads[i]
		l.unsteady = l.Rule == finding.RoundTripFlaky
		for try := 0; try < repeats && l.isAboutAValue() && !l.unsteady; try++ {
			h, err := r.hear(ctx, l.best().trial)
			if err != nil {
				return err
			}
			seen, fails := r.shows(h, l.best().Failure)
			l.unsteady = !fails || seen.Loaded != l.best().Loaded || !slices.Equal(seen.Extents, l.best().Extents)
		}
		return nil
	})
	return err
}
