# The compatcheck adapter for Godot 4: protocol 1, no dependency. MIT licence.
# UNTESTED: it is the Godot 3 adapter in Godot 4's names, and has not been run in an engine.
#
#   extends SceneTree
#
#   func _initialize() -> void:
#       await process_frame  # no autoload is ready before it
#       var game = load("res://game.gd").new()
#       load("res://compatcheck_godot4.gd").new().serve({
#           Start = game.new_game,
#           Load = game.load_game,
#           Save = game.save_game,
#       })
#
# A fresh clone needs `godot --headless --import` first; name that as target.build.
# Give Resave, or Load and Save. With Start too, each further hook switches on its checks.
# A hook refuses by returning false, an Error other than OK or a reason, or by calling refuse.
# A SCRIPT ERROR is a crash, which only a debug build of the engine prints.
# Give State as a Dictionary, which is written with every digit. In older releases JSON.stringify rounds nested floats.
# JSON.stringify also writes a vertical tab as \v, which JSON.parse refuses, so such a game fails on its own save.
extends RefCounted

# A hook is given a save as a PackedByteArray, or for a folder a Dictionary of them by path. It can also return a String.
const VERBS := {
	"resave": "Resave",  # (save) -> a save, or null to refuse
	"write": "Write",  # (state: JSON text) -> a save
	"decode": "Decode",  # (save) -> its JSON, for format: adapter
	"encode": "Encode",  # (JSON, as a save is given) -> a save
	"start": "Start",  # ()
	"load": "Load",  # (save)
	"prescan": "Prescan",  # (save)
	"save": "Save",  # () -> a save
	"save-changes": "SaveChanges",  # () -> a save
	"begin-save": "BeginSave",  # () -> the function that waits for the save, and returns it
	"finish-save": "BeginSave",
	"look": "State",  # () -> a Dictionary in the shape of today's schema, or its JSON text
	"act": "Actions",  # a Dictionary of functions (which, amount), by name
	"mark": "Mark",  # (id)
	"validator": "SetValidator",  # (null, or a function of {description, engineVersion, counts, cancel} that sets cancel)
	"disable-mod": "DisableMod",  # (id)
	"register-mod": "RegisterMod",  # (id)
	"find-item": "FindItem",  # (id)
	"capture": "Capture",  # (id) -> its entry, or ""
	"capture-by-guid": "CaptureByGUID",  # (guid) -> its entry, or ""
	"apply": "Apply",  # (id, entry)
	"apply-by-guid": "ApplyByGUID",  # (guid, entry, allowed: an Array, or null)
	"self-check": "SelfCheck",  # ()
}
const REPORTS := {
	"objects": "Objects",  # () -> an Array of {id, owner, guid, mod, placed, unsaved, state, transient, detection, revision}
	"events": "Observe",  # (a function of phase and subject), after each Start
	"restored": "OnRestored",  # (a listener, in place of any earlier one), after each Start
	"losses": "Losses",  # () -> an Array of lines
}
# Items is an Array of ids, the limits are numbers, and Canary is {Names = [...], Built = a function}.
const SETTINGS := ["Items", "EntryLength", "EntryDepth", "Canary"]

var _hooks := {}
var _marker := "@" + OS.get_environment("COMPATCHECK_TOKEN")
var _peer := StreamPeerTCP.new()
var _unread := PackedByteArray()
var _reply := CompatCheckMessage.new("ok")
var _meanwhile: CompatCheckMessage
var _mutex := Mutex.new()  # a background save may report events from another thread
var _validator := ""
var _finish_save = null


# Whether compatcheck started this process.
static func wanted() -> bool:
	return OS.get_environment("COMPATCHECK_TOKEN") != ""


# Answers until compatcheck has finished, and then quits the game.
func serve(hooks: Dictionary) -> void:
	for hook in hooks:
		_hooks[str(hook)] = hooks[hook]  # a key may be a StringName
	_converse()  # an error ends only the function that it is in, so the game still quits
	(Engine.get_main_loop() as SceneTree).quit()


# Says, from a hook, that the game refused.
func refuse(reason: String) -> void:
	_reply.fail("refused", reason)


# Says, from a hook, that the game loaded a backup in the save's place.
func recover(reason: String) -> void:
	_reply.fail("recovered", reason)


func _converse() -> void:
	var problem := _mistake()
	if problem == "" and not _open():
		problem = "cannot connect to compatcheck's port"
	if problem != "":
		printerr("compatcheck adapter: ", problem)
		return
	_send(_hello())
	var request := _receive()
	while request != null:
		_answer(request)
		printerr(_marker)  # all that this request printed comes before this line
		_send(_reply)
		request = _receive()


