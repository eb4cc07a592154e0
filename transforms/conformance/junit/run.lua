-- Compiles and runs generated tests with the JDK, and turns their verdicts into findings.
local strings = require("weft.strings")
local weft = require("weft")
local Code = require("transforms.conformance.code")

local run = {}

local JARS = {
  [4] = "junit4 hamcrest",
  [5] = "junit-jupiter-api junit-jupiter-engine junit-platform-commons junit-platform-engine junit-platform-launcher "
    .. "opentest4j apiguardian-api",
}

-- Both programs end within seconds, so the optimising compiler would only cost time.
local QUICK = { "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC" }

local function junit_jars(options, version)
  if options.junit_jars then
    return Code.split_paths({ options.junit_jars })
  end
  local jars = {}
  for name in JARS[version]:gmatch("%S+") do
    local jar = "/usr/share/java/" .. name .. ".jar"
    if not weft.file_kind(jar) then
      weft.raise("program/not-started", jar, "no such file; install the package junit%d, or give --junit-jars", version)
    end
    jars[#jars + 1] = jar
  end
  return jars
end

---The places that a class loader finds the units in.
---@param units conformance.Unit[]
local function class_roots(units)
  local roots = weft.list()
  for _, unit in ipairs(units) do
    local prefix = unit.index and unit.path:sub(1, -#unit.name - #".class" - 1):gsub("META%-INF/versions/%d+/$", "")
    if prefix and weft.file_kind(unit.origin) == "folder" then
      roots:add(prefix == "" and unit.origin or weft.path.join(unit.origin, prefix))
    elseif prefix == "" and not unit.is_nested then
      roots:add(unit.origin)
    elseif prefix and not unit.is_library then
      local cause = "--run cannot load classes from inside a war or a nested jar"
      weft.raise("junit/cannot-run", unit.origin, "%s; unpack it, or drop --run", cause)
    end
  end
  return roots:asSet()
end

local function spawn(argv)
  local status, output, errors = weft.spawn(argv)
  if status ~= 0 then
    weft.raise("program/failed", nil, "%s failed:\n%s", argv[1], strings.trim(errors .. output))
  end
end

---@return string verdicts a line for each test
local function execute(classes, surroundings, options, version)
  local folder, jars = weft.temporary_folder(), weft.list(junit_jars(options, version))
  local runner, verdicts = weft.path.join(folder, "Verdicts.java"), weft.path.join(folder, "verdicts.tsv")
  weft.write(runner, weft.render("templates/conform/Verdicts.java.tpl", { version = version }))
  local javac = weft.list({ "javac", "-J" .. QUICK[1], "-J" .. QUICK[2], "-encoding", "UTF-8", "-proc:none" })
  javac:addAll({ "-d", folder, "-cp", jars:join(":"), runner })
  local code, judged, libraries = surroundings.code, weft.list(), weft.list()
  if code then
    judged, libraries = class_roots(code.units), class_roots(code:library_units())
  end
  local java = weft.list({ "java", QUICK[1], QUICK[2], "-Dweft.root=" .. surroundings.root })
  java:addAll({ "-Dweft.classes=" .. judged:join(":"), "-Dweft.libraries=" .. libraries:join(":") })
  local class_path = weft.list({ folder }):union(judged):union(jars):union(libraries)
  java:addAll({ "-cp", class_path:join(":"), "Verdicts", verdicts })
  for _, class in ipairs(classes) do
    javac:add(weft.path.absolute(class.path))
    java:add(class.name)
  end
  spawn(javac)
  spawn(java)
  return weft.read_text(verdicts)
end

local SEVERITIES = { passed = "note", failed = "error", skipped = "unchecked" }

local function plain(message)
  return (message:gsub(" ==> expected: <true>.*", ""):gsub("[ =>]*expected: ?<%[%]> but was: ?<%[(.*)%]>$", ": %1"))
end

---Adds a finding for each test: an error if it failed, a note if it passed.
---@param classes conformance.TestClass[]
---@param surroundings conformance.Surroundings
---@param version 4|5
function run.run(classes, surroundings, options, version)
  local results, counts = {}, { passed = 0, failed = 0, skipped = 0 }
  local verdicts = execute(classes, surroundings, options, version)
  for verdict, class, method, message in verdicts:gmatch("(%a+)\t(.-)\t(.-)\t(.-)\n") do
    if verdict == "error" then
      local hint = message:find("NoClassDefFound") and "; give the libraries that the code needs with --classpath" or ""
      weft.raise("junit/cannot-run", nil, "%s.%s could not run: %s%s", class, method, message, hint)
    end
    results[class .. "." .. method], counts[verdict] = { verdict, message }, counts[verdict] + 1
  end
  for _, class in ipairs(classes) do
    for _, test in ipairs(class.tests) do
      local name = class.name .. "." .. test.name
      local result = results[name] or weft.raise("junit/cannot-run", nil, "JUnit gave no verdict on %s", name)
      local verdict, message = table.unpack(result)
      local rule, cause = message:match("^%[(.-)%] (.*)")
      table.insert(surroundings.findings, {
        view = class.view,
        rule = rule or class.view.viewpoint.name .. "/" .. test.criterion,
        severity = SEVERITIES[verdict],
        message = ("%s %s%s"):format(name, verdict, message == "" and "" or ": " .. plain(cause or message)),
        element = test.element,
        key = name,
        properties = { test = name, verdict = verdict },
      })
    end
  end
  weft.log("JUnit %d: %d passed, %d failed, %d skipped", version, counts.passed, counts.failed, counts.skipped)
end

return run
