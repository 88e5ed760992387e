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
}

// New returns a generator for s.
func New(s *schema.Schema, options Options) *Generator {
	g := &Generator{schema: s, options: options, graph: registry.Default.Graph}
	if options.Format != nil {
		g.graph = registry.Of(options.Format).Graph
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
func (g *Generator) Simplest() schema.Value { return g.root.simplest }

// generate builds, repairs and checks a value, and lowers its sights until one is valid and fits.
func (g *Generator) generate(seed int64, index int, first func() strategy) (schema.Value, error) {
	const attempts = 24
	if g.variation != nil {
		return g.variation.at(seed, index), nil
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
	if v.Kind() != schema.ListValue && v.Kind() != schema.ObjectValue {
		return 0
	}
	deepest := 0
	for _, item := range v.Items() {
		deepest = max(deepest, depthOf(item))
	}
	for _, m := range v.Members() {
		deepest = max(deepest, depthOf(m.Value))
	}
	return deepest + 1
}
