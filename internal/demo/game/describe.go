package game

import (
	"math"
	"reflect"

	"github.com/leanovate/gopter"
	"github.com/leanovate/gopter/gen"

	"github.com/compatcheck/compatcheck/internal/target/gotarget"
	"github.com/compatcheck/compatcheck/savekit"
	"github.com/compatcheck/compatcheck/schema"
)

// Generators gives floats by hand, as a type that writes itself is known only by example.
var Generators = map[reflect.Type]gopter.Gen{
	reflect.TypeFor[Float](): gen.OneConstOf(Float(0), Float(61.5), Float(3600), Float(math.Inf(1)), Float(math.NaN())),
}

// Describe gives the build to compatcheck, with the fields that a user sets in a harness.Game.
// Each running game is made by start.
func (b *Build) Describe(start func() gotarget.Live) (gotarget.Game, error) {
	s, err := b.Start()
	return gotarget.Game{
		Type: reflect.TypeFor[View](), Version: Version,
		Types: map[string]any{"Sword": Sword{}, "Flask": Flask{}}, Generators: Generators,
		Save: func(state any) ([]byte, error) {
			if err := s.Become(state.(View)); err != nil {
				return nil, err
			}
			return b.Write(s, savekit.Full)
		},
		Load: func(data []byte) (any, error) {
			if err := b.Read(s, data); err != nil {
				return nil, err
			}
			return s.View(), nil
		},
		Start: start, Identities: Identities(Version),
		Canary: gotarget.Canary{Names: canaryNames, Built: func() int { return int(Canaries.Load()) }},
	}, err
}

// Identities returns the names and numbers that a version of the game declared.
func Identities(version int) schema.Identities {
	declared := schema.Identities{
		Concerns:  []schema.Concern{{Name: "main", GUID: Main.GUID}, {Name: "loot", GUID: Loot.GUID}},
		SaveSlots: []schema.SaveSlot{{Name: "save"}, {Name: "auto"}},
		IDs: []schema.ID{
			{Kind: "modules", ID: "story", Is: "the main quest"},
			{Kind: "modules", ID: "tutorial", Is: "the first steps", Gone: version >= 3},
			{Kind: "rooms", ID: "1", Is: "gatehouse"},
			{Kind: "rooms", ID: "2", Is: "marsh", Gone: version >= 5},
			{Kind: "sprites", ID: "10", Is: "chest"},
		},
	}
	if version >= 4 {
		declared.SaveSlots[0] = schema.SaveSlot{Name: "quest", Was: []schema.SaveSlot{{Name: "save"}}}
	}
	if version >= 5 {
		declared.IDs = append(declared.IDs, schema.ID{Kind: "modules", ID: "shop", Is: "the pedlar"}, schema.ID{Kind: "rooms", ID: "3", Is: "tower"})
	}
	if version >= 6 {
		declared.Concerns = append(declared.Concerns, schema.Concern{Name: "mines", GUID: Mines.GUID})
	}
	return declared
}
