package valid

import (
	"maps"
	"sync"

	"github.com/compatcheck/compatcheck/internal/gate/testcase"
	"github.com/compatcheck/compatcheck/schema"
)

// An echo tells whether what the game saves follows what it is given, or is the same new game each time.
type echo struct {
	mutex sync.Mutex
	// always holds the values that every load gave, and kept those that some load gave back as they were saved.
	always, kept map[fieldValue]bool
	follows      bool
}

type fieldValue struct {
	field *schema.Field
	hash  uint64
}

func fieldValuesIn(root *schema.Type, v schema.Value) map[fieldValue]bool {
	const mostItems = 64
	values := map[fieldValue]bool{}
	eachField(root, v, mostItems, func(f *schema.Field, part schema.Value) bool {
		values[fieldValue{f, testcase.HashOfValue(part)}] = true
		return true
	})
	return values
}

// observe looks for a saved value that came back, and that another load did not give.
func (e *echo) observe(root *schema.Type, saved, loaded schema.Value) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if e.follows {
		return
	}
	held := fieldValuesIn(root, loaded)
	if e.always == nil {
		e.always, e.kept = held, map[fieldValue]bool{}
	}
	maps.DeleteFunc(e.always, func(value fieldValue, _ bool) bool { return !held[value] })
	for value := range fieldValuesIn(root, saved) {
		if held[value] {
			e.kept[value] = true
		}
	}
	for value := range e.kept {
		e.follows = e.follows || !e.always[value]
	}
}

// ignoresInput reports whether several fields of today's saves were varied, and none came back so.
func (e *echo) ignoresInput(values *valueCoverage) bool {
	if values == nil || e.follows {
		return false
	}
	leaves := 0
	for f := range values.varied {
		if len(f.Type.Fields) == 0 {
			leaves++
		}
	}
	return leaves > 1
}
