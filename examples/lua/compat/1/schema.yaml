# yaml-language-server: $schema=https://raw.githubusercontent.com/compatcheck/compatcheck/main/docs/schemas/schema.json
# Inferred from real saves. It needs no edit: compatcheck learns from the loader what becomes of each value.
inferred: true
root: Save
types:
  Save:
    fields:
      coins: {type: int64, seen: [12, 840]}
      held: Held
      music: bool
      name: {type: string, seen: [Ida, Osk]}
      oil: {type: float64, seen: [0.25, 0.75]}
      tools: {type: list<Tool>, seenLength: [2, 3]}
      version: {type: int64, const: 1}
  Held:
    fields:
      id: {type: string, seen: [pick, drill]}
      wear: {type: int64, seen: [3, 17]}
  Tool:
    fields:
      id: {type: string, seen: [pick, drill, shovel], id: true}
      wear: {type: int64, seen: [0, 3, 4, 17, 61]}
