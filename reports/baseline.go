package reports

import "github.com/compatcheck/compatcheck/internal/finding"

// Gone is an entry of the baseline that a run did not find.
type Gone struct {
	ID      string       `json:"id"`
	Rule    finding.Rule `json:"rule"`
	Version string       `json:"version"`
	Path    string       `json:"path"`
	Kind    string       `json:"kind,omitempty"`
}

func (r Result) writeBaseline(p *page) {
	var known, gone [][]span
	for _, f := range r.Known {
		versions := versionNames(append(nonEmpty(f.Version), f.AlsoVersions...))
		known = append(known, []span{text(f.Kind), text(string(f.Rule)), text(versions), text(joined(" and ", f.Path, labelled(len(f.AlsoPaths), "more")))})
	}
	for _, g := range r.Gone {
		gone = append(gone, []span{text(g.Kind), text(string(g.Rule)), text(versionName(g.Version)), text(g.Path)})
	}
	p.section("Known", known)
	p.section("No longer found; `check --update-baseline` takes these out of the baseline", gone)
	if r.Baseline != "" {
		p.paragraph()
		p.line(text("Wrote " + r.Baseline + ". Once it is committed, only new errors fail the gate."))
	}
}
