# yaml-language-server: $schema=https://raw.githubusercontent.com/compatcheck/compatcheck/main/docs/schemas/schema.json
# Inferred from real saves. It needs no edit: compatcheck learns from the loader what becomes of each value.
inferred: true
root: Save
types:
  Save:
    fields:
      version: {type: int64, const: 3}
      skipper: {type: string, seen: [Joss, "Inés"]}
      seed: {type: string, seen: ["9650029242287828579", "15485907386658061715"]}
      today: {type: time, seen: ["1926-04-03T06:00:00.000Z", "1927-06-14T06:00:00.000Z"]}
      boat: Boat
      stats: Stats
      settings: Settings
      coins: {type: int64, seen: [21, 5204]}
      hold: {type: "map<string,int64>", seenLength: [1, 2], keys: {seen: [cod, halibut, herring]}, items: {seen: [1, 9, 30]}}
      charts: {type: list<string>, seenLength: [1, 3], items: {seen: [bay, reef, shoal]}}
      fastestTrip: {type: any, seen: [3, Infinity]}
  Boat:
    fields:
      hull: {type: string, seen: [skiff, cutter]}
      wear: {type: int64, seen: [0, 48]}
  Stats:
    fields:
      fishing: Fishing
      trading: Trading
  Fishing:
    fields:
      level: {type: int64, seen: [1, 6]}
  Trading:
    fields:
      level: {type: int64, seen: [1, 3]}
  Settings:
    fields:
      sound: Sound
  Sound:
    fields:
      music: {type: int64, seen: [55, 70]}
      effects: {type: int64, seen: [80, 90]}
