package formats

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/compatcheck/compatcheck/internal/base/limit"
	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/internal/format/registry"
	"github.com/compatcheck/compatcheck/schema"
)

// A text or a byte array that holds a file is unfolded to an object of one member, which is named for the file's format: {"$json": {"hp": 7}}.
const embeddedMark = "$"

// Unfolded shows the files that are inside the texts and byte arrays of a value that f has decoded with no type.
// A schema that is inferred from it says where they are, and Decode then unfolds them there and nowhere else.
func Unfolded(f Format, v schema.Value) schema.Value {
	if hooks := registry.Of(f).Engine; hooks.Diff != nil || hooks.NoSchema {
		return v // an engine's own rules go by its own types
	}
	u := unfolder{limits: limit.Of(f), plainTexts: map[string]bool{}}
	return u.all(registry.Of(f), v)
}

// An unfolder's limits on inflating and on values are for all that it finds together.
type unfolder struct {
	limits           limit.Limits
	inflated, values int // so far
	// plainTexts are some that hold no file. Names repeat, and detection is slow.
	plainTexts map[string]bool
}

// read decodes a file inside a save, if that keeps within the limits. The files inside it stay as they are.
func (u *unfolder) read(name string, data []byte, t *schema.Type) (_ schema.Value, isRead bool) {
	left := registry.Named(name).Within(u.limits).Filled()
	left.Inflated -= u.inflated
	left.Values -= u.values
	f, err := ParseWithin(name, left)
	if err != nil || left.Inflated <= 0 || left.Values <= 0 {
		return schema.Value{}, false
	}
	v, plain, err := f.(*stack).read(data, t)
	if err != nil || len(plain) >= left.Inflated {
		return schema.Value{}, false
	}
	u.inflated += len(plain)
	u.values += v.Count()
	return v, true
}

// all takes a value that a format has decoded.
func (u *unfolder) all(d *format.Definition, v schema.Value) schema.Value {
	if !d.HoldsFiles {
		v, _ = changeParts(v, u.ifItHoldsFile)
		return v
	}
	files := slices.Clone(v.Members())
	for i, file := range files {
		data, wire := contentOf(file.Value)
		f, _ := DetectNamed(file.Key, data, u.limits) // what is not as its name says stays as it is
		files[i].Value, _ = u.opened(file.Value, f, data, wire)
	}
	return schema.Object(files...).WithStyle(v.Style())
}

func (u *unfolder) ifItHoldsFile(part schema.Value) (schema.Value, bool) {
	const mostRemembered = 4096
	if part.HoldsBytes() {
		return u.detected(part)
	}
	text := part.Text()
	if !mayHoldFile(text) || u.plainTexts[text] {
		return part, false
	}
	opened, isFile := u.detected(part)
	if !isFile && len(u.plainTexts) < mostRemembered {
		u.plainTexts[text] = true
	}
	return opened, isFile
}

// mayHoldFile passes over prose, and over the ids and paths that cannot be base64, which has letters of both cases and few signs.
func mayHoldFile(text string) bool {
	const shortestEncoded = 12
	text = strings.TrimSpace(text)
	if text != "" && strings.IndexByte("{[<", text[0]) >= 0 {
		return true
	}
	if len(text) < shortestEncoded || strings.Contains(text, " ") {
		return false
	}
	var has characters
	for i := range len(text) {
		has |= characterOf[text[i]]
	}
	return has&unprintable != 0 || has == upperCase|lowerCase
}

// characters is a set of the sorts of byte in a text. Digits and the signs of base64 are of none.
type characters uint8

const (
	upperCase characters = 1 << iota
	lowerCase
	otherSign
	unprintable
)

var characterOf = func() (sorts [256]characters) {
	for c := range sorts {
		switch {
		case c < ' ' || c > '~':
			sorts[c] = unprintable
		case 'A' <= c && c <= 'Z':
			sorts[c] = upperCase
		case 'a' <= c && c <= 'z':
			sorts[c] = lowerCase
		case !strings.ContainsRune("0123456789+/=-_$", rune(c)):
			sorts[c] = otherSign
		}
	}
	return sorts
}()

func (u *unfolder) detected(part schema.Value) (schema.Value, bool) {
	data, wire := contentOf(part)
	f := detector{limits: u.limits}.detect(data)
	// A line of dialogue or a short id may happen to be sound in a format that has no clear start.
	isLongAndEncoded := len(data) >= 64 && (wire == format.InBytes || f.wrappers != nil)
	if !f.definition.StartsClearly && !f.isSealed() && !isLongAndEncoded {
		return part, false
	}
	return u.opened(part, f, data, wire)
}

