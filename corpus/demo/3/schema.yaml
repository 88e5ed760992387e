root: World
types:
  World:
    fields:
      version: {type: int64, const: 3}
      savedAt: {type: int64, volatile: true}
      seed: uint64
      difficulty: {enum: [easy, normal, hard], stored: ordinal, default: 1}
      biome: {enum: [caves, ruins], replaced: {marsh: caves}}
      playTime: {type: int64, min: 0, max: 4000000000000}
      turn: {type: int32, min: 0}
      torchLeft: {type: int32, from: "old.torchUntil - old.turn"}
      bestTime: Float
      player: Player
      pet: optional<Pet>
      gold: {type: int32, min: 0}
      gems: {type: int32, min: 0}
      bag: {type: list<Item>, length: [0, 300]}
      recipes: set<Recipes>
      trades: map<TradesKey,Trades>
      chests: {type: list<Chest>, length: [0, 12]}
      lastChest: optional<ref<Chest>>
      nextId: uint32
      doors: {slots: Door, names: [gate, cellar, tower]}
      notes: {type: "map<int32,string>", length: [0, 12]}
      camps: {type: list<int32>, length: [1, 12], default: [0]}
    wire: "format=json"
  Float: {type: any, seen: [61.5, 3600, NaN, "+Inf", 0]}
  Player:
    fields:
      name: {type: string, length: [0, 24]}
      class: {enum: [warrior, ranger, mage], stored: ordinal}
      health: {type: int32, min: 0, max: 100}
      maxHealth: {type: int32, min: 1, max: 100, default: 100}
      speed: {type: float64, min: 0, max: 10}
      look: {type: list<uint8>, length: 4}
      ranks: {type: list<int32>, length: 3, from: "[old.ranks[0], 0, old.ranks[1]]"}
  Pet:
    fields:
      name: {type: string, length: [0, 24]}
      species: {enum: [cat, wolf], replaced: {hound: wolf}}
      nickname: {type: string, length: [0, 24]}
      loyalty: {type: int32, min: 0, max: 10, default: 5}
  Item:
    union:
      flask: Flask
      sword: Sword
    tag: type
    replaced: {potion: flask}
  Flask:
    fields:
      type: {type: string, const: flask}
      doses: {type: int32, min: 0, max: 5}
  Sword:
    fields:
      type: {type: string, const: sword}
      damage: {type: int32, min: 1, max: 99}
  Recipes: {enum: [bread, hotpot, tonic], replaced: {stew: hotpot}}
  TradesKey: {enum: [bronze, iron, gold]}
  Trades: {enum: [bronze, iron, gold]}
  Chest:
    fields:
      id: {type: uint32, id: true}
      metal: {enum: [bronze, iron, gold]}
      rolls: {type: int32, min: 0, max: 9, default: 1}
      keyIn: optional<ref<Chest>>
  Door:
    fields:
      open: {type: bool, default: false}
