-- Guards and actions. Each graph has variables of its own, and all share the object `global`. A valuation is the
-- source text of all of these, numbered so that equal ones are one.
local graphs = require("transforms.models.graphs")
local javascript = require("weft.javascript")
local weft = require("weft")

local DRIVER = [[
(function (evaluate, represent) {
  var scope = this, namesOf = Object.getOwnPropertyNames, builtIn = Object.create(null);
  function refuse() { throw new Error("a plan cannot depend on chance or the time"); }
  Math.random = Date = refuse;
  scope.global = {};
  namesOf(scope).forEach(function (name) { builtIn[name] = true; });
  var known = [];
  return function (source, own, shared) {
    var values = evaluate("(" + own + ")"), i, name;
    for (i = 0; i < known.length; i++) if (!delete scope[known[i] ]) scope[known[i] ] = undefined;
    for (name in values) scope[name] = values[name];
    scope.global = evaluate("(" + shared + ")");
    var result = evaluate(source), names = namesOf(scope);
    values = {};
    known = [];
    for (i = 0; i < names.length; i++) {
      name = names[i];
      if (builtIn[name] || typeof scope[name] === "function") continue;
      known.push(name);
      values[name] = scope[name];
    }
    return (result ? "true" : "false") + "\n" + represent(values) + "\n" + represent(scope.global);
  };
})]]
local MAXIMUM_TEXT = 128 << 20

---@class paths.Scripts
---@field initial integer the valuation before a test
---@field package scopes table<graphs.Graph, {engine: javascript.Engine, slot: integer}>
---@field package valuations string[][] `global`, then the variables of each scope
---@field package numbers table<string, integer>
---@field growths integer[] by valuation, how often on the way to it the variables became longer than ever
---@field package peaks integer[] by valuation, that length
---@field package outcomes table<table, table>
---@field package bytes integer
local Scripts = {}
Scripts.__index = Scripts

---@param complaint string the JavaScript engine's, with its own line numbers and its stack
local function refuse(element, field, verb, complaint)
  local cause = complaint:gsub("\n.*", ""):gsub("script:%d+: ", "")
  weft.raise("graph/script", graphs.place(element), "the %s '%s' %s: %s", field, element[field], verb, cause)
end

local function if_endless(element)
  local cause = "this script has run for 2 seconds, and may never end"
  return weft.diagnostic_line(weft.diagnostic("limit/time", graphs.place(element), cause))
end

---@package
function Scripts:number(texts, element, earlier)
  local key = table.concat(texts, "\n")
  if not self.numbers[key] then
    self.valuations[#self.valuations + 1], self.bytes = texts, self.bytes + #key
    local number, peak = #self.valuations, self.peaks[earlier] or #key
    self.numbers[key], self.peaks[number] = number, math.max(peak, #key)
    self.growths[number] = (self.growths[earlier] or 0) + (#key > peak and 1 or 0)
    if self.bytes > MAXIMUM_TEXT then
      local message = "the variables' values have grown past 128 MiB; lower --max-states"
      weft.raise("limit/memory", graphs.place(element), message)
    end
  end
  return self.numbers[key]
end

---What an element's guard says, or the valuation after its script.
---@param element table a drawn node or edge, or a whole graph
---@param field "guard"|"script"
---@param valuation integer
---@return any
function Scripts:run(element, field, valuation)
  if not element[field] then
    return field == "guard" or valuation
  end
  self.outcomes[element] = self.outcomes[element] or { guard = {}, script = {}, if_endless = if_endless(element) }
  local outcomes = self.outcomes[element]
  if outcomes[field][valuation] == nil then
    local scope, before = self.scopes[element.graph or element], self.valuations[valuation]
    local succeeded, text = scope.engine:call(outcomes.if_endless, element[field], before[scope.slot], before[1])
    if not succeeded then
      refuse(element, field, "fails", text)
    elseif field == "guard" then
      outcomes.guard[valuation] = text:find("^true") ~= nil
    else
      local after = table.move(before, 1, #before, 1, {})
      after[scope.slot], after[1] = text:match("\n(.*)\n(.*)")
      outcomes.script[valuation] = self:number(after, element, valuation)
    end
  end
  return outcomes[field][valuation]
end

---Checks every script. Without a guard, no script matters and there is no result.
---@param parts graphs.Graph[]
---@return paths.Scripts?
return function(parts)
  local self = setmetatable({ scopes = {}, valuations = {}, numbers = {}, outcomes = {}, bytes = 0 }, Scripts)
  self.growths, self.peaks = {}, {}
  local empty, is_guarded = { "{}" }, false
  local function check(part, element, field)
    if element[field] then
      if not self.scopes[part] then
        empty[#empty + 1] = "{}"
        self.scopes[part] = { engine = javascript.engine(DRIVER), slot = #empty }
      end
      local parses, cause = self.scopes[part].engine:parses(element[field])
      if not parses then
        refuse(element, field, "does not parse", cause)
      end
      is_guarded = is_guarded or field == "guard"
    end
  end
  for _, part in ipairs(parts) do
    for _, element in ipairs(weft.list({ part }):union(graphs.elements(part))) do
      check(part, element, "script")
      check(part, element, "guard")
    end
  end
  if not is_guarded then
    return nil
  end
  self.initial = self:number(empty, parts[1])
  for _, part in ipairs(parts) do
    self.initial = self:run(part, "script", self.initial)
  end
  return self
end
