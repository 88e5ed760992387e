-- A game that gives every hook, and keeps whatever it is given. With the argument "port" it talks over LuaSocket.
local compatcheck = require("compatcheck")

local held, last, report, validator, restored

local function load(save)
  print("loading")
  if save == "refuse" then return nil, "no" end
  if save == "crash" then error("boom") end
  if save == "bait" then _G.compatcheck_canary() end
  if save == "recover" then
    compatcheck.recover("backup")
  end
  held = save
  report("restore", "a")
  if validator then validator({ description = 'd\n"', counts = { ["/doors"] = 2 } }) end
  restored()
end

local function capture(id) return id == "a" and "entry" or nil end

local object = {
  id = "a", owner = "o", guid = "g", mod = "m", placed = true, unsaved = true,
  state = 1, transient = 2, detection = "manual", revision = 3,
}

io.write("a line with no end, before the hello")
compatcheck.serve({
  use_port = arg[1] == "port" or nil,
  start = function() held, last, validator = "new", "", nil end,
  load = load,
  save = function() return held end,
  resave = function(save)
    local _, reason = load(save)
    if reason then return nil, reason end
    compatcheck.saving()
    return held
  end,
  save_changes = function() return "changes" end,
  begin_save = function() return function() return "background" end end,
  prescan = function(save) return save ~= "refuse" end,
  write = function(state) return state end,
  decode = function(save) return "d" .. save end,
  encode = function(json) return "e" .. json end,
  state = function() return { last = last, small = 1.25e-9 } end,
  objects = function() return { object } end,
  actions = { add = function(which, amount) last = "add " .. which .. " " .. amount end },
  observe = function(reporter) report = reporter end,
  on_restored = function(listener) restored = listener end,
  set_validator = function(given) validator = given end,
  mark = function(id) last = "mark " .. id end,
  disable_mod = function(id) last = "disable " .. id end,
  register_mod = function(id) last = "register " .. id end,
  losses = function() return { "hat" } end,
  items = { "axe" },
  find_item = function(id) return id == "axe" end,
  capture = capture,
  capture_by_guid = capture,
  apply = function(id, entry) return id == "a" and entry == "é" end,
  apply_by_guid = function(_, _, allowed) last = allowed and "list " .. #allowed or "no list" end,
  entry_length = 100,
  entry_depth = 5,
  self_check = function() return false end,
})
