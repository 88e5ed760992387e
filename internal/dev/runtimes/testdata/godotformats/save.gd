extends Resource

export var state := {}
export var items := []
export(Resource) var held
