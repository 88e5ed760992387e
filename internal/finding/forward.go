package finding

func init() { declareOfEveryLoad(Forward, "an old version's save") }

// The rules of the forward family.
var (
	ForwardLost = Declare(Description{
		Name: "forward/lost", Severity: Error,
		Meaning: "A value in an old save does not arrive as the history says. One that the history says nothing of must come back as it was.",
		Example: "Version 2 renamed `hp` to `health`, and the loader ignores `hp`.",
		Fix:     "Convert the value in the loader, for every older version and in every item of a list. If the history is wrong, correct it.",
	})
	ForwardDefault = Declare(Description{
		Name: "forward/default", Severity: Error,
		Meaning: "A field that an old save lacks does not start at its default.",
		Example: "`mana` has `default: 10`, and loads from a version 1 save as 0.",
		Fix:     "Set the default when the save is older than the field, also inside lists and maps.",
	})
	ForwardNotRefused = Declare(Description{
		Name: "forward/not-refused", Severity: Error,
		Meaning: "A save from before `oldest` loads, crashes or hangs, where it should be refused.",
		Example: "`oldest` is 2, and a version 1 save loads with half its values.",
		Fix:     "Check the save's version first, and refuse it with a message.",
	})
	ForwardTextEncoding = Declare(Description{
		Name: "forward/text-encoding", Severity: Warning,
		Meaning: "A player's save loads only once its byte-order mark is taken off. If no stored save of its version lacks the mark, the game may have written it, and the refusal or crash is reported in place of this.",
		Example: "A player edited a save in Notepad.",
		Fix:     "Skip a byte-order mark in the loader.",
	})
)
