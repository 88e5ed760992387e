root: Save
types:
  Save:
    fields:
      version: {type: int32, const: 2}
      name: string
      health: {type: int32, min: 0, max: 100, was: hp}
      mana: {type: int32, default: 10}
