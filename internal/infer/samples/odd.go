package samples

import (
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/compatcheck/compatcheck/internal/base/strays"
	"github.com/compatcheck/compatcheck/schema"
)

// dropOddOnes skips the files of a folder that are unlike its saves, such as
// thumbnails, notes and settings.
func (s *Set) dropOddOnes() {
	hasValue := func(save Save) bool { return save.Value.Exists() }
	isBinary := func(save Save) bool { return !hasValue(save) && !utf8.Valid(save.Data) }
	readable := s.count(hasValue)
	switch {
	case readable > 0 && s.count(isBinary) > readable && s.count(isSideFile) >= readable:
		s.drop(hasValue, "the folder's saves are opaque, and this file is not")
	case readable > 0 || s.damaged > s.count(isBinary):
		s.Unparsed = append(s.Unparsed, slices.DeleteFunc(slices.Clone(s.Saves), hasValue)...)
		s.drop(func(save Save) bool { return !hasValue(save) }, "not in the format of the other saves")
		s.dropOddShapes()
	}
	s.Unparsed = slices.DeleteFunc(s.Unparsed, func(odd Save) bool {
		isNamedAlike := func(save Save) bool { return strings.EqualFold(path.Ext(save.Name), path.Ext(odd.Name)) }
		return isSideFile(odd) || s.count(isNamedAlike) == 0
	})
}

func isSideFile(save Save) bool { return strays.IsSideFile(save.Name) }

// dropOddShapes skips the files that are like no other, if the rest are alike.
func (s *Set) dropOddShapes() {
	holders := map[string]int{}
	for _, save := range s.Saves {
		for key := range topKeys(save.Value) {
			holders[key]++
		}
	}
	isAlone := func(save Save) bool {
		keys, shared := topKeys(save.Value), 0
		for key := range keys {
			if holders[key] > 1 {
				shared++
			}
		}
		// One shared key may be no more than the stamp.
		return shared == 0 || (shared == 1 && len(keys) > 1 && isSideFile(save))
	}
	isOdd := isAlone
	if 2*s.count(isAlone) >= len(s.Saves) {
		isOdd = func(save Save) bool { return isAlone(save) && isSideFile(save) }
	}
	if s.count(isOdd) < len(s.Saves) {
		s.drop(isOdd, "its keys are not those of the other saves")
	}
}

func topKeys(v schema.Value) map[string]bool {
	keys := map[string]bool{}
	if v.Kind() == schema.ListValue {
		keys["[]"] = true
	}
	for _, m := range v.Members() {
		keys[strings.ToLower(m.Key)] = true
	}
	return keys
}

func (s *Set) count(counts func(Save) bool) int {
	n := 0
	for _, save := range s.Saves {
		if counts(save) {
			n++
		}
	}
	return n
}

func (s *Set) drop(odd func(Save) bool, cause string) {
	s.Saves = slices.DeleteFunc(s.Saves, func(save Save) bool {
		if !odd(save) {
			return false
		}
		s.Skipped = append(s.Skipped, Skip{save.Path, cause})
		return true
	})
}
