package unreal

import (
	"encoding/hex"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// A Tag is all that a save says of a property but its size and value.
type Tag struct {
	Name  string
	Index int32 // in a fixed array
	Type  Type
	Guid  string // of a Blueprint variable

	// As has the layout of each part of the type, where that was found by trying.
	As []string

	native, skipped bool
	extension       string
	inner           *Tag // of an old array of structs, if it does more than repeat the name
}

// key returns the member's name that a tag gets if no other tag in its scope has it.
func (t Tag) key() string {
	if t.Index == 0 {
		return t.Name
	}
	return fmt.Sprintf("%s[%d]", t.Name, t.Index)
}

var keyPattern = regexp.MustCompile(`^(.*?)(?:\[(\d{1,9})\])?(?:#\d+)?$`)

func tagFor(key string) Tag {
	if !strings.ContainsAny(key, "[#") {
		return Tag{Name: key}
	}
	parts := keyPattern.FindStringSubmatch(key)
	if parts == nil {
		return Tag{Name: key}
	}
	index, _ := strconv.Atoi(parts[2])
	return Tag{Name: parts[1], Index: int32(index)}
}

// text spells a tag for the table of types: its type, and then whatever the key does not tell.
func (t Tag) text(key string) string {
	words := []Type{t.Type}
	add := func(needed bool, name string, args ...string) {
		if needed {
			words = append(words, node(name, args...))
		}
	}
	implied := tagFor(key)
	add(t.As != nil, "as", t.As...)
	add(t.native, "native")
	add(t.skipped, "skipped")
	add(t.Guid != "", "guid", t.Guid)
	add(t.extension != "", "extension", hex.EncodeToString([]byte(t.extension)))
	add(t.Name != implied.Name || t.Index != implied.Index, "name", t.Name, strconv.Itoa(int(t.Index)))
	if t.inner != nil {
		add(true, "inner", t.inner.Name, t.inner.text(t.inner.Name))
	}
	return joinTypes(words, " ")
}

// ParseTag reads an entry of the table of types.
func ParseTag(key, text string) (Tag, error) {
	words, err := parseTypes(text)
	if err != nil {
		return Tag{}, err
	}
	t := tagFor(key)
	t.Type = words[0]
	for _, word := range words[1:] {
		if err := t.note(word); err != nil {
			return Tag{}, fmt.Errorf("the type %q: %w", text, err)
		}
	}
	return t, nil
}

func (t *Tag) note(word Type) error {
	first, second := word.Arg(0).Name, word.Arg(1).Name
	switch word.Name {
	case "as":
		for _, layout := range word.Args {
			t.As = append(t.As, layout.Name)
		}
	case "native":
		t.native = true
	case "skipped":
		t.skipped = true
	case "guid":
		t.Guid = first
	case "extension":
		data, err := hex.DecodeString(first)
		t.extension = string(data)
		return err
	case "name":
		index, err := strconv.ParseInt(second, 10, 32)
		t.Name, t.Index = first, int32(index)
		return err
	case "inner":
		inner, err := ParseTag(first, second)
		t.inner = &inner
		return err
	default:
		return fmt.Errorf("%s is not one of as, native, skipped, guid, extension, name and inner", word)
	}
	return nil
}
