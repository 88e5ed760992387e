package valid

import (
	"github.com/compatcheck/compatcheck/internal/gate/testcase"
	"github.com/compatcheck/compatcheck/internal/project/config"
	"github.com/compatcheck/compatcheck/schema"
)

// A comparison is a case whose values were compared. It is made again when it is needed, so that a run holds few saves.
type comparison struct {
	job testcase.Job
	// state is what the game made of it, or the zero Value if that was as expected.
	state schema.Value
}

// Bears reports whether a line for `tidy` is true of every case that was compared. One that is not would declare a bug to be right.
func (s *Saves) Bears(hint string) bool {
	rule, err := config.ParseTidyRule(hint)
	if err != nil {
		return false
	}
	holds := s.runner.Game.Trying(rule)
	for _, compared := range s.comparisons {
		if c, err := compared.job(); err != nil || !holds(c.Case, compared.state) {
			return false
		}
	}
	return true
}
