# A game that gives every hook, and keeps whatever it is given.
extends SceneTree

var adapter = load("res://compatcheck_godot3.gd").new()
var held
var reporter
var validator
var listener
var last := ""
var canaries := 0


func _initialize():
	var hooks := {Actions = {add = funcref(self, "add")}, Items = ["axe"], EntryLength = 100, EntryDepth = 5}
	hooks.Canary = {Names = ["Bait"], Built = funcref(self, "built")}
	for hook in adapter.VERBS.values() + adapter.REPORTS.values():
		if has_method(hook):
			hooks[hook] = funcref(self, hook)
	adapter.serve(hooks)


func Start():
	held = "new"
	last = ""
	validator = null


func Load(save):
	print("loading")
	match "" if save is Dictionary or save.size() > 9 else save.get_string_from_ascii():
		"refuse": return "no"
		"recover": adapter.recover("backup")
		"crash": return {}.boom
		"bait": canaries += 1
	held = save
	reporter.call_func("restore", "a")
	if validator != null:
		validator.call_func({description = "d\n\"", counts = {"/doors": 2}, cancel = false})
	listener.call_func()


func Resave(save):
	var refusal = Load(save)
	if refusal is String:
		adapter.refuse(refusal)
	return held


func Prescan(save): return ERR_FILE_CORRUPT if save.get_string_from_ascii() == "refuse" else OK
func Save(): return held
func SaveChanges(): return "changes"
func BeginSave(): return funcref(self, "finish")
func finish(): return "background"
func Decode(save): return "d" + save.get_string_from_utf8()
func Encode(json): return "e" + json.get_string_from_utf8()
func Write(state): return state
func State(): return {last = last, small = 5.0 / 4000000000.0}
func add(which, amount): last = "add %d %d" % [which, amount]
func Objects(): return [{id = "a", owner = "o", guid = "g", mod = "m", placed = true, unsaved = true, state = 1, transient = 2.0, detection = "manual", revision = 3}]
func Observe(f): reporter = f
func OnRestored(f): listener = f
func SetValidator(f): validator = f
func Mark(id): last = "mark " + id
func DisableMod(id): last = "disable " + id
func RegisterMod(id): last = "register " + id
func Losses(): return ["hat"]
func FindItem(id): return id == "axe"
func Capture(id): return "entry" if id == "a" else ""
func CaptureByGUID(id): return Capture(id)
func Apply(id, entry): return id + entry == "aé"
func ApplyByGUID(_id, _entry, allowed): last = "no list" if allowed == null else "list %d" % allowed.size()
func SelfCheck(): return false
func built(): return canaries
