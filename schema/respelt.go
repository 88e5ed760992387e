package schema

import "strings"

// A value that no schema places has come back if its name is only spelt another way, as player_info is for Player-Info.

var separators = strings.NewReplacer("_", "", "-", "", " ", "")

func isSameName(a, b string) bool {
	return strings.EqualFold(separators.Replace(a), separators.Replace(b))
}

// memberCalled returns the loaded member of a name, or else one of another spelling that no saved value is meant for.
func memberCalled(expected, actual Value, name string) Value {
	if exact := actual.Get(name); exact.Exists() {
		return exact
	}
	for _, m := range actual.Members() {
		if isSameName(m.Key, name) && !holdsValue(expected.Get(m.Key)) {
			return m.Value
		}
	}
	return Value{}
}

// respeltArm returns an item of a union with its tag as the union spells it.
func respeltArm(t *Type, item Value) Value {
	for i := range t.Choices {
		if tag := t.Stored(&t.Choices[i]); tag.Text() != "" && isSameName(tag.Text(), item.Get(t.Tag).Text()) {
			return item.With(t.Tag, tag)
		}
	}
	return item
}
