package trace

import (
	"maps"
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/infer"
)

// kinAmong finds the lost paths that one line of code, or one decision, is likely to be behind. It gives each the pattern of its largest such group.
func kinAmong(paths []string) map[string]string {
	const fewestObjects, fewestFields = 3, 4
	byPattern, fewest := map[string][]string{}, map[string]int{}
	add := func(path string, least int, patterns []string) {
		for _, pattern := range patterns {
			byPattern[pattern], fewest[pattern] = append(byPattern[pattern], path), least
		}
	}
	for _, path := range paths {
		add(path, fewestObjects, inAnyObject(path))
		add(path, fewestFields, byWord(path))
	}
	kin := map[string]string{}
	for _, pattern := range slices.Sorted(maps.Keys(byPattern)) {
		for _, path := range byPattern[pattern] {
			if len(byPattern[pattern]) >= max(fewest[pattern], len(byPattern[kin[path]])+1) {
				kin[path] = pattern
			}
		}
	}
	return kin
}

// inAnyObject returns the patterns of a field in the objects that lie side by side with those around it.
func inAnyObject(path string) (patterns []string) {
	segments := strings.Split(path, "/")
	for i := 1; i < len(segments)-1; i++ {
		patterns = append(patterns, strings.Join(slices.Concat(segments[:i], []string{"*"}, segments[i+1:]), "/"))
	}
	return patterns
}

// byWord returns the patterns of the fields beside one whose names start or end as its does, as those of one feature do.
func byWord(path string) []string {
	parent := parentOf(path) + "/"
	words := infer.Words(strings.TrimPrefix(path, parent))
	if len(words) < 2 {
		return nil
	}
	return []string{parent + words[0] + "*", parent + "*" + words[len(words)-1]}
}
