// Package guard holds the checks that stand between an entry from another player and a game's objects.
// Each is a plain function, so that a game can put them in front of a loader of its own.
//
// An entry is {"GUID":..,"Data":{..}}. The checks of a parsed one take what encoding/json makes of it.
package guard

import (
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"
)

const tagKey = "$type"

// ErrPair refuses what FullSerializer would take for a request to build a type.
var ErrPair = errors.New("an object has both a Type and a Data")

// CheckSpelling refuses text that two parsers could read differently: bytes
// that are not UTF-8, and a key that comes twice. The entry is the text, parsed.
func CheckSpelling(text string, entry map[string]any) error {
	if !utf8.ValidString(text) {
		return errors.New("the text is not UTF-8")
	}
	// The text has a colon for each member, and the parser has kept one member for each distinct key.
	lost := 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '"':
			i = closingQuote(text, i)
		case ':':
			lost++
		}
	}
	_ = eachObject(entry, func(object map[string]any) error {
		lost -= len(object)
		return nil
	})
	if lost > 0 {
		return errors.New("an object has the same key twice")
	}
	return nil
}

// CheckGUID refuses an entry that was captured from another object.
func CheckGUID(entry map[string]any, guid string) error {
	if given, _ := entry["GUID"].(string); given != guid || guid == "" {
		return fmt.Errorf("the entry is for %.80q, not %q", given, guid)
	}
	return nil
}

// CheckPairs refuses a Type and Data pair anywhere in an entry.
func CheckPairs(entry map[string]any) error {
	return eachObject(entry, func(object map[string]any) error {
		_, hasType := object["Type"]
		if _, hasData := object["Data"]; hasType && hasData {
			return ErrPair
		}
		return nil
	})
}

// ForceType returns an entry's data, with its $type set to the object's own whatever it was.
func ForceType(entry map[string]any, own string) (map[string]any, error) {
	data, ok := entry["Data"].(map[string]any)
	if !ok {
		return nil, fmt.Errorf("the entry's Data is not a %s", own)
	}
	data[tagKey] = own
	return data, nil
}

// CheckTags gives check each $type below the data, known member or not, and refuses one that is not text.
func CheckTags(data map[string]any, check func(name string) error) error {
	return eachBelow(data, func(object map[string]any) error {
		tag, tagged := object[tagKey]
		if name, isText := tag.(string); isText {
			return check(name)
		}
		if tagged {
			return errors.New("a type name is not text")
		}
		return nil
	})
}

func eachObject(value any, visit func(map[string]any) error) error {
	if object, ok := value.(map[string]any); ok {
		if err := visit(object); err != nil {
			return err
		}
	}
	return eachBelow(value, visit)
}

// eachBelow goes in order of key, so that an entry is always refused for the same reason.
func eachBelow(value any, visit func(map[string]any) error) error {
	children, _ := value.([]any)
	if object, ok := value.(map[string]any); ok {
		keys := make([]string, 0, 8)
		for key, member := range object {
			switch member.(type) {
			case map[string]any, []any:
				keys = append(keys, key)
			}
		}
		slices.Sort(keys)
		children = make([]any, 0, 8)
		for _, key := range keys {
			children = append(children, object[key])
		}
	}
	for _, child := range children {
		if err := eachObject(child, visit); err != nil {
			return err
		}
	}
	return nil
}
