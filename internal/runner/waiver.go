package runner

import (
	"fmt"
	"strings"

	"github.com/compatcheck/compatcheck/internal/config"
	"github.com/compatcheck/compatcheck/oracles"
)

type waivers struct {
	list []config.Waiver
	used map[int]bool
}

// reasonFor returns the reason of a waiver that covers f, or "".
func (w *waivers) reasonFor(f oracles.Finding) (reason string) {
	for i, waiver := range w.list {
		if waiver.Covers(f.Rule, f.Version, f.Path) {
			w.used[i], reason = true, waiver.Reason
		}
	}
	return reason
}

// unusedWaivers fails the gate for a waiver that matches nothing in the families that ran.
func (r *run) unusedWaivers(w *waivers) []oracles.Finding {
	var findings []oracles.Finding
	for i, waiver := range w.list {
		family, _, _ := strings.Cut(waiver.Rule, "/")
		if w.used[i] || !r.wants(family) || waiver.Rule == "schema/undeclared" && !r.wants("roundtrip") {
			continue
		}
		findings = append(findings, r.finish(oracles.Finding{
			Rule: "schema/unused-waiver", Severity: oracles.Error, Version: waiver.Version, Path: waiver.Path, Source: waiver.Source,
			Message: fmt.Sprintf("The waiver for %s matches nothing, so it could only hide a later fault.", waiver.Rule),
			Fix:     "remove it, or correct its rule, version and path",
		}))
	}
	return findings
}
