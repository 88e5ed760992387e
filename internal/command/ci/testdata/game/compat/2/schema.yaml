root: {fields: {version: {type: int32, const: 2}, health: {type: uint8, was: hp}}}
