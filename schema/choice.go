package schema

// armContent is the member that holds an arm whose type is not a struct.
const armContent = "value"

// Choice returns the enum member or union arm of that name, or nil.
func (t *Type) Choice(name string) *Choice {
	return t.findChoice(func(c *Choice) bool { return c.Name == name })
}

func (t *Type) findChoice(match func(*Choice) bool) *Choice {
	for i := range t.Choices {
		if match(&t.Choices[i]) {
			return &t.Choices[i]
		}
	}
	return nil
}

// ChoiceOf returns the enum member that v is, or the union arm that v holds, or nil.
func (t *Type) ChoiceOf(v Value) *Choice {
	if t.Kind == KindUnion {
		if v.Kind() != ObjectValue {
			return nil
		}
		v = v.Get(t.Tag)
		if !v.Exists() {
			return t.Choice("")
		}
	}
	if v.Kind() == StringValue && !t.Numbered {
		return t.Choice(v.rawText())
	}
	return t.findChoice(func(c *Choice) bool { return t.Stored(c).Equal(v) })
}

// Stored returns what a save holds for a choice: its name or its number.
func (t *Type) Stored(c *Choice) Value {
	if t.Numbered {
		return Int(c.Number)
	}
	return String(c.Name)
}

// Wrap makes a union's value from a value of one arm's type. The tag comes
// first, unless the arm has a field of the tag's name to give it a place.
func (t *Type) Wrap(arm *Choice, content Value) Value {
	if arm.Type.Kind != KindStruct {
		content = Object(Member{armContent, content})
	}
	switch {
	case arm.Name == "" || content.Kind() != ObjectValue:
		return content
	case content.indexOf(t.Tag) >= 0:
		return content.With(t.Tag, t.Stored(arm))
	}
	return Object(append([]Member{{t.Tag, t.Stored(arm)}}, content.Members()...)...)
}

// Unwrap is the reverse of [Type.Wrap]. The arm is nil if v holds none of t's.
func (t *Type) Unwrap(v Value) (*Choice, Value) {
	switch arm := t.ChoiceOf(v); {
	case arm == nil:
		return nil, Value{}
	case arm.Type.Kind != KindStruct:
		return arm, v.Get(armContent)
	case arm.Type.Field(t.Tag) != nil:
		return arm, v
	default:
		return arm, v.With(t.Tag, Value{})
	}
}

// KeyValue reads a map key as a value of t, the map's key type.
func (t *Type) KeyValue(key string) Value {
	switch {
	case t.Kind == KindRef:
		return t.Elem.IDField().Type.KeyValue(key)
	case t.Kind == KindBool && (key == "true" || key == "false"):
		return Bool(key == "true")
	case t.Kind.isNumber() || t.Numbered:
		if n, ok := Number(key); ok {
			return n
		}
	}
	return String(key)
}

// Key returns v as a map key: text as it is, anything else as JSON.
func (v Value) Key() string {
	if v.Kind() == StringValue {
		return v.rawText()
	}
	return v.String()
}
