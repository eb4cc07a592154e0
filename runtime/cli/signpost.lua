-- Points a file that was given to the wrong command to the right one. It goes by the name and the first bytes alone.
local weft = require("weft")

local signpost = {}

-- `marks` are extensions, and after a colon the packages of built-in metamodels.
-- stylua: ignore
local KINDS = {
  { name = "script", noun = "a Lua script", try = "run %s MODEL", marks = "lua" },
  { name = "stylesheet", noun = "an XSLT stylesheet", try = "xslt %s FILE", marks = "xsl xslt" },
  { name = "suite", noun = "a test suite", try = "execute %s -- PROGRAM", marks = "jsonl ndjson :suite" },
  { name = "classes", noun = "compiled Java", try = "deps %s", marks = "jar war ear jmod class" },
  { name = "diagram", noun = "a file of diagrams", try = "tests %s", marks = "puml plantuml pu wsd mmd mermaid uml mdj mdzip mdxml smty drawio dio :behaviour :repository" },
  { name = "machine", noun = "a state machine", try = "tests %s", marks = "dot gv kiss2 kiss :mealy" },
  { name = "graph", noun = "a state graph", try = "paths %s", marks = "graphml :graph" },
  { name = "parameters", noun = "a parameter model", try = "combine %s", marks = "pict acts :parameters" },
  { name = "features", noun = "a feature model", try = "combine %s", marks = "uvl :features" },
  { name = "levels", noun = "a model of levels", try = "refine %s", marks = "levels :refinement" },
  { name = "plan", noun = "a test plan", try = "plan check %s", marks = ":plan" },
  { name = "view", noun = "an architecture view", try = "conform %s --classes PATH", marks = ":view" },
  { name = "metamodel", noun = "a metamodel", try = "validate %s", marks = "ecore emf" },
}

local MODELS = "classes diagram machine graph parameters features levels plan view metamodel"

-- The kinds that a command takes as each argument; the last entry stands for all further ones.
local TAKES = {
  tests = { "diagram machine" },
  products = { "diagram features" },
  paths = { "graph diagram machine" },
  combine = { "parameters features diagram" },
  pict = { "parameters" },
  refine = { "levels parameters features diagram" },
  plan = { "plan" },
  score = { "machine diagram", "suite" },
  execute = { "suite" },
  minimise = { "machine" },
  conform = { "view" },
  deps = { "classes" },
  explore = { MODELS },
  run = { "script stylesheet", MODELS },
  convert = { MODELS },
  info = { MODELS },
  query = { MODELS },
  validate = { MODELS .. " script" },
  diff = { MODELS },
  xslt = { "stylesheet", MODELS },
  types = { "metamodel" },
}

local function has_word(words, word)
  return (" " .. words .. " "):find(" " .. word .. " ", 1, true) ~= nil
end

-- The packages of notations whose extension does not tell.
local RECOGNISED = {
  { ":graph", "transforms.notations.graphs.graphwalker" },
  { ":features", "transforms.notations.features.featureide" },
  { ":parameters", "transforms.notations.parameters.acts" },
}

local function package_mark(source)
  for _, row in ipairs(RECOGNISED) do
    if require(row[2]).recognise(source) then
      return row[1]
    end
  end
  if source.head:find("^test case[,\t]") then
    return ":suite"
  elseif source.head:find("\n```+mermaid") or source.head:find("\n```+plantuml") then
    return ":behaviour"
  end
  local block = require("transforms.notations.generic.hutn").first_block(source)
  local name = source.head:match("urn:weft:([%l-]+):") or block and block:gsub("(%l)(%u)", "%1-%2"):lower() or ""
  return weft.builtin(("viewpoints/%s/%s.ecore"):format(name, name)) and ":view" or ":" .. name
end

---@param path string
---@return {name: string, noun: string, try: string}?
function signpost.kind(path)
  local is_readable, source = pcall(weft.source, path)
  local function marked(mark)
    return weft.list(KINDS):any(function(kind)
      return has_word(kind.marks, mark)
    end)
  end
  if is_readable and source.head:find("<<%.%.") then
    return marked(":view") -- the packages of a component diagram
  end
  return is_readable and (marked(source.extension) or marked(package_mark(source))) or nil
end

local function note_for(path, kind)
  local word = path:find("[^%w_./+-]") and require("weft.escape").shell(path) or path
  return ("\n%s: note: this looks like %s; try: weft %s"):format(path, kind.noun, kind.try:format(word))
end

---A further line for an error about an argument that is of a kind for another command; else an empty string.
---@param command string
---@param arguments string[]
---@param message string
---@return string
function signpost.note(command, arguments, message)
  local takes = TAKES[command]
  for position, path in ipairs(takes and not message:find("`weft paths`") and arguments or {}) do
    local kind = message:sub(1, #path + 1) == path .. ":" and signpost.kind(path)
    if kind and not has_word(takes[position] or takes[#takes], kind.name) then
      return note_for(path, kind)
    end
  end
  return ""
end

---The same for a file that stands in the place of a command.
---@param path string
---@return string
function signpost.note_for_file(path)
  local kind = signpost.kind(path)
  return kind and note_for(path, kind) or ""
end

return signpost
