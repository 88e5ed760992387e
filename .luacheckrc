std = "min" -- only what Lua 5.1 to 5.4 and LuaJIT all have
include_files = { "adapters/*.lua", "examples/lua/*.lua", "internal/dev/runtimes/testdata/*.lua" }
files["examples/lua"] = { std = "max" }
files["internal/dev/runtimes/testdata"] = { std = "max" }
