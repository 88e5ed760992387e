root: Profile
types:
  Profile:
    fields:
      Version: {type: int64, const: 1}
      Name: string
      Trophies: {type: set<string>, length: [0, 20]}
      Minutes: {type: int32, min: 0}
    wire: "format=json converted=true"
