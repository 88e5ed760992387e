root: {fields: {version: {type: int32, const: 1}, hp: uint8}}
