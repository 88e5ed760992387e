package finding

func init() {
	declareOfRunningGame(Counts, "The loader reads as many doors as the game has, from a save that has fewer.")
}

// The rules of the counts family.
var (
	CountsExtraSlots = Declare(Description{
		Name: "counts/extra-slots", Severity: Error,
		Meaning: "A save with more slots in some list than its version had is not refused cleanly. Nested lists count, in any item.",
		Example: "A save has four doors and the game three. The loader drops the fourth, or writes past the end of its array.",
		Fix:     "Compare every count with that of the save's version before anything is restored, and refuse a greater one.",
	})
	CountsFewerSlots = Declare(Description{
		Name: "counts/fewer-slots", Severity: Error,
		Meaning: "The game refuses an old version's save, which has fewer slots than today's. A save of today's version with fewer slots may be refused.",
		Example: "Version 2 appends a door, and the loader demands exactly as many doors as the game has.",
		Fix:     "Restore the slots that the save has, and leave the others in their initial state. A validator has to accept such a save.",
	})
	CountsInitialState = Declare(Description{
		Name: "counts/initial-state", Severity: Error,
		Meaning: "A slot that the save lacks is not in its initial state after the load. It may be missing, zeroed, or still as the running game had it.",
		Example: "The new attic door starts with `strength: 3`, and is 0 after an old save is loaded.",
		Fix:     "Begin each load with every slot in its initial state, and then overwrite those that the save has.",
	})
	CountsSlotPosition = Declare(Description{
		Name: "counts/slot-position", Severity: Error,
		Meaning: "A saved slot's state does not land in the slot at the same position.",
		Example: "The loader puts the new doors in front of the saved ones, so the attic gets the gate's state.",
		Fix:     "Restore the save's first slot into the game's first, and so on, however many the save has.",
	})
	CountsOrder = Declare(Description{
		Name: "counts/order", Severity: Error,
		Meaning: "The entries of a map or a keyed list, such as script modules, load differently in another order. It is a warning for an inferred schema.",
		Example: "The save lists the modules `weather` and `quests`, and the loader gives their data to its own first and second.",
		Fix:     "Match each entry by its name. If the order does matter, make it a plain list in the schema.",
	})
	CountsValidator = Declare(Description{
		Name: "counts/validator", Severity: Error,
		Meaning: "The validator does not decide just the saves with fewer slots, or is not shown them. Such a save loads only if a validator clears Cancel, which starts set; an equal count needs no validator, and none can let in a greater one. It is shown the save's counts, description and engine version.",
		Example: "A GUI has gained a control, and an old save loads without the validator being asked, as only the outer counts are compared.",
		Fix:     "Ask the validator whenever any list is short, with Cancel set and the save's own details, and do as it says.",
	})
	CountsRestoreEvent = Declare(Description{
		Name: "counts/restore-event", Severity: Error,
		Meaning: "The event that lets a game fix up a restored save is missing, comes before the values are in place, or follows a refusal.",
		Example: "The event is raised before the doors are read, so what its listener repairs is overwritten.",
		Fix:     "Raise the event after each load that succeeds, as its last step.",
	})
	CountsPluginGone = Declare(Description{
		Name: "counts/plugin-gone", Severity: Error,
		Meaning: "With a mod or a plugin uninstalled, a save that has its data is refused, or another one gets the wrong data.",
		Example: "The loader fails with \"unknown plugin\" where it should read past that plugin's block.",
		Fix:     "Keep each one's data under its name, and skip the data of one that is not installed.",
	})
	CountsPrescan = Declare(Description{
		Name: "counts/prescan", Severity: Error,
		Meaning: "A prescan disagrees with a real load, or changes something. It is tried on valid, short, long, newer and damaged saves of every version.",
		Example: "The menu's prescan reads only the header, and offers a save that the load then refuses.",
		Fix:     "Have the prescan run the loader's own checks, the validator among them, on a game that it then throws away.",
	})
)
