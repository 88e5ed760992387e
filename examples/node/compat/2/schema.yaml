# yaml-language-server: $schema=https://raw.githubusercontent.com/compatcheck/compatcheck/main/docs/schemas/schema.json
# Inferred from real saves. It needs no edit: compatcheck learns from the loader what becomes of each value.
inferred: true
root: Save
types:
  Save:
    fields:
      version: {type: int64, const: 2}
      skipper: {type: string, seen: ["Inés", Old Tam]}
      seed: {type: string, seen: ["13787848793156543929", "10723151780598845931"]}
      today: {type: time, seen: ["1926-05-02T06:00:00.000Z", "1926-12-08T06:00:00.000Z"]}
      boat: {type: string, seen: [skiff, trawler]}
      wear: {type: int64, seen: [12, 64]}
      stats: Stats
      settings: Settings
      coins: {type: int64, seen: [58, 1930]}
      hold: {type: "map<string,int64>", seenLength: [1, 2], keys: {seen: [cod, herring, halibut]}, items: {seen: [6, 7, 21]}}
      charts: {type: list<string>, seenLength: [2, 3], items: {seen: [bay, reef, bank]}}
  Stats:
    fields:
      fishing: Fishing
  Fishing:
    fields:
      level: {type: int64, seen: [2, 7]}
  Settings:
    fields:
      sound: Sound
  Sound:
    fields:
      music: {type: int64, seen: [25, 70]}
      effects: {type: int64, seen: [40, 90]}
