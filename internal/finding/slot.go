package finding

// The rules of writing a slot.
var (
	RoundTripTorn = Declare(Description{
		Name: "roundtrip/torn", Severity: Error,
		Meaning: "A save in the background does not hold the game as it was when the save began.",
		Example: "The saving thread reads the live inventory, while the player moves an item out of it into a chest that is already written.",
		Fix:     "Take a whole copy of the state on the game's thread, and give only that to the background.",
	})
	RoundTripInterrupted = Declare(Description{
		Name: "roundtrip/interrupted", Severity: Warning,
		Meaning: "When the disk fills during a save, the slot holds neither the old game nor the new one, or the game says that it saved and has not.",
		Example: "The game opens the slot's file, which empties it, and then writes.",
		Fix:     "Write to a new file, flush it, check each error, and only then rename it over the old one.",
	})
	RoundTripSlot = Declare(Description{
		Name: "roundtrip/slot", Severity: Error,
		Meaning: "A slot that was saved to disk does not load as the game that was saved.",
		Example: "A shorter save is written over a longer one, whose end stays in the file.",
		Fix:     "Write the whole save in place of the old one, and read the newest back.",
	})
)
