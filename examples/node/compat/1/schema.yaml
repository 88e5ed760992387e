# yaml-language-server: $schema=https://raw.githubusercontent.com/compatcheck/compatcheck/main/docs/schemas/schema.json
# Inferred from real saves. It needs no edit: compatcheck learns from the loader what becomes of each value.
inferred: true
root: Save
types:
  Save:
    fields:
      version: {type: int64, const: 1}
      skipper: {type: string, seen: [Maren, Old Tam]}
      seed: {type: string, seen: ["7046029254386353131", "11400714819323198485"]}
      today: {type: time, seen: ["1926-04-01T06:00:00.000Z", "1926-07-19T06:00:00.000Z"]}
      gold: {type: int64, seen: [20, 412]}
      boat: {type: string, seen: [skiff, cutter]}
      wear: {type: int64, seen: [1, 37]}
      basket: {type: list<string>, seenLength: [1, 4], items: {seen: [cod, herring, halibut]}}
      stats: Stats
      settings: Settings
  Stats:
    fields:
      fishing: Fishing
  Fishing:
    fields:
      level: {type: int64, seen: [1, 4]}
  Settings:
    fields:
      sound: Sound
  Sound:
    fields:
      music: {type: int64, seen: [25, 70]}
