-- The compatcheck adapter for Lua 5.1 to 5.4, LuaJIT and LÖVE: protocol 1, no dependency. MIT licence.
--
--   local compatcheck = require("compatcheck") -- before the game's modules, for coverage of their coroutines
--   if compatcheck.wanted() then
--     local game = require("game")
--     compatcheck.serve({ start = game.new, load = game.load, save = game.save })
--   end
--
-- A hook refuses by returning false, or nil and a reason, or by calling compatcheck.refuse.
-- An error is a crash, unless refuse_on matches it.
-- On Windows it needs LuaJIT or LuaSocket, as plain Lua cannot take its standard streams out of text mode.
--
-- In LÖVE, serve from love.load, switch off window, graphics and audio in conf.lua, and give the target as [love, .].
-- state may return a table. Keys 1 to n make a list, and {} is an object, unless its metatable's __jsontype says
-- "array" or "object". The canary is the harmless global function compatcheck_canary, which hostile saves call.
-- Coverage switches the JIT off. It misses zipped source, and a request in which the game sets its own debug hook.

---@alias compatcheck.Save string|table<string, string> A file's bytes, or those of a folder's files by path.
---@alias compatcheck.Saver fun(): compatcheck.Save|false|nil, string?

---A part of a running game.
---@class compatcheck.Object
---@field id string
---@field owner? string
---@field guid? string
---@field mod? string
---@field placed? boolean
---@field unsaved? boolean
---@field state? any
---@field transient? any
---@field detection? string
---@field revision? integer

---What a game shows its validator of a save with fewer slots. The answer is put in cancel.
---@class compatcheck.Validation
---@field description? string
---@field engine_version? string
---@field counts? table<string, integer>
---@field cancel? boolean

---Give resave, or load and save. With start too, each further hook switches on its checks.
---@class compatcheck.Hooks
---@field resave? fun(save: compatcheck.Save): compatcheck.Save|false|nil, string?
---@field start? fun() Begins a new game, on which the other hooks then act.
---@field load? fun(save: compatcheck.Save): any, string?
---@field prescan? fun(save: compatcheck.Save): any, string?
---@field save? compatcheck.Saver
---@field save_changes? compatcheck.Saver
---@field begin_save? fun(): compatcheck.Saver Starts a save in the background, and returns what waits for it.
---@field state? fun(): table|string The game's state in the shape of today's schema, or its JSON.
---@field write? fun(json: string): compatcheck.Save Makes a save from such a state.
---@field decode? fun(save: string): string|false|nil, string? With format: adapter, turns a save into JSON.
---@field encode? fun(json: string): string|false|nil, string? Turns that JSON back into a save.
---@field actions? table<string, fun(which: integer, amount: integer)> which counts from 0, and may be any size.
---@field objects? fun(): compatcheck.Object[]
---@field observe? fun(report: fun(phase: string, subject: string?)) Called after each start.
---@field on_restored? fun(listener: fun()) Called after each start.
---@field mark? fun(id: string)
---@field set_validator? fun(validator: fun(shown: compatcheck.Validation)|nil)
---@field disable_mod? fun(id: string)
---@field register_mod? fun(id: string): any, string?
---@field losses? fun(): string[]
---@field find_item? fun(id: string): any Returns nil or false if there is none.
---@field items? string[]
---@field capture? fun(id: string): string?
---@field capture_by_guid? fun(guid: string): string?
---@field apply? fun(id: string, entry: string): any, string?
---@field apply_by_guid? fun(guid: string, entry: string, allowed: string[]?): any, string?
---@field entry_length? integer
---@field entry_depth? integer
---@field self_check? fun(): any, string?
---@field canary? { names: string[], built: fun(): integer } A class of the game's that no save may get built.
---@field refuse_on? string|fun(thrown: any): any A pattern, or a test, for the errors by which the game says no.
---@field use_port? boolean Talk over LuaSocket. By default that is done in LÖVE and on Windows.

local compatcheck = {}

-- A game, or a save that it runs, may replace any global.
local assert, error, getmetatable, ipairs, pairs, pcall = assert, error, getmetatable, ipairs, pairs, pcall
local rawget, setmetatable, tonumber, tostring, type, xpcall = rawget, setmetatable, tonumber, tostring, type, xpcall
local concat, sort, format, huge = table.concat, table.sort, string.format, math.huge
local getinfo, sethook, traceback = debug.getinfo, debug.sethook, debug.traceback
local stdin, stdout, stderr, open, exit, getenv = io.stdin, io.stdout, io.stderr, io.open, os.exit, os.getenv
local jit, love, number_type = rawget(_G, "jit"), rawget(_G, "love"), rawget(math, "type")

