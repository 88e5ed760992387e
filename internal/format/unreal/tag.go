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

// A Type is a node of a property's type, such as Map(Name,Struct(Item)). Property types lack their ending "Property".
type Type struct {
	Name string
	Args []Type
}

// deepestType is far beyond the engine, whose containers cannot hold containers.
const deepestType = 32

func node(name string, args ...string) Type {
	t := Type{Name: name}
	for _, arg := range args {
		t.Args = append(t.Args, Type{Name: arg})
	}
	return t
}

// Arg returns an argument, or the zero Type.
func (t Type) Arg(i int) Type {
	if i < len(t.Args) {
		return t.Args[i]
	}
	return Type{}
}

// IsContainer reports whether t's arguments are the types of what it holds.
func (t Type) IsContainer() bool {
	return t.Name == "Array" || t.Name == "Set" || t.Name == "Map" || t.Name == "Optional"
}

// argIsProperty reports whether an argument is a property type, and not the name of a struct, enum or package.
func (t Type) argIsProperty(i int) bool { return t.IsContainer() || (t.Name == "Enum" && i == 1) }

const punctuation = `(), "`

func (t Type) String() string {
	name := t.Name
	if quoted := strconv.Quote(name); name == "" || strings.ContainsAny(name, punctuation) || len(quoted) != len(name)+2 {
		name = quoted
	}
	if len(t.Args) == 0 {
		return name
	}
	return name + "(" + joinTypes(t.Args, ",") + ")"
}

func joinTypes(types []Type, separator string) string {
	words := make([]string, len(types))
	for i, t := range types {
		words[i] = t.String()
	}
	return strings.Join(words, separator)
}

// parseTypes reads one or more nodes that follow each other.
func parseTypes(text string) ([]Type, error) {
	types, rest, ok := parseNodes(text, 0)
	if !ok || rest != "" {
		return nil, fmt.Errorf("%q is not a property type, such as Int or Array(Struct(Vector))", text)
	}
	return types, nil
}

func parseNodes(text string, depth int) (nodes []Type, rest string, ok bool) {
	for rest = text; ; {
		rest = strings.TrimLeft(rest, ", ")
		if rest == "" || rest[0] == ')' {
			return nodes, rest, len(nodes) > 0
		}
		var t Type
		t.Name, rest, ok = parseName(rest)
		if !ok || depth > deepestType {
			return nil, "", false
		}
		if inside, hasArgs := strings.CutPrefix(rest, "("); hasArgs {
			t.Args, rest, ok = parseNodes(inside, depth+1)
			if !ok || rest == "" {
				return nil, "", false
			}
			rest = rest[1:]
		}
		nodes = append(nodes, t)
	}
}

func parseName(text string) (name, rest string, ok bool) {
	if text[0] == '"' {
		quoted, _ := strconv.QuotedPrefix(text)
		name, err := strconv.Unquote(quoted)
		return name, text[len(quoted):], err == nil
	}
	end := strings.IndexAny(text+" ", punctuation)
	return text[:end], text[end:], end > 0
}
