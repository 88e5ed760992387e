-- The least that reads and writes a save which is a Lua table, in every version of Lua.
local tables = {}

local function spell(value)
  if type(value) == "string" then return string.format("%q", value) end
  if type(value) ~= "table" then return tostring(value) end
  local fields = {}
  for key, inner in pairs(value) do fields[#fields + 1] = "[" .. spell(key) .. "]=" .. spell(inner) end
  return "{" .. table.concat(fields, ",") .. "}"
end

function tables.write(data) return "return " .. spell(data) end

function tables.read(text)
  local chunk = (setfenv and loadstring or load)(text, "=save", "t", {})
  if not chunk then return nil end
  if setfenv then setfenv(chunk, {}) end -- Lua 5.1 takes no environment above
  local ran, data = pcall(chunk)
  return ran and type(data) == "table" and data or nil
end

return tables
