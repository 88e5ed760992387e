# yaml-language-server: $schema=https://raw.githubusercontent.com/compatcheck/compatcheck/main/docs/schemas/schema.json
# Inferred from real saves. It needs no edit: compatcheck learns from the loader what becomes of each value.
inferred: true
root: Save
types:
  Save:
    fields:
      version: {type: int64, const: 1}
      farmer: {type: string, seen: [Ada, Bram]}
      gold: {type: int64, seen: [35, 412]}
      apples: {type: "map<int64,int64>", seenLength: [2, 3], keys: {seen: [0, 1, 2, 3]}, items: {seen: [3, 4, 7, 9, 12]}}
