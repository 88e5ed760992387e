package schema

import (
	"fmt"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/base/suggest"
)

// A statement is a was, from, dropped or replaced that names something in the
// version before. A type can succeed several old ones, so it need fit only one of them.
type statement struct {
	owner         any
	keyword, name string
	pos           Position
	known         []string
	fits          bool
}

// statement records one use of a statement, and reports whether its name is among the known ones.
func (s *step) statement(owner any, keyword, name string, pos Position, known []string) bool {
	i := slices.IndexFunc(s.statements, func(st *statement) bool {
		return st.owner == owner && st.keyword == keyword && st.name == name
	})
	if i < 0 {
		i, s.statements = len(s.statements), append(s.statements, &statement{owner, keyword, name, pos, known, false})
	}
	fits := slices.Contains(known, name)
	s.statements[i].fits = s.statements[i].fits || fits
	return fits
}

// reportIdleStatements passes over a statement that is there for a hotfix's saves, or for a field that an earlier step left over.
func (s *step) reportIdleStatements(forHotfixes []*statement, earlier []*step) {
	for _, st := range s.statements {
		st.fits = st.fits || slices.ContainsFunc(forHotfixes, func(other *statement) bool {
			return other.fits && other.pos == st.pos && other.keyword == st.keyword && other.name == st.name
		})
		st.fits = st.fits || slices.ContainsFunc(earlier, func(e *step) bool { return e.leavesUnseen(st.name) })
		// Samples may not show what a person knows that a version had.
		if st.fits || (s.from.Schema.Inferred && (st.keyword == "dropped" || st.keyword == "replaced")) {
			continue
		}
		hint := fmt.Sprintf("; `%s` describes one step, so remove it if it was copied from an earlier version", st.keyword)
		if nearest, ok := suggest.Nearest(st.name, st.known); ok {
			hint = fmt.Sprintf("; did you mean %q?", nearest)
		}
		s.mistakes = append(s.mistakes, fmt.Errorf("%s: `%s` names %q, which version %s does not have here%s", st.pos, st.keyword, st.name, s.from.Label, hint))
	}
	slices.SortFunc(s.mistakes, func(a, b error) int { return strings.Compare(a.Error(), b.Error()) })
}

func (s *step) leavesUnseen(name string) bool {
	for f, why := range s.leftovers {
		if f.Name == name && why == unseen {
			return true
		}
	}
	return false
}
