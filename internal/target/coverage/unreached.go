package coverage

import (
	"cmp"
	"regexp"
	"slices"
)

// A Stretch is lines of load code that no save ran.
type Stretch struct {
	Path string
	Function
	// Text is the line of source that says most about it, such as the condition that no save met.
	Text string
	// IsMigration means that it is known to be for saves of another version.
	IsMigration bool
}

// Unreached returns the stretches, those of migrations first and then the longest, given what today's saves ran and what older ones did.
func Unreached(today, old []File) (all []Stretch) {
	for _, s := range gather(today, old) {
		ofFile := s.role()
		for _, b := range s.bodies() {
			all = append(all, s.unreachedIn(b, ofFile, "")...)
		}
	}
	rank := map[bool]int{true: -1}
	slices.SortStableFunc(all, func(a, b Stretch) int {
		return cmp.Or(rank[a.IsMigration]-rank[b.IsMigration], (b.Last-b.First)-(a.Last-a.First), cmp.Compare(a.Path, b.Path), a.First-b.First)
	})
	return all
}

var (
	branches = regexp.MustCompile(`^(\}\s*)?(if|el(se ?)?if|else|case|switch|match|while|for|catch|except)\b`)
	// refuses finds the way out for a damaged save, which no valid one is meant to take.
	refuses = regexp.MustCompile(`^(throw|raise|panic|error|assert|abort|log\.Fatal\w*)\b|^return\b.*\b(err|Errorf|errors\.New|Err[A-Z]\w*)\b|^return (false|False)\W*$|^return nil, `)
	hasWord = regexp.MustCompile(`\w`)
	closes  = regexp.MustCompile(`^(end|break|continue|pass|return)\W*$`)
)

func (s *source) unreachedIn(b *body, outer role, outerName string) (all []Stretch) {
	r, name := s.roleOf(b, outer), cmp.Or(b.Name, outerName)
	if !s.entered(b) {
		if r == otherCode {
			return nil
		}
		return []Stretch{{s.path, Function{name, b.First, b.Last}, s.line(b.First), r == migrationCode || s.testsVersion(b.lines)}}
	}
	inner := slices.Clone(b.inner)
	for _, run := range s.runsNotReached(b) {
		first, last := run[0], run[len(run)-1]
		inner = slices.DeleteFunc(inner, func(in *body) bool { return first <= in.First && in.First <= last })
		if r != otherCode && s.isTelling(run) {
			guard := s.guardOf(b, first)
			isMigration := r == migrationCode || s.testsVersion(append(run, guard))
			all = append(all, Stretch{s.path, Function{name, first, last}, s.line(guard), isMigration})
		}
	}
	for _, in := range inner {
		all = append(all, s.unreachedIn(in, r, name)...)
	}
	return all
}

// runsNotReached groups the function's own lines that did not run, with none between that did.
func (s *source) runsNotReached(b *body) (runs [][]int) {
	goesOn := false
	for _, line := range b.lines {
		isInner := slices.ContainsFunc(b.inner, func(in *body) bool { return in.First < line && line <= in.Last })
		switch {
		case s.ran[line]:
			goesOn = false
		case goesOn:
			runs[len(runs)-1] = append(runs[len(runs)-1], line)
		case !isInner:
			runs, goesOn = append(runs, []int{line}), true
		}
	}
	return runs
}

func (s *source) isTelling(run []int) bool {
	const longestRefusal = 5
	var statements []string
	for _, line := range run {
		text := s.line(line)
		if text == "" || (hasWord.MatchString(text) && !closes.MatchString(text)) {
			statements = append(statements, text)
		}
	}
	isRefusal := len(statements) <= longestRefusal && slices.ContainsFunc(statements, refuses.MatchString)
	return len(statements) > 0 && !isRefusal
}

// guardOf returns the condition before a line, or else that line.
func (s *source) guardOf(b *body, line int) int {
	i, _ := slices.BinarySearch(b.lines, line)
	if i > 0 && !branches.MatchString(s.line(line)) && branches.MatchString(s.line(b.lines[i-1])) {
		return b.lines[i-1]
	}
	return line
}
