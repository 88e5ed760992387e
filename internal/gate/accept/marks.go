package accept

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/compatcheck/compatcheck/oracles"
)

// A CaseID names a reference case: a stored save, a planned case or a damaged save. These come again in
// every run, so a baseline can tell a fault that has spread from one that is as it was.
type CaseID = string

// OfTrace stands for all the saves of a trace.
const OfTrace CaseID = "trace"

// IDOf returns a short hash, as a baseline holds it.
func IDOf(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:4])
}

// Marks holds the reference cases that show a fault, each with how much it loses of each part.
// A case with no parts stands for any loss at the fault's path.
type Marks map[CaseID]map[string]int

func partOf(e oracles.Extent) string { return IDOf(e.Part)[:6] }

// Add passes over a case with no id.
func (m Marks) Add(id CaseID, extents []oracles.Extent) {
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

func (m Marks) has(id CaseID) bool { return m[id] != nil }

// allow reports whether a case loses no more than it did.
func (m Marks) allow(id CaseID, extents []oracles.Extent) bool {
	return len(m[id]) == 0 || !slices.ContainsFunc(extents, func(e oracles.Extent) bool {
		size, isKnown := m[id][partOf(e)]
		return !isKnown || e.Size > size
	})
}

// String gives the form that a baseline holds.
func (m Marks) String() string {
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

func parseMarks(text string) Marks {
	m := Marks{}
	for word := range strings.FieldsSeq(text) {
		id, extent, hasPart := strings.Cut(word, ".")
		m.Add(id, nil)
		if part, size, _ := strings.Cut(extent, ":"); hasPart && m.has(id) {
			m[id][part], _ = strconv.Atoi(size) // a damaged one allows no loss
		}
	}
	return m
}
