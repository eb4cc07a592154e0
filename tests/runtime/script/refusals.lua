-- Has memory run out at each allocation of each job in turn. The job must end with that error, and work afterwards.
-- The sanitizers find what it leaks. refusal_test.c runs this.
local ration = ...
local weft = require("weft")
local names = "bytecode commonmark covering decode dialogue dot fsm javascript libxslt sat xlsx xsd yaml zip"
local native = {}
for name in names:gmatch("%a+") do
  native[name] = require("weft." .. name)
end
local files, json, xmi, xml = require("weft.files"), require("weft.json"), require("weft.xmi"), require("weft.xml")

-- Lua makes a long string anew each time, where it would find a short one again.
local LONG = ("x"):rep(50)
local PACKAGE = [[<ecore:EPackage xmlns:ecore="http://www.eclipse.org/emf/2002/Ecore" name="p"/>]]
local STYLESHEET = [[<out xsl:version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"/>]]
local MACHINE = [[digraph { __start0 -> a; a -> b [label="x/1"]; b -> a [label="x/2"] }]]
local engine = native.javascript.engine("(function () { return String })")
local folder = files.temporary_folder()
local jobs = {}

local function message_of(...)
  local _, diagnostic = weft.catch(...)
  return diagnostic.id == "limit/memory" and weft.raise(diagnostic) or tostring(diagnostic)
end

function jobs.diagnostics()
  return message_of(weft.fail, nil, LONG) .. message_of(error, "a.lua:1:2: error: " .. LONG)
end

function jobs.streams()
  local stream <close> = files.memory_stream()
  return stream:write(LONG):close()
end

function jobs.files()
  local path = folder .. "/" .. LONG
  files.transaction(function()
    local stream <close> = files.output(path)
    stream:write(LONG):close()
  end)
  return files.read_text(path) .. files.peek(path) .. files.relative(path, folder) .. files.list_folder(folder)[1]
end

function jobs.system()
  local system = require("weft.system")
  return system.casefold(LONG) .. system.digest(LONG)
end

function jobs.objects()
  local model = weft.model("ecore")
  local class = model:create("EClass", { name = LONG })
  for each in model:each("EClass") do
    class = each
  end
  return weft.describe(class) .. weft.fragment(class) .. message_of(model.create, model, "EClass", { nmae = "" })
end

function jobs.xmi()
  local stream <close> = files.memory_stream()
  xmi.write(xmi.read_text(folder .. "/p.ecore", PACKAGE, {}), stream, {})
  return stream:close()
end

function jobs.xmi_without_metamodel()
  return message_of(xmi.read_text, folder .. "/p.xmi", ('<p:A xmlns:p="urn:%s"/>'):format(LONG), {})
end

function jobs.parsers()
  return xml.parse("<a>" .. LONG .. "</a>", "a.xml").text
    .. json.encode(json.decode('["' .. LONG .. '"]'))
    .. json.encode(LONG)
    .. native.yaml.decode("a: " .. LONG, "a.yaml")[1].a
    .. native.commonmark.blocks(LONG)[1].text
    .. native.dot.parse(MACHINE, "a.dot").nodes[1].name
    .. message_of(native.dot.parse, "digraph { a -> }", "a.dot")
    .. native.decode.recoded(LONG, "UTF-8", "UTF-16LE")
    .. message_of(native.decode.base64)
end

function jobs.archives()
  return native.zip.open(native.zip.pack({ { "a", LONG } }), "a.zip"):read("a")
    .. #native.bytecode.open({ folder }, { summarise = true }):entries()
end

function jobs.workbook()
  local book <close> = native.xlsx.workbook()
  book:sheet("a", { { title = LONG } })
  return book:row({ LONG }) or ""
end

function jobs.engines()
  return native.libxslt.transform("a.xsl", STYLESHEET, "a.xml", "<a/>", {})
    .. select(2, engine:call("", LONG))
    .. tostring(native.xsd.pattern("x+")(LONG))
    .. select(2, native.dialogue.start({ folder .. "/no program" }))
end

function jobs.algorithms()
  local machine = native.fsm.read_dot(MACHINE):machine()
  return #machine:plan("hsi", {}):tests()()
    .. select(2, native.fsm.read_dot("digraph { a -> }"))
    .. tostring(native.sat.solver():solve())
    .. #native.covering.generate({ sizes = { 2, 2 }, groups = { { 1, 2, 3, 4, strength = 2 } } }).rows
end

local function sweep(name, job)
  local allocations = -1
  repeat
    allocations = allocations + 1
    local was_refused, succeeded, result = ration(allocations, job)
    assert(succeeded or result.id == "limit/memory", ("%s, allocation %d: %s"):format(name, allocations, result))
    assert(not succeeded or result == job(), ("%s, allocation %d: another result"):format(name, allocations))
  until not was_refused
  assert(allocations > 0, name .. " was never refused")
end

for name, job in pairs(jobs) do
  sweep(name, job)
  -- What a job sets up on first use stays, so the first sweep skips some of its allocations.
  sweep(name, job)
  print("ok " .. name)
end

-- MuJS has a stack of 256 values, on which a refused result must not stay.
for round = 1, 300 do
  local text = LONG .. round
  sweep("engine", function()
    return assert(engine:call("", text))
  end)
end
