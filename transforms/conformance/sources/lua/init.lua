-- Lua files, and the Lua in Weft's templates, by their calls of `require`. Nothing is run, so every call counts.
local SearchPath = require("transforms.conformance.sources.lua.search_path")
local aliases = require("transforms.conformance.sources.lua.aliases")
local languages = require("transforms.conformance.sources.languages")
local lexer = require("transforms.conformance.sources.lua.lexer")
local strings = require("weft.strings")
local weft = require("weft")

local lua = {}

-- These are loaded before any file is looked for.
local STANDARD = strings.set("_G coroutine debug io math os package string table utf8")

local function is_template(file)
  return weft.path.extension(file) == "tpl"
end

---@class conformance.LuaScan
---@field calls conformance.LuaCall[]
---@field templates conformance.LuaTemplate[]
---@field locate fun(offset: integer): weft.Position
---@field is_binary? boolean

---@return conformance.LuaScan
local function scan(file)
  local text = lexer.text(weft.read_bytes(file))
  -- UTF-16 has zero bytes from the start, and so has a compiled chunk soon after its signature.
  if text:find("^\n?\27") or text:sub(1, 4):find("\0") then
    return { calls = {}, templates = {}, locate = weft.locator(file, ""), is_binary = true }
  end
  local code = is_template(file) and lexer.template_code(text) or text
  local calls, may_have_more = lexer.calls(code)
  calls = may_have_more and weft.list(calls):union(aliases.calls(code)):sortBy("offset") or calls
  return { calls = calls, templates = lexer.path_templates(text), locate = weft.locator(file, text) }
end

---Many other tools call their templates .tpl, so one counts only if it requires something.
function lua.accepts(file)
  return not is_template(file)
    or weft.list(scan(file).calls):exists(function(call)
      return not (call.is_unclosed or call.is_passed_on)
    end)
end

local function is_printable(name)
  return name ~= "" and utf8.len(name) and not name:find("%c")
end

---The files of C that define each function luaopen_NAME, which is how Lua finds a module in a library.
---@return table<string, weft.List> names of units, by NAME
local function c_modules(index)
  local by_opener = {}
  for _, unit in ipairs(index.units) do
    local text = unit.language == "c" and languages.start_of(unit.file) or ""
    for name in (text:find("luaopen_", 1, true) and text or ""):gmatch("luaopen_([%w_]+)%s*%([^()]*%)%s*{") do
      by_opener[name] = (by_opener[name] or weft.list()):add(unit.name):asSet()
    end
  end
  return by_opener
end

---The import of the one file, or else the doubt about several.
---@param names weft.List
local function one_of(names, about, kind)
  if names[2] then
    local message = ("'%s' fits several files: %s"):format(about, names:join(", "))
    return nil, { about = about, message = message, candidates = names }
  end
  return names[1] and { target = names[1], kind = kind }
end

---@param index conformance.Index
function lua.open(index)
  local scans, by_opener = {}, nil
  local function scan_of(unit)
    scans[unit] = scans[unit] or scan(unit.file)
    return scans[unit]
  end
  local search_path = SearchPath.new(index, scan_of)

  local function follow_name(unit, name)
    local found = not STANDARD[name] and search_path:find(unit, name)
    if found then
      return { target = found.name, kind = "require" }
    end
    by_opener = by_opener or c_modules(index)
    local openers = not STANDARD[name] and by_opener[name:gsub("%.", "_")]
    if openers then
      return one_of(openers, name, "require")
    elseif is_printable(name) then
      -- To Lua, `a.c` is `a/c`. That spelling keeps it apart from a file a.c, as `a.init` does from a script.
      local target = index.by_name[name] and name:gsub("%.", "/") or name
      target = index.by_name[target] and name .. ".init" or target
      return { target = target, kind = "require", is_module = true }
    end
    return nil, { about = "malformed", message = "a require of a malformed name is not followed" }
  end

  ---A path starts from the working folder, which may be any around the file. One that leads to no source is data.
  local function follow_path(unit, path)
    if not path then
      return nil, { about = "computed", message = "the loading of a computed path is not followed" }
    end
    local names, climb = weft.list(), ""
    for _ in (is_printable(path) and "/" .. unit.subpath or ""):gmatch("/") do
      local found = index:beside(unit, weft.path.join(climb, path))
      names, climb = names:add(found and found.name):asSet(), climb .. "../"
    end
    return one_of(names, path, "load")
  end

  ---@return table? import
  ---@return table? unfollowed
  local function follow(unit, call)
    if call.is_unclosed then
      return nil, { about = "unclosed", message = "this long bracket is never closed, so the rest is not read" }
    elseif call.is_passed_on then
      return nil, { about = "value", message = "require is passed on as a value, so its calls are not followed" }
    elseif call.is_file then
      return follow_path(unit, call.name)
    elseif call.name then
      return follow_name(unit, call.name)
    end
    local files = call.prefix and search_path:find_folder(unit, call.prefix)
    if files then
      local message = "a require of a computed name is followed only as far as " .. files
      return { target = files, kind = "computed-require" }, { about = files, message = message, within = files }
    end
    return nil, { about = "computed", message = "a require of a computed name is not followed" }
  end

  return function(unit)
    local scanned, imports, unfollowed = scan_of(unit), {}, {}
    if scanned.is_binary then
      unfollowed[1] = { about = "binary", message = "this is compiled Lua or UTF-16, so its requires are not followed" }
    end
    for _, call in ipairs(scanned.calls) do
      local where, import, rest = scanned.locate(call.offset), follow(unit, call)
      if import then
        imports[#imports + 1], import.line = import, where.line
      end
      if rest then
        unfollowed[#unfollowed + 1], rest.line, rest.column = rest, where.line, where.column
      end
    end
    return imports, unfollowed
  end
end

return lua
