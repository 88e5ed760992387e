package gotypes_test

import (
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/compatcheck/compatcheck/internal/target/gotypes"
	"github.com/compatcheck/compatcheck/schema"
)

//nolint:unused // only reflection reads some fields
type (
	Ranger struct {
		Name  string
		tally tally
	}
	tally struct {
		kills int
		best  []struct{ score, day int }
		marks map[*badge]bool
		badge *badge
		cache int `compat:"transient"`
	}
	badge struct {
		id, shine int
		glint     int `compat:"transient"`
	}
)

func (b *badge) Equal(other *badge) bool { return b.id == other.id }

func TestALossNamesThePartsThatDiffer(t *testing.T) {
	model := describe[Ranger](t, gotypes.JSON)
	for name, c := range map[string]struct {
		load   func(*tally)
		isLost bool
		parts  []string
	}{
		"nothing":                    {load: func(*tally) {}},
		"a transient part":           {load: func(x *tally) { x.cache++ }},
		"a transient part of a leaf": {load: func(x *tally) { x.badge.glint++ }},
		"everything":                 {load: func(x *tally) { *x = tally{} }, isLost: true},
		"two parts":                  {load: func(x *tally) { x.kills, x.best[0].day = 0, 0 }, isLost: true, parts: []string{".kills", ".best[*].day"}},
		"what Equal ignores":         {load: func(x *tally) { x.badge.shine = 0 }, isLost: true, parts: []string{".badge"}},
		"what Equal fails on":        {load: func(x *tally) { x.badge = nil }, isLost: true, parts: []string{".badge"}},
	} {
		losses := model.Losses(schema.Object(), gotypes.Cycle{Reload: func(state reflect.Value) (reflect.Value, error) {
			c.load(&state.Interface().(*Ranger).tally)
			return state, nil
		}})
		if assert.Equal(t, c.isLost, len(losses) == 1, name) && c.isLost {
			assert.Equal(t, "/tally", losses[0].Path, name)
			assert.Equal(t, c.parts, losses[0].Parts, name)
		}
	}
}
