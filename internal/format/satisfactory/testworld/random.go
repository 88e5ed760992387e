package testworld

import (
	"fmt"
	"math/rand/v2"
)

// Random returns a small world, in which some levels and objects have kept an older version. All of it can be decoded.
func Random(version int, seed uint64) World {
	r := dice{rand.New(rand.NewPCG(seed, uint64(version)))}
	w := World{Version: version, Build: 150000 + version, Persistent: r.level("", version)}
	for i := 0; version >= 29 && i < 3; i++ {
		own := version
		if version >= 51 {
			own -= r.IntN(2) * r.IntN(version-45)
		}
		w.Streamed = append(w.Streamed, r.level(fmt.Sprint("Cell", i), own))
	}
	return w
}

type dice struct{ *rand.Rand }

func (r dice) level(name string, version int) Level {
	level := Level{Name: name, Version: version, Destroyed: []string{name + ".Rock"}[:r.IntN(2)]}
	for i := range 1 + r.IntN(3) {
		path, own := fmt.Sprint(name, ".Thing", i), version
		if version >= 38 {
			own -= r.IntN(2) * r.IntN(version-35)
		}
		actor := Object{Class: "/Game/FactoryGame/Box.Box_C", Path: path, Version: own, Components: []string{path + ".Part"}, Properties: r.properties(2)}
		if r.IntN(3) == 0 {
			actor.Class, actor.Native = "/Game/FactoryGame/PowerLine.PowerLine_C", Pack(Ref(path+".Part"), Ref(""))
		}
		part := Object{Class: "/Script/FactoryGame.FGPart", Path: path + ".Part", Outer: path, Version: own, Properties: r.properties(1), Native: only(own >= 41, 0)}
		level.Objects = append(level.Objects, actor, part)
	}
	return level
}

func (r dice) properties(depth int) []Property {
	all := []Property{
		{"mCount", int(int32(r.Uint32()))}, {"mCharge", r.Float32()}, {"mIsOn", r.IntN(2) == 0},
		{"mLabel", []string{"", "plain", "Größe 🏭"}[r.IntN(3)]}, {"mTarget", Ref(".Thing0")},
		{"mRecipes", []Ref{"/Game/FactoryGame/A.A_C", ""}[:r.IntN(3)]}, {"mOffset", Vector{r.Float32(), -1, 0}},
		{"mItem", Item{Class: "/Game/FactoryGame/Ore.Ore_C"}},
	}
	if depth > 0 {
		all = append(all, Property{"mSettings", r.properties(depth - 1)}, Property{"mTool", Item{"/Game/FactoryGame/Saw.Saw_C", r.properties(0)}})
	}
	r.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	return all[:r.IntN(len(all)+1)]
}
