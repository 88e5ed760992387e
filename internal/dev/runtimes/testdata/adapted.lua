-- The same game as bare.lua, on the adapter.
local compatcheck = require("compatcheck")
local tables = require("tables")

compatcheck.serve({ resave = function(save) return tables.write(tables.read(save)) end })
