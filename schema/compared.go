package schema

// Uncompared returns the fields of a version whose values are never compared with a loaded
// save: they are volatile, a later version gives them up, or no step says what they become.
// A constant holds nothing of the player's, and is not among them.
func (u *Upgrader) Uncompared(label string) map[*Field]bool {
	steps, _ := u.stepsFrom(label)
	fields := map[*Field]bool{}
	s := u.Describing(label).Schema
	if s == nil {
		return fields
	}
	for _, t := range s.Types() {
		for _, f := range t.Fields {
			if !f.Type.Const.Exists() && !isCompared(f, steps) {
				fields[f] = true
			}
		}
	}
	return fields
}

func isCompared(f *Field, steps []*step) bool {
	for _, s := range steps {
		plan, isKept := s.heirs[f]
		switch {
		case !isKept:
			return !s.givenUp[f] || s.carried[f] != 0
		case plan.conversion == nil:
			return plan.reshape != nil || plan.field.Is != ""
		case plan.conversion.broken:
			return false
		}
		f = plan.field
	}
	return !f.Volatile
}

// WithoutVolatile returns a value less the fields that change on every save.
func (t *Type) WithoutVolatile(v Value) Value {
	switch {
	case t.Kind == KindOptional:
		return t.Elem.WithoutVolatile(v)
	case t.Kind == KindUnion && t.ChoiceOf(v) != nil:
		arm, content := t.Unwrap(v)
		return t.Wrap(arm, arm.Type.WithoutVolatile(content))
	}
	for _, f := range t.Fields {
		if f.Volatile && v.Get(f.Name).Exists() {
			v = v.With(f.Name, Value{})
		}
	}
	return t.mapParts(v, (*Type).WithoutVolatile)
}
