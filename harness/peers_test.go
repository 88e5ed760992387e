package harness_test

import (
	"maps"
	"reflect"
	"slices"

	"github.com/leanovate/gopter"
	"github.com/leanovate/gopter/gen"
	"pgregory.net/rapid"
)

// The same world as the users of two other libraries would generate it. Their
// texts and numbers are as long as makes the mean save about as large as compatcheck's.

// withLinks makes ids unique, and turns each drawn target into one of them.
func withLinks(actors []Actor) World {
	for i := range actors {
		actors[i].ID = uint32(i)
		if actors[i].Target != nil {
			actors[i].Target = new(*actors[i].Target % uint32(len(actors)))
		}
	}
	return World{actors}
}

func rapidWorld() *rapid.Generator[World] {
	text := rapid.StringN(0, 7, -1)
	stack := rapid.Custom(func(t *rapid.T) Stack {
		return Stack{Item: text.Draw(t, "item"), Count: rapid.Int32().Draw(t, "count")}
	})
	coordinate, kind, target := rapid.Float64(), rapid.SampledFrom(actorKinds), rapid.Ptr(rapid.Uint32(), true)
	inventory, stats := rapid.SliceOfN(stack, 0, mostEntries), rapid.MapOfN(text, rapid.Int32(), 0, mostEntries)
	actor := rapid.Custom(func(t *rapid.T) Actor {
		return Actor{
			Name: text.Draw(t, "name"), X: coordinate.Draw(t, "x"), Y: coordinate.Draw(t, "y"), Z: coordinate.Draw(t, "z"),
			Kind: kind.Draw(t, "kind"), Inventory: inventory.Draw(t, "inventory"), Stats: stats.Draw(t, "stats"), Target: target.Draw(t, "target"),
		}
	})
	return rapid.Map(rapid.SliceOfN(actor, worldActors, worldActors), withLinks)
}

// gopterWorld needs a largest size of mostEntries+1, which bounds its lists, maps and texts alike.
func gopterWorld() gopter.Gen {
	stack := gen.Struct(reflect.TypeFor[Stack](), map[string]gopter.Gen{"Item": gen.AlphaString(), "Count": gen.Int32Range(0, 9999)})
	actor := gen.Struct(reflect.TypeFor[Actor](), map[string]gopter.Gen{
		"Name": gen.AlphaString(), "X": gen.Float64Range(-1e4, 1e4), "Y": gen.Float64Range(-1e4, 1e4), "Z": gen.Float64Range(-1e4, 1e4),
		"Kind":      gen.OneConstOf(actorKinds[0], actorKinds[1], actorKinds[2], actorKinds[3]),
		"Inventory": gen.SliceOf(stack), "Stats": gen.MapOf(gen.AlphaString(), gen.Int32Range(0, 9999)), "Target": gen.PtrOf(gen.UInt32()),
	})
	return gen.SliceOfN(worldActors, actor).Map(withLinks)
}

// equalByHand is the quickest comparison that a user of those libraries could write.
func equalByHand(a, b World) bool {
	return slices.EqualFunc(a.Actors, b.Actors, func(x, y Actor) bool {
		hasSameTarget := x.Target == y.Target || (x.Target != nil && y.Target != nil && *x.Target == *y.Target)
		return x.ID == y.ID && x.Name == y.Name && x.X == y.X && x.Y == y.Y && x.Z == y.Z && x.Kind == y.Kind &&
			slices.Equal(x.Inventory, y.Inventory) && maps.Equal(x.Stats, y.Stats) && hasSameTarget
	})
}
