# yaml-language-server: $schema=https://raw.githubusercontent.com/compatcheck/compatcheck/main/docs/schemas/schema.json
# Inferred from real saves. It needs no edit: compatcheck learns from the loader what becomes of each value.
inferred: true
root: Save
types:
  Save:
    fields:
      version: {type: int64, const: 3}
      farmer: {type: string, seen: [Ada, "Zoë"]}
      apples: {type: "map<int64,int64>", seenLength: [2, 3], keys: {seen: [0, 1, 2, 3]}, items: {seen: [4, 5, 8, 9, 21]}}
      coins: {type: int64, seen: [96, 874]}
      cart: {type: list<int64>, seenLength: 2, items: {seen: [2, 3, 5, 7]}}
      options: Options
      badges: {type: list<string>, seenLength: [1, 2], items: {seen: [tidy, patient]}}
      twine: {type: int64, seen: [2, 7]}
      moisture: {type: float64, seen: [0.31, 0.72]}
      seed: {type: int64, seen: [7741, 90210]}
      day: {type: int64, seen: [6, 143]}
  Options:
    fields:
      music: {type: float64, seen: [0.25, 0.4]}
