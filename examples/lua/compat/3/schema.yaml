# yaml-language-server: $schema=https://raw.githubusercontent.com/compatcheck/compatcheck/main/docs/schemas/schema.json
# Inferred from real saves. It needs no edit: compatcheck learns from the loader what becomes of each value.
inferred: true
root: Save
types:
  Save:
    fields:
      held: Held
      music: bool
      name: {type: string, seen: [Ida, Wen]}
      oil: {type: float64, seen: [0.10941898913151242, 1]}
      tools: {type: list<Tool>, seenLength: [2, 3]}
      version: {type: int64, const: 3}
      belt: {type: "map<int64,BeltEntry>", seenLength: [1, 2], keys: {seen: [1, 4]}}
      gold: {type: int64, seen: [9, 2206]}
      best_time: {type: float64, nonfinite: true, seen: [74, .inf]}
      dice: {type: int64, seen: [340173680, 1180211403]}
  Held:
    fields:
      id: {type: string, seen: [pick, drill]}
      wear: {type: int64, seen: [0, 12]}
  Tool:
    fields:
      id: {type: string, seen: [pick, drill, shovel], id: true}
      wear: {type: int64, seen: [0, 7, 12, 21]}
  BeltEntry: {enum: [rope, torch], open: true}