func (u *unfolder) opened(part schema.Value, f Format, data []byte, wire format.Wire) (schema.Value, bool) {
	if !SelfDescribing(f) {
		return part, false
	}
	inside, isRead := u.read(f.Name(), data, nil)
	if !isRead || !inside.IsContainer() {
		return part, false
	}
	if d := registry.Of(f); d.Engine.Diff == nil {
		inside = u.all(d, inside)
	}
	return wire.On(schema.Object(schema.Member{Key: embeddedMark + f.Name(), Value: inside})), true
}

func contentOf(v schema.Value) ([]byte, format.Wire) {
	if v.HoldsBytes() {
		data, _ := v.Bytes()
		return data, format.InBytes
	}
	return []byte(v.Text()), format.InText
}

// mayBeFile reports whether a value is of a kind that can be a file, folded or not, or have one inside.
func mayBeFile(v schema.Value) bool { return v.Kind() == schema.StringValue || v.IsContainer() }

// changeParts copies only the containers on the way to a part that changes.
func changeParts(v schema.Value, change func(schema.Value) (_ schema.Value, isChanged bool)) (schema.Value, bool) {
	if changed, isChanged := change(v); isChanged {
		return changed, true
	}
	var items []schema.Value
	for i, item := range v.Items() {
		if !mayBeFile(item) {
			continue
		}
		if changed, isChanged := changeParts(item, change); isChanged {
			if items == nil {
				items = slices.Clone(v.Items())
			}
			items[i] = changed
		}
	}
	var members []schema.Member
	for i, m := range v.Members() {
		if !mayBeFile(m.Value) {
			continue
		}
		if changed, isChanged := changeParts(m.Value, change); isChanged {
			if members == nil {
				members = slices.Clone(v.Members())
			}
			members[i].Value = changed
		}
	}
	switch {
	case items != nil:
		return schema.List(items...).WithStyle(v.Style()), true
	case members != nil:
		return schema.Object(members...).WithStyle(v.Style()), true
	}
	return v, false
}

// Folded is the reverse of [Unfolded]. The type may be nil.
func Folded(v schema.Value, t *schema.Type) (_ schema.Value, err error) {
	fold := func(part schema.Value, wire format.Wire, t *schema.Type) (schema.Value, bool) {
		if (wire != format.InText && wire != format.InBytes) || len(part.Members()) != 1 {
			return part, false
		}
		m := part.Members()[0]
		f, notAFormat := Parse(strings.TrimPrefix(m.Key, embeddedMark))
		if notAFormat != nil {
			return part, false
		}
		data, cannotWrite := f.Encode(m.Value, t)
		if cannotWrite != nil {
			err = cmp.Or(err, fmt.Errorf("%s: %w", m.Key, cannotWrite))
		}
		if wire == format.InBytes {
			return format.WireNamed(string(schema.KindBytes)).On(schema.Bytes(data)), true
		}
		return schema.String(string(data)), true
	}
	if hasEmbedded(t) {
		v = format.Rebuilt(v, t, func(part schema.Value, t *schema.Type) schema.Value {
			if wire, field := embeddedIn(t); field != nil {
				part, _ = fold(part, wire, field.Type)
			}
			return part
		})
	}
	if t == nil || hasEmbedded(t) {
		v, _ = changeParts(v, func(part schema.Value) (schema.Value, bool) { return fold(part, format.WireOf(part), nil) })
	}
	return v, err
}

// UnfoldedBy unfolds what a type says holds a file. What does not hold one stays as it is, and so does not fit the type.
func UnfoldedBy(v schema.Value, t *schema.Type, limits limit.Limits) schema.Value {
	if !hasEmbedded(t) {
		return v
	}
	u := unfolder{limits: limits}
	return format.Rebuilt(v, t, func(part schema.Value, t *schema.Type) schema.Value {
		wire, field := embeddedIn(t)
		if field == nil || part.Kind() != schema.StringValue {
			return part
		}
		data := []byte(part.Text())
		if wire == format.InBytes {
			data, _ = part.Bytes()
		}
		inside, isRead := u.read(strings.TrimPrefix(field.Name, embeddedMark), data, field.Type)
		if !isRead {
			return part
		}
		return wire.On(schema.Object(schema.Member{Key: field.Name, Value: inside}))
	})
}

func embeddedIn(t *schema.Type) (format.Wire, *schema.Field) {
	if len(t.Fields) == 0 || (t.Wire != format.InText.String() && t.Wire != format.InBytes.String()) {
		return 0, nil
	}
	return format.WireNamed(t.Wire), t.Fields[0]
}

// embedding spares most saves a walk.
var embedding sync.Map

func hasEmbedded(t *schema.Type) bool {
	if t == nil {
		return false
	}
	has, isKnown := embedding.Load(t)
	if !isKnown {
		has = slices.ContainsFunc((&schema.Schema{Root: t}).Types(), func(t *schema.Type) bool {
			_, field := embeddedIn(t)
			return field != nil
		})
		embedding.Store(t, has)
	}
	return has.(bool)
}
