package main

const diffHelp = `diff compares two saves, folders of saves, schemas or AGS projects, and exits with 1 if old saves break.

What it could not compare is listed under "Not compared". In JSON, compared has whole, bytes,
rawBytes, rawPercent and gaps. Each gap has a path, a detail, whether it differs, and a kind:

  raw     bytes that are not read as values; if they differ, that is also a warning
  map     the keys of what was taken for a map, unless both sides have the same
  any     a place of the type any, unless both sides hold the same there
  file    a file that cannot be read, or is unlike the other saves
  unseen  what an engine's files show on one side only, such as a class`

const inspectHelp = `inspect detects a save's format, and shows a summary and the value. In JSON, integers stay exact
and other numbers that JSON lacks become "NaN", "Infinity" and "-Infinity".

The summary has these keys where they apply. An engine's format has its own.

  bytes, sha256                the file's size and hash
  decoded_bytes                the size inside the wrappers, with text as UTF-8
  dialect, strict_json         the JSON's dialect, and whether a strict reader would take it
  typed_object_count           objects with $type or __type
  id_count, reference_count    objects with $id, and with $ref
  top_level_property_count     the members of a root object
  top_level_item_count         the items of a root list
  value_count, depth           all values, and their deepest nesting
  raw_bytes, raw_percent, raw  the bytes that are not read as values, their share and their places
  note                         what a file of no known format probably is, and what to do next

A value that is larger than --max-inflated once it is indented is not shown. --summary still works.`

const conformHelp = `conform tests an adapter against the protocol of docs/adapters.md. COMMAND starts this echo game,
which you write on top of the adapter. Leave out the hooks that the adapter lacks.

  start            holds the save "new", empties LAST, and drops the validator
  load             prints a line, and then looks at the save:
                     "refuse"   refuses it with the reason "no"
                     "crash"    throws "boom"
                     "bait"     builds one canary
                     "recover"  says that it loaded a "backup", on a line of its own that is
                                the first in the game's one source file to have that word
                   It then holds the save, reports the event "restore a", shows any validator
                   the description "d\n\"" with 2 /doors, and says that it has restored.
                   Its one loss is "hat"
  save             gives the save that is held
  resave           does the same after such a load
  save-changes     gives "changes"
  finish-save      gives "background"
  write            gives what it is given
  decode, encode   give what they are given, after a "d" and after an "e"
  look             gives {"last": LAST, "small": 1.25e-9}, and one object: id "a", owner "o",
                   guid "g", mod "m", placed, unsaved, state 1, transient 2,
                   detection "manual", revision 3
  act              has the one action "add", which sets LAST to "add WHICH AMOUNT"
  mark             sets LAST to "mark NAME"
  disable-mod      sets LAST to "disable NAME"
  register-mod     sets LAST to "register NAME"
  prescan          refuses the save "refuse"
  find-item        finds only the one item "axe"
  self-check       always refuses
  capture          gives "entry" for "a", and nothing for any other; so does capture-by-guid
  apply            takes only "é" for "a", and promises a length of 100 and a depth of 5
  apply-by-guid    sets LAST to "no list", or to "list" and the number of GUIDs`
