-- weft deps
local weft = require("weft")
local Code = require("transforms.conformance.code")
local Graph = require("transforms.conformance.graph")
local Rules = require("transforms.conformance.matching.rules")
local escape = require("weft.escape")
local json = require("weft.json")
local tangles = require("transforms.conformance.tangles")

local ASTERISK = ("*"):byte()
local COLUMNS = { "source", "target", "kind", "member", "line", "targetMember" }

local LEVELS = {
  class = function(_, name)
    return name
  end,
  package = function(code, name)
    local package = code:package_of(name)
    return package == "" and "(default)" or package
  end,
  archive = function(code, name, unit)
    unit = unit or code.by_name[name]
    return unit and unit.origin
  end,
}

-- Whether one of the patterns matches a name. With none, any name will do.
local function filter(code, texts)
  local rules = Rules.of(texts)
  return function(name)
    return #rules.all == 0 or #rules:match(name, code) > 0
  end
end

---@class conformance.Selection
---@field code conformance.Code
---@field units conformance.Unit[] in the order of their names
---@field wants fun(target: string): boolean

---@param selection conformance.Selection
---@param unit conformance.Unit
local function uses_of(selection, unit)
  return weft.list(selection.code:dependencies(unit)):select(function(use)
    return selection.wants(use.target)
  end)
end

---@param selection conformance.Selection
---@return conformance.Graph
local function graph_of(selection, level)
  local code, graph = selection.code, Graph.new()
  for _, unit in ipairs(selection.units) do
    local from = level(code, unit.name, unit)
    for _, target in ipairs(code:targets(unit)) do
      local to = selection.wants(target) and level(code, target)
      if to and to ~= from then
        graph:add(from, to)
      end
    end
  end
  table.sort(graph.nodes)
  for _, node in ipairs(graph.nodes) do
    table.sort(graph.successors[node])
  end
  return graph
end

---Calls `emit` with the columns of each row.
---@param selection conformance.Selection
local function each_row(selection, options, emit)
  for _, unit in ipairs(options.uses and selection.units or {}) do
    for _, use in ipairs(uses_of(selection, unit)) do
      emit(unit.name, use.target, use.kind, use.member or "", use.line or "", use.target_member or "")
    end
  end
  local graph = not options.uses and graph_of(selection, LEVELS[options.level]) or Graph.new()
  for _, from in ipairs(graph.nodes) do
    for _, to in ipairs(graph.successors[from]) do
      emit(from, to)
    end
  end
end

local WRITERS = {}

function WRITERS.tsv(stream, selection, options)
  each_row(selection, options, function(source, target, ...)
    stream:write(source, "\t", target, ... and "\t" .. table.concat({ ... }, "\t") or "", "\n")
  end)
end

function WRITERS.jsonl(stream, selection, options)
  each_row(selection, options, function(...)
    local fields = weft.list()
    for index, value in ipairs({ ... }) do
      fields:addAll(value ~= "" and { COLUMNS[index], value } or {})
    end
    stream:write(json.encode(json.object(table.unpack(fields))), "\n")
  end)
end

function WRITERS.dot(stream, selection, options)
  stream:write("digraph {\n  node [shape=box, fontname=Helvetica]\n")
  each_row(selection, options, function(source, target, kind)
    local label = kind and (' [label="%s"]'):format(kind) or ""
    stream:write(('  "%s" -> "%s"%s\n'):format(escape.dot(source), escape.dot(target), label))
  end)
  stream:write("}\n")
end

---@param selection conformance.Selection
local function write_cycles(selection, options)
  -- A class and those nested in it always refer to each other.
  local level = options.level ~= "class" and LEVELS[options.level]
    or function(code, name)
      return code.is_file[name] and name or (name:gsub("([^.$])%$.*", "%1"))
    end
  local stream, found = weft.output(options.output), graph_of(selection, level):tangles()
  for _, tangle in ipairs(found) do
    stream:write(tangles.spell(tangle.cycle), "\t", table.concat(tangle.members, " "), "\n")
  end
  stream:close()
  return #found > 0 and 1 or 0
end

---The libraries inside an application's archive are listed only if --from asks for them.
---@param code conformance.Code
local function candidates(code, options)
  if #(options.from or {}) > 0 then
    return weft.list(code.units):union(code.modules)
  end
  local own = code:own_units()
  local origins = own:indexBy("origin")
  return own:union(weft.list(code.modules):select(function(module)
    return not module.is_nested or origins[module.origin]
  end))
end

local function run(options, arguments)
  local paths = Code.split_paths(arguments)
  local format = options.format or weft.path.extension(options.output or "")
  format = (format == "" or format == "txt") and "tsv" or format
  if #paths == 0 and #(options.sources or {}) == 0 then
    weft.raise("argument/count", nil, "give class folders or archives, or --sources")
  elseif options.level ~= "class" and not options.cycles and (options.uses or not WRITERS[format]) then
    weft.raise("option/conflict", nil, "--level needs the format tsv, jsonl or dot, without --uses")
  end
  local code = Code.read(paths, options)
  local is_source = filter(code, options.from)
  local units = candidates(code, options):select(function(unit)
    return is_source(unit.name)
  end)
  if #units == 0 then
    weft.raise("code/none", nil, "--from matches nothing")
  end
  code:read_sources(units)
  local is_target = filter(code, options.to)
  -- A computed name gives a target such as a/b/*, which tells the package but is no file.
  local function wants(target)
    return is_target(target) and (target:byte(-1) ~= ASTERISK or options.level == "package")
  end
  local selection = { code = code, units = units:sortBy("name"), wants = options.sources and wants or is_target }
  if options.cycles then
    return write_cycles(selection, options)
  elseif WRITERS[format] then
    local stream = weft.output(options.output)
    WRITERS[format](stream, selection, options)
    stream:close()
  else
    local model = require("transforms.conformance.code.model").build(code, selection.units, function(unit)
      return uses_of(selection, unit)
    end)
    weft.save(model, options.output, { format = options.format })
  end
  return 0
end

---@type weft.Command
return {
  usage = "deps PATH... [OPTIONS]",
  about = "Lists what classes and source files depend on. The formats xmi, hutn and json give a model of the code.",
  examples = {
    "weft deps app.jar --format tsv",
    "weft deps target/classes --uses --from shop.web --to shop.store",
    "weft deps app.jar --level package --cycles",
    "weft deps --sources src --language lua",
  },
  reports = true,
  arguments = { min = 0 },
  formats = { "tsv", "jsonl", "dot", "xmi", "hutn", "json" },
  options = weft
    .list({
      { name = "uses", help = "a row for each use, with its kind, member, line and the target's member" },
      {
        name = "level",
        value = "LEVEL",
        choices = { "class", "package", "archive" },
        default = "class",
        help = "between each class, package or archive",
      },
      { name = "from", value = "PATTERN", many = true, help = "only from this package, class or path" },
      { name = "to", value = "PATTERN", many = true, help = "only to this package, class or path" },
      { name = "cycles", help = "the shortest cycle and the members of each tangle; status 1 if there is one" },
    })
    :union(Code.OPTIONS),
  run = run,
}
