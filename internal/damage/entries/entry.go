package entries

import (
	"slices"
	"strconv"
	"strings"

	"github.com/compatcheck/compatcheck/internal/format/json"
	"github.com/compatcheck/compatcheck/schema"
)

const tagKey = "$type"

// An Entry is what a game captured of an object.
type Entry struct {
	Object, Text string
	// Value is absent if the text is not JSON.
	Value schema.Value
	// guidKey and dataKey are as the game spells them, or empty if its entries have no envelope.
	guidKey, dataKey string
}

// Read takes an entry apart.
func Read(object, text string) Entry {
	e := Entry{Object: object, Text: text}
	e.Value, _ = json.Parse([]byte(text))
	var guidKey, dataKey string
	for _, m := range e.Value.Members() {
		if strings.EqualFold(m.Key, "GUID") && m.Value.Kind() == schema.StringValue {
			guidKey = m.Key
		} else if strings.EqualFold(m.Key, "Data") {
			dataKey = m.Key
		}
	}
	if guidKey != "" && dataKey != "" {
		e.guidKey, e.dataKey = guidKey, dataKey
	}
	return e
}

// HasEnvelope reports whether the entry has the form {"GUID":..,"Data":..}.
func (e Entry) HasEnvelope() bool { return e.dataKey != "" }

// GUID is empty for an entry with no envelope.
func (e Entry) GUID() string {
	if !e.HasEnvelope() {
		return ""
	}
	return e.Value.Get(e.guidKey).Text()
}

// Data is what the envelope holds, or the whole of an entry that has none.
func (e Entry) Data() schema.Value {
	if e.HasEnvelope() {
		return e.Value.Get(e.dataKey)
	}
	return e.Value
}

// Shape is the same for entries of objects of one type.
func (e Entry) Shape() string {
	keys := []string{e.Data().Get(tagKey).Text()}
	for _, m := range e.Data().Members() {
		keys = append(keys, m.Key)
	}
	return strings.Join(keys, ",")
}

// HasPair reports whether the entry happens to hold a Type and Data pair, for which Apply may refuse it.
func (e Entry) HasPair() bool {
	return slices.ContainsFunc(places(e.Value, ""), func(p place) bool { return p.Get("Type").Exists() && p.Get("Data").Exists() })
}

func (e Entry) withData(data schema.Value) string {
	if e.HasEnvelope() {
		return e.Value.With(e.dataKey, data).String()
	}
	return data.String()
}

// hole stands where text goes that no value could spell.
var hole = schema.String("\x00hole")

// withRaw returns the entry with any text at a place in its data.
func (e Entry) withRaw(pointer, raw string) string {
	return strings.Replace(e.withData(e.Data().WithAt(pointer, hole)), hole.String(), raw, 1)
}

// withExtra returns the entry with a member that the game does not know.
func (e Entry) withExtra(raw string) string {
	return strings.Replace(e.withData(e.Data().With("compatcheckExtra", hole)), hole.String(), raw, 1)
}

func (e Entry) attempt(must Must, path, what, text string) Attempt {
	return Attempt{Object: e.Object, Text: text, Must: must, Path: path, What: what}
}

type place struct {
	schema.Value
	pointer string
}

// places lists a value and all that is in it.
func places(v schema.Value, pointer string) []place {
	all := []place{{v, pointer}}
	for _, m := range v.Members() {
		all = append(all, places(m.Value, schema.Join(pointer, m.Key))...)
	}
	for i, item := range v.Items() {
		all = append(all, places(item, schema.Join(pointer, strconv.Itoa(i)))...)
	}
	return all
}

// placesBelow lists the first few places below the data that are wanted.
func (e Entry) placesBelow(most int, wanted func(place) bool) []place {
	found := slices.DeleteFunc(places(e.Data(), "")[1:], func(p place) bool { return !wanted(p) })
	return found[:min(len(found), most)]
}

func quote(s string) string { return schema.String(s).String() }
