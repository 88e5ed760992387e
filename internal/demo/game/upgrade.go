package game

// A Step changes the saves that are older than version Since.
type Step struct {
	Since int
	Apply func(*World)
}

// Upgrades are the steps that bring an old save up to date.
type Upgrades struct {
	Health, PlayTime, Look, ChestMetal, ChestRolls, Trades, Loyalty Step
	MaxHealth, Difficulty, Class, Ranks, Torch, Tower, Camps        Step
}

func (u *Upgrades) apply(w *World) {
	for _, step := range []Step{
		u.Health, u.PlayTime, u.Look, u.ChestMetal, u.ChestRolls, u.Trades, u.Loyalty,
		u.MaxHealth, u.Difficulty, u.Class, u.Ranks, u.Torch, u.Tower, u.Camps,
	} {
		if w.Version < step.Since {
			step.Apply(w)
		}
	}
	w.OldTorchUntil, w.Player.OldHP, w.Player.OldSprite = 0, 0, [6]uint8{}
}

func upgrades() Upgrades {
	return Upgrades{
		Health:     Step{2, func(w *World) { w.Player.Health = w.Player.OldHP }},
		PlayTime:   Step{2, func(w *World) { w.PlayTime *= 1000 }},
		Look:       Step{2, func(w *World) { copy(w.Player.Look[:], w.Player.OldSprite[2:]) }},
		ChestMetal: Step{2, recastChests},
		ChestRolls: Step{2, fillChests},
		Trades:     Step{2, recastTrades},
		Loyalty:    Step{2, befriendPet},

		MaxHealth:  Step{3, func(w *World) { w.Player.MaxHealth = 100 }},
		Difficulty: Step{3, func(w *World) { w.Difficulty = Normal }},
		Class:      Step{3, shiftClass},
		Ranks:      Step{3, shiftRanks},
		Torch:      Step{3, func(w *World) { w.TorchLeft = w.OldTorchUntil - w.Turn }},
		Tower:      Step{3, func(w *World) { w.Doors = append(w.Doors, Door{}) }},
		Camps:      Step{3, func(w *World) { w.Camps = []int32{0} }},
	}
}

func recastChests(w *World) {
	for i := range w.Chests {
		w.Chests[i].Metal = w.Chests[i].Metal.Today()
	}
}

func fillChests(w *World) {
	for i := range w.Chests {
		w.Chests[i].Rolls = 1
	}
}

func recastTrades(w *World) {
	trades := map[Metal]Metal{}
	for give, get := range w.Trades {
		trades[give.Today()] = get.Today()
	}
	w.Trades = trades
}

func befriendPet(w *World) {
	if w.Pet != nil {
		w.Pet.Loyalty = 5
	}
}

func shiftClass(w *World) {
	if w.Player.Class >= Ranger {
		w.Player.Class++
	}
}

func shiftRanks(w *World) {
	var old [2]int32
	copy(old[:], w.Player.Ranks)
	w.Player.Ranks = []int32{Warrior: old[0], Mage: old[1]}
}
