package finding

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/base/suggest"
)

// An Explanation is the rules that a name stands for.
type Explanation struct {
	ResultFormat int           `json:"resultFormat"`
	OK           bool          `json:"ok"`
	Rules        []Description `json:"rules"`

	inFull bool
}

// Explain looks up a rule, with or without its family. A family's name lists its rules, and "" lists all.
func Explain(name string) (*Explanation, error) {
	wanted := strings.TrimRight(strings.ToLower(strings.TrimSpace(name)), "/*")
	e := &Explanation{ResultFormat: 1, OK: true, inFull: wanted != ""}
	for _, rule := range All() {
		switch wanted {
		case string(rule.Name.Family()):
			e.inFull = false
			e.Rules = append(e.Rules, rule)
		case "", string(rule.Name), string(rule.Name.Fault()):
			e.Rules = append(e.Rules, rule)
		}
	}
	if e.Rules == nil {
		return nil, fmt.Errorf("there is no rule %q%s", name, hint(wanted))
	}
	return e, nil
}

func hint(wanted string) string {
	whole, own := FamilyNames(), FamilyNames()
	for _, rule := range All() {
		whole, own = append(whole, string(rule.Name)), append(own, string(rule.Name.Fault()))
	}
	wantedOwn := wanted[strings.Index(wanted, "/")+1:]
	nearest, found := suggest.Nearest(wanted, whole)
	if nearestOwn, foundOwn := suggest.Nearest(wantedOwn, own); foundOwn && (!found || (nearestOwn == wantedOwn && !strings.HasSuffix(nearest, "/"+wantedOwn))) {
		nearest, found = whole[slices.Index(own, nearestOwn)], true
	}
	if !found {
		return "; `compatcheck explain` lists them all"
	}
	return fmt.Sprintf("; did you mean %q?", nearest)
}

// WriteText writes each rule in full, or for a list, on one line.
func (e *Explanation) WriteText(w io.Writer) error {
	var text strings.Builder
	if !e.inFull {
		e.list(&text)
	}
	for i := 0; e.inFull && i < len(e.Rules); i++ {
		r := e.Rules[i]
		fmt.Fprintf(&text, "%s%s (%s)\n%s%s%s", strings.Repeat("\n", min(i, 1)), r.Name, r.Severity,
			wrapped("  ", r.Meaning), wrapped("  Example  ", r.Example), wrapped("  Fix      ", r.Fix))
	}
	_, err := io.WriteString(w, text.String())
	return err
}

func (e *Explanation) list(text *strings.Builder) {
	width := 0
	for _, r := range e.Rules {
		width = max(width, len(r.Name))
	}
	for _, family := range Families() {
		if !slices.ContainsFunc(family.Rules, func(r Description) bool { return slices.Contains(e.Rules, r) }) {
			continue
		}
		fmt.Fprintf(text, "%s: %s\n", family.Name, family.About)
		for _, r := range family.Rules {
			text.WriteString(wrapped(fmt.Sprintf("  %-*s  %-7s  ", width, r.Name, r.Severity), r.Summary()))
		}
		text.WriteString("\n")
	}
	text.WriteString("Run `compatcheck explain RULE` for an example and the usual fix.\n")
}

// wrapped breaks text into lines, each starting under the end of the label.
func wrapped(label, text string) string {
	const width = 100
	var lines string
	line := label
	for word := range strings.FieldsSeq(text) {
		if len(line) > len(label) && len(line)+len(word) > width {
			lines, line = lines+strings.TrimSuffix(line, " ")+"\n", strings.Repeat(" ", len(label))
		}
		line += word + " "
	}
	return lines + strings.TrimSuffix(line, " ") + "\n"
}
