package finding

func init() {
	declareOfRunningGame(Play, "A log entry keeps its item's saved id, and showing the log then fails to find the item.")
}

// The rules of the play family.
var (
	PlayDiverges = Declare(Description{
		Name: "play/diverges", Severity: Error,
		Meaning: "A game that was saved and loaded does not go on as one that was not. What varies between unbroken games is left out.",
		Example: "A load seeds the dice again and does not wind them on, so every later roll differs.",
		Fix:     "Save all that later play depends on, or work it out again on a load, and load a shared object as one.",
	})
	PlayLost = Declare(Description{
		Name: "play/lost", Severity: Error,
		Meaning: "A state that play has reached does not come back from its save. What the round trip or the world family reports is left out.",
		Example: "The running game's loader replaces the map, and keeps the new game's weather.",
		Fix:     "Write the value, and restore it in the running game.",
	})
	PlayDisturbed = Declare(Description{
		Name: "play/disturbed", Severity: Error,
		Meaning: "To save changes how the game goes on, even with no load.",
		Example: "The writer takes the orders off their queue as it writes them, so they are never carried out.",
		Fix:     "Have the writer only read the game.",
	})
	PlayRefused = Declare(Description{
		Name: "play/refused", Severity: Error,
		Meaning: "After a few moves, the game cannot save, or refuses the save that it has just written.",
		Example: "An old save's quest has no reward, so finishing it puts an item with no name in the bag, which the loader refuses.",
		Fix:     "Finish the upgrade in the loader, and make the writer and the loader accept every state that play can reach.",
	})
	PlayNondeterministic = Declare(Description{
		Name: "play/nondeterministic", Severity: Warning,
		Meaning: "Two new processes that make the same moves come to different states, so what a load does to those values may go unseen.",
		Example: "The dice are seeded from the clock, and their state is not saved.",
		Fix:     "Give the game a fixed seed and clock when it is tested, and mark timestamps `volatile`.",
	})
)
