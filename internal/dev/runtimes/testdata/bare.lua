-- The least code that answers resave, to measure the adapter against. The save is a Lua table.
local tables = require("tables")

local marker = "@" .. os.getenv("COMPATCHECK_TOKEN")
io.write(marker, " hello protocol=1 verb=6\n1resave")
io.flush()
for header in io.lines() do
  local save = tables.write(tables.read(io.read(tonumber(header:match("%d+$")))))
  io.write(marker, " ok save=", #save, "\n", save)
  io.flush()
end
