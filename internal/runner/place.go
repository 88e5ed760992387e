package runner

import (
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/finding"
)

// waiversOf returns the indexes of the waivers that cover f. Failures that differ
// in this are kept apart, so that a waiver for one key leaves the other keys alone.
func (p *Project) waiversOf(f finding.Finding) []int {
	var covering []int
	for i, waiver := range p.config.Waivers {
		if waiver.CoversAt(f.Rule, f.Version, f.Path, f.At) {
			covering = append(covering, i)
		}
	}
	return covering
}

func (p *Project) waivedAlike(a, b finding.Finding) bool {
	return slices.Equal(p.waiversOf(a), p.waiversOf(b))
}

// isWaivedByKey reports whether a waiver covers f for its key, and not for its whole path.
func (p *Project) isWaivedByKey(f finding.Finding) bool {
	anywhere := f
	anywhere.At = f.Path
	return f.At != "" && !p.waivedAlike(f, anywhere)
}

// show makes a sighting the one that the lead's finding describes.
func (l *lead) show(s sighting) {
	l.sightings = []sighting{s}
	l.Message, l.Saved, l.Expected, l.Loaded, l.Output = s.Message, s.Saved, s.Expected, s.Loaded, s.Output
	l.At, l.File, l.Declare, l.Steps = s.At, s.File, s.Declare, s.Steps
}

// placed returns the lead's finding. One for a whole struct has the struct's place, and no one line would declare it.
func (l *lead) placed() finding.Finding {
	f := l.Finding
	f.Message = l.preface + f.Message
	if at, depth := strings.Split(f.At, "/"), strings.Count(f.Path, "/"); strings.HasPrefix(l.best().Path, f.Path+"/") && len(at) > depth+1 {
		f.At, f.Declare = strings.Join(at[:depth+1], "/"), ""
	}
	return f
}
