package oracles

import (
	"fmt"
	"slices"

	"github.com/compatcheck/compatcheck/schema"
)

// breaches checks that the fields which depend on others still do after a load.
// A value that is already known to be wrong would explain any breach, so then it reports none.
func (g *Game) breaches(family, version string, expected, state schema.Value, differences []schema.Difference) []Failure {
	if len(differences) > 0 {
		return nil
	}
	found := g.Current.Schema.Breaches(state)
	if len(found) == 0 {
		return nil
	}
	// An old save can break a rule that came later, and the history may ask that it be kept as it is.
	foreseen := g.Current.Schema.Breaches(expected)
	var failures []Failure
	for _, breach := range found {
		if breach.Field.Is == "" && slices.ContainsFunc(foreseen, func(b schema.Breach) bool { return b.Pattern == breach.Pattern }) {
			continue
		}
		f := g.differs(family+"/invariant", version, breach.Difference)
		f.Expected = nameAt(breach.Path) + ": " + breach.Promise
		f.Message = fmt.Sprintf("After a version %s save is loaded, %s does not agree with the rest of the save.", version, subject(breach.Difference))
		f.Fix = "work it out again once everything else is loaded and converted"
		failures = append(failures, f)
	}
	return failures
}