func _mistake() -> String:
	if not wanted():
		return "this is for compatcheck to start; name it as target.serve"
	if not (Engine.get_main_loop() as SceneTree).root.is_inside_tree():
		return "no autoload is ready yet; begin _initialize with: await process_frame"
	for hook in _hooks:
		if not hook in VERBS.values() + REPORTS.values() + SETTINGS:
			return "there is no hook called %s" % hook
	if not _hooks.has("State") and (_hooks.has("Objects") or _hooks.has("OnRestored")):
		return "Objects and OnRestored need State"
	var functions: Dictionary = _hooks.get("Actions", {}).duplicate()
	for hook in _hooks:
		if hook != "Actions" and not hook in SETTINGS:
			functions[hook] = _hooks[hook]
	for hook in functions:
		if not (functions[hook] is Callable and functions[hook].is_valid()):
			return "%s is not a function that exists" % hook
	return ""


func _hello() -> CompatCheckMessage:
	var hello := CompatCheckMessage.new("hello")
	hello.add("protocol", 1)
	hello.add("fault", "SCRIPT ERROR")
	for verb in VERBS:
		if _hooks.has(VERBS[verb]):
			hello.add("verb", verb)
	for report in REPORTS:
		if _hooks.has(REPORTS[report]):
			hello.add("reports", report)
	hello.add_each("action", _hooks.get("Actions", {}).keys())
	hello.add_each("item", _hooks.get("Items", []))
	hello.add_each("canary", _hooks.get("Canary", {}).get("Names", []))
	hello.add("entry-length", _hooks.get("EntryLength", 0))
	hello.add("entry-depth", _hooks.get("EntryDepth", 0))
	return hello


func _answer(request: CompatCheckMessage) -> void:
	_reply = CompatCheckMessage.new("ok")
	_meanwhile = request.inner("meanwhile")
	var before := _canaries()
	_perform(request)
	_meanwhile = null
	_reply.add("canaries", _canaries() - before)


func _canaries() -> int:
	return int(_hooks.Canary.Built.call()) if _hooks.has("Canary") else 0


func _perform(request: CompatCheckMessage) -> void:
	var hook = _hooks[VERBS[request.verb]]
	var subject := request.text("name")
	match request.verb:
		"resave", "decode", "encode":
			_give(hook.call(request.save()))
		"write":
			_give(hook.call(request.text("state")))
		"start":
			_start()
		"load":
			if _judge(hook.call(request.save())) and _hooks.has("Losses"):
				_reply.add_each("loss", _hooks.Losses.call())
		"prescan":
			_judge(hook.call(request.save()))
		"save", "save-changes":
			_give(hook.call())
		"begin-save":
			_finish_save = hook.call()
		"finish-save":
			_give(null if _finish_save == null else _finish_save.call())
		"look":
			_look()
		"act":
			hook[subject].call(request.text("which").to_int(), request.text("amount").to_int())
		"mark", "disable-mod":
			hook.call(subject)
		"validator":
			_validator = subject
			hook.call(null if subject == "none" else _validate)
		"register-mod", "find-item":
			_judge(hook.call(subject))
		"capture", "capture-by-guid":
			_give_entry(hook.call(subject))
		"apply":
			_judge(hook.call(subject, request.text("text")))
		"apply-by-guid":
			_judge(hook.call(subject, request.text("text"), null if request.fields.has("no-list") else request.texts("allowed")))
		"self-check":
			_judge(hook.call())


func _start() -> void:
	_finish_save = null
	_hooks.Start.call()
	if _hooks.has("Observe"):
		_hooks.Observe.call(_report)
	if _hooks.has("OnRestored"):
		_hooks.OnRestored.call(_restored)


func _state() -> String:
	var state = _hooks.State.call()
	return state if state is String else _json(state)


func _look() -> void:
	_reply.add("state", _state())
	if _hooks.has("Objects"):
		for object in _hooks.Objects.call():
			_reply.add("object", _json(object))


func _judge(result) -> bool:
	if result is String and result != "":
		refuse(result)
	elif result is int and result != OK:
		refuse("error %d" % result)
	elif result is bool and not result:
		refuse("")
	return _reply.verb == "ok"


func _give(save) -> void:
	if save is Dictionary:
		_reply.add("folder", "")
		_reply.add_each("file", save.keys())
		_reply.add_each("save", save.values())
	elif save is String or save is PackedByteArray:
		_reply.add("save", save)
	else:
		refuse("the game gave no save")


func _give_entry(entry) -> void:
	if _judge(entry is String and entry != ""):
		_reply.add("text", entry)


func _validate(shown: Dictionary) -> void:
	_reply.add("validation", _json(shown))
	if _validator != "silent":
		shown.cancel = _validator == "cancels"


func _restored() -> void:
	_reply.add("restored", _state())


func _report(phase: String, subject: String) -> void:
	_mutex.lock()
	_reply.add("event", phase + " " + subject)
	if _meanwhile != null and phase != "log" and subject != "":
		var request := _meanwhile
		var outer := _reply
		_meanwhile = null
		_reply = CompatCheckMessage.new("ok")
		_perform(request)
		outer.add("meanwhile", "ok" if _reply.verb == "ok" else "refused")
		outer.add("meanwhile-text", _reply.text("text"))
		_reply = outer
	_mutex.unlock()


