package gotypes

import (
	"reflect"
	"slices"
	"strings"
	"unicode"
)

// A member is a Go field that an encoder writes.
type member struct {
	reflect.StructField // with an Index from the outermost struct
	owner               reflect.Type
	name                string
	named               bool // by the encoder's tag
	options             []string
}

func (m member) has(option string) bool { return slices.Contains(m.options, option) }

func (m member) String() string {
	if m.owner.Name() == "" {
		return m.Name
	}
	return m.owner.String() + "." + m.Name
}

func (m member) isBlank() bool { return m.Name == "_" }

// members lists a struct's saved fields, and its blank ones for their tags.
func (b *builder) members(t reflect.Type) []member {
	all := b.collect(t, member{}, nil)
	return slices.DeleteFunc(slices.Clone(all), func(m member) bool {
		isLeftOut := isLeftAlone(m.StructField) || slices.ContainsFunc(all, m.losesTo)
		return isLeftOut && !m.isBlank()
	})
}

// losesTo follows Go and JSON: of fields with one name the shallowest counts,
// then the tagged one, and a tie hides them all.
func (m member) losesTo(rival member) bool {
	switch {
	case rival.name != m.name || slices.Equal(rival.Index, m.Index):
		return false
	case len(rival.Index) != len(m.Index):
		return len(rival.Index) < len(m.Index)
	}
	return rival.named || !m.named
}

func (b *builder) collect(t reflect.Type, outer member, embedders []reflect.Type) []member {
	var all []member
	embedders = append(embedders, t)
	for i := range t.NumField() {
		m := member{StructField: t.Field(i), owner: t}
		m.Index = append(slices.Clone(outer.Index), i)
		if !b.readEncoderTag(&m) {
			continue
		}
		switch inner := pointee(m.Type); {
		case m.isBlank():
			all = append(all, m)
		case b.flattens(m):
			if !slices.Contains(embedders, inner) && !isLeftAlone(m.StructField) {
				all = append(all, b.collect(inner, m, embedders)...)
			}
		case b.isSaved(m):
			all = append(all, m)
		}
	}
	return all
}

func pointee(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}

// readEncoderTag names a member, and reports false if its tag keeps it out of saves.
func (b *builder) readEncoderTag(m *member) bool {
	m.name = m.Name
	if b.rules.Lowercase {
		m.name = strings.ToLower(m.Name)
	}
	if b.rules.Encoder == Unknown {
		return !slices.ContainsFunc(knownTagKeys, func(key string) bool { return m.Tag.Get(key) == "-" })
	}
	for _, key := range b.rules.tagKeys() {
		if tag := m.Tag.Get(key); tag != "" {
			parts := strings.Split(tag, ",")
			m.options = parts[1:]
			if isValidName(parts[0]) {
				m.name, m.named = parts[0], true
			}
			return tag != "-"
		}
	}
	return true
}

func isValidName(name string) bool {
	return name != "" && !strings.ContainsFunc(name, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("!#$%&()*+-./:;<=>?@[]^_{|}~ ", r)
	})
}

func (b *builder) flattens(m member) bool {
	if pointee(m.Type).Kind() != reflect.Struct {
		return false
	}
	if b.rules.Encoder == Generic && m.has("inline") {
		return true
	}
	return m.Anonymous && !m.named && (b.rules.Encoder == JSON || b.rules.Flatten)
}

func (b *builder) isSaved(m member) bool {
	_, tagged := m.Tag.Lookup(tagKey)
	byHand := b.rules.Encoder == Binary || b.rules.Encoder == Unknown
	isStruct := pointee(m.Type).Kind() == reflect.Struct
	switch {
	case !canHoldData(m.Type, nil):
		return false
	case m.IsExported():
		return true
	case m.Anonymous && isStruct:
		return byHand || m.named
	}
	return tagged && byHand
}

// canHoldData is false for functions, channels and locks, and for containers of them.
func canHoldData(t reflect.Type, outer []reflect.Type) bool {
	switch t.Kind() {
	case reflect.Func, reflect.Chan, reflect.UnsafePointer:
		return false
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
		return slices.Contains(outer, t) || canHoldData(t.Elem(), append(outer, t))
	default:
		return t.PkgPath() != "sync"
	}
}
