package runner

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/compatcheck/compatcheck/oracles"
)

// marks holds the reference cases that show a fault, each with how much it loses of each part.
// A case with no parts stands for any loss at the fault's path.
type marks map[caseID]map[string]int

func partOf(e oracles.Extent) string { return idOf(e.Part)[:6] }

func (m marks) add(id caseID, extents []oracles.Extent) {
	if id == "" {
		return
	}
	if m[id] == nil {
		m[id] = map[string]int{}
	}
	for _, e := range extents {
		m[id][partOf(e)] = max(m[id][partOf(e)], e.Size)
	}
}

func (m marks) has(id caseID) bool { return m[id] != nil }

// allow reports whether a case loses no more than it did.
func (m marks) allow(id caseID, extents []oracles.Extent) bool {
	return len(m[id]) == 0 || !slices.ContainsFunc(extents, func(e oracles.Extent) bool {
		size, isKnown := m[id][partOf(e)]
		return !isKnown || e.Size > size
	})
}

// String gives the form that a baseline holds.
func (m marks) String() string {
	const mostParts = 500
	var words []string
	for _, id := range slices.Sorted(maps.Keys(m)) {
		if len(m[id]) == 0 || len(m[id]) > mostParts {
			words = append(words, id)
			continue
		}
		for _, part := range slices.Sorted(maps.Keys(m[id])) {
			words = append(words, fmt.Sprintf("%s.%s:%d", id, part, m[id][part]))
		}
	}
	return strings.Join(words, " ")
}

func parseMarks(text string) marks {
	m := marks{}
	for word := range strings.FieldsSeq(text) {
		id, extent, hasPart := strings.Cut(word, ".")
		m.add(id, nil)
		if part, size, _ := strings.Cut(extent, ":"); hasPart && m.has(id) {
			m[id][part], _ = strconv.Atoi(size) // a damaged one allows no loss
		}
	}
	return m
}
