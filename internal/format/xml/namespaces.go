package xml

import (
	"slices"
	"strings"

	"github.com/compatcheck/compatcheck/internal/format/json/unity"
	"github.com/compatcheck/compatcheck/schema"
)

const instanceSpace = "http://www.w3.org/2001/XMLSchema-instance"

// usualSpaces are the serializers' own namespaces. A value leaves out their declarations, and Encode makes those that it needs.
var usualSpaces = map[string]string{
	"xsi": instanceSpace,
	"xsd": "http://www.w3.org/2001/XMLSchema",
	"z":   "http://schemas.microsoft.com/2003/10/Serialization/",
}

// The attributes that have keys of their own, and the reverse.
var (
	specialKeys  = map[string]string{"xsi:type": typeKey, "z:Id": unity.IDKey, "z:Ref": unity.RefKey}
	specialNames = map[string]string{typeKey: "xsi:type", unity.IDKey: "z:Id", unity.RefKey: "z:Ref"}
)

// sizeHint is the length that DataContractSerializer may give a list, and reads one without.
const sizeHint = "z:Size"

func isDeclaration(key string) bool { return key == "@xmlns" || strings.HasPrefix(key, "@xmlns:") }

func isLink(v schema.Value) bool { return v.Get(unity.RefKey).Exists() }

func localName(name string) string { return name[strings.IndexByte(name, ':')+1:] }

// A scope holds the namespaces that each prefix has been given, the innermost last.
type scope map[string][]string

func (s scope) enter(attributes []attribute) {
	for _, a := range attributes {
		if prefix, declares := strings.CutPrefix(a.name, "xmlns:"); declares {
			s[prefix] = append(s[prefix], a.text)
		}
	}
}

func (s scope) leave(attributes []attribute) {
	for _, a := range attributes {
		if prefix, declares := strings.CutPrefix(a.name, "xmlns:"); declares {
			s[prefix] = s[prefix][:len(s[prefix])-1]
		}
	}
}

// usualName returns an attribute's name with the usual prefix, and whether it is in one of the serializers' namespaces.
func (s scope) usualName(name string) (string, bool) {
	prefix, local, hasPrefix := strings.Cut(name, ":")
	space := usualSpaces[prefix]
	if declared := s[prefix]; len(declared) > 0 {
		space = declared[len(declared)-1]
	}
	for usual, known := range usualSpaces {
		if hasPrefix && space == known {
			return usual + ":" + local, true
		}
	}
	return name, false
}

// members returns an element's attributes, with its class first.
func (s scope) members(attributes []attribute) (members []schema.Member) {
	for _, a := range attributes {
		prefix, declares := strings.CutPrefix(a.name, "xmlns:")
		name, isUsual := s.usualName(a.name)
		switch {
		case declares && a.text != "" && (a.text == instanceSpace || a.text == usualSpaces[prefix]), isUsual && name == sizeHint:
		case isDeclaration(attributeMark + a.name):
			members = append(members, schema.Member{Key: attributeMark + a.name, Value: schema.String(a.text)})
		case isUsual && specialKeys[name] != "":
			members = append(members, schema.Member{Key: specialKeys[name], Value: schema.String(a.text)})
		default:
			members = append(members, schema.Member{Key: attributeMark + name, Value: scalar(a.text)})
		}
	}
	if i := slices.IndexFunc(members, func(m schema.Member) bool { return m.Key == typeKey }); i > 0 {
		return slices.Concat(members[i:i+1], members[:i], members[i+1:])
	}
	return members
}
