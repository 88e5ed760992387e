package oracles

import (
	"fmt"
	"slices"

	"github.com/compatcheck/compatcheck/internal/finding"
	"github.com/compatcheck/compatcheck/schema"
)

// breaches checks that the fields which depend on others still do after a load.
// A wrong value that fails the gate would explain any breach, so then it reports none.
func (g *Game) breaches(family finding.Family, version string, expected, state schema.Value, differences []schema.Difference) []Failure {
	isNew := func(d schema.Difference) bool { return !g.acceptsLoss(family, version, d) }
	if g.Current.Schema == nil || slices.ContainsFunc(differences, isNew) {
		return nil
	}
	found := g.Current.Schema.Breaches(state)
	if len(found) == 0 {
		return nil
	}
	foreseen := g.Current.Schema.Breaches(expected)
	var failures []Failure
	for _, breach := range found {
		if slices.ContainsFunc(differences, func(d schema.Difference) bool { return d.Pattern == breach.Pattern }) {
			continue
		}
		f := g.differs(family.Rule(finding.Invariant), version, breach.Difference)
		f.Expected = nameAt(breach.Path) + ": " + breach.Promise
		f.Message = fmt.Sprintf("After a version %s save is loaded, %s does not agree with the rest of the save.", version, subject(breach.Difference))
		f.Fix = "work it out again once everything else is loaded and converted"
		if breach.Field.Is == "" && slices.ContainsFunc(foreseen, func(b schema.Breach) bool { return b.Pattern == breach.Pattern }) {
			// The history itself asks for this value, so the loader is not to blame.
			f.Severity, f.Fix = Warning, "if that version kept the dependency too, add it to its schema; if not, mend the value in the loader and say so with `from` or `tidy`"
		}
		failures = append(failures, f)
	}
	return failures
}
