// Package bisect chooses the commits to test, along a line of which any part may be untestable.
package bisect

// An Outcome is what a commit's test comes to.
type Outcome string

// The outcomes.
const (
	Passes     Outcome = "passes"
	Fails      Outcome = "fails"
	Untestable Outcome = "untestable"
)

// mostInVain bounds the search before adoption, where as a rule no commit can be tested.
const mostInVain = 32

// A Search knows commits by their index, the newest being 0. The fault came in at one from Failing to Passing-1.
type Search struct {
	// Failing is the oldest commit that is known to fail, or -1. Passing is the newest older one that passes, or the line's length.
	Failing, Passing int

	outcomes []Outcome
	adopted  int
	stride   int
	inVain   int
}

// New starts a search of a line of that length, whose newest commits, up to the number adopted, have a configuration.
func New(length, adopted int) *Search {
	return &Search{Failing: -1, Passing: length, outcomes: make([]Outcome, length), adopted: min(adopted, length), stride: 1}
}

// Record takes the outcome of a commit between Failing and Passing.
func (s *Search) Record(commit int, outcome Outcome) {
	s.outcomes[commit] = outcome
	switch {
	case outcome == Fails:
		s.Failing = commit
	case outcome == Passes:
		s.Passing = commit
	case commit >= s.adopted:
		s.inVain++
	}
}

// Next returns false once no commit is left that could narrow the range.
func (s *Search) Next() (commit int, found bool) {
	if s.Passing < len(s.outcomes) {
		return s.within(s.Passing)
	}
	// A commit that has its own history is the better judge, so no stride leaps over those.
	commit, found = s.backTo(s.adopted)
	if found {
		return commit, true
	}
	if s.inVain >= mostInVain {
		return 0, false
	}
	return s.backTo(len(s.outcomes))
}

// backTo steps back in growing strides, as recent commits build most surely, and then looks between the steps.
func (s *Search) backTo(end int) (commit int, found bool) {
	gaps := s.gapsBefore(end)
	if len(gaps) == 0 || gaps[len(gaps)-1].end < end {
		return s.within(end)
	}
	commit = min(gaps[len(gaps)-1].start+s.stride, end) - 1
	s.stride = min(2*s.stride, len(s.outcomes))
	return commit, true
}

// within halves a gap at either end of the range, where an answer is likeliest, and else the largest.
func (s *Search) within(end int) (commit int, found bool) {
	var largest gap
	for _, g := range s.gapsBefore(end) {
		if g.start == s.Failing+1 || g.end == s.Passing {
			return g.middle(), true
		}
		if g.size() > largest.size() {
			largest = g
		}
	}
	return largest.middle(), largest.size() > 0
}

// A gap is a run of commits that have not been tested.
type gap struct{ start, end int }

func (g gap) size() int   { return g.end - g.start }
func (g gap) middle() int { return g.start + g.size()/2 }

func (s *Search) gapsBefore(end int) (gaps []gap) {
	for i := s.Failing + 1; i < end; i++ {
		switch last := len(gaps) - 1; {
		case s.outcomes[i] != "":
		case last >= 0 && gaps[last].end == i:
			gaps[last].end++
		default:
			gaps = append(gaps, gap{i, i + 1})
		}
	}
	return gaps
}
