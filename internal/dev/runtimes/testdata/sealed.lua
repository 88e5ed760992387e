-- A game with a crash that only guided fuzzing finds. Its save is: return {version=1,name="...",gold=5}
local compatcheck = require("compatcheck")
local tables = require("tables")

local function resave(save)
  local data = tables.read(save)
  if not data or data.version ~= 1 or type(data.name) ~= "string" or type(data.gold) ~= "number" then
    return nil, "this is not a save"
  end
  if data.name:byte(1) == 126 then
    if data.name:byte(2) == 94 then
      if data.name:byte(3) == 124 then
        if data.name:byte(4) == 96 then
          error("the seal is broken")
        end
      end
    end
  end
  return string.format("return {version=1,name=%q,gold=%.17g}", data.name, data.gold)
end

compatcheck.serve({ resave = resave })
