root: View
types:
  View:
    fields:
      Format: {type: int64, const: 1}
      Engine: {type: string, const: "6.0"}
      Description: {type: string, length: [0, 12]}
      Versions:
        fields:
          "5d0c9a7e-41b6-4f38-9c52-7e1a3b86d4f0": {type: int64, const: 6}
          b83f6e21-07cd-4a95-8d14-c2695fa0e37b: {type: int64, const: 2}
      Globals:
        fields:
          hero:
            fields:
              GUID: {type: string, const: hero}
              Data: HeroState
          dungeon:
            fields:
              GUID: {type: string, const: dungeon}
              Data: DungeonState
          story:
            fields:
              GUID: {type: string, const: story}
              Data: ScriptState
          shop:
            fields:
              GUID: {type: string, const: shop}
              Data: ScriptState
      Placed: {type: list<TreeEntry>, key: [GUID]}
      Spawned: {type: list<ChestEntry>, length: [0, 4]}
      Removed: set<Removed>
      Mods:
        fields:
          mines: {type: MinesView, default: {}}
    wire: "format=json"
  HeroState:
    fields:
      $type: {type: string, const: Hero}
      name: {type: string, length: [0, 12]}
      class: {enum: [warrior, ranger, mage], stored: ordinal}
      health: {type: int32, min: 0, max: 100}
      maxHealth: {type: int32, min: 1, max: 100}
      speed: {type: float64, min: 0, max: 10}
      ranks: {type: list<int32>, length: 3}
      pet: optional<Pet>
      bag: {type: list<Item>, length: [0, 300]}
      gold: {type: int32, min: 0}
      gems: {type: int32, min: 0}
      recipes: set<Recipes>
      Extra: {type: list<uint8>, length: 3}
  Pet:
    fields:
      name: {type: string, length: [0, 12]}
      species: {enum: [cat, wolf]}
      nickname: {type: string, length: [0, 12]}
      loyalty: {type: int32, min: 0, max: 10}
  Item:
    union:
      Flask: Flask
      Sword: Sword
    tag: $type
  Flask:
    fields:
      doses: {type: int32, min: 0, max: 5}
  Sword:
    fields:
      damage: {type: int32, min: 1, max: 99}
  Recipes: {enum: [bread, hotpot, tonic]}
  DungeonState:
    fields:
      $type: {type: string, const: Dungeon}
      seed: uint64
      difficulty: {enum: [easy, normal, hard], stored: ordinal}
      biome: {enum: [caves, ruins]}
      playTime: {type: int64, min: 0, max: 4000000000000}
      turn: {type: int32, min: 0}
      torchLeft: int32
      bestTime: Float
      trades: map<TradesKey,Trades>
      notes: {type: "map<int32,string>", length: [0, 3]}
      camps: {type: list<int32>, length: [1, 4]}
      doors: {slots: Door, names: [gate, cellar, tower]}
      panels: {slots: Panel, names: [map, journal]}
      nextId: uint32
  Float: {type: any, seen: [61.5, 3600, NaN, "+Inf", 0]}
  TradesKey: {enum: [bronze, iron]}
  Trades: {enum: [bronze, iron]}
  Door:
    fields:
      bolts: {type: int32, min: 0, max: 3, constants: {Open: 0, Latched: 1, Bolted: 2, Barred: 3}, default: 2}
  Panel:
    fields:
      controls: {slots: Control, names: [close, scroll, pin]}
  Control:
    fields:
      shown: {type: bool, default: true}
  ScriptState:
    fields:
      $type: {type: string, const: Script}
      vars: {slots: int32, names: [stage, score, secrets]}
  TreeEntry:
    fields:
      GUID: {enum: [apple, pear]}
      Data: TreeState
  TreeState:
    fields:
      $type: {type: string, const: Tree}
      fruit: {type: int32, min: 0, max: 2}
  ChestEntry:
    fields:
      GUID: {type: string, length: [8, 12], id: true}
      Data:
        fields:
          $type: {type: string, const: Chest}
          loot: {type: list<Ingot>, length: [0, 3]}
          keyIn: optional<ref<ChestEntry>>
          changes: uint16
          trap: {type: optional<TrapState>, absent: null}
  Ingot:
    fields:
      metal: {enum: [bronze, iron]}
      count: {type: int32, min: 0, max: 9}
  TrapState:
    fields:
      charge: {type: int32, min: 3, max: 5}
  Removed: {enum: [briar, thorn]}
  MinesView:
    fields:
      Versions:
        fields:
          "2a97c4d5-e8f3-4b60-a7d9-18405cb3f26e": {type: int64, const: 1}
      Globals:
        fields:
          foreman:
            fields:
              GUID: {type: string, const: foreman}
              Data: ForemanState
      Placed: {type: list<string>, length: 0}
      Spawned: {type: list<VeinEntry>, key: [GUID]}
      Removed: {type: list<string>, length: 0}
  ForemanState:
    fields:
      $type: {type: string, const: Foreman}
      wages: {type: int32, min: 0, max: 999, default: 10}
  VeinEntry:
    fields:
      GUID: {enum: [north, south]}
      Data: VeinState
  VeinState:
    fields:
      $type: {type: string, const: Vein}
      ore: {type: int32, min: 1, max: 9}
concerns:
  main: "5d0c9a7e-41b6-4f38-9c52-7e1a3b86d4f0"
  loot: b83f6e21-07cd-4a95-8d14-c2695fa0e37b
  mines: "2a97c4d5-e8f3-4b60-a7d9-18405cb3f26e"
saveSlots:
  - {name: quest, was: [save]}
  - auto
ids:
  modules:
    story: the main quest
    tutorial: {is: the first steps, gone: true}
    shop: the pedlar
  rooms:
    "1": gatehouse
    "2": {is: marsh, gone: true}
    "3": tower
  sprites:
    "10": chest
