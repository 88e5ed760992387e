root: {type: int64, max: 13}
