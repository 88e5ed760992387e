-- The same saves, as a tutorial would write them. Do not copy this.
package.path = package.path .. ";../../adapters/?.lua"
local compatcheck = require("compatcheck")

local function serialize(value)
  if type(value) == "string" then return '"' .. value .. '"' end
  if type(value) ~= "table" then return tostring(value) end
  local fields = {}
  for i = 1, #value do
    fields[i] = serialize(value[i])
  end
  for key, inner in pairs(value) do
    if type(key) == "string" then fields[#fields + 1] = key .. "=" .. serialize(inner) end
  end
  return "{" .. table.concat(fields, ",") .. "}"
end

local miner

local function new_game()
  local pick = { id = "pick", wear = 0 }
  miner = {
    version = 3, name = "Ida", gold = 0, music = true,
    tools = { pick, { id = "drill", wear = 0 } }, held = pick, belt = { "rope" },
    oil = 1, best_time = math.huge, dice = 20240,
  }
  math.randomseed(miner.dice)
end

local function load_game(text)
  local ran, data = pcall(load(text))
  if not ran or type(data) ~= "table" then return nil, "the save is damaged" end
  if data.version ~= 3 then data.best_time = math.huge end
  miner = {
    version = 3, name = data.name, gold = data.gold or data.coins, music = data.music or true,
    tools = data.tools, held = data.held, belt = data.belt or {},
    oil = data.oil, best_time = data.best_time, dice = data.dice or 20240,
  }
  math.randomseed(miner.dice)
  return true
end

compatcheck.serve({
  start = new_game,
  load = load_game,
  save = function() return "return " .. serialize(miner) end,
  actions = {
    dig = function(_, seconds)
      miner.held.wear = miner.held.wear + 1
      miner.best_time = math.min(miner.best_time or math.huge, 30 + seconds % 600)
    end,
    pan = function() miner.gold = miner.gold + math.random(0, 19) end,
  },
})
