root: World
types:
  World:
    fields:
      Version: {type: int64, const: 2}
      Player: Player
      Inventory: map<string,int64>
    wire: "format=gob"
  Player:
    fields:
      Name: string
      Health: {type: int64, was: HP}
