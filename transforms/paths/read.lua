-- The state graphs in the files of a command line, with the marks that its options add.
local files = require("transforms.notations.graphs.files")
local graphs = require("transforms.models.graphs")
local strings = require("weft.strings")
local weft = require("weft")

local read = {}

local MARKS = { start = "start", ["end"] = "final", include = "include", exclude = "exclude" }
local RULES = {
  { "notIf", "^[nN]ot%s+(.-)%s+if%s+(.+)$" },
  { "onlyAfter", "^(.-)%s+only%s+after%s+(.+)$" },
  { "alsoIf", "^(.-)%s+if%s+(.+)$" },
}

read.options = {
  { name = "diagram", value = "NAME", many = true, help = "plan for the diagram with this name or id only" },
  { name = "product", value = "A,B", many = true, help = "plan for this product of a diagram with variability" },
  { name = "features", value = "FILE", help = "take the feature model from a UVL or FeatureIDE file" },
  {
    name = "skip",
    value = "FILE[:LINE]",
    many = true,
    help = "accept that this line or file of diagrams cannot be read",
  },
  { name = "start", value = "NODE", many = true, help = "begin tests here, instead of where the graph says" },
  { name = "end", value = "NODE", many = true, help = "end tests here, instead of where the graph says" },
  { name = "include", value = "NODE", many = true, help = "make every test pass this node" },
  { name = "exclude", value = "NODE", many = true, help = "let no test pass this node" },
  { name = "depend", value = "RULE", many = true, help = "'not B if A', 'B if A' or 'B only after A'" },
}

local function parse(path, options)
  local parts = files.read(path)
  if parts then
    return parts
  end
  local root = weft.load(path):root()
  local package = root and select(2, weft.class_name(root))
  if package == "graph" and root:isKindOf("graph.Graph") then
    return require("transforms.models.graphs.model").read(root)
  elseif package == "mealy" and root:isKindOf("mealy.Machine") then
    return { require("transforms.models.graphs.from_mealy")(root) }
  end
  return require("transforms.paths.from_diagrams")(path, options)
end

local function named(nodes, name)
  name = strings.filled(name) or ""
  local found = nodes:select(function(node)
    return node.name == name or node.key == name or node.shared == name
  end)
  if #found == 0 then
    weft.raise("option/value", nil, "no node is called '%s'%s", name, weft.suggest(name, nodes:collect("name")))
  end
  return found
end

local function depend(part, nodes, text)
  for _, rule in ipairs(RULES) do
    local node, other = text:match(rule[2])
    if node then
      local function only(name)
        local found = named(nodes, name)
        if found[2] and not (found[1].shared and #found:collect("shared") == #found) then
          weft.raise("option/value", graphs.place(found[2]), "a second node is called '%s'; give the id of one", name)
        end
        return found[1]
      end
      return table.insert(part.dependencies, { node = only(node), rule = rule[1], other = only(other) })
    end
  end
  weft.raise("option/value", nil, "--depend takes 'not B if A', 'B if A' or 'B only after A', not '%s'", text)
end

-- An edge without a source can only be a start, so another start excludes it.
local function unmark(parts, flag)
  for _, element in ipairs(parts:collect(graphs.elements)) do
    if element.source or not element.target then
      element[flag] = nil
    elseif flag == "start" then
      element.exclude = true
    end
  end
end

-- --start and --end replace the graph's own marks, but a called graph keeps them.
local function mark(parts, options)
  local nodes, called = parts:collect("nodes"), graphs.called(parts)
  local outermost = parts:reject(function(part)
    return called[part]
  end)
  for option, flag in pairs(MARKS) do
    local names = options[option] or {}
    if names[1] and (flag == "start" or flag == "final") then
      unmark(outermost, flag)
    end
    for _, name in ipairs(names) do
      for _, node in ipairs(named(nodes, name)) do
        node[flag] = true
      end
    end
  end
  for _, text in ipairs(options.depend or {}) do
    depend(parts[1], nodes, text)
  end
end

---@param paths string[]
---@param options table
---@return graphs.Graph[]
function read.graphs(paths, options)
  local parts = weft.list()
  for _, path in ipairs(paths) do
    parts:addAll(parse(path, options))
  end
  if (options.features or options.product and options.product[1]) and not parts:exists("is_derived") then
    weft.raise("option/conflict", paths[1], "--product and --features are for diagrams, and this is a graph")
  end
  mark(parts, options)
  local start = parts[1].default_start
  if start and not parts:collect(graphs.elements):exists("start") then
    start.start = true
    local format = "no start is marked, so the machine starts at '%s', the source of its first edge"
    weft.report("machine/guessed-start", paths[1], format, start.name)
  end
  return parts
end

return read
