root: Save
types:
  Save:
    fields:
      version: {type: int32, const: 1}
      name: string
      hp: {type: int32, min: 0, max: 100}
