// Package generators makes valid saves for a schema, and shrinks them.
//
// Values lean towards the edges where loaders break. [Generator.Gen] is a
// gopter generator for use in any property; [Generator.Cases] is the planned
// sequence that compatcheck itself runs.
package generators

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/leanovate/gopter"

	"github.com/compatcheck/compatcheck/formats"
	"github.com/compatcheck/compatcheck/internal/format"
	"github.com/compatcheck/compatcheck/internal/format/registry"
	"github.com/compatcheck/compatcheck/schema"
)

// Options adjust a [Generator]. The zero value is fine.
type Options struct {
	// Format is what the values will be written in, whose serializers may keep keys for ids and links. Nil means JSON.
	Format formats.Format
	// MaxSize and MaxDepth are the loader's limits, in bytes of JSON and levels of nesting.
	MaxSize, MaxDepth int
	// MaxText is the most characters in any string or key.
	MaxText int
	// Fits, if set, can turn a value down as too large. A smaller one is made in its place.
	Fits func(schema.Value) bool
	// Custom replaces the generator of a named type ("Chest") or of one field
	// ("Chest.loot"). Each must give a [schema.Value] that is valid there.
	Custom map[string]gopter.Gen
	// From, if set, holds valid saves to vary, and none is built from nothing. A
	// variation has other scalars, or lacks items, entries and omittable members.
	From []schema.Value
	// Varies, if set, says whether a variation may change or take out the part at a path of keys and indexes.
	Varies func(path []string, part schema.Value) bool
}

// A Generator makes values of one schema. It is safe for concurrent use.
type Generator struct {
	schema  *schema.Schema
	options Options
	root    *site
	sites   []*site
	// sound means that what is built in the usual way is valid; see [site.isSound].
	sound bool
	// aboveTargets holds the sites that can contain what a reference points at.
	aboveTargets map[*site]bool
	// isGraph means that values may have a serializer's $id and $ref.
	isGraph bool
	graph   *format.Graph
	// variation is nil unless values come from real saves.
	variation *variation
	// isHeavy means that no value is built from nothing. If even its simplest is not, root is nil.
	isHeavy bool
}

// New returns a generator for s.
func New(s *schema.Schema, options Options) *Generator {
	g := &Generator{schema: s, options: options, graph: registry.Default.Graph}
	if options.Format != nil {
		g.graph = registry.Of(options.Format).Graph
	}
	// An inferred schema is no heavier than its real saves, which have been in memory.
	const timesIfInferred = 32
	weight := weightOf(s)
	g.isHeavy = weight > mostValues
	if g.isHeavy && (!s.Inferred || weight > timesIfInferred*mostValues) {
		return g
	}
	g.mapSites()
	g.isGraph = slices.ContainsFunc(options.From, g.graph.HasIDs) ||
		slices.ContainsFunc(g.sites, func(s *site) bool { return s.typ.Field(g.graph.IDKey) != nil })
	g.sound = !g.isGraph && !slices.ContainsFunc(g.sites, func(s *site) bool { return s.simplestFellShort || !s.isSound() })
	if len(options.From) > 0 {
		g.variation = newVariation(g)
	}
	return g
}

// Gen returns a gopter generator of random valid [schema.Value]s, which shrink to valid ones.
func (g *Generator) Gen() gopter.Gen {
	return func(parameters *gopter.GenParameters) *gopter.GenResult {
		v, err := g.generate(parameters.Rng.Int63(), len(g.options.From), func() strategy { return atRandom{} })
		if err != nil {
			return gopter.NewEmptyResult(reflect.TypeFor[schema.Value]())
		}
		return gopter.NewGenResult(v, g.shrinker())
	}
}

// Simplest returns the value that shrinking heads for. References in it may dangle.
func (g *Generator) Simplest() schema.Value {
	if g.root == nil {
		return g.schema.Root.Zero() // whose parts are shared
	}
	return g.root.simplest
}

// generate builds, repairs and checks a value, and lowers its sights until one is valid and fits.
func (g *Generator) generate(seed int64, index int, first func() strategy) (schema.Value, error) {
	const attempts = 24
	if g.variation != nil {
		return g.variation.at(seed, index), nil
	}
	if g.isHeavy {
		return schema.Value{}, ErrTooManyValues
	}
	var cause error
	room, depth, invalid := g.room(), g.options.MaxDepth, 0
	for attempt := range attempts {
		b := &builder{
			strategy: first(), tame: invalid, room: room, ordinary: max(ordinarySize, timesSimplest*g.root.size), maxDepth: depth,
			rng: newDice(uint64(seed), uint64(index)*attempts+uint64(attempt)),
		}
		if (attempt > 0 && !errors.Is(cause, errTooLarge)) || attempt >= attempts/2 {
			b.vital = g.aboveTargets
		}
		if invalid > attempts/4 {
			b.strategy = atRandom{} // the same choices would break the same condition
		}
		v, err := g.finish(b)
		switch {
		case err != nil:
			cause, invalid = err, invalid+1
		case g.options.MaxDepth > 0 && depthOf(v) > g.options.MaxDepth:
			cause, depth = errTooLarge, max(1, depth-1)
		case !g.fits(v):
			cause, room = errTooLarge, min(room, b.spent)*2/3
		default:
			return v, nil
		}
	}
	return schema.Value{}, fmt.Errorf("cannot make a valid save: %w", cause)
}

