# The same saves, as a tutorial would write them. Do not copy this.
extends SceneTree

var driver
var track_seed
var credits
var stars
var tyre_wear
var best_lap
var dice = RandomNumberGenerator.new()


func new_game():
	driver = "Ada"
	track_seed = 7
	credits = 0
	stars = {}
	tyre_wear = 0.0
	best_lap = INF
	dice.seed = track_seed


func practise(_which, _amount):
	credits += dice.randi_range(1, 100)
	best_lap = 90


func save_game():
	return to_json({
		version = 3, driver = driver, track_seed = track_seed, credits = credits,
		stars = stars, tyre_wear = tyre_wear, best_lap = best_lap,
	})


func load_game(bytes):
	var data = parse_json(bytes.get_string_from_utf8())
	if typeof(data) != TYPE_DICTIONARY:
		return false
	driver = data.driver
	track_seed = int(data.track_seed)
	dice.seed = track_seed
	credits = data.cash if data.version == 1 else data.credits
	stars = {}
	for stage in range(1, 6):
		if data.get("stars", {}).has(stage):
			stars[stage] = data.stars[stage]
	tyre_wear = data.get("tyre_wear", 0.0)
	best_lap = data.best_lap if data.get("best_lap") else INF
	return true


func _initialize():
	load("res://build/compatcheck_godot3.gd").new().serve({
		Start = funcref(self, "new_game"),
		Actions = {practise = funcref(self, "practise")},
		Load = funcref(self, "load_game"),
		Save = funcref(self, "save_game"),
	})
