package finding

func init() {
	declareOfRunningGame(World, "An actor follows a reference to one that has not been spawned yet.")
}

// The rules of the world family.
var (
	WorldNotSaved = Declare(Description{
		Name: "world/not-saved", Severity: Error,
		Meaning: "An object or a component that says it should be saved is gone after a load.",
		Example: "The saver asks each actor once, when it spawns, and a machine says yes only when it is finished.",
		Fix:     "Ask at the time of the save, and spawn again all that was saved.",
	})
	WorldWronglySaved = Declare(Description{
		Name: "world/wrongly-saved", Severity: Error,
		Meaning: "An object or a component that says it should not be saved comes back as it was.",
		Example: "The saver asks the actor and not its components, so a spark in flight is saved with the torch.",
		Fix:     "Ask each object and each component, and leave out those that say no.",
	})
	WorldLost = Declare(Description{
		Name: "world/lost", Severity: Error,
		Meaning: "After play, a saved object comes back with another state. It is not reported while the round trip fails too.",
		Example: "A link to an actor that is spawned later in the save loads as nothing.",
		Fix:     "Save every object that differs from the base map, and restore links once all objects exist.",
	})
	WorldTransient = Declare(Description{
		Name: "world/transient", Severity: Error,
		Meaning: "A field that must not be saved comes back with its saved value, and not its default.",
		Example: "The saver writes every field, so a door is still marked as in use after a load.",
		Fix:     "Write only the fields that are flagged to be saved, and none that is flagged to be skipped.",
	})
	WorldUntouchedSaved = Declare(Description{
		Name: "world/untouched-saved", Severity: Error,
		Meaning: "A new game's save holds a placed object that is as the base map has it.",
		Example: "Every tree is saved, so saves grow with the map and a patch that moves a tree reaches no player.",
		Fix:     "Save a placed object only where it differs from the base map.",
	})
	WorldRemovedReturns = Declare(Description{
		Name: "world/removed-returns", Severity: Error,
		Meaning: "An object of a new game that was removed is back after a load.",
		Example: "A load applies the list of felled trees and forgets it, so the next save lacks it.",
		Fix:     "Save the list of removed objects, apply it to the base map, and keep it for the next save.",
	})
	WorldDuplicated = Declare(Description{
		Name: "world/duplicated", Severity: Error,
		Meaning: "A load makes two of an object, or adds one that the next save keeps.",
		Example: "A den spawns its wolf when it begins play, though the save has already brought one.",
		Fix:     "Spawn only what the base map lacks, and do not repeat on a load what a new game does once.",
	})
	WorldLoadOrder = Declare(Description{
		Name: "world/load-order", Severity: Error,
		Meaning: "A load does not go base map, spawn, restore, begin play, or an object does not begin play exactly once.",
		Example: "Each actor begins play as soon as it is restored, and reads a neighbour that is not.",
		Fix:     "Finish each phase for all objects before the next.",
	})
	WorldHooks = Declare(Description{
		Name: "world/hooks", Severity: Error,
		Meaning: "A saved object's hook does not run before, or after, its save or its load.",
		Example: "Only spawned actors get their after-load hook.",
		Fix:     "Call both hooks of every saved object, one on each side of the work.",
	})
	WorldModNamespace = Declare(Description{
		Name: "world/mod-namespace", Severity: Error,
		Meaning: "With a mod gone, one of its objects still loads, or an object that is not the mod's is lost.",
		Example: "A mod saves its chest as `Chest`, which then loads as the game's own.",
		Fix:     "Save all that a mod adds under the mod's own name, and nothing else there.",
	})
	WorldModLossUnreported = Declare(Description{
		Name: "world/mod-loss-unreported", Severity: Warning,
		Meaning: "With a mod gone, a load drops its objects and does not say so.",
		Example: "The loader passes over unknown classes, and the next autosave makes the loss final.",
		Fix:     "Tell the player which mods a save needs, and what it loses without them.",
	})
	WorldRefused = Declare(Description{
		Name: "world/refused", Severity: Error,
		Meaning: "After play, the game cannot save, or refuses its own save.",
		Example: "An action takes health below zero, which the loader counts as damage to the file.",
		Fix:     "Make the writer and the loader accept every state that play can reach.",
	})
)
