package xml

import (
	"slices"

	"github.com/compatcheck/compatcheck/schema"
)

// alignFiles aligns each XML document of a save, which may be a folder with other files too.
func alignFiles(want, got schema.Value) schema.Value {
	if got.Get(tagKey).Exists() {
		return align(want, got)
	}
	if got.Kind() != schema.ObjectValue {
		return got
	}
	members, wanted := slices.Clone(got.Members()), byKey(want)
	for i, m := range members {
		members[i].Value = alignFiles(wanted[m.Key], m.Value)
	}
	return schema.Object(members...).WithStyle(got.Style())
}

func byKey(object schema.Value) map[string]schema.Value {
	members := make(map[string]schema.Value, object.Len())
	for _, m := range object.Members() {
		members[m.Key] = m.Value
	}
	return members
}

// align settles a loaded element by the expected one. That reaches the places of which today's type says nothing.
func align(want, got schema.Value) schema.Value {
	switch {
	case got.Kind() == schema.NullValue:
		return got
	case want.Kind() == schema.StringValue:
		return asText(got)
	case isNumber(want):
		return asNumber(got)
	case want.Kind() == schema.BoolValue:
		return asBool(got)
	case want.Kind() != schema.ObjectValue:
		return got
	case want.Get(textKey).Exists() || want.Get(childrenKey).Exists() || got.Equal(schema.String("")):
		got = asObject(got)
	}
	if got.Kind() != schema.ObjectValue {
		return got
	}
	if want.Get(childrenKey).Exists() {
		got = asSequence(got)
	}
	return alignMembers(want, withPrefixesOf(want, got))
}

// withPrefixesOf undoes a writer's choice of prefixes, and of where to declare them.
func withPrefixesOf(want, got schema.Value) schema.Value {
	var members []schema.Member
	wanted, keys := byKey(want), map[string]string{}
	for _, m := range want.Members() {
		if isDeclaration(m.Key) && !isLink(got) {
			members = append(members, m)
		} else if isElement(m.Key) {
			keys[localName(m.Key)] = m.Key
		}
	}
	loaded := byKey(got)
	for _, m := range got.Members() {
		if key := keys[localName(m.Key)]; key != "" && isElement(m.Key) && !wanted[m.Key].Exists() && !loaded[key].Exists() {
			m.Key = key
		}
		if (m.Key == typeKey || m.Key == tagKey) && localName(m.Value.Text()) == localName(wanted[m.Key].Text()) && wanted[m.Key].Exists() {
			m.Value = wanted[m.Key]
		}
		if !isDeclaration(m.Key) {
			members = append(members, m)
		}
	}
	return schema.Object(members...)
}

func alignMembers(want, got schema.Value) schema.Value {
	members, wanted := slices.Clone(got.Members()), byKey(want)
	for i, m := range members {
		switch part := wanted[m.Key]; {
		case part.Kind() == schema.ListValue:
			members[i].Value = alignItems(part.Items(), occurrences(m.Value))
		case part.Exists():
			members[i].Value = align(part, asOne(m.Value))
		}
		delete(wanted, m.Key)
	}
	got = schema.Object(members...)
	for _, m := range want.Members() {
		if missing := wanted[m.Key]; missing.Kind() == schema.ListValue {
			got = withBlank(got, m.Key, schema.List())
		} else if m.Key == textKey && missing.Kind() == schema.StringValue {
			got = withBlank(got, m.Key, schema.String(""))
		}
	}
	return got
}

// alignItems goes by position. It leaves alone an item of another kind than the one that was there, as the list may have been sorted.
func alignItems(want, got []schema.Value) schema.Value {
	items := slices.Clone(got)
	for i := 0; i < len(items) && len(want) > 0; i++ {
		if model := want[min(i, len(want)-1)]; localName(kindOf(model)) == localName(kindOf(items[i])) {
			items[i] = align(model, items[i])
		}
	}
	return schema.List(items...)
}
