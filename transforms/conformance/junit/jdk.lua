-- Compiles and runs generated tests with the JDK.
local strings = require("weft.strings")
local weft = require("weft")
local Code = require("transforms.conformance.code")

local jdk = {}

local JARS = {
  [4] = "junit4 hamcrest",
  [5] = "junit-jupiter-api junit-jupiter-engine junit-platform-commons junit-platform-engine junit-platform-launcher "
    .. "opentest4j apiguardian-api",
}

-- Both programs end within seconds, so the optimising compiler would only cost time.
local QUICK = weft.list({ "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC" })

-- Longer arguments go in a file, as the system limits them. Shorter ones do not, as Java 8 reads no such file.
local LONGEST_COMMAND = 32000

local function junit_jars(options)
  if options.junit_jars then
    return weft.list(Code.split_paths({ options.junit_jars }))
  end
  local jars, version = weft.list(), options.junit_version
  for name in JARS[version]:gmatch("%S+") do
    local jar = "/usr/share/java/" .. name .. ".jar"
    if not weft.file_kind(jar) then
      weft.raise("program/not-started", jar, "no such file; install the package junit%d, or give --junit-jars", version)
    end
    jars:add(jar)
  end
  return jars
end

local ESCAPES = { ["\\"] = "\\\\", ['"'] = '\\"', ["\n"] = "\\n", ["\r"] = "\\r" }

local function quoted(argument)
  return '"' .. argument:gsub('[\\"\n\r]', ESCAPES) .. '"'
end

---@param command weft.List the program, and the options that cannot stand in a file
---@param arguments weft.List
local function spawn(command, arguments, folder)
  local program, text = command[1], arguments:collect(quoted):join("\n")
  if #text > LONGEST_COMMAND then
    local file = weft.path.join(folder, program .. ".arguments")
    weft.write(file, text .. "\n")
    arguments = weft.list({ "@" .. file })
  end
  -- Java spells the names of files in the locale's encoding, which may be ASCII.
  local locale = weft.list(text:find("[\128-\255]") and { "env", "LC_ALL=C.UTF-8" } or {})
  local status, output, errors = weft.spawn(locale:union(command):union(arguments))
  if status ~= 0 then
    weft.raise("program/failed", nil, "%s failed:\n%s", program, strings.trim(errors .. output))
  end
end

---A path a line, since one may hold a colon.
local function places(lists)
  local paths = weft.list(Code.split_paths(lists))
  if paths:includes("-") then
    weft.raise("junit/cannot-run", nil, "--run cannot take classes from standard input; give the archive's path")
  end
  return paths:including(""):join("\n")
end

---The tests open the code and its libraries themselves, so only JUnit is on their class path.
local function properties(root, options)
  local list = weft.list({ "-Dweft.root=" .. root, "-Dweft.classes=" .. places(options.classes) })
  list:add("-Dweft.libraries=" .. places(options.classpath))
  list:add(options.release and "-Dweft.release=" .. options.release or nil)
  return list
end

---@class conformance.Result
---@field verdict "passed"|"failed"|"skipped"|"error"
---@field message string

---@param classes conformance.TestClass[]
---@param root string
---@param options table the command's
---@return table<string, conformance.Result> by the qualified name of the test
function jdk.execute(classes, root, options)
  local folder, jars = weft.temporary_folder(), junit_jars(options)
  local runner, verdicts = weft.path.join(folder, "Verdicts.java"), weft.path.join(folder, "verdicts.tsv")
  weft.write(runner, weft.render("templates/conform/Verdicts.java.tpl", { version = options.junit_version }))
  local to_compile = weft.list({ "-encoding", "UTF-8", "-proc:none", "-d", folder, "-cp", jars:join(":"), runner })
  local to_run = properties(root, options):union({ "-cp", folder .. ":" .. jars:join(":"), "Verdicts", verdicts })
  for _, class in ipairs(classes) do
    to_compile:add(weft.path.absolute(class.path))
    to_run:add(class.name)
  end
  spawn(weft.list({ "javac", "-J" .. QUICK[1], "-J" .. QUICK[2] }), to_compile, folder)
  spawn(weft.list({ "java" }):union(QUICK), to_run, folder)
  local results = {}
  for verdict, class, method, message in weft.read_text(verdicts):gmatch("(%a+)\t(.-)\t(.-)\t(.-)\n") do
    if method == "" or method == "null" then
      weft.raise("junit/cannot-run", nil, "%s could not run: %s", class, message)
    end
    results[class .. "." .. method] = { verdict = verdict, message = message }
  end
  return results
end

return jdk
