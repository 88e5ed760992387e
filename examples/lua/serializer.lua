-- Writes a table as Lua source, and reads it back with load. It runs on Lua 5.1 to 5.4 and LuaJIT.
local serializer = {}

local function spell_number(number)
  if number ~= number then return "0/0" end
  if math.abs(number) == math.huge then return number > 0 and "1/0" or "-1/0" end
  return string.format("%.17g", number) -- tostring keeps only 14 digits
end

local function spell(value)
  if type(value) == "number" then return spell_number(value) end
  if type(value) == "string" then return string.format("%q", value) end
  if type(value) == "boolean" then return tostring(value) end
  local fields = {}
  for key, inner in pairs(value) do -- ipairs and # may stop at a hole
    fields[#fields + 1] = "[" .. spell(key) .. "]=" .. spell(inner)
  end
  table.sort(fields)
  return "{" .. table.concat(fields, ",") .. "}"
end

---@param data table
---@return string
function serializer.write(data)
  return "return " .. spell(data) .. "\n"
end

-- An empty environment hides the globals, but a save could still loop for ever, or call a string's methods.
local function is_only_data(text)
  local code = text:gsub("\\.", "_"):gsub('"[^"]*"', "_")
  local hides_quotes = code:find("%-%-") or code:find("%[=*%[")
  return not hides_quotes and code:find("^return%s*{[%w%s_{}%[%]=,.+/-]*$") ~= nil
end

local function compile(text)
  if not setfenv then return load(text, "=save", "t", {}) end
  local chunk, problem = loadstring(text, "=save")
  return chunk and setfenv(chunk, {}), problem
end

---@param text string
---@return table? data, string? problem
function serializer.read(text)
  if not is_only_data(text) then return nil, "the save is not a table of data" end
  local chunk, problem = compile(text)
  if not chunk then return nil, problem end
  local ran, data = pcall(chunk)
  if not ran then return nil, data end
  return data
end

return serializer
