// Package loadrules gives the verdicts of the Adventure Game Studio engine on saves
// and projects, and finds the changes that it accepts but restores wrongly.
//
// # Counts
//
// Each count that differs is a finding, `counts/save-has-more` or `counts/save-has-fewer`:
//
//   - `/characters`, `/dialogs`, `/guis`, `/cursors`: items.
//   - `/inventory_items`, `/audio_types`: items, and the unused number 0.
//   - `/views`, `/views/3/loops`, `/views/3/loops/0/frames`: the highest view, its loops, their frames. Views count from 1, as in
//     the editor; the engine's own message counts from 0.
//   - `/controls/buttons` and the five other types: totals for the whole game. The number on one GUI is only a warning, since only
//     `Game.ScanSaveSlots` compares it.
//   - `/dialogs/2/options`: options, in saves from 3.6.3.
//   - `/audio_clips`: clips, on a 3.5 engine.
//   - `/scripts/Tween.asc`, `/modules`: bytes of variables, and modules. They match by exact name in saves from 3.6.2, and by
//     position before.
//
// The gates refuse a save whatever its counts: a format or component that is newer than the engine, another colour depth, another
// game (both the GUID and the numeric ID differ), a current room that is gone, and a playing clip that is gone. A room's variables
// are checked only when the player enters it, so `counts/room-data` can fail a save whose verdict is `loads`.
//
// An old project stands for the saves that its own editor's engine writes.
//
// # What loads into the wrong place
//
// A save holds positions and no names. Between two projects, compatcheck follows each item by name, or by content if it has none.
// These rules cover:
//
//   - `schema/slots-moved`: reordered, or shifted by an insertion or deletion: characters, inventory items, dialogs and their
//     options, GUIs and their controls, cursors, views, fonts, audio types and clips, rooms, script variables and struct members,
//     and modules before 3.6.2.
//   - `counts/controls-shifted`: every GUI after one that gained or lost controls, before 3.6.2.
//   - `schema/type-changed`: a variable whose bytes now read differently, such as `int` to `float`.
//   - `schema/id-reused`: a module with a new editor key, or a sprite number with another file and size (warnings). In `check`,
//     also a room number or module name that was gone and is back as something else (errors).
//
// A new name in the same place is a note, `schema/slot-renamed`. So is an item replaced in place, which looks the same. An unused
// array that gives up its first items to new variables is not a move.
//
// # Script variables
//
// The Global Variables pane is in `Game.agf`. Every other variable is read from the `.asc` and `.ash` files beside it, with
// `#define`, `#ifdef` and `#ifver` applied as the editor would. `inspect Game.agf` lists each with its offset.
//
// A script's size is unknown if it or an earlier header is missing, or if an array's length is a constant of the engine's own
// header. A `counts/not-compared` note then says so, and the verdict assumes that its size has not changed. A save of the new
// build has the true sizes, so `diff` against one settles it. Two projects that lack the same headers are still compared.
//
// The variables of a room numbered 300 or more are not compared. About 98% of a real save stays raw: script data, images, and
// state that the engine does not compare.
//
//nolint:misspell // "dialogs" is the engine's own word
package loadrules
