// Package suggest finds the word that a misspelt one was meant to be.
package suggest

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the known word that is closest to word, if any is close.
func Nearest(word string, known []string) (string, bool) {
	best, least := "", max(2, len(word)/3)+1
	for _, candidate := range known {
		distance := levenshtein.ComputeDistance(strings.ToLower(word), strings.ToLower(candidate))
		if distance < least && distance < len(candidate) {
			best, least = candidate, distance
		}
	}
	return best, best != ""
}

// Hint ends a message about an unknown word: with the nearest known one, or else with all.
func Hint(word string, known []string) string {
	const mostListed = 16
	if nearest, ok := Nearest(word, known); ok {
		return fmt.Sprintf("; did you mean %q?", nearest)
	}
	if len(known) == 0 || len(known) > mostListed {
		return ""
	}
	return "; expected one of " + strings.Join(known, ", ")
}
