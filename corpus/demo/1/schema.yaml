root: World
types:
  World:
    fields:
      version: {type: int64, const: 1}
      savedAt: {type: int64, volatile: true}
      seed: uint64
      biome: {enum: [caves, marsh, ruins]}
      playTime: {type: int64, min: 0, max: 4000000000}
      turn: {type: int32, min: 0}
      torchUntil: {type: int32, min: 0}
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
      doors: {slots: Door, names: [gate, cellar]}
      notes: {type: "map<int32,string>", length: [0, 12]}
    wire: "format=json"
  Float: {type: any, seen: [61.5, 3600, NaN, "+Inf", 0]}
  Player:
    fields:
      name: {type: string, length: [0, 24]}
      class: {enum: [warrior, mage], stored: ordinal}
      hp: {type: int32, min: 0, max: 100}
      speed: {type: float64, min: 0, max: 10}
      sprite: {type: list<uint8>, length: 6}
      ranks: {type: list<int32>, length: 2}
  Pet:
    fields:
      name: {type: string, length: [0, 24]}
      species: {enum: [cat, hound]}
      nickname: {type: string, length: [0, 24]}
  Item:
    union:
      potion: Potion
      sword: Sword
    tag: type
  Potion:
    fields:
      type: {type: string, const: potion}
      doses: {type: int32, min: 0, max: 5}
  Sword:
    fields:
      type: {type: string, const: sword}
      damage: {type: int32, min: 1, max: 99}
  Recipes: {enum: [bread, stew, tonic]}
  TradesKey: {enum: [tin, iron, gold]}
  Trades: {enum: [tin, iron, gold]}
  Chest:
    fields:
      id: {type: uint32, id: true}
      metal: {enum: [tin, iron, gold]}
      keyIn: optional<ref<Chest>>
  Door:
    fields:
      open: {type: bool, default: false}
