package coverage

import (
	"cmp"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/base/textfile"
)

// A source is all that the loads showed of one file.
type source struct {
	path      string
	text      []string
	functions map[Function]bool
	// ran has each line of code, and whether any save ran it.
	ran      map[int]bool
	ranToday map[int]bool
	// isCompared means that there were saves of today and older ones.
	isCompared bool
}

func gather(today, old []File) []*source {
	byPath := map[string]*source{}
	for i, f := range slices.Concat(today, old) {
		s := byPath[f.Path]
		if s == nil {
			s = &source{path: f.Path, text: linesOf(f.Path), functions: map[Function]bool{}, ran: map[int]bool{}, ranToday: map[int]bool{}}
			s.isCompared = len(today) > 0 && len(old) > 0
			byPath[f.Path] = s
		}
		for _, fn := range f.Functions {
			s.functions[fn] = true
		}
		for _, line := range f.Code {
			if !s.ran[line] {
				s.ran[line] = false
			}
		}
		for _, line := range f.Ran {
			s.ran[line] = true
			s.ranToday[line] = s.ranToday[line] || i < len(today)
		}
	}
	return slices.SortedFunc(maps.Values(byPath), func(a, b *source) int { return strings.Compare(a.path, b.path) })
}

// linesOf returns nothing for a file that is not here, whose functions are then known by their names alone.
func linesOf(path string) []string {
	data, _ := os.ReadFile(path)
	if text, err := textfile.UTF8(data); err == nil {
		data = text
	}
	return strings.Split(string(data), "\n")
}

func (s *source) line(number int) string {
	if number < 1 || number > len(s.text) {
		return ""
	}
	return strings.TrimSpace(s.text[number-1])
}

// A body is a function with the lines of code that are inside it, those of its inner functions too.
type body struct {
	Function
	lines []int
	inner []*body
}

// bodies returns the outermost functions.
func (s *source) bodies() []*body {
	code := slices.Sorted(maps.Keys(s.ran))
	outerFirst := func(a, b Function) int {
		return cmp.Or(a.First-b.First, b.Last-a.Last, strings.Compare(b.Name, a.Name))
	}
	file := &body{}
	open := []*body{file}
	for _, fn := range slices.SortedFunc(maps.Keys(s.functions), outerFirst) {
		// A function's first line runs when it is defined, so it shows nothing.
		from, _ := slices.BinarySearch(code, fn.First+1)
		to, _ := slices.BinarySearch(code, fn.Last+1)
		if from >= to {
			continue
		}
		for len(open) > 1 && open[len(open)-1].Last < fn.Last {
			open = open[:len(open)-1]
		}
		b, outer := &body{Function: fn, lines: code[from:to]}, open[len(open)-1]
		outer.inner = append(outer.inner, b)
		open = append(open, b)
	}
	return file.inner
}

func (s *source) entered(b *body) bool {
	return slices.ContainsFunc(b.lines, func(line int) bool { return s.ran[line] })
}
