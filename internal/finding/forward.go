package finding

func init() { declareOfEveryLoad(Forward, "an old version's save") }

// The rules of the forward family.
var (
	ForwardLost = Declare(Description{
		Name: "forward/lost", Severity: Error,
		Meaning: "A value in an old save does not arrive. With an inferred schema, it has no effect on the loaded game, or is swapped with another. With a hand-written one, it does not arrive as the history says.",
		Example: "Version 2 renamed `hp` to `health`, and the loader ignores `hp`.",
		Fix:     "Convert the value in the loader, for every older version and in every item of a list. If the loss is meant, say so with `compatcheck review`, or in a hand-written schema.",
	})
	ForwardDefault = Declare(Description{
		Name: "forward/default", Severity: Error,
		Meaning: "A field that an old save lacks does not start at its default.",
		Example: "`mana` has `default: 10`, and loads from a version 1 save as 0.",
		Fix:     "Set the default when the save is older than the field, also inside lists and maps.",
	})
	ForwardShape = Declare(Description{
		Name: "forward/shape", Severity: Error,
		Meaning: "A part of an upgraded save is of another kind than in today's real saves. It is a warning for an old field that is still there, while one that today's saves all have is missing.",
		Example: "The upgrade fails, its error is caught, and `files` stays a list where today's saves have an object.",
		Fix:     "Convert the part for every older version, and do not let the upgrade pass over its own errors.",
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