var errTooLarge = errors.New("even a small one is past the limits")

// room is about how many bytes a value may take. It leaves some of the limit
// free, as a game's own writer may need more bytes for the same value.
func (g *Generator) room() int {
	const withoutLimit = 8 << 20
	if g.options.MaxSize == 0 {
		return withoutLimit
	}
	return min(withoutLimit, g.options.MaxSize/100*85+g.options.MaxSize%100)
}

func (g *Generator) fits(v schema.Value) bool {
	if g.options.Fits != nil {
		return g.options.Fits(v)
	}
	return g.options.MaxSize == 0 || v.Size() <= g.options.MaxSize
}

func depthOf(v schema.Value) int {
	if !v.IsContainer() {
		return 0
	}
	deepest := 0
	for i := range v.Len() {
		deepest = max(deepest, depthOf(childAt(v, i)))
	}
	return deepest + 1
}

// finish builds a value and makes it valid, or says why it is not.
func (g *Generator) finish(b *builder) (schema.Value, error) {
	v, whole := g.relink(b.build(g.root))
	if whole && g.sound && !b.fellShort {
		return v, nil
	}
	return g.settleLinked(v, whole)
}

// settle makes an edited value valid, or says why it is not.
func (g *Generator) settle(v schema.Value) (schema.Value, error) {
	if g.variation != nil {
		// Renumbering and relinking would rebuild a real save, and lose what the schema does not name.
		return g.checked(g.schema.Settle(v))
	}
	return g.settleLinked(g.relink(g.root.ownCopy(v)))
}

// relink makes ids unique and references lead somewhere, and reports whether all could stay.
// It writes to v, which must be a builder's or an own copy.
func (g *Generator) relink(v schema.Value) (linked schema.Value, whole bool) {
	if !g.root.linked {
		return v, true
	}
	n := g.newNumberer()
	v, _ = n.number(g.root, v)
	l := newLinker(g.root, v)
	v, _ = l.link(g.root, v)
	return v, !n.ranOut && !l.dropped
}

// settleLinked goes round again while anything changes, as what is dropped on the way may take ids with it.
func (g *Generator) settleLinked(linked schema.Value, whole bool) (schema.Value, error) {
	const mostRounds = 8
	v := g.schema.Settle(linked)
	for round := 1; round < mostRounds && (!whole || !v.Equal(linked)); round++ {
		linked, whole = g.relink(g.root.ownCopy(v))
		v = g.schema.Settle(linked)
	}
	return g.checked(v)
}

func (g *Generator) checked(v schema.Value) (schema.Value, error) {
	if g.isGraph {
		mended, sound := g.graph.Mend(v, g.schema.Root)
		if !sound {
			return v, fmt.Errorf("a %s has no %s to point at", g.graph.RefKey, g.graph.IDKey)
		}
		v = mended
	}
	return v, g.schema.Validate(v)
}

// isSound reports whether a builder can only give the site valid values, as long as it fills each container and
// finds each id. Validating takes as long as building, and is spared for a schema whose sites all are.
func (s *site) isSound() bool {
	t := s.typ
	if s.custom != nil || s.derived || t.In != "" || len(t.Always) > 0 || (t.SeenLength != nil && t.Length != nil) {
		return false
	}
	switch s.shape {
	case leaf:
		return !s.linked && !slices.ContainsFunc(s.classes, func(c class) bool {
			return c.draw == nil && (&schema.Schema{Root: t}).Validate(c.value) != nil
		})
	case record:
		return len(t.ContentIDs) == 0 && (s.id == nil || (!s.id.Omittable && isPlainKey(s.id.Type))) &&
			!slices.ContainsFunc(t.Fields, func(f *schema.Field) bool { return f.AtLeast+f.AtMost+f.Check != "" })
	case union:
		return !slices.ContainsFunc(t.Choices, func(arm schema.Choice) bool { return arm.Name == "" || arm.Type.Field(t.Tag) != nil })
	case sequence:
		return !s.linked || !s.needsDistinctItems()
	case dictionary:
		return isPlainKey(s.key.typ)
	default:
		return true
	}
}

// isPlainKey reports whether each value of a type has one spelling.
func isPlainKey(t *schema.Type) bool {
	return t.Kind.IsInteger() || t.Kind == schema.KindString || t.Kind == schema.KindEnum
}
