package entries

import (
	"slices"

	"github.com/compatcheck/compatcheck/internal/damage/hostile"
	"github.com/compatcheck/compatcheck/schema"
)

// Edited returns entries that a game may refuse or repair: each mutation that fits each of its values.
func (e Entry) Edited() []Attempt { return e.edited("/damage", e.edits()) }

// Mistyped returns only those with a value of the wrong type, which make a load fail at that value.
func (e Entry) Mistyped() []Attempt {
	return e.edited("/damage", slices.DeleteFunc(e.edits(), func(edit hostile.Edit) bool { return edit.Name != "wrong-type" }))
}

func (e Entry) edits() []hostile.Edit {
	if !e.Value.Exists() {
		return nil
	}
	return hostile.Edits(nil, e.Data())
}

func (e Entry) edited(path string, edits []hostile.Edit) []Attempt {
	all := make([]Attempt, len(edits))
	for i, edit := range edits {
		all[i] = e.attempt(Survive, path, edit.What, e.withRaw("", string(edit.JSON(e.Data()))))
	}
	return all
}

// damaged leaves it to Classify to say which of these must be refused.
func (e Entry) damaged(damage []hostile.Damage) []Attempt {
	var all []Attempt
	for _, d := range damage {
		all = append(all, e.attempt(Survive, "/damage", d.What, string(d.Make())))
	}
	return all
}

// disguised asks for the canary in the ways that a hostile save does, at the root of the data and in each object below it.
func (e Entry) disguised(canary []string) []Attempt {
	edits := hostile.Smuggling(nil, e.Data(), canary[:min(len(canary), 1)])
	return e.edited("/type/member", slices.DeleteFunc(edits, func(edit hostile.Edit) bool {
		return edit.Pointer == "" && edit.Part.Get(tagKey).Equal(schema.String(canary[0])) // Lured has it
	}))
}
