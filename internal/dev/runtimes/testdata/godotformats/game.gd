# A game that saves in each of Godot's forms. Its arguments are --write, or --form=NAME and perhaps --drop.
extends SceneTree

const FORMS := ["store_var", "several", "var2bytes", "var2str", "config", "tres"]

var form := ""
var drops := false


func _initialize():
	for argument in OS.get_cmdline_args():
		form = argument.trim_prefix("--form=") if argument.begins_with("--form=") else form
		drops = drops or argument == "--drop"
	if form != "":
		load("res://compatcheck_godot3.gd").new().serve({Resave = funcref(self, "resave")})
		return
	for each in FORMS:
		form = each
		Directory.new().make_dir_recursive("res://%s/1" % form)
		write(sample(), "res://%s/1/slot.%s" % [form, extension()])
	quit()


func extension():
	return "tres" if form == "tres" else "save"


func sample():
	var state := {
		gold = 120, name = "Zoë \"Z\"\nthe second", speed = 32.5, alive = true, seed_number = 1 << 40,
		position = Vector2(41.5, -2), view = Rect2(0, 1, 2, 3), spawn = Vector3(1, 2, 3), tint = Color(1, 0.5, 0.25),
		flat = Transform2D(), floor_plane = Plane(0, 1, 0, 4), turn = Quat(), box = AABB(Vector3.ONE, Vector3.ONE), axes = Basis(), pose = Transform(),
		target = NodePath("/root/Door:position:x"), bag = ["axe", "rope"], stars = {1: 3, 7: 2}, tiles = {Vector2(0, 1): "grass", Vector2(2, 3): "rock"},
		map = PoolByteArray([1, 2, 3]), scores = PoolIntArray([4, -5]), times = PoolRealArray([0.5]), words = PoolStringArray(["four", "é"]),
		route = PoolVector2Array([Vector2(1, 2)]), hull = PoolVector3Array([Vector3(1, 2, 3)]), palette = PoolColorArray([Color.red]),
	}
	if form == "store_var" or form == "config":
		state.jump = InputEventAction.new()
		state.jump.action = "jump"
	if form != "tres":
		return state
	var sword = load("res://item.gd").new()
	sword.label = "sword"
	var save = load("res://save.gd").new()
	save.state = state
	save.items = [load("res://item.gd").new(), sword]
	save.held = sword
	return save


func resave(bytes):
	var path := "res://%d.%s" % [OS.get_process_id(), extension()]
	var file := File.new()
	file.open(path, File.WRITE)
	file.store_buffer(bytes)
	file.close()
	var save = read(path)
	var state = save.get("state") if save is Resource else save
	if not state is Dictionary:
		return null
	if drops:
		state.gold = 0
	write(save, path)
	file.open(path, File.READ)
	return file.get_buffer(file.get_len())


func read(path):
	var file := File.new()
	file.open(path, File.READ)
	match form:
		"store_var":
			return file.get_var(true)
		"several":
			var gold = file.get_var()
			var state = file.get_var()
			if state is Dictionary:
				state.gold = gold
			return state
		"var2bytes":
			return bytes2var(file.get_buffer(file.get_len()))
		"var2str":
			return str2var(file.get_as_text())
		"tres":
			return ResourceLoader.load(path, "", true)
	var config := ConfigFile.new()
	if config.load(path) != OK or not config.has_section("hero"):
		return null
	var state := {}
	for key in config.get_section_keys("hero"):
		state[key] = config.get_value("hero", key)
	return state


func write(save, path):
	if form == "tres":
		ResourceSaver.save(path, save)
		return
	if form == "config":
		var config := ConfigFile.new()
		for key in save:
			config.set_value("hero", key, save[key])
		config.save(path)
		return
	var file := File.new()
	file.open(path, File.WRITE)
	match form:
		"store_var":
			file.store_var(save, true)
		"several":
			file.store_var(save.gold)
			save.erase("gold")
			file.store_var(save)
		"var2bytes":
			file.store_buffer(var2bytes(save))
		"var2str":
			file.store_string(var2str(save))
	file.close()
