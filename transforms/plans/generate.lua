-- From an expansion to an engine's files, by way of the platform's model.
local Folder = require("weft.generation.folder")
local add_behaviour = require("transforms.plans.behaviour")
local check = require("transforms.plans.check")
local engines = require("transforms.plans.engines")
local templates = require("weft.template")
local to_structure = require("transforms.plans.structure")
local weft = require("weft")
local words = require("weft.words")

---@class plans.GeneratedFile
---@field name string
---@field text string
---@field main? boolean it holds tests, and so is what standard output or `-o FILE` gets
---@field once? boolean it is written only where there is none, and is the user's from then on
---@field guard? fun(path: string) it is no source text; this stops if the file there must not be replaced

---What an engine's `generate` writes to.
---@class plans.Output
---@field engine plans.Engine
---@field options table those of the command
---@field files plans.GeneratedFile[]
local Output = {}
Output.__index = Output

---@param name string
---@param text string
---@return plans.GeneratedFile
function Output:put(name, text)
  local inside = Folder.inside(name)
    or weft.raise("plan/faulty-engine", nil, "the engine's file '%s' would lie outside its folder", name)
  self.files[#self.files + 1] = { name = inside, text = text }
  return self.files[#self.files]
end

local function home_of(engine, name)
  return weft.list(engine.folders):any(function(folder)
    local path = weft.path.join(folder.path, name)
    if folder.built_in then
      return weft.builtin(path) ~= nil
    end
    return weft.file_kind(path) == "file"
  end) or weft.raise("plan/faulty-engine", engine.folders[1].path, "the engine has no file %s", name)
end

---Writes a file of the engine's folder, or of an engine that it extends, as it is.
---@param name string
---@param target? string
---@return plans.GeneratedFile
function Output:copy(name, target)
  local home = home_of(self.engine, name)
  local path = weft.path.join(home.path, name)
  return self:put(target or name, home.built_in and assert(weft.builtin(path)) or weft.read_text(path))
end

---Writes what such a file gives as a template.
---@param target string
---@param template string
---@param variables table
---@return plans.GeneratedFile
function Output:render(target, template, variables)
  local home = home_of(self.engine, template)
  variables.engine, variables.options = self.engine, self.options
  return self:put(target, templates.render(template, variables, { folder = home.path, built_in = home.built_in }))
end

local FILE = { name = "string", text = "text", guard = "function?" }

local generate = {}

---@param expansion plans.Expansion
---@param engine plans.Engine
---@param options table `timeout`, `keep`, what the engine takes, and `running` if the tests are to be run
---@return plans.GeneratedFile[]
function generate.files(expansion, engine, options)
  local function keep(model, name)
    return options.keep and weft.save(model, weft.path.join(options.keep, name))
  end
  local model, trace = to_structure(expansion)
  model:root().timeout = options.timeout or model:root().timeout
  keep(model, "structure.xmi")
  local calls = add_behaviour(expansion, engine, model, trace)
  check.engine(expansion.plan, engine, (options.running or not engine.lenient) and calls or {}, "complain")
  check.insist(expansion.plan)
  keep(model, "platform.xmi")
  local output = setmetatable({ engine = engine, options = options, files = {} }, Output)
  engine.generate(model:root(), output)
  for _, file in ipairs(engines.expect(engine, output.files, "table[]", "output.files")) do
    engines.expect(engine, file, FILE, "a generated file")
  end
  return output.files
end

local function write_folder(files, path)
  local folder = Folder.open(path, { owner = "plan" })
  for _, file in ipairs(files) do
    local target = weft.path.join(path, file.name)
    if file.guard then
      file.guard(target)
      weft.write(target, file.text, { keep_unchanged = true })
      folder.counts.written = folder.counts.written + 1
    elseif file.once then
      folder:seed(file.name, function()
        return file.text
      end)
    elseif not folder:knows(file.name) and (weft.read_output(target) or file.text) ~= file.text then
      local message = "the tests need a file of this name, and Weft did not write this one; move it, or change -o"
      weft.raise("output/replaces-edits", target, message)
    else
      folder:put(file.name, file.text)
    end
  end
  folder:close()
  return folder:summary()
end

---Writes all files to a folder; or only the tests, to a file of their extension or to standard output.
---@param files plans.GeneratedFile[]
---@param path? string
---@return string? summary
function generate.write(files, path)
  local main, summary = weft.list(files):select("main"), nil
  local extension = main[1] and weft.path.extension(main[1].name)
  weft.transaction(function()
    if path and (weft.file_kind(path) == "folder" or weft.path.extension(path) ~= extension or path:find("/$")) then
      summary = write_folder(files, path)
    elseif path and main[2] then
      weft.raise("option/value", path, "the tests take %d files; give -o a folder", #main)
    elseif not path and extension == "xlsx" and weft.columns() then
      weft.raise("option/missing", nil, "a workbook cannot be shown on a terminal; give -o FILE.xlsx")
    else
      if path and main[1].guard then
        main[1].guard(path)
      end
      weft.write(path, main:collect("text"):join("\n"))
    end
  end)
  return summary
end

---Writes an engine's files to `options.output`, and logs what it did.
---@param expansion plans.Expansion
---@param engine plans.Engine
---@param options table
function generate.deliver(expansion, engine, options)
  local summary = generate.write(generate.files(expansion, engine, options), options.output)
  weft.log("%s for %s%s", words.count(expansion.count, "test"), engine.name, summary and "; " .. summary or "")
end

return generate
