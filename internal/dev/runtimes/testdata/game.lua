-- A game that keeps whatever it loads: game.lua IN OUT [KEY TO DROP]. With IN as "new" it saves a new game.
local function spell(value)
  if value ~= value then return "0/0" end
  if value == math.huge then return "math.huge" end
  if type(value) ~= "table" then return string.format("%q", value) end
  local fields = {}
  for key, inner in pairs(value) do
    if key ~= arg[3] then fields[#fields + 1] = "[" .. spell(key) .. "]=" .. spell(inner) end
  end
  return "{" .. table.concat(fields, ",") .. "}"
end

local save = {
  name = "Zoë \"the\"\r\n\0001\255", gold = 12, seed = math.mininteger, rate = 0.1, best = math.huge, worst = 0 / 0,
  bag = { { id = "sword", tags = {} }, { id = "key", tags = { "quest" } } },
  slots = { [1] = "hat", [3] = "boots" }, mixed = { 10, 20, n = 2, ["1"] = "text", [true] = 0.5 }, empty = {},
}
if arg[1] ~= "new" then
  local chunk = loadfile(arg[1], "t", { math = { huge = math.huge } })
  local ran, loaded = pcall(chunk or error)
  if not ran or type(loaded) ~= "table" then os.exit(1) end
  save = loaded
end
local file = assert(io.open(arg[2], "wb"))
file:write("return ", spell(save))
file:close()
