package entries

import (
	"slices"

	"github.com/compatcheck/compatcheck/schema"
)

// Envelopes returns entries whose GUID or whose data as a whole is not what the game wrote.
func (e Entry) Envelopes(otherGUID string) []Attempt {
	if !e.HasEnvelope() {
		return nil
	}
	var all []Attempt
	// Classify finds the GUID wanting in these.
	for _, guid := range []schema.Value{schema.String(otherGUID), schema.String(e.GUID() + "0"), schema.String(""), schema.Null(), schema.Int(1), {}} {
		all = append(all, e.attempt(Survive, "/guid", "with another GUID", e.Value.With(e.guidKey, guid).String()))
	}
	other := schema.Member{Key: e.guidKey, Value: schema.String(otherGUID)}
	reversed := slices.Clone(e.Value.Members())
	slices.Reverse(reversed)
	all = append(all,
		e.attempt(Survive, "/damage", "with two GUIDs", schema.Object(append(slices.Clone(reversed), other)...).String()),
		e.attempt(Survive, "/damage", "with its GUID last", schema.Object(reversed...).String()))
	if e.Data().Kind() != schema.ObjectValue {
		return all
	}
	for _, data := range []schema.Value{schema.List(), schema.String("text"), schema.Int(1)} {
		all = append(all, e.attempt(Refuse, "/data", "whose Data is "+data.Brief(), e.withData(data)))
	}
	// Without type tags, null may fairly stand for an object with nothing set.
	typeless := Survive
	if e.Data().Get(tagKey).Exists() {
		typeless = Refuse
		all = append(all, e.attempt(Accept, "/data", "whose Data has no $type", e.withData(e.Data().With(tagKey, schema.Value{}))))
	}
	return append(all,
		e.attempt(typeless, "/data", "whose Data is null", e.withData(schema.Null())),
		e.attempt(typeless, "/data", "with no Data", e.withData(schema.Value{})))
}
