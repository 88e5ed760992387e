-- A miner's career, saved as a Lua table and with care for what that gets wrong.
local serializer = require("serializer")

local VERSION = 3
local BELT_SLOTS = 4
local MOST = 999999999
local DICE_MODULUS = 2147483647

local game = {}
local miner

function game.new()
  local pick = { id = "pick", wear = 0 }
  miner = {
    version = VERSION, name = "Ida", gold = 0, music = true,
    tools = { pick, { id = "drill", wear = 0 } }, held = pick, belt = { "rope" },
    oil = 1, best_time = math.huge, dice = 20240,
  }
end

function game.dig(_, seconds)
  miner.held.wear = math.min(miner.held.wear + 1, MOST)
  miner.oil = miner.oil * 0.9
  miner.best_time = math.min(miner.best_time, 30 + seconds % 600)
end

-- The game has dice of its own, as math.random does not show its state.
function game.pan()
  miner.dice = miner.dice * 16807 % DICE_MODULUS
  miner.gold = math.min(miner.gold + miner.dice % 20, MOST)
end

function game.stow(which)
  local slot = which % BELT_SLOTS + 1
  miner.belt[slot] = not miner.belt[slot] and "torch" or nil
end

function game.save()
  return serializer.write(miner)
end

-- Each brings a save from the version before up to its own.
local migrations = {
  [2] = function(data)
    data.gold = data.coins
    data.belt = {}
    if data.owns_canteen then -- given to those who bought the game early
      data.belt[1] = "canteen"
    end
  end,
  [3] = function(data)
    data.best_time = math.huge
    data.dice = 20240
  end,
}

local function is_within(value, least, most)
  return type(value) == "number" and value >= least and value <= most
end

local function is_whole(value, least, most)
  return is_within(value, least, most) and value % 1 == 0
end

local function read_tools(saved)
  if type(saved) ~= "table" then return nil end
  local tools = {}
  for i, tool in ipairs(saved) do
    if type(tool) ~= "table" or type(tool.id) ~= "string" or not is_whole(tool.wear, 0, MOST) then return nil end
    tools[i] = { id = tool.id, wear = tool.wear }
  end
  return tools
end

local function read_belt(saved)
  if type(saved) ~= "table" then return nil end
  local belt = {}
  for slot, item in pairs(saved) do
    if not is_whole(slot, 1, BELT_SLOTS) or type(item) ~= "string" then return nil end
    belt[slot] = item
  end
  return belt
end

-- A save has a copy of the tool in hand, and the game needs the very one that is in the list.
local function find_tool(tools, copy)
  if not tools or type(copy) ~= "table" then return nil end
  for _, tool in ipairs(tools) do
    if tool.id == copy.id then return tool end
  end
end

local function is_sound(loaded)
  return type(loaded.name) == "string" and type(loaded.music) == "boolean" and loaded.held and loaded.belt
    and is_whole(loaded.gold, 0, MOST) and is_whole(loaded.dice, 1, DICE_MODULUS - 1)
    and is_within(loaded.oil, 0, 1) and is_within(loaded.best_time, 0, math.huge)
end

function game.load(text)
  local data, problem = serializer.read(text)
  if not data then return nil, problem end
  if type(data) ~= "table" or not is_whole(data.version, 1, VERSION) then
    return nil, "this is not a save of a known version"
  end
  for version = data.version + 1, VERSION do
    migrations[version](data)
  end
  local tools = read_tools(data.tools)
  local loaded = {
    version = VERSION, name = data.name, gold = data.gold, music = data.music,
    tools = tools, held = find_tool(tools, data.held), belt = read_belt(data.belt),
    oil = data.oil, best_time = data.best_time, dice = data.dice,
  }
  if not is_sound(loaded) then return nil, "the save is damaged" end
  miner = loaded
  return true
end

return game
