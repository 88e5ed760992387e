# yaml-language-server: $schema=https://raw.githubusercontent.com/compatcheck/compatcheck/main/docs/schemas/schema.json
# Inferred from real saves. It needs no edit: compatcheck learns from the loader what becomes of each value.
inferred: true
root: Save
types:
  Save:
    fields:
      version: {type: int64, const: 2}
      farmer: {type: string, seen: [Ada, Bram]}
      apples: {type: "map<int64,int64>", seenLength: 2, keys: {seen: [0, 1, 2, 3]}, items: {seen: [2, 5, 6, 15]}}
      coins: {type: int64, seen: [58, 530]}
      cart: {type: list<int64>, seenLength: 2, items: {seen: [2, 3, 5, 7]}}
      options: Options
  Options:
    fields:
      music: {type: float64, seen: [0.4, 0.65]}
