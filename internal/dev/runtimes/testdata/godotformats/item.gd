extends Resource

export var label := "stick"
export var weight := 3
