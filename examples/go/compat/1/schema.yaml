root: World
types:
  World:
    fields:
      Version: {type: int64, const: 1}
      Player: Player
      Inventory: map<string,int64>
    wire: "format=gob"
  Player:
    fields:
      Name: string
      HP: int64
