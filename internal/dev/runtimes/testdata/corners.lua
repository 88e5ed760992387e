-- A game with a save for each corner of the adapter. The tests find its lines by their comments.
local early = coroutine.create(function()
  while true do
    coroutine.yield() -- early coroutine
  end
end)

local compatcheck = require("compatcheck")

local migrations = {
  [1] = function(data)
    data.gold = 0 -- first migration
  end,
  [2] = function(data, ...)
    local constants = { 1.5, 1e300, 1234567890123, true, false, ... } -- second migration
    for _, constant in ipairs(constants) do
      data[constant] = function() return data end
    end
    return data
  end,
}

local function deeper(depth)
  return depth >= 0 and 1 + deeper(depth + 1) or 0
end

local function count(limit)
  local sum = 0
  for i = 1, limit do
    sum = sum + i -- hot loop
  end
  return sum
end
count(100000)

local Damaged = { __name = "Damaged", __tostring = function() return "the save is damaged" end }
local wrap = coroutine.wrap
local state = {}

local saves = {
  migrate = function() migrations[1]({}) end,
  hot = function() count(1000) end,
  overflow = function() deeper(0) end,
  object = function() error(setmetatable({}, Damaged)) end,
  table = function() error({}) end,
  refusal = function() error("bad save: too old") end,
  cycle = function() state.self = state end,
  coroutines = function()
    coroutine.resume(early)
    wrap(function()
      state.wrapped = true -- wrapped coroutine
    end)()
  end,
  values = function()
    state.list = { 1, 0.1, 2 ^ 53, 1 / 0, "a\0\n\"é" }
    state.holes = { [1] = true, [3] = false }
    state.none = setmetatable({}, { __jsontype = "array" })
  end,
}

compatcheck.serve({
  refuse_on = "bad save",
  start = function() state = {} end,
  state = function() return state end,
  save = function() return "" end,
  load = function(save) saves[save]() end,
  resave = function(save)
    if save:byte(1) == 97 and save:byte(2) == 98 and save:byte(3) == 99 then return "abc" end
    if save == "number" then return 7 end
    if save == "writer" then
      compatcheck.saving()
      error("the writer failed")
    end
    if saves[save] then saves[save]() end
    return save
  end,
})
