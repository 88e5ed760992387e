# yaml-language-server: $schema=https://raw.githubusercontent.com/compatcheck/compatcheck/main/docs/schemas/schema.json
# Inferred from real saves. It needs no edit: compatcheck learns from the loader what becomes of each value.
inferred: true
root: Save
types:
  Save:
    fields:
      version: {type: int64, const: 1}
      farmer: {type: string, seen: [Ada, Ben]}
      coins: {type: int64, seen: [75, 310]}
      acres: {type: string, seen: ["2.5", "6.25"]}
      season: {enum: [FALL, SUMMER], open: true}
      animals: {type: list<Animal>, seenLength: 2}
  Animal:
    union:
      hen: Hen
      cow: Cow
    tag: kind
    open: true
  Hen:
    fields:
      eggs: {type: int64, seen: [1, 4, 9]}
      name: {type: string, seen: [Dot, Pip, Hazel]}
  Cow:
    fields:
      litres: {type: float64, seen: [7.5]}
      name: {type: string, seen: [Clover]}
