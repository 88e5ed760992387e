// Package guard holds the checks that stand between an entry from another player and a game's objects.
// Each is a plain function, so that a game can put them in front of a loader of its own.
//
// An entry is {"GUID":..,"Data":{..}}. The checks of a parsed one take what encoding/json makes of it.
package guard

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math/bits"
	"slices"
	"unicode/utf8"

	"github.com/compatcheck/compatcheck/savekit/typename"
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

// The usual limits for [CheckText].
const (
	MaxLength = 4 << 20 // in UTF-16 units, as C# counts a string
	MaxDepth  = 256
)

// What [CheckText] refuses. They are fixed values, so that a flood of bad entries makes no garbage.
var (
	ErrTooLong    = errors.New("the text is too long")
	ErrTooDeep    = errors.New("the text nests too deeply")
	ErrUnbalanced = errors.New("the text closes more brackets than it opens")
	ErrSlash      = errors.New("the text has a / outside a string")
)

// CheckText refuses text that is not safe to hand to a parser. Text exactly at a limit passes. It allocates nothing.
func CheckText(text string, maxLength, maxDepth int) error {
	if isLonger(text, maxLength) {
		return ErrTooLong
	}
	depth := 0
	for i := 0; i < len(text); i++ {
		if !structural[text[i]] {
			continue
		}
		switch text[i] {
		case '"':
			i = closingQuote(text, i)
		case '[', '{':
			depth++
			if depth > maxDepth {
				return ErrTooDeep
			}
		case ']', '}':
			depth--
			if depth < 0 {
				return ErrUnbalanced
			}
		default:
			return ErrSlash
		}
	}
	return nil
}

var structural = [256]bool{'"': true, '[': true, ']': true, '{': true, '}': true, '/': true}

// closingQuote returns where the string that opens at start ends, or len(text) if it does not.
func closingQuote(text string, start int) int {
	for i := start + 1; i < len(text); i++ {
		switch text[i] {
		case '"':
			return i
		case '\\':
			i++
		}
	}
	return len(text)
}

// isLonger is exact for UTF-8, and [CheckSpelling] passes nothing else.
func isLonger(text string, most int) bool {
	// A unit takes from one to three bytes, so most texts need no counting.
	if len(text) <= most || len(text)/3 > most {
		return len(text) > most
	}
	units := 0
	for ; len(text) >= 8; text = text[8:] {
		units += unitsIn(binary.LittleEndian.Uint64([]byte(text[:8])))
	}
	for i := range len(text) {
		units += int(unitsByHighBits[text[i]>>4])
	}
	return units > most
}

// A character is counted at its first byte, and twice if it takes four.
var unitsByHighBits = [16]uint8{1, 1, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 1, 1, 1, 2}

// unitsIn counts eight bytes at once: one each, less those that start 10, plus those that start 1111.
func unitsIn(word uint64) int {
	high := word & 0x8080808080808080
	return 8 - bits.OnesCount64(high&^(word<<1)) + bits.OnesCount64(high&(word<<1)&(word<<2)&(word<<3))
}

// Types holds every type that an entry may be found to name, by its [typename.Name.Path].
// Assemblies are not compared, since the same type is in different ones on Mono and on .NET.
type Types map[string]Type

// A Type says what naming a type would let an entry reach.
type Type struct {
	// Forbidden marks a type that no entry may make the game build, such as an engine's object.
	Forbidden bool
	// Base is the full name of its base type, if that is of any interest.
	Base string
	// Collects holds the full names of the elements, keys and values of the collections that it implements.
	Collects []string
}

// Library returns the primitive types and the collections, which are safe if what they hold is.
func Library() Types {
	types := Types{}
	for _, name := range []string{
		"Boolean", "Byte", "SByte", "Int16", "UInt16", "Int32", "UInt32", "Int64", "UInt64", "Single", "Double", "Char", "String",
		"Nullable`1", "Collections.Generic.List`1", "Collections.Generic.HashSet`1", "Collections.Generic.Dictionary`2",
	} {
		types["System."+name] = Type{}
	}
	return types
}

// CheckName parses a name within the usual limits, and checks it.
func (t Types) CheckName(text string) error { return t.checkText(text, nil) }

// Check refuses a name that is unknown or that reaches a forbidden type: as itself,
// as an array's element, as a generic argument, as a base type or as a collection's element.
func (t Types) Check(name typename.Name) error { return t.check(name, nil) }

func (t Types) checkText(text string, within []string) error {
	name, err := typename.Parse(text, typename.MaxLength, typename.MaxParts)
	if err != nil {
		return err
	}
	return t.check(name, within)
}

// An array has its element's path, so it needs no step of its own. A type may be a collection of itself, which within notices.
func (t Types) check(name typename.Name, within []string) error {
	known, found := t[name.Path]
	if !found {
		return fmt.Errorf("the type %.80s is unknown", name.Path)
	}
	if known.Forbidden {
		return fmt.Errorf("the type %s is forbidden", name.Path)
	}
	for _, arg := range name.Args {
		if err := t.check(arg, within); err != nil {
			return err
		}
	}
	if slices.Contains(within, name.Path) {
		return nil
	}
	for _, related := range append([]string{known.Base}, known.Collects...) {
		if related == "" {
			continue
		}
		if err := t.checkText(related, append(within, name.Path)); err != nil {
			return fmt.Errorf("through %s: %w", name.Path, err)
		}
	}
	return nil
}
