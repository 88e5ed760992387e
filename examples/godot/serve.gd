extends SceneTree


func _initialize() -> void:
	var game = load("res://game.gd").new()
	load("res://build/compatcheck_godot3.gd").new().serve({
		Start = funcref(game, "new_game"),
		Load = funcref(game, "load_game"),
		Save = funcref(game, "save_game"),
		State = funcref(game, "state"),
		Actions = {race = funcref(game, "race"), practise = funcref(game, "practise")},
	})
