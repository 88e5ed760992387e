root: Profile
types:
  Profile:
    fields:
      Version: {type: int64, const: 2}
      Name: string
      Trophies: {type: set<string>, length: [0, 20]}
      Seconds: {type: int64, min: 0, from: old.Minutes * 60}
    wire: "format=json converted=true"
