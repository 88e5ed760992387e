# A rally career, saved with the engine's JSON and with care for what that gets wrong.
extends Reference

const VERSION := 3
const STAGES := 5
const MOST_CREDITS := 2147483647
const MOST_BRACKETS := 200

var driver: String
var track_seed: int
var credits: int
var stars: Dictionary  # by stage number
var tyre_wear: float
var best_lap: float  # INF until there is one

var _seed_member := RegEx.new()


func _init() -> void:
	_seed_member.compile('("track_seed"\\s*:\\s*)(-?\\d{1,19})(?=\\s*[,}])')
	new_game()


func new_game() -> void:
	driver = "Ada"
	track_seed = 0x5DEECE66D1234567
	credits = 0
	stars = {}
	tyre_wear = 0.0
	best_lap = INF


func race(which: int, seconds: int) -> void:
	stars[which % STAGES + 1] = 3 - seconds % 3
	best_lap = min(best_lap, 60 + seconds % 600)
	tyre_wear = min(tyre_wear + 0.125, 1)


# The dice are seeded from what is saved, as the engine does not show their state.
func practise(_which: int, _amount: int) -> void:
	var dice := RandomNumberGenerator.new()
	dice.seed = track_seed ^ credits
	credits = int(min(credits + dice.randi_range(1, 100), MOST_CREDITS))


func state() -> Dictionary:
	return {
		version = VERSION, driver = driver, track_seed = track_seed, credits = credits, stars = stars, tyre_wear = tyre_wear,
		best_lap = null if is_inf(best_lap) else best_lap,  # to_json would write inf, which nothing reads
	}


func save_game() -> String:
	var members := PoolStringArray()
	var data := state()
	for key in data:
		members.append(to_json(key) + ":" + (_scientific(data[key]) if data[key] is float else to_json(data[key])))
	return "{" + members.join(",") + "}"


# Returns why it refuses the save, or "".
func load_game(bytes: PoolByteArray) -> String:
	var text := bytes.get_string_from_utf8()
	# The parser recurses without a limit.
	if text.replace("{", "[").split("[", true, MOST_BRACKETS).size() > MOST_BRACKETS:
		return "the save is nested too deeply"
	# It also reads every number as a float, so the seed goes through it as text.
	var data = JSON.parse(_seed_member.sub(text, '$1"$2"')).result
	if not (data is Dictionary and _is_whole(data.get("version"), 1, VERSION)):
		return "this is not a save of a known version"
	_upgrade(data)
	if not _is_sound(data):
		return "the save is damaged"
	driver = data.driver
	track_seed = int(data.track_seed)
	credits = int(data.credits)
	stars = {}
	for stage in data.stars:
		stars[int(stage)] = int(data.stars[stage])  # JSON's keys are text
	tyre_wear = data.tyre_wear
	best_lap = INF if data.get("best_lap") == null else data.best_lap
	return ""


func _upgrade(data: Dictionary) -> void:
	if data.version < 2:
		data.credits = data.get("cash")
		data.stars = {}
	if data.version < 3:
		data.tyre_wear = 0.0
		data.best_lap = null


func _is_sound(data: Dictionary) -> bool:
	if not (data.get("driver") is String and data.driver.length() <= 80 and data.get("stars") is Dictionary):
		return false
	for stage in data.stars:
		if not (_is_whole(float(stage), 1, STAGES) and _is_whole(data.stars[stage], 1, 3)):
			return false
	return (
		data.get("track_seed") is String and data.track_seed == str(int(data.track_seed))
		and _is_whole(data.get("credits"), 0, MOST_CREDITS)
		and _is_within(data.get("tyre_wear"), 0, 1)
		and (data.get("best_lap") == null or _is_within(data.best_lap, 1, 3600))
	)


func _is_within(value, least: float, most: float) -> bool:
	return value is float and value >= least and value <= most


func _is_whole(value, least: float, most: float) -> bool:
	return _is_within(value, least, most) and value == floor(value)


# to_json keeps six decimal places, however small the number is.
func _scientific(number: float) -> String:
	if number < 1e-300:
		return "0"
	var exponent := floor(log(number) / log(10))
	return "%.10fe%d" % [number / pow(10, exponent), exponent]
