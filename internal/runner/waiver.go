package runner

import (
	"fmt"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/internal/project/config"
)

type waivers struct {
	project *Project
	used    map[int]bool
}

func (p *Project) newWaivers() *waivers { return &waivers{p, map[int]bool{}} }

// reasonFor returns the reason of a waiver that covers f, or "".
func (w *waivers) reasonFor(f finding.Finding) (reason string) {
	for _, i := range w.project.waiversOf(f) {
		w.used[i], reason = true, w.project.config.Waivers[i].Reason
	}
	return reason
}

// couldShow reports whether the checks that find a rule's faults have run.
func (r *run) couldShow(rule finding.Rule) bool {
	family, _, _ := strings.Cut(string(rule), "/")
	return r.wants(family) && (rule != finding.SchemaUndeclared || r.wants("roundtrip"))
}

// unusedWaivers fails the gate for a waiver that matches nothing in the families that ran.
func (r *run) unusedWaivers(w *waivers) []finding.Finding {
	var findings []finding.Finding
	for i, waiver := range r.config.Waivers {
		if !w.used[i] && r.couldShow(waiver.Rule) && (!waiver.Shared || r.withAllKinds) {
			findings = append(findings, r.unusedWaiver(waiver))
		}
	}
	return r.atChosenSeverity(findings)
}

func (p *Project) unusedWaiver(waiver config.Waiver) finding.Finding {
	return p.finish(finding.Finding{
		Rule: finding.SchemaUnusedWaiver, Severity: finding.Error, Version: waiver.Version, Path: waiver.Path, Source: waiver.Source,
		Message: fmt.Sprintf("The waiver for %s matches nothing, so it could only hide a later fault.", waiver.Rule),
		Fix:     "remove it, or correct its rule, version and path",
	})
}

// isBeyondWaivers reports whether a crash or refusal of a valid save has more causes at its place than it has waivers.
// A waiver does not say which it is for, so it goes to the cause that fails the fewest saves.
func (r *run) isBeyondWaivers(l *lead) bool {
	covering := r.waiversOf(l.Finding)
	isBroad := func(i int) bool { return r.config.Waivers[i].Rule != l.Rule }
	if !l.failsValidSave() || slices.ContainsFunc(covering, isBroad) {
		return false
	}
	rivals := slices.DeleteFunc(slices.Clone(r.leads), func(other *lead) bool {
		return !other.failsValidSave() || other.Rule != l.Rule || other.Version != l.Version || other.Path != l.Path
	})
	slices.SortStableFunc(rivals, func(a, b *lead) int { return a.failures - b.failures })
	return slices.Index(rivals, l) >= len(covering)
}
