package reports

import (
	"cmp"
	"io"

	"github.com/compatcheck/compatcheck/internal/base/termtext"
)

// A Diagnosis is what the doctor command found.
type Diagnosis struct {
	OK      bool           `json:"ok"`
	Targets []TargetStatus `json:"targets"`
}

// A TargetStatus describes the target of one kind of save.
type TargetStatus struct {
	Kind      string    `json:"kind,omitempty"`
	Target    string    `json:"target"`
	Abilities []Ability `json:"abilities"`
	// Saves is how many it loaded and saved twice.
	Saves     int        `json:"saves"`
	Proposals []Proposal `json:"proposals"`
	// Problems stand in the way of a check, and Notes may.
	Problems []string `json:"problems"`
	Notes    []string `json:"notes"`
}

// An Ability is something that a target may be able to do, with the checks that it gives.
type Ability struct {
	Name  string `json:"name"`
	Has   bool   `json:"has"`
	Gives string `json:"gives"`
}

// A Proposal is an attribute to add to a field.
type Proposal struct {
	Path   string `json:"path"`
	Why    string `json:"why"`
	Add    string `json:"add"`
	Source string `json:"source,omitempty"`
}

// WriteText writes each target's abilities, what to add to its schema, and what is wrong.
func (d Diagnosis) WriteText(w io.Writer, style Style) error {
	p := &page{style: style}
	saves, proposals, problems := 0, 0, 0
	for _, t := range d.Targets {
		t.write(p)
		saves += t.Saves
		proposals += len(t.Proposals)
		problems += len(t.Problems)
	}
	summary := counted(problems, "problem")
	if d.OK {
		summary = joined("; ", "the game loaded and saved "+counted(saves, "save")+" twice", labelled(proposals, "to add to the schema"))
	}
	return p.finish(w, verdict(d.OK, nil, nil), summary)
}

func (t TargetStatus) write(p *page) {
	var rows [][]span
	for _, a := range t.Abilities {
		has := span{"no", faint}
		if a.Has {
			has = span{"yes", green}
		}
		rows = append(rows, []span{text(a.Name), has, text(a.Gives)})
	}
	p.section(joined(": ", t.Kind, t.Target), headed(rows, "Ability", "Has", "Checks"))
	for _, proposal := range t.Proposals {
		p.paragraph(span{"ADD", yellow}, text(" "), span{proposal.Add, bold}, text(" to "+cmp.Or(proposal.Source, "the field")))
		p.line(text("  " + proposal.Path + " " + proposal.Why + "."))
	}
	say := func(badge span, message string) {
		p.separation = true
		for _, line := range termtext.Lines(message) {
			p.line(badge, text(" "), text(line))
			badge = text("    ")
		}
	}
	for _, note := range t.Notes {
		say(badges[isNote], note)
	}
	for _, problem := range t.Problems {
		say(badges[isError], problem)
	}
}
