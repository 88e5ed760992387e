package loadrules

import "github.com/compatcheck/compatcheck/internal/finding"

// The rules of the AGS engine.
var (
	ruleSaveHasMore = finding.Declare(finding.Description{
		Name: "counts/save-has-more", Severity: finding.Error,
		Meaning: "An AGS save has more of something than the game, so the engine refuses it. No validator is asked.",
		Example: "A button, a view's frame or a script's variable was deleted, or a script module was renamed.",
		Fix:     "Put it back, if only as an unused placeholder.",
	})
	ruleSaveHasFewer = finding.Declare(finding.Description{
		Name: "counts/save-has-fewer", Severity: finding.Error,
		Meaning: "An AGS save has fewer of something than the game, so it loads only if a validator accepts it. It is a warning if the project's scripts have one.",
		Example: "A character was added, and no script has `validate_restored_save`.",
		Fix:     "Ship AGS 3.6.2 or later, with a `validate_restored_save` that sets `Cancel` to false.",
	})
	ruleSaveFormat = finding.Declare(finding.Description{
		Name: "counts/save-format", Severity: finding.Error,
		Meaning: "The AGS engine does not read the save's format. It is a note if only the engine of the project's own editor is too old.",
		Example: "The save is from before AGS 3.5, or from 3.6.3 when the game ships with 3.6.2.",
		Fix:     "Ship an engine that is no older than the saves. For saves from before 3.5, keep the old build available.",
	})
	ruleOtherGame = finding.Declare(finding.Description{
		Name: "counts/other-game", Severity: finding.Error,
		Meaning: "The AGS engine takes the save for another game's, as both the GUID and the numeric ID differ.",
		Example: "The project was made again from a template.",
		Fix:     "Restore `GUIDAsString` or `UniqueID` in Game.agf.",
	})
	ruleColourDepth = finding.Declare(finding.Description{
		Name: "counts/colour-depth", Severity: finding.Error,
		Meaning: "An AGS save has another colour depth than the game, so the engine refuses it.",
		Example: "The game went from 16-bit to 32-bit colour.",
		Fix:     "Restore the colour depth.",
	})
	ruleContentMissing = finding.Declare(finding.Description{
		Name: "counts/content-missing", Severity: finding.Error,
		Meaning: "An AGS game lacks the room that a save was made in, or the audio clip that it was playing.",
		Example: "Room 7 was deleted.",
		Fix:     "Keep the room, and have it send the player on. Keep the clip, if only as silence.",
	})
	ruleRoomData = finding.Declare(finding.Description{
		Name: "counts/room-data", Severity: finding.Error,
		Meaning: "An AGS room's script has variables of another size than a save holds, and the engine quits when the player is next there. It is a note where the engine accepts the difference.",
		Example: "A variable was deleted from room3.asc. The save loads, and the game quits an hour later.",
		Fix:     "Put the variable back. Add new ones at the end, and ship AGS 3.6.2 or later.",
	})
	ruleControlsDiffer = finding.Declare(finding.Description{
		Name: "counts/controls-differ", Severity: finding.Warning,
		Meaning: "An AGS GUI has another number of controls than a save holds. A restore compares only the totals of each type, but `Game.ScanSaveSlots` compares this.",
		Example: "A button was moved from one GUI to another.",
		Fix:     "Add controls only after a GUI's last, and hide those that are no longer needed.",
	})
	ruleControlsShifted = finding.Declare(finding.Description{
		Name: "counts/controls-shifted", Severity: finding.Error,
		Meaning: "An AGS GUI gained or lost controls, and a save from before 3.6.2 then restores the wrong ones on every later GUI.",
		Example: "A button was added to the first GUI of a game that was released with 3.6.1.",
		Fix:     "Add controls only to the last GUI, or to a new one.",
	})
	ruleNotCompared = finding.Declare(finding.Description{
		Name: "counts/not-compared", Severity: finding.Note,
		Meaning: "Something is not part of an AGS verdict, because the files do not show it.",
		Example: "The scripts are not beside Game.agf, so the size of their variables is unknown.",
		Fix:     "Keep the .asc and .ash files with the project, or compare with a save of the new build.",
	})
	ruleSlotRenamed = finding.Declare(finding.Description{
		Name: "schema/slot-renamed", Severity: finding.Note,
		Meaning: "An AGS item has a new name in the same place, and keeps its saved state.",
		Example: "Character 0 was `cEgo` and is `cRoger`.",
		Fix:     "None is needed. If it is another item, put the old one back and add the new one at the end.",
	})
)