# The engine's own JSON rounds floats, which would be blamed on the game. Older releases do so even with full_precision.
func _json(value) -> String:
	var parts := PackedStringArray()
	if value is Dictionary:
		for key in value:
			parts.append(_json(str(key)) + ":" + _json(value[key]))
		return "{" + ",".join(parts) + "}"
	if typeof(value) >= TYPE_ARRAY:
		for item in value:
			parts.append(_json(item))
		return "[" + ",".join(parts) + "]"
	if value is float and not is_nan(value) and not is_inf(value):
		return "%d" % value if value == floor(value) and abs(value) < 1e15 else _digits(value)
	return JSON.stringify(value).replace("\\\\", "\\u005c").replace("\\v", "\\u000b")


# Long multiplication, as not every release has a way to print all of a float.
func _digits(number: float) -> String:
	var bits := StreamPeerBuffer.new()
	bits.put_double(abs(number))
	bits.seek(0)
	var mantissa := bits.get_64()
	var power := int(max(mantissa >> 52, 1)) - 1075
	mantissa = mantissa & ((1 << 52) - 1) | (1 << 52 if mantissa >> 52 > 0 else 0)
	var groups := [mantissa % 1000000000, mantissa / 1000000000]  # of nine digits, lowest first
	var left := int(abs(power))
	while left > 0:
		var step := int(min(left, 12))
		var factor := int(round(pow(2 if power > 0 else 5, step)))
		var carry := 0
		for i in groups.size():
			carry += groups[i] * factor
			groups[i] = carry % 1000000000
			carry /= 1000000000
		if carry > 0:
			groups.append(carry)
		left -= step
	var digits := ""
	for group in groups:
		digits = "%09d" % group + digits
	return "%s%se%d" % ["-" if number < 0 else "", digits.lstrip("0"), min(power, 0)]


func _open() -> bool:
	if _peer.connect_to_host("127.0.0.1", OS.get_environment("COMPATCHECK_PORT").to_int()) != OK:
		return false
	while _peer.get_status() == StreamPeerTCP.STATUS_CONNECTING:
		OS.delay_msec(1)
		_peer.poll()
	if _peer.get_status() != StreamPeerTCP.STATUS_CONNECTED:
		return false
	_peer.set_no_delay(true)
	return true


func _send(message: CompatCheckMessage) -> void:
	var header := _marker + " " + message.verb
	var body := PackedByteArray()
	for field in message.fields:
		for data in message.fields[field]:
			header += " %s=%d" % [field, data.size()]
			body.append_array(data)
	var whole := (header + "\n").to_utf8_buffer()
	whole.append_array(body)
	_peer.put_data(whole)


# Returns null when compatcheck has gone.
func _receive() -> CompatCheckMessage:
	var end := 0
	while _fill(end + 1) and _unread[end] != 10:
		end += 1
	if end >= _unread.size():
		return null
	var words := Array(_take(end + 1).get_string_from_utf8().strip_edges().split(" "))
	words.pop_front()
	var message := CompatCheckMessage.new(words.pop_front())
	for word in words:
		var length: int = word.split("=")[1].to_int()
		if not _fill(length):
			return null
		message.add(word.split("=")[0], _take(length))
	return message


# Waits until that many bytes are unread, and takes in whatever else has come.
func _fill(count: int) -> bool:
	if count > _unread.size():
		var waited: Array = _peer.get_data(count - _unread.size())
		if waited[0] != OK:
			return false
		_unread.append_array(waited[1])
		if _peer.get_available_bytes() > 0:
			_unread.append_array(_peer.get_data(_peer.get_available_bytes())[1])
	return true


func _take(count: int) -> PackedByteArray:
	var taken := _unread.slice(0, count)
	_unread = _unread.slice(count)
	return taken


# An inner class may not have the name of one of the game's global classes or autoloads.
class CompatCheckMessage:
	var verb: String
	var fields := {}  # an Array of bytes for each name

	func _init(its_verb: String) -> void:
		verb = its_verb

	func fail(how: String, reason: String) -> void:
		if verb == "ok":
			verb = how
			add("reason", reason)

	func add(field: String, value) -> void:
		if not fields.has(field):
			fields[field] = []
		fields[field].append(value if value is PackedByteArray else str(value).to_utf8_buffer())

	func add_each(field: String, values) -> void:
		for value in values:
			add(field, value)

	func texts(field: String) -> Array:
		var all := []
		for data in fields.get(field, []):
			all.append(data.get_string_from_utf8())
		return all

	func text(field: String) -> String:
		return texts(field)[0] if fields.has(field) else ""

	func save():
		if not fields.has("folder"):
			return fields.get("save", [PackedByteArray()])[0]
		var files := {}
		var paths := texts("file")
		for i in paths.size():
			files[paths[i]] = fields.save[i]
		return files

	func inner(field: String):
		if not fields.has(field):
			return null
		var request = CompatCheckMessage.new(text(field))
		for key in fields:
			if key.begins_with(field + "-"):
				request.fields[key.trim_prefix(field + "-")] = fields[key]
		return request