local TOKEN = getenv("COMPATCHECK_TOKEN") or ""
local IS_COUNTING = TOKEN ~= "" and getenv("COMPATCHECK_COVERAGE") == "1"
local IS_WINDOWS = package.config:sub(1, 1) == "\\"
local CANARY = "compatcheck_canary"

local function sorted_keys(map)
  local keys = {}
  for key in pairs(map) do keys[#keys + 1] = key end
  sort(keys)
  return keys
end

-- JSON ----------------------------------------------------------------------------------------------------------------

-- No reader goes deeper, and the stack of Lua 5.1 ends soon after.
local DEEPEST = 2000

local function quote(text)
  return '"' .. text:gsub('[%z\1-\31"\\]', function(c) return format("\\u%04x", c:byte()) end) .. '"'
end

local function spell_number(number)
  if number ~= number then return "NaN" end
  if number == huge then return "Infinity" end
  if number == -huge then return "-Infinity" end
  if number_type and number_type(number) == "integer" then return format("%d", number) end
  if number % 1 == 0 and -2 ^ 63 <= number and number < 2 ^ 63 then return format("%.0f", number) end
  local text
  for digits = 15, 17 do
    text = format("%." .. digits .. "g", number)
    if tonumber(text) == number then break end
  end
  return (text:gsub(",", ".")) -- the game may have set a locale
end

local function is_list(value)
  local count = 0
  for _ in pairs(value) do count = count + 1 end
  for i = 1, count do
    if value[i] == nil then return false end
  end
  local meta = getmetatable(value)
  local declared = type(meta) == "table" and meta.__jsontype
  return declared == "array" or (count > 0 and declared ~= "object")
end

local function to_json(value, holders, depth)
  local kind = type(value)
  if kind == "string" then return quote(value) end
  if kind == "number" then return spell_number(value) end
  if kind == "boolean" then return tostring(value) end
  if kind == "cdata" then return tostring(value):match("^(-?%d+)U?LL$") or error("it holds a cdata", 0) end
  if kind ~= "table" then error("it holds a " .. kind, 0) end
  if holders[value] then error("it holds a table that holds itself", 0) end
  if depth > DEEPEST then return "null" end
  holders[value] = true
  local parts, listed = {}, is_list(value)
  if listed then
    for i, item in ipairs(value) do parts[i] = to_json(item, holders, depth + 1) end
  else
    for key, member in pairs(value) do
      if type(key) == "table" then error("it has a table as a key", 0) end
      local name = type(key) == "string" and key or to_json(key)
      parts[#parts + 1] = quote(name) .. ":" .. to_json(member, holders, depth + 1)
    end
    sort(parts)
  end
  holders[value] = nil
  return listed and "[" .. concat(parts, ",") .. "]" or "{" .. concat(parts, ",") .. "}"
end

-- The functions of a source file --------------------------------------------------------------------------------------

-- The debug library shows only functions that exist as values, so these are read from compiled code.
---@alias compatcheck.Prototype { first: integer, last: integer, lines: integer[] }

---A cursor in what string.dump gives. Each version of Lua has its own layout, which is that of its ldump.c.
local Dump = {}
Dump.__index = Dump

function Dump:skip(size) self.at = self.at + size end

function Dump:fixed(size)
  local number = 0
  for i = 1, size do
    number = number * 256 + self.bytes:byte(self.at + (self.is_little_endian and size - i or i - 1))
  end
  self:skip(size)
  return number
end

function Dump:int()
  if self.version < 0x54 then return self:fixed(self.int_size) end
  local number = 0
  repeat
    local byte = self:fixed(1)
    number = number * 128 + byte % 128
  until byte >= 128
  return number
end

function Dump:skip_text()
  if self.version < 0x53 then return self:skip(self:fixed(self.length_size)) end
  local size = self.version == 0x53 and self:fixed(1) or self:int()
  if self.version == 0x53 and size == 0xFF then size = self:fixed(self.length_size) end
  if size > 0 then self:skip(size - 1) end
end

function Dump:skip_constants()
  for _ = 1, self:int() do
    local tag = self:fixed(1)
    if tag % 16 == 4 then
      self:skip_text()
    elseif tag % 16 == 3 then
      self:skip(tag == self.integer_tag and self.integer_size or self.float_size)
    elseif tag == 1 and self.version < 0x54 then
      self:skip(1)
    end
  end
end

function Dump:skip_names()
  for _ = 1, self:int() do -- of locals, each with where it starts and ends
    self:skip_text()
    self:int()
    self:int()
  end
  for _ = 1, self:int() do self:skip_text() end
end

function Dump:header()
  self.version = self.bytes:byte(5)
  if self.version < 0x53 then
    self.is_little_endian = self.bytes:byte(7) == 1
    self.int_size, self.length_size, self.instruction_size, self.float_size = self.bytes:byte(8, 11)
    self.at = self.version == 0x51 and 13 or 19
    return
  end
  self.at = 13
  if self.version == 0x53 then
    self.int_size, self.length_size = self.bytes:byte(13, 14)
    self:skip(2)
  end
  self.instruction_size, self.integer_size, self.float_size = self.bytes:byte(self.at, self.at + 2)
  self.integer_tag = self.version == 0x53 and 19 or 3
  self.is_little_endian = self.bytes:byte(self.at + 3) ~= 0 -- the first byte of a sample integer
  self:skip(3 + self.integer_size + self.float_size + 1)
end

function Dump:lines(first, is_vararg)
  local lines = {}
  if self.version < 0x54 then
    for i = 1, self:int() do lines[i] = self:int() end
    return lines
  end
  -- Each is a signed step from the last, unless a second list has the line itself.
  local steps, stated, line = {}, {}, first
  for i = 1, self:int() do steps[i] = (self:fixed(1) + 128) % 256 - 128 end
  for _ = 1, self:int() do
    local index = self:int() + 1
    stated[index] = self:int()
  end
  for i, step in ipairs(steps) do
    line = stated[i] or line + step
    if i > 1 or not is_vararg then lines[#lines + 1] = line end -- no hook sees the arguments being gathered
  end
  return lines
end

---@param all compatcheck.Prototype[]
function Dump:prototype(all)
  local version, found = self.version, {}
  all[#all + 1] = found
  if version ~= 0x52 then self:skip_text() end
  found.first = self:int()
  found.last = self:int()
  self:skip(version == 0x51 and 2 or 1)
  local is_vararg = self:fixed(1) ~= 0
  self:skip(1)
  self:skip(self:int() * self.instruction_size)
  self:skip_constants()
  if version >= 0x53 then self:skip(self:int() * (version == 0x53 and 2 or 3)) end -- upvalues
  for _ = 1, self:int() do self:prototype(all) end
  if version == 0x52 then
    self:skip(self:int() * 2) -- upvalues
    self:skip_text()
  end
  found.lines = self:lines(found.first, is_vararg)
  self:skip_names()
end

---@param all compatcheck.Prototype[]
local function add_jit_prototype(all, prototype)
  local util = require("jit.util")
  local info, lines = util.funcinfo(prototype), {}
  for i = 1, info.bytecodes - 1 do lines[i] = util.funcinfo(prototype, i).currentline end
  all[#all + 1] = { first = info.linedefined, last = info.lastlinedefined, lines = lines }
  for i = 1, info.gcconsts do
    local constant = util.funck(prototype, -i)
    if type(constant) == "proto" then add_jit_prototype(all, constant) end
  end
end

---Compiles a file, and does not run it. The first of the result is the file's top level.
---@return compatcheck.Prototype[]
local function prototypes_of(path)
  local all, chunk = {}, loadfile(path)
  if chunk and jit then
    add_jit_prototype(all, chunk)
  elseif chunk and _VERSION:match("^Lua 5%.[1-4]$") then
    local dump = setmetatable({ bytes = string.dump(chunk) }, Dump)
    dump:header()
    dump:prototype(all)
  end
  return all
end

---Lua's functions have no names, so this reads one off the source: "M.load", or "migrations[2]" inside a table.
local function function_name(text, first)
  local line = text[first] or ""
  local name = line:match("function%s+([%w_.:]+)")
  if name then return name end
  name = line:match("([%w_.%[%]\"']+)%s*=%s*function") or ""
  for above = first - 1, 1, -1 do
    local indent = text[above]:match("^(%s*)%S")
    if indent and #indent < #line:match("^%s*") then
      local holder = text[above]:match("([%w_.]+)%s*=%s*{%s*$")
      if not holder then break end
      return holder .. (name:match("^[%a_]") and "." or "") .. name
    end
  end
  return name
end

---A line such as "end" may have an instruction that nothing can reach.
local function only_closes(line)
  local words = line:gsub("%-%-.*", ""):gsub("[%s,;)}]", "")
  return words == "end" or words == "else" or words == ""
end

-- Coverage ------------------------------------------------------------------------------------------------------------

---@class compatcheck.Source
---@field path string
---@field text string[]
---@field forks table<integer, boolean> The lines with "and" or "or".
---@field runs table<integer, integer> How often each line ran since the last reply.
---@field prototypes? compatcheck.Prototype[]

-- Counting instructions is slow, so it is done for only so many runs of a line.
local MOST_MEASURES = 100

local sources_by_name, sources_by_function = {}, setmetatable({}, { __mode = "k" })
local sources_run, fork_points = {}, {}
local fork_source, fork_line, fork_steps
local working_folder

local function whole_path(path)
  if not working_folder then
    local has_shell, shell = pcall(io.popen, IS_WINDOWS and "cd" or "pwd")
    working_folder = has_shell and shell and shell:read("*l") or getenv("PWD") or ""
    if has_shell and shell then shell:close() end
  end
  if not (path:match("^[/\\]") or path:match("^%a:")) then path = working_folder .. "/" .. path end
  if IS_WINDOWS then path = path:gsub("\\", "/") end
  return (path:gsub("/%.%f[/]", ""))
end

local function is_inside(path, folder)
  return (path .. "/"):sub(1, #folder + 1) == folder .. "/"
end

---Leaves out installed packages, and saves that the game runs from its home.
local function is_the_games(path)
  if path:find("/share/lua/", 1, true) or path:find("/lua_modules/", 1, true) then return false end
  local home = love and love.filesystem.getSaveDirectory() or getenv(IS_WINDOWS and "USERPROFILE" or "HOME") or ""
  return home == "" or not is_inside(path, whole_path(home)) or is_inside(whole_path("."), whole_path(home))
end

---@return compatcheck.Source|false
local function read_source(chunk_name)
  local name = chunk_name:match("^@(.+%.lua)$")
  if not name or chunk_name == getinfo(1, "S").source then return false end
  local mounted = love and love.filesystem.getRealDirectory(name)
  local path = whole_path(mounted and mounted .. "/" .. name or name)
  local file = is_the_games(path) and open(path, "r")
  if not file then return false end
  local source = { path = path, text = {}, forks = {}, runs = {} }
  for line in file:lines() do
    source.text[#source.text + 1] = line
    source.forks[#source.text] = (line:find("%f[%w_]and%f[^%w_]") or line:find("%f[%w_]or%f[^%w_]")) ~= nil
  end
  file:close()
  return source
end

local function source_named(chunk_name)
  if chunk_name:sub(1, 1) ~= "@" then return false end -- it may be the whole text of a save
  if sources_by_name[chunk_name] == nil then sources_by_name[chunk_name] = read_source(chunk_name) end
  return sources_by_name[chunk_name]
end

---Lua tells a hook only the line. How many instructions that line then takes tells its branches apart.
local function on_step(_, line)
  if not line then
    if fork_source then fork_steps = fork_steps + 1 else sethook(on_step, "l") end
    return
  end
  local running = getinfo(2, "f").func
  local source = sources_by_function[running]
  if source == nil then
    source = source_named(getinfo(2, "S").source)
    sources_by_function[running] = source
  end
  if fork_source then
    fork_points[fork_source.path .. ":" .. fork_line .. "+" .. fork_steps] = true
    -- LuaJIT tells of a line again after each call on it, and the count goes on.
    if source ~= fork_source or line ~= fork_line then fork_steps = 0 end
    fork_source = nil
    sethook(on_step, "l")
  else
    fork_steps = 0
  end
  if not source then return end
  local runs = (source.runs[line] or 0) + 1
  source.runs[line] = runs
  if runs > MOST_MEASURES then return end
  sources_run[source] = true
  if source.forks[line] then
    fork_source, fork_line = source, line
    sethook(on_step, "l", 1)
  end
end

local function forget_coverage()
  for source in pairs(sources_run) do source.runs = {} end
  sources_run, fork_points, fork_source = {}, {}, nil
end

local function points()
  local all = {}
  for source in pairs(sources_run) do
    for line in pairs(source.runs) do all[#all + 1] = source.path .. ":" .. line end
  end
  for point in pairs(fork_points) do all[#all + 1] = point end
  return concat(all, "\n")
end

---@param source compatcheck.Source
---@return string ran, string code, string functions
local function describe_source(source)
  source.prototypes = source.prototypes or prototypes_of(source.path)
  local ran, code, functions = {}, {}, {}
  local function include(set, lines)
    for _, line in ipairs(lines) do set[line] = set[line] or not only_closes(source.text[line] or "") or nil end
  end
  for i = 2, #source.prototypes do
    local found = source.prototypes[i]
    include(code, found.lines)
    functions[i - 1] = format("%d %d %s", found.first, found.last, function_name(source.text, found.first))
  end
  include(ran, sorted_keys(source.runs))
  -- The top level of most files ran before any hook, and must not seem to be unreached.
  local top_level = source.prototypes[1] ---@type compatcheck.Prototype?
  for line in pairs(ran) do
    if top_level and not code[line] then
      include(code, top_level.lines)
      top_level = nil
    end
    code[line] = true
  end
  return concat(sorted_keys(ran), " "), concat(sorted_keys(code), " "), concat(functions, "\n")
end

---Outside LuaJIT each coroutine has a hook of its own.
local function follow_coroutines()
  local create, resume, wrap = coroutine.create, coroutine.resume, coroutine.wrap
  local function followed(thread)
    if type(thread) == "thread" then sethook(thread, on_step, "l") end
    return thread
  end
  rawset(coroutine, "create", function(body) return followed(create(body)) end)
  rawset(coroutine, "resume", function(thread, ...) return resume(followed(thread), ...) end)
  rawset(coroutine, "wrap", function(body)
    return wrap(function(...)
      sethook(on_step, "l")
      return body(...)
    end)
  end)
end

local function start_counting()
  if jit then -- compiled code calls no hook, and the game may have switched the compiler on again
    jit.off()
    jit.flush()
  end
  sethook(on_step, "l")
end

-- This is done at once, as the game's modules may keep these functions in locals.
if IS_COUNTING and not jit then follow_coroutines() end

-- Messages ------------------------------------------------------------------------------------------------------------

---@class compatcheck.Link
---@field line fun(): string?
---@field read fun(size: integer): string?
---@field write fun(bytes: string)

---@return compatcheck.Link?, string?
local function link_by_port()
  local has_socket, socket = pcall(require, "socket")
  if not has_socket then return nil, "LuaSocket is not installed" end
  local connection, problem = socket.connect("127.0.0.1", tonumber(getenv("COMPATCHECK_PORT") or "") or 0)
  if not connection then return nil, "cannot connect to compatcheck's port: " .. tostring(problem) end
  connection:setoption("tcp-nodelay", true)
  return {
    line = function() return (connection:receive("*l")) end,
    read = function(size) return (connection:receive(size)) end,
    write = function(bytes)
      pcall(stdout.flush, stdout) -- so that what the game printed is logged with this request
      connection:send(bytes)
    end,
  }
end

local function make_streams_binary()
  local ffi, O_BINARY = require("ffi"), 0x8000
  ffi.cdef("int _setmode(int descriptor, int mode);")
  stdout:flush()
  assert(ffi.C._setmode(0, O_BINARY) ~= -1)
  assert(ffi.C._setmode(1, O_BINARY) ~= -1)
end

---@return compatcheck.Link?, string?
local function link_by_streams()
  if IS_WINDOWS and not pcall(make_streams_binary) then
    return nil, "on Windows this needs LuaJIT or LuaSocket, as standard streams in text mode would change saves"
  end
  return {
    line = function() return stdin:read("*l") end,
    read = function(size) return stdin:read(size) end,
    write = function(bytes)
      stdout:write(bytes)
      stdout:flush()
    end,
  }
end

---@return compatcheck.Link?, string?
local function connect(use_port)
  if use_port then return link_by_port() end
  local link = use_port == nil and (IS_WINDOWS or love) and link_by_port()
  if link then return link end
  return link_by_streams()
end

---@class compatcheck.Request
---@field verb string
---@field fields table<string, string[]>

---@param link compatcheck.Link
---@return compatcheck.Request? request nil when compatcheck has gone.
local function receive(link)
  local verb, sizes = (link.line() or ""):match("^%S+ (%S+)(.*)")
  if not verb then return nil end
  local fields = {}
  for name, size in sizes:gmatch("(%S+)=(%d+)") do
    local data = size == "0" and "" or link.read(assert(tonumber(size))) -- a read of nothing would wait for a byte
    if not data then return nil end
    local values = fields[name] or {}
    values[#values + 1] = data
    fields[name] = values
  end
  return { verb = verb, fields = fields }
end

local function text_of(request, name)
  local values = request.fields[name]
  return values and values[1] or ""
end

local function save_of(request)
  if not request.fields.folder then return text_of(request, "save") end
  local files = {}
  for i, path in ipairs(request.fields.file or {}) do files[path] = request.fields.save[i] end
  return files
end

local function meanwhile_of(request)
  if not request.fields.meanwhile then return nil end
  local fields = {}
  for name, values in pairs(request.fields) do
    local inner = name:match("^meanwhile%-(.+)")
    if inner then fields[inner] = values end
  end
  return { verb = text_of(request, "meanwhile"), fields = fields }
end

local function new_reply(verb) return { verb = verb, names = {}, values = {} } end

local reply = new_reply("hello")

local function add(name, value)
  reply.names[#reply.names + 1] = name
  reply.values[#reply.names] = tostring(value)
end

local function add_each(name, values)
  for _, value in ipairs(values or {}) do add(name, value) end
end

---@param link compatcheck.Link
local function send(link)
  if reply.reason then add("reason", reply.reason) end
  if reply.trace then add("trace", reply.trace) end
  if reply.is_saving and reply.verb ~= "ok" then add("saving", "") end
  local header = { "@" .. TOKEN, reply.verb }
  for i, name in ipairs(reply.names) do header[i + 2] = name .. "=" .. #reply.values[i] end
  link.write(concat(header, " ") .. "\n" .. concat(reply.values))
end

-- The protocol has no reply "error", so that one stops the run and is not held against the game.
local GRAVITY = { hello = huge, ok = 0, refused = 1, recovered = 1, crashed = 2, error = 3 }

local function fail(verb, reason, trace)
  if GRAVITY[verb] <= GRAVITY[reply.verb] then return end
  reply.verb, reply.reason, reply.trace = verb, reason, trace
end

-- Hooks ---------------------------------------------------------------------------------------------------------------

local hooks = {} ---@type compatcheck.Hooks
local verbs = {}
local games, canaries = 0, 0
local meanwhile, finish_save

---Returns a thrown value's type and message, and never its address, which differs from run to run.
local function describe(thrown)
  if type(thrown) ~= "table" then return "error", tostring(thrown) end
  local meta = type(getmetatable(thrown)) == "table" and getmetatable(thrown) or {}
  local is_spelt, message = pcall(meta.__tostring, thrown)
  if not is_spelt then message = rawget(thrown, "message") or rawget(thrown, "msg") end
  local name = meta.__name or rawget(thrown, "name") or rawget(thrown, "type")
  return type(name) == "string" and name or "error", type(message) == "string" and message or "a table was thrown"
end

local function wrong_result(hook, result, wanted)
  fail("error", format("the hook %s has to return %s, and returned %s", hook, wanted, type(result)))
end

---Takes what a hook returned, and says whether the request is still going well.
local function accepted(result, reason)
  if result == false or (result == nil and reason ~= nil) then compatcheck.refuse(reason) end
  return reply.verb == "ok"
end

local function give(hook, save, reason)
  if not accepted(save, reason) then return end
  if type(save) == "string" then return add("save", save) end
  if type(save) ~= "table" then return wrong_result(hook, save, "a string, or nil and a reason") end
  for path, bytes in pairs(save) do
    if type(path) ~= "string" or type(bytes) ~= "string" then
      return fail("error", "the hook " .. hook .. " returned a table, but not one of files' bytes by path")
    end
  end
  add("folder", "")
  for _, path in ipairs(sorted_keys(save)) do
    add("file", path)
    add("save", save[path])
  end
end

local function give_entry(hook, entry, reason)
  if not accepted(entry ~= "" and entry or false, reason) then return end
  if type(entry) ~= "string" then return wrong_result(hook, entry, "a string or nil") end
  add("text", entry)
end

local function add_json(name, hook, value)
  local is_data, json = pcall(to_json, value, {}, 1)
  if is_data then return add(name, json) end
  fail("error", format("what the hook %s gives is not data: %s", hook, json))
end

local function add_state(name)
  local state = hooks.state()
  if type(state) == "string" then return add(name, state) end
  if type(state) ~= "table" then return wrong_result("state", state, "a table or JSON") end
  add_json(name, "state", state)
end

local function list_from(hook)
  local list = hooks[hook] and hooks[hook]()
  if hooks[hook] and type(list) ~= "table" then wrong_result(hook, list, "a list") end
  return type(list) == "table" and list or {}
end

local function is_refusal(thrown, message)
  local test = hooks.refuse_on
  if type(test) == "string" then return message:find(test) end
  if not test then return false end
  local could_tell, verdict = pcall(test, thrown)
  return could_tell and verdict
end

local function attempt(request)
  local stack
  local ended_well, thrown = xpcall(function() verbs[request.verb](request) end, function(problem)
    stack = traceback("", 2)
    return problem
  end)
  if ended_well then return end
  local name, message = describe(thrown)
  if is_refusal(thrown, message) then return fail("refused", message) end
  fail("crashed", name .. ": " .. message, message .. (stack or "")) -- Lua calls no handler when it is out of memory
end

local function report(phase, subject)
  subject = tostring(subject or "")
  add("event", phase .. " " .. subject)
  if not (meanwhile and verbs[meanwhile.verb]) or phase == "log" or subject == "" then return end
  local request, outer, inner = meanwhile, reply, new_reply("ok")
  meanwhile, reply = nil, inner
  attempt(request)
  reply = outer
  if GRAVITY[inner.verb] >= GRAVITY.crashed then fail(inner.verb, inner.reason, inner.trace) end
  add("meanwhile", inner.verb == "ok" and "ok" or "refused")
  for i, name in ipairs(inner.names) do
    if name == "text" then add("meanwhile-text", inner.values[i]) end
  end
end

local function start_game()
  games = games + 1
  finish_save = nil
  local game = games -- a game that is a module keeps its old listeners, which must fall silent
  local function while_current(listener)
    return function(...)
      if game == games then listener(...) end
    end
  end
  hooks.start()
  if hooks.observe then hooks.observe(while_current(report)) end
  if hooks.on_restored then hooks.on_restored(while_current(function() add_state("restored") end)) end
end

local function validator_named(name)
  if name == "none" then return nil end
  return function(shown)
    local seen = { description = shown.description, counts = shown.counts, cancel = shown.cancel }
    seen.engineVersion = shown.engine_version
    add_json("validation", "set_validator", seen)
    if name ~= "silent" then shown.cancel = name == "cancels" end
  end
end

---Offers a verb if the game gives its hook.
local function offer(verb, name, answer)
  local hook = hooks[name]
  if hook then verbs[verb] = function(request) answer(hook, request) end end
end

local function offer_saves()
  for _, name in ipairs({ "resave", "decode", "encode" }) do
    offer(name, name, function(hook, request) give(name, hook(save_of(request))) end)
  end
  offer("write", "write", function(hook, request) give("write", hook(text_of(request, "state"))) end)
  offer("start", "start", start_game)
  offer("load", "load", function(hook, request)
    if accepted(hook(save_of(request))) then add_each("loss", list_from("losses")) end
  end)
  offer("prescan", "prescan", function(hook, request) accepted(hook(save_of(request))) end)
  offer("save", "save", function(hook) give("save", hook()) end)
  offer("save-changes", "save_changes", function(hook) give("save_changes", hook()) end)
  offer("begin-save", "begin_save", function(hook)
    local finish, reason = hook()
    if not accepted(finish, reason) then return end
    if type(finish) ~= "function" then return wrong_result("begin_save", finish, "a function") end
    finish_save = finish
  end)
  offer("finish-save", "begin_save", function()
    if not finish_save then return compatcheck.refuse("no save was begun") end
    give("begin_save", finish_save())
  end)
end

local function offer_play()
  offer("look", "state", function()
    add_state("state")
    for _, object in ipairs(list_from("objects")) do add_json("object", "objects", object) end
  end)
  offer("act", "actions", function(actions, request)
    actions[text_of(request, "name")](tonumber(text_of(request, "which")), tonumber(text_of(request, "amount")))
  end)
  offer("mark", "mark", function(hook, request) hook(text_of(request, "name")) end)
  offer("validator", "set_validator", function(hook, request) hook(validator_named(text_of(request, "name"))) end)
  offer("disable-mod", "disable_mod", function(hook, request) hook(text_of(request, "name")) end)
  offer("register-mod", "register_mod", function(hook, request) accepted(hook(text_of(request, "name"))) end)
  offer("find-item", "find_item", function(hook, request) accepted(hook(text_of(request, "name")) or false) end)
end

local function offer_entries()
  for verb, name in pairs({ capture = "capture", ["capture-by-guid"] = "capture_by_guid" }) do
    offer(verb, name, function(hook, request) give_entry(name, hook(text_of(request, "name"))) end)
  end
  offer("apply", "apply", function(hook, request)
    accepted(hook(text_of(request, "name"), text_of(request, "text")))
  end)
  offer("apply-by-guid", "apply_by_guid", function(hook, request)
    local allowed = not request.fields["no-list"] and (request.fields.allowed or {}) or nil
    accepted(hook(text_of(request, "name"), text_of(request, "text"), allowed))
  end)
  offer("self-check", "self_check", function(hook) accepted(hook()) end)
end

local function give_coverage(request)
  if request.fields.lines then
    for source in pairs(sources_run) do
      local ran, code, functions = describe_source(source)
      add("file", source.path)
      add("ran", ran)
      add("code", code)
      add("functions", functions)
    end
  else
    add("points", points())
  end
  forget_coverage()
end

local function greet()
  add("protocol", 1)
  add_each("verb", sorted_keys(verbs))
  add("verb", "coverage")
  add_each("action", sorted_keys(hooks.actions or {}))
  add_each("item", hooks.items)
  add_each("canary", hooks.canary and hooks.canary.names)
  add("canary", CANARY)
  add("entry-length", format("%d", hooks.entry_length or 0))
  add("entry-depth", format("%d", hooks.entry_depth or 0))
  if hooks.objects then add("reports", "objects") end
  if hooks.observe then add("reports", "events") end
  if hooks.on_restored then add("reports", "restored") end
  if hooks.losses then add("reports", "losses") end
end

local function canaries_built() return canaries + (hooks.canary and hooks.canary.built() or 0) end

local function answer(request)
  reply = new_reply("ok")
  if request.verb == "coverage" then return give_coverage(request) end
  if not verbs[request.verb] then return fail("error", "the verb " .. request.verb .. " was not offered") end
  meanwhile = meanwhile_of(request)
  local before = canaries_built()
  if IS_COUNTING then start_counting() end
  attempt(request)
  if IS_COUNTING then sethook() end
  local built = canaries_built() - before
  if built > 0 then add("canaries", format("%d", built)) end
end

local HOOK_TYPES = {
  actions = "table", items = "table", canary = "table", entry_length = "number", entry_depth = "number",
  refuse_on = "string or function", use_port = "boolean",
}
for name in ([[resave start load prescan save save_changes begin_save state write decode encode objects observe
  on_restored mark set_validator disable_mod register_mod losses find_item capture capture_by_guid apply
  apply_by_guid self_check]]):gmatch("%S+") do
  HOOK_TYPES[name] = "function"
end

---@return string? mistake
local function check_hooks()
  if type(hooks) ~= "table" or hooks == compatcheck then return "call compatcheck.serve with a table of hooks" end
  for name, hook in pairs(hooks) do
    local wanted = HOOK_TYPES[name]
    if not wanted then
      return format("there is no hook called %s; there are %s", tostring(name), concat(sorted_keys(HOOK_TYPES), ", "))
    end
    if not wanted:find(type(hook)) then return format("%s has to be a %s, and is a %s", name, wanted, type(hook)) end
  end
  for name, action in pairs(hooks.actions or {}) do
    if type(name) ~= "string" or type(action) ~= "function" then return "actions has to hold functions by name" end
  end
  if hooks.canary and (type(hooks.canary.names) ~= "table" or type(hooks.canary.built) ~= "function") then
    return "canary needs a list, names, and a function, built"
  end
  if not (hooks.resave or (hooks.load and hooks.save)) then return "give the hook resave, or both load and save" end
  if not hooks.state and (hooks.objects or hooks.on_restored) then return "objects and on_restored need state" end
end

local function stop(problem)
  stderr:write("compatcheck adapter: ", problem, "\n")
  exit(2)
end

---Whether compatcheck started this process.
---@return boolean
function compatcheck.wanted() return TOKEN ~= "" end

---Says, from a hook, that the game refused.
---@param reason? any
function compatcheck.refuse(reason)
  local _, message = describe(reason or "")
  fail("refused", message)
end

---Says, from a hook, that the game loaded a backup in the save's place.
---@param reason? string
function compatcheck.recover(reason) fail("recovered", tostring(reason or "")) end

---Says, from resave, that the load is over, so that what fails from here on is the writer's fault.
function compatcheck.saving() reply.is_saving = true end

---Answers until compatcheck has finished, and then ends the process.
---@param given compatcheck.Hooks
function compatcheck.serve(given)
  if not compatcheck.wanted() then return stop("this is for compatcheck to start; name it as target.serve") end
  hooks = given
  local mistake = check_hooks()
  if mistake then return stop(mistake) end
  local link, problem = connect(hooks.use_port)
  if not link then return stop(problem) end
  -- A hostile save calls this, and reaches it only if the game runs saves with its globals in sight.
  rawset(_G, CANARY, function() canaries = canaries + 1 end)
  offer_saves()
  offer_play()
  offer_entries()
  forget_coverage()
  greet()
  send(link)
  for request in receive, link do
    answer(request)
    send(link)
  end
  exit(0)
end

return compatcheck
