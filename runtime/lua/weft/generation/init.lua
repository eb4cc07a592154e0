-- Model to text: rules bind a template and a target file to each element. See docs/generation.md.
local Folder = require("weft.generation.folder")
local idle = require("weft.idle")
local rules = require("weft.generation.rules")
local templates = require("weft.template")
local weft = require("weft.base")

-- A long text is made in batches, with a collection after each: left to itself, Lua lets its table of strings outgrow
-- the processor's cache, which doubles the time to read an attribute.
local SMALLEST_BATCH, MOST_BATCHES = 20000, 50

---@class weft.GenerationRun
---@field model weft.Model the first input
---@field inputs weft.Model[]
---@field output? string

---@class weft.TargetFile
---@field name string
---@field parts {rule: weft.CheckedGenerationRule, elements: any[]}[]

---@class weft.Generation
---@field private packages string[]
---@field private owner string
---@field private rules weft.CheckedGenerationRule[]
---@field private before fun(run: weft.GenerationRun)[]
---@field private after fun(run: weft.GenerationRun)[]
local Generation = {}
Generation.__index = Generation

---@param name string
---@param definition weft.GenerationRule
function Generation:rule(name, definition)
  local rule = rules.check(name, definition, weft.caller())
  for _, other in ipairs(self.rules) do
    if other.name == name then
      weft.raise("rule/definition", nil, "rule '%s' is already defined on line %d", name, other.position.line)
    elseif (other.target == nil) ~= (rule.target == nil) then
      local format = "of rules '%s' and '%s' only one has a target, so -o cannot suit both"
      weft.raise("rule/definition", nil, format, other.name, name)
    end
  end
  self.rules[#self.rules + 1] = rule
end

---@param action fun(run: weft.GenerationRun) runs before any rule is matched
function Generation:pre(action)
  self.before[#self.before + 1] = action
end

---@param action fun(run: weft.GenerationRun) runs when every text is made
function Generation:post(action)
  self.after[#self.after + 1] = action
end

---@param rule weft.CheckedGenerationRule
---@param element any
local function describe(rule, element)
  return ("rule '%s'%s"):format(rule.name, weft.is_object(element) and " for " .. weft.describe(element) or "")
end

---@param files weft.TargetFile[]|table<string, weft.TargetFile> in order, and by name
---@param name string
---@param rule weft.CheckedGenerationRule
---@param element any
local function add_to_file(files, name, rule, element)
  local file = files[name]
  if not file then
    file = { name = name, parts = { { rule = rule, elements = { element } } } }
    files[#files + 1], files[name] = file, file
    return
  end
  local last = file.parts[#file.parts]
  if not rule.append then
    local first, second = describe(last.rule, last.elements[1]), describe(rule, element)
    weft.raise("generation/target", nil, "%s is the target of both %s and %s", name, first, second)
  elseif last.rule == rule then
    last.elements[#last.elements + 1] = element
  else
    file.parts[#file.parts + 1] = { rule = rule, elements = { element } }
  end
end

---Whether the rules fill a folder. Rules without targets write one text, to -o or standard output.
---@private
function Generation:fills_folder()
  return self.rules[1].target ~= nil
end

---@private
---@param context table
---@return weft.TargetFile[], weft.GenerationRun
function Generation:match(context)
  idle.apply()
  local run = { model = context.inputs[1], inputs = context.inputs, output = context.output }
  if #self.rules == 0 then
    weft.raise("rule/definition", nil, "the generation has no rules")
  elseif not context.output and (self:fills_folder() or context.options.check) then
    local format = "give -o: the %s"
    weft.raise("option/missing", nil, format, self:fills_folder() and "folder to generate into" or "file to check")
  end
  for _, action in ipairs(self.before) do
    action(run)
  end
  rules.resolve(self.rules, run, self.packages)
  local files = self:fills_folder() and {} or { { name = weft.path.name(context.output or "the output"), parts = {} } }
  for _, rule in ipairs(self.rules) do
    local elements = rules.matches(rule, run)
    if not rule.target then
      table.insert(files[1].parts, { rule = rule, elements = elements })
    else
      local name_of = rules.namer(rule, run)
      rules.for_each(rule, elements, function(element)
        add_to_file(files, name_of(element), rule, element)
      end)
    end
  end
  return files, run
end

---@param file weft.TargetFile
---@param run weft.GenerationRun
---@return string
local function render(file, run)
  local texts = {}
  for _, part in ipairs(file.parts) do
    local elements, emit = part.elements, rules.renderer(part.rule, run, file.name)
    local size = math.max(SMALLEST_BATCH, #elements // MOST_BATCHES)
    for first = 1, #elements, size do
      if first > 1 then
        collectgarbage()
      end
      local last = math.min(first + size - 1, #elements)
      texts[#texts + 1] = templates.capture(rules.for_each, part.rule, elements, emit, first, last).text
    end
  end
  return table.concat(texts)
end

---@param context table
---@return string[]
function Generation:outputs(context)
  local files = self:match(context)
  if not self:fills_folder() then
    return { context.output }
  end
  local paths = { Folder.manifest_path(context.output, self.owner) }
  for index, file in ipairs(files) do
    paths[index + 1] = weft.path.join(context.output, file.name)
  end
  return paths
end

---@param context table
---@return integer status 1 if `context.options.check` finds a stale file
function Generation:execute(context)
  local files, run = self:match(context)
  local check, folder = context.options.check, nil
  if self:fills_folder() then
    folder = Folder.open(context.output, { owner = self.owner, check = check })
  elseif context.output then
    folder = Folder.open(weft.path.folder(context.output), { check = check })
  end
  for _, file in ipairs(files) do
    local rule = file.parts[1].rule
    if not folder then
      weft.write(nil, render(file, run))
    elseif rule.overwrite ~= false then
      folder:put(file.name, render(file, run), rule.position)
    else
      folder:seed(file.name, function()
        return render(file, run)
      end)
    end
  end
  for _, action in ipairs(self.after) do
    action(run)
  end
  if not folder then
    return 0
  end
  folder:close()
  if self:fills_folder() then
    weft.log("%s", folder:summary())
  end
  return folder.counts.stale > 0 and 1 or 0
end

---@class weft.GenerationOptions
---@field from? string|string[] the packages in which bare class names are looked up
---@field name? string tells this generation's files from others' in one folder; by default the script's name

---@param options? weft.GenerationOptions
---@return weft.Generation
return function(options)
  idle.define("generation")
  options = options or {}
  for key in pairs(options) do
    if key ~= "from" and key ~= "name" then
      local hint = weft.suggest(tostring(key), { "from", "name" })
      weft.raise("rule/definition", nil, "a generation has no option '%s'%s", key, hint)
    end
  end
  return setmetatable({
    packages = type(options.from) == "table" and options.from or { options.from },
    owner = options.name or weft.path.stem(weft.caller().file),
    rules = {},
    before = {},
    after = {},
  }, Generation)
end
