-- What each !directive does. Each takes the running expansion and its node.
local expression = require("transforms.notations.diagrams.plantuml.preprocessor.expression")
local source = require("transforms.notations.diagrams.plantuml.preprocessor.source")
local strings = require("weft.strings")
local tables = require("weft.tables")
local text = require("transforms.notations.diagrams.common.text")
local values = require("transforms.notations.diagrams.plantuml.preprocessor.values")
local weft = require("weft")

local NAME = "^(" .. expression.NAME .. ")"

local directives = {}

for name in pairs(strings.set("pragma theme log dump_memory option transformation")) do
  directives[name] = function() end
end

local function malformed(run, node)
  run:fail("cannot read the directive '%s'", text.excerpt(node.line.text))
end

function directives.set(run, node)
  local name, if_unset, written = node.argument:match(NAME .. "%s*(%??)=(.*)")
  if not name then
    malformed(run, node)
  elseif if_unset == "" or run:variable(name) == nil then
    local shadows = run.locals and run.locals[name] ~= nil
    local is_local = node.directive == "local" or node.directive == "set" and (shadows or run.globals[name] == nil)
    run:define(name, run:evaluate(written), is_local and run.locals or nil)
  end
end

directives["local"], directives.global = directives.set, directives.set

function directives.exit(run)
  run.result = ""
end

function directives.undef(run, node)
  run.globals[node.argument], run.functions[node.argument] = nil, nil
end

-- Declares the function whose signature opens the directive, and returns it with the rest of the line.
local function declare(run, node, unquoted)
  local written = node.argument
  local name, at = written:match(NAME .. "%s*%(?%s*()")
  if not name then
    malformed(run, node)
  end
  local definition = { parameters = {}, required = 0, body = node.body, unquoted = unquoted }
  while written:find(NAME, at) do
    local parameter = {}
    parameter.name, at = written:match(NAME .. "%s*()", at)
    if written:sub(at, at) == "=" then
      parameter.default, at = expression.evaluate(run, written, at + 1)
    else
      definition.required = definition.required + 1
    end
    table.insert(definition.parameters, parameter)
    at = written:match("^,?%s*()", at)
  end
  run:declare(name, definition)
  return definition, written:match("^%)?%s*(.*)", at)
end

function directives.procedure(run, node)
  local definition, rest = declare(run, node, node.unquoted)
  definition.body = node.body or { { line = node.line, directive = "return", argument = rest:match("return(.*)") } }
end

directives["function"] = directives.procedure

function directives.definelong(run, node)
  declare(run, node, true)
end

function directives.define(run, node)
  local name, after = node.argument:match(NAME .. "(.*)")
  if not name then
    malformed(run, node)
  elseif after:find("^%(") then
    local definition, rest = declare(run, node, true)
    definition.body = { { line = text.at(node.line, rest) } }
  else
    run:define(name, run:substitute(strings.trim(after)))
  end
end

directives["return"] = function(run, node)
  if not run.locals then
    run:fail("!return stands outside any function")
  end
  run.result = run:evaluate(node.argument or "")
end

local function holds(run, node)
  run.line = node.line
  if node.directive == "else" then
    return true
  elseif node.directive ~= "ifdef" and node.directive ~= "ifndef" then
    return values.truth(run:evaluate(node.argument))
  end
  local formula = node.argument:gsub(expression.NAME, function(name)
    return values.boolean(run:variable(name) ~= nil or run:is_callable(name))
  end)
  return values.truth(run:evaluate(formula)) == (node.directive == "ifdef")
end

directives["if"] = function(run, node)
  while node and not holds(run, node) do
    node = node.otherwise
  end
  if node then
    run:run(node.body)
  end
end

directives.ifdef, directives.ifndef = directives["if"], directives["if"]

directives["while"] = function(run, node)
  while run.result == nil and holds(run, node) do
    run:spend(#node.argument)
    run:run(node.body)
  end
end

function directives.foreach(run, node)
  local name, written = node.argument:match(NAME .. "%s+in%f[%W](.*)")
  local items = name and run:evaluate(written)
  items = items == "" and {} or items
  if type(items) ~= "table" then
    run:fail("expected '!foreach $name in' a JSON array or object")
  end
  for _, item in ipairs(items) do
    if run.result == nil then
      run:spend(0)
      run:define(name, item, run.locals)
      run:run(node.body)
    end
  end
end

function directives.assert(run, node)
  local value, after = expression.evaluate(run, node.argument, 1)
  if not values.truth(value) then
    local message = node.argument:match("^:(.*)", after)
    run:fail("assertion failed: %s", message and values.text(run:evaluate(message)) or node.argument)
  end
end

-- The file that an include names, if it is local, and what follows the "!".
local function target_of(run, node)
  local target = strings.trim(run:substitute(node.argument))
  local name, part = target:match("^(.*)!([^!/]*)$")
  name = (name or target):gsub('^"(.*)"$', "%1")
  return name ~= "" and run:local_file(name) or nil, part
end

local function tree_of(run, path, part)
  local key = weft.path.absolute(path) .. "!" .. (part or "")
  if not run.trees[key] then
    local blocks = source.blocks(text.lines(weft.read_text(path), path))
    local block = blocks[(tonumber(part or 0) or -1) + 1] or weft.list(blocks):indexBy("name")[part]
    run.trees[key] = source.tree(block or run:fail("%s holds no diagram '%s'", path, part))
  end
  return run.trees[key], key
end

function directives.include(run, node)
  local path, part = target_of(run, node)
  if not path then
    return
  end
  local tree, key = tree_of(run, path, part)
  if not run.included[key] or node.directive == "include_many" or run.locals then
    run.included[key] = true
    run:run(tree)
  elseif node.directive == "include_once" then
    run:fail("%s is already included", path)
  end
end

directives.include_many, directives.include_once = directives.include, directives.include
directives.includeurl = directives.include

function directives.import(run, node)
  table.insert(run.block.skipped, { name = node.argument, where = run.line })
  weft.report("plantuml/include-skipped", run.line, "skipped %s: archives are not read", node.argument)
end

function directives.startsub(run, node)
  tables.append(run.sections, node.argument, node.body)
  run:run(node.body)
end

local function sections_in(nodes, name, found)
  for _, node in ipairs(nodes) do
    if node.directive == "startsub" and node.argument == name then
      found[#found + 1] = node.body
    elseif node.body then
      sections_in(node.body, name, found)
    end
  end
  return found
end

function directives.includesub(run, node)
  local sections = run.sections[node.argument] or {}
  if node.argument:find("!", 1, true) then
    local path, name = target_of(run, node)
    if not path then
      return
    end
    for _, block in ipairs(source.blocks(text.lines(weft.read_text(path), path))) do
      run:spend(#block.lines * 80)
      sections_in(source.tree(block), name, sections)
    end
  end
  if #sections == 0 then
    run:fail("there is no !startsub for '%s'", node.argument)
  end
  for index = 1, #sections do
    run:run(sections[index])
  end
end

function directives.includedef(run, node)
  run:run((tree_of(run, run.block.file, node.argument)))
end

return directives
