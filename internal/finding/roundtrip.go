package finding

func init() { declareOfEveryLoad(RoundTrip, "a save of today's version") }

// The rules of the roundtrip family.
var (
	RoundTripLost = Declare(Description{
		Name: "roundtrip/lost", Severity: Error,
		Meaning: "A value does not survive saving and loading.",
		Example: "The writer says `recipes` and the reader looks for `recipies`.",
		Fix:     "Write and read the value under one key, in a type that holds it. If the loader changes it on purpose, declare that under `tidy`.",
	})
	RoundTripDrift = Declare(Description{
		Name: "roundtrip/drift", Severity: Error,
		Meaning: "A second cycle of saving and loading changes a value again. Old saves get this check too.",
		Example: "Each load multiplies `playTime` by 1000, or appends to a list that a new game has already filled.",
		Fix:     "Convert only saves of the old version, and empty a list before loading into it.",
	})
	RoundTripLeak = Declare(Description{
		Name: "roundtrip/leak", Severity: Error,
		Meaning: "Loading save B after save A differs from loading B alone. A `resave` command starts anew each time, so there it finds only what leaks through files.",
		Example: "Notes are loaded into the map that the last game used, so its notes stay.",
		Fix:     "Start each load from a new state.",
	})
	RoundTripUnsaved = Declare(Description{
		Name: "roundtrip/unsaved", Severity: Error,
		Meaning: "Part of a Go game's state never reaches the save, and is not marked transient.",
		Example: "`nextID` is unexported, so encoding/json leaves it out.",
		Fix:     "Save the field, or tag it `compat:\"transient\"`.",
	})
	RoundTripFileChanged = Declare(Description{
		Name: "roundtrip/file-changed", Severity: Error,
		Meaning: "The game deletes or overwrites the file of a valid save as it loads or refuses it. It is a warning if the bytes are kept under another name.",
		Example: "The loader upgrades the file in place, and then fails.",
		Fix:     "Open the save only to read it. A wrapper script must copy `{in}`, and not move it.",
	})
	RoundTripFlaky = Declare(Description{
		Name: "roundtrip/flaky", Severity: Error,
		Meaning: "A failure did not repeat in a fresh process. It is a warning for a hang.",
		Example: "The loader depends on a map's order, the clock or a global that an earlier load set.",
		Fix:     "Make loading depend on the save alone.",
	})
	RoundTripEnvironment = Declare(Description{
		Name: "roundtrip/environment", Severity: Error,
		Meaning: "A save that works on this machine fails in one of the target's `environments`, or on its way back from there.",
		Example: "Under a German locale the loader reads `1.5` as 15.",
		Fix:     "Write and read numbers, dates and cases in a fixed culture, and times in UTC or with their offset.",
	})
)

// declareOfEveryLoad declares the rules that a valid save of any version can break.
func declareOfEveryLoad(family Family, save string) {
	const unlessUnwritable = " If the game never writes such a save, say so in the schema with `min`, `max`, `length` or `values`."
	Declare(Description{
		Name: family.Rule(Refused), Severity: Error,
		Meaning: "The game refuses " + save + ", though it is valid. The path is the value that it takes.",
		Example: "The loader demands a key that the save need not have, or cannot read the `Infinity` that the game wrote.",
		Fix:     "Make the loader accept the save." + unlessUnwritable,
	})
	Declare(Description{
		Name: family.Rule(Crash), Severity: Error,
		Meaning: "The game crashes on " + save + ", though it is valid. A command crashes if its exit code is neither 0 nor one of `refusal`.",
		Example: "The loader reads `pet.name` where `pet` is null.",
		Fix:     "Handle the value that the finding names." + unlessUnwritable,
	})
	Declare(Description{
		Name: family.Rule(Hang), Severity: Error,
		Meaning: "The game does not finish loading " + save + " in time.",
		Example: "The loader follows references until it finds a root, and two chests refer to each other.",
		Fix:     "End the loop, or raise the target's `timeout` if the game is only slow.",
	})
	Declare(Description{
		Name: family.Rule(Corrupted), Severity: Error,
		Meaning: "The game accepts a value in " + save + ", and it comes back wrong. It wraps round, is garbled, turns from zero into a default, or is a list that is reversed or loses an item. Cutting and rounding count if a real save shows them.",
		Example: "Text is written as UTF-8 and read as Latin-1.",
		Fix:     "Keep the value as it was saved, or refuse a save that the game cannot hold.",
	})
	Declare(Description{
		Name: family.Rule(Trimmed), Severity: Warning,
		Meaning: "The game trims, cuts or rounds a value in " + save + " that is far from any real one, or puts a list in another order. " +
			"Or a Go game repairs a state that was made up from its types.",
		Example: "A name of 300 characters comes back with 16.",
		Fix:     "If a player's save can hold such a value, keep it whole. Once the trace is recorded, this is no longer shown.",
	})
	Declare(Description{
		Name: family.Rule(Changed), Severity: Error,
		Meaning: "The loader does not do with " + save + " what the record says. A fate, a conversion's result, a default or a bound has changed.",
		Example: "The record has `/minutes is 13` give `/seconds 780`, and it now gives 13.",
		Fix:     "Undo the change, or record it with `compatcheck review`.",
	})
	Declare(Description{
		Name: family.Rule(Invariant), Severity: Error,
		Meaning: "After the load of " + save + ", a dependency that the schema states does not hold. It is a warning if the history itself asks for that value.",
		Example: "`hp` has `max: maxHp`, and loads as 120 beside a `maxHp` of 100.",
		Fix:     "Bring the values into line in the loader, or correct the schema.",
	})
	Declare(Description{
		Name: family.Rule(SaveFailed), Severity: Error,
		Meaning: "The game cannot save the state that " + save + " holds.",
		Example: "encoding/json returns an error for a `bestTime` of infinity.",
		Fix:     "Make the writer handle the state." + unlessUnwritable,
	})
	Declare(Description{
		Name: family.Rule(Unreadable), Severity: Error,
		Meaning: "After loading " + save + ", the game writes one that cannot be decoded.",
		Example: "The writer stops at a NaN, and leaves half a file.",
		Fix:     "Finish the whole save, or fail before the old one is replaced. Check that `format` and the schema match what the game writes.",
	})
	Declare(Description{
		Name: family.Rule(Slow), Severity: Warning,
		Meaning: "The game timed out on " + save + " that is very large, while smaller ones only took long.",
		Example: "Each of 65,537 items is looked up by a search through all the others.",
		Fix:     "Speed the loader up, bound the list with `length` in the schema, or raise the target's `timeout`.",
	})
}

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
