package nrbf

import (
	"slices"
	"strings"
)

// The kinds of record.
const (
	streamHeader = iota
	classWithID
	systemClassWithMembers
	classWithMembers
	systemClassWithMembersAndTypes
	classWithMembersAndTypes
	objectString
	binaryArray
	memberPrimitiveTyped
	memberReference
	objectNull
	messageEnd
	binaryLibrary
	objectNullMultiple256
	objectNullMultiple
	arraySinglePrimitive
	arraySingleObject
	arraySingleString

	methodCall, methodReturn = 21, 22
)

// The kinds of type that a member or an array's element is declared to have.
const (
	primitiveType = iota
	stringType
	objectType
	systemClassType
	classType
	objectArrayType
	stringArrayType
	primitiveArrayType
)

// The shapes of a binaryArray. Each has a twin, that many further on, whose dimensions state where they start.
const (
	singleArray = iota
	jaggedArray
	rectangularArray
	withStarts
)

// plainTypes are the types that their kind alone names.
var plainTypes = map[byte]string{
	stringType: "System.String", objectType: "System.Object", objectArrayType: "System.Object[]", stringArrayType: "System.String[]",
}

// A typeName has no library if it is in the runtime's own.
type typeName struct{ name, library string }

func (t typeName) String() string {
	if t.library == "" {
		return t.name
	}
	return t.name + ", " + t.library
}

// parseType cuts at the first comma outside brackets.
func parseType(text string) typeName {
	depth := 0
	for i := range len(text) {
		switch {
		case text[i] == '[':
			depth++
		case text[i] == ']':
			depth--
		case depth == 0 && strings.HasPrefix(text[i:], ", ") && len(text) > i+2:
			return typeName{text[:i], text[i+2:]}
		}
	}
	return typeName{name: text}
}

func (t typeName) array(rank int) typeName {
	return typeName{t.name + "[" + strings.Repeat(",", rank-1) + "]", t.library}
}

// element is the reverse of array. The rank is 0 for a type that is no array.
func (t typeName) element() (element typeName, rank int) {
	open, isClosed := strings.CutSuffix(t.name, "]")
	beforeCommas := strings.TrimRight(open, ",")
	name, isOpened := strings.CutSuffix(beforeCommas, "[")
	if !isClosed || !isOpened {
		return typeName{}, 0
	}
	return typeName{name, t.library}, 1 + len(open) - len(beforeCommas)
}

// generic cuts "List`1[[A, B]]" before its arguments.
func (t typeName) generic() (class, arguments string) {
	if i := strings.IndexByte(t.name, '['); i >= 0 {
		return t.name[:i], t.name[i:]
	}
	return t.name, ""
}

var runtimeLibraries = []string{"mscorlib", "System.Private.CoreLib"}

// arguments returns those of a generic type, as they are spelt.
func (t typeName) arguments() (all []string) {
	depth, start := 0, 0
	for i := range len(t.name) {
		switch t.name[i] {
		case '[':
			depth++
			if depth == 2 {
				start = i + 1
			}
		case ']':
			if depth == 2 {
				all = append(all, t.name[start:i])
			}
			depth--
		}
	}
	return all
}

// parseArgument leaves out the runtime's library, as a record does.
func parseArgument(text string) typeName {
	t := parseType(text)
	if library, _, _ := strings.Cut(t.library, ","); slices.Contains(runtimeLibraries, library) {
		t.library = ""
	}
	return t
}
