package bisect

// An outcome is what a commit's test comes to.
type outcome string

// The outcomes.
const (
	passes     outcome = "passes"
	fails      outcome = "fails"
	untestable outcome = "untestable"
)

// mostInVain bounds the search before adoption, where as a rule no commit can be tested.
const mostInVain = 32

// A search knows commits by their index, the newest being 0. The fault came in at one from failing to passing-1.
type search struct {
	// failing is the oldest commit that is known to fail, or -1. passing is the newest older one that passes, or the line's length.
	failing, passing int

	outcomes []outcome
	adopted  int
	stride   int
	inVain   int
}

// newSearch starts a search of a line of that length, whose newest commits, up to the number adopted, have a configuration.
func newSearch(length, adopted int) *search {
	return &search{failing: -1, passing: length, outcomes: make([]outcome, length), adopted: min(adopted, length), stride: 1}
}

// record takes the outcome of a commit between failing and passing.
func (s *search) record(commit int, outcome outcome) {
	s.outcomes[commit] = outcome
	switch {
	case outcome == fails:
		s.failing = commit
	case outcome == passes:
		s.passing = commit
	case commit >= s.adopted:
		s.inVain++
	}
}

// next returns false once no commit is left that could narrow the range.
func (s *search) next() (commit int, found bool) {
	if s.passing < len(s.outcomes) {
		return s.within(s.passing)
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
func (s *search) backTo(end int) (commit int, found bool) {
	gaps := s.gapsBefore(end)
	if len(gaps) == 0 || gaps[len(gaps)-1].end < end {
		return s.within(end)
	}
	commit = min(gaps[len(gaps)-1].start+s.stride, end) - 1
	s.stride = min(2*s.stride, len(s.outcomes))
	return commit, true
}

// within halves a gap at either end of the range, where an answer is likeliest, and else the largest.
func (s *search) within(end int) (commit int, found bool) {
	var largest gap
	for _, g := range s.gapsBefore(end) {
		if g.start == s.failing+1 || g.end == s.passing {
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

func (s *search) gapsBefore(end int) (gaps []gap) {
	for i := s.failing + 1; i < end; i++ {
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
