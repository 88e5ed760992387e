# yaml-language-server: $schema=https://raw.githubusercontent.com/compatcheck/compatcheck/main/docs/schemas/schema.json
# Inferred from real saves. It needs no edit: compatcheck learns from the loader what becomes of each value.
inferred: true
root: Save
types:
  Save:
    fields:
      version: {type: int64, const: 2}
      farmer: {type: string, seen: [Kit, "Zoë"]}
      acres: {type: float64, seen: [1.5, 3.75]}
      season: {enum: [SPRING, AUTUMN], open: true}
      animals: {type: list<Animal>, seenLength: [1, 2]}
      gold: {type: int64, seen: [32, 140]}
      quests: Quests
  Animal:
    union:
      hen: Hen
      cow: Cow
    tag: kind
    open: true
  Hen:
    fields:
      eggs: {type: int64, seen: [2, 6]}
      name: {type: string, seen: [Pepper, Nutmeg]}
  Cow:
    fields:
      litres: {type: float64, seen: [11.25]}
      name: {type: string, seen: [Bess]}
  Quests:
    fields:
      metMayor: bool
      fishCaught: {type: int64, seen: [3], omittable: true}
      mazeSeed: {type: int64, seen: [7318349394477056123], omittable: true}
      rival: {type: string, seen: [Morgan], omittable: true}
