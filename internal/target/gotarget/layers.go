package gotarget

import (
	"slices"

	"github.com/compatcheck/compatcheck/internal/damage/hostile"
	"github.com/compatcheck/compatcheck/schema"
)

// Layers lets the hostile checks reach inside a version's frame.
func (f framedFormat) Layers(root *schema.Type) ([]hostile.Layer, string) {
	l, err := f.layoutOf(root)
	if err != nil {
		return nil, opaqueName
	}
	wrappers, syntax := hostile.Wrappers(l.format)
	layers := slices.Concat([]hostile.Layer{hostile.Prefix(l.prefix)}, wrappers, []hostile.Layer{hostile.Prefix(l.innerPrefix)})
	if l.converted != "" {
		layers = slices.Insert(layers, 0, hostile.Custom(f.decode, f.encode))
	}
	return layers, syntax
}
