root: Save
types:
  Save:
    fields:
      world: {type: World, file: world.json}
      players: {type: "map<string,Player>", length: [0, 3], file: players/*.sav, format: gzip+json}
  World:
    fields:
      version: {type: string, const: "2"}
      systems: {type: list<System>, length: 1, key: [guid]}
      savedAt: {type: time, volatile: true}
      clock: {type: float64, min: 0, max: 1000000}
      visits: {type: int32, min: 0, max: 1000000}
      rules: Rules
      nextId: {type: int64, min: 'highest("/**/items/*/id") + 1'}
      chests: {type: list<Chest>, length: [0, 4]}
      chestCount: {type: int32, is: len(self.chests)}
      checksum: {type: uint32, is: crc32(json(self.chests))}
      journal: {type: list<Record>, length: [1, 6], key: [type, key], always: [calendar]}
  System:
    fields:
      guid: {type: string, const: 5a1e0c52-7d3b-4f60-9b1a-2c8e6f04d917}
      version: {type: int32, const: 2}
  Rules:
    fields:
      difficulty: {enum: [easy, normal, hard], from: root.world.difficulty}
      pvp: {type: bool, absent: true, default: false}
  Record:
    tag: type
    union:
      calendar: {fields: {day: uint16}}
      quest: {fields: {key: Name, stage: uint8}}
      note: {fields: {key: Name, text: {type: string, length: [0, 40]}}}
    replaced: {task: quest}
  Name: {type: string, length: [1, 12]}
  Chest:
    fields:
      id: {type: int32, min: 1, id: true}
      items: {type: list<Item>, length: [0, 3]}
  Item:
    fields:
      id: {type: int32, min: 1, id: true}
      kind: {type: string, content: items}
      rune: optional<Rune>
  Rune:
    content: runes
    fields: {school: string, rank: int32, charges: uint8}
  Player:
    fields:
      meta: {fields: {version: {type: int32, const: 2}}}
      maxHealth: {type: int32, min: 1, max: 999}
      health: {type: int32, min: 0, max: self.maxHealth, was: hp}
      gold: {type: int32, min: 0}
      home: {type: ref<Chest>, in: /world/chests, none: 0}
      hints: {type: bool, absent: true, default: false}
      kills: {type: "map<string,uint16>", keys: {values: [rat, Rat, wolf, Wolf]}}
      pouches: {type: list<Pouch>, length: [0, 4]}
      items: {type: list<Item>, length: [0, 3]}
      hands: {type: list<ref<Item>>, length: 2, in: items, none: 0}
  Pouch:
    fields:
      kind: {type: string, content: items}
      count: uint8
      spoilt: bool
