# yaml-language-server: $schema=https://raw.githubusercontent.com/compatcheck/compatcheck/main/docs/schemas/schema.json
# Inferred from real saves. It needs no edit: compatcheck learns from the loader what becomes of each value.
inferred: true
root: Save
types:
  Save:
    fields:
      held: Held
      music: bool
      name: {type: string, seen: [Ida, "Brân"]}
      oil: {type: float64, seen: [0.125, 0.5]}
      tools: {type: list<Tool>, seenLength: [2, 3]}
      version: {type: int64, const: 2}
      belt: {type: "map<int64,BeltEntry>", seenLength: [1, 2], keys: {seen: [1, 2]}}
      gold: {type: int64, seen: [31, 1270]}
  Held:
    fields:
      id: {type: string, seen: [pick, shovel]}
      wear: {type: int64, seen: [5, 9]}
  Tool:
    fields:
      id: {type: string, seen: [pick, drill, shovel], id: true}
      wear: {type: int64, seen: [0, 5, 9, 40, 88]}
  BeltEntry: {enum: [rope, torch], open: true}
