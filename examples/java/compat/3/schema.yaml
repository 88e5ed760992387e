# yaml-language-server: $schema=https://raw.githubusercontent.com/compatcheck/compatcheck/main/docs/schemas/schema.json
# Inferred from real saves. It needs no edit: compatcheck learns from the loader what becomes of each value.
inferred: true
root: Save
types:
  Save:
    fields:
      version: {type: int64, const: 3}
      farmer: {type: string, seen: [Tam, "Åsa"]}
      acres: {type: float64, seen: [2.25, 12.5]}
      season: {enum: [WINTER, SUMMER], open: true}
      animals: {type: list<Animal>, seenLength: [1, 2]}
      gold: {type: int64, seen: [64, 920]}
      quests: Quests
      tools: {type: list<string>, seenLength: [1, 2], items: {seen: [hoe, plough]}}
  Animal:
    union:
      hen: Hen
      cow: Cow
    tag: kind
    open: true
  Hen:
    fields:
      eggs: {type: int64, seen: [3, 12]}
      name: {type: string, seen: [Maple, Ginger]}
  Cow:
    fields:
      litres: {type: float64, seen: [9.5]}
      name: {type: string, seen: [Daisy]}
  Quests:
    fields:
      metMayor: {type: bool, seen: [true], omittable: true}
      fishCaught: {type: int64, seen: [41], omittable: true}
      mazeSeed: {type: int64, seen: [4611686018427400321], omittable: true}
      rival: {type: string, seen: [Lee], omittable: true}
