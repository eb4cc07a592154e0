"""Lua as a source language: which calls are found, which files they lead to, and what a view makes of them."""

import random
import subprocess

import pytest
from support.java import findings


def write(weft, files):
    for name, text in files.items():
        weft.write(f"p/{name}", text if isinstance(text, bytes) else text.encode())


def uses(weft, *options, sources="p"):
    """The source, target and line of each use, and the warnings."""
    result = weft("deps", "--sources", sources, "--uses", *options)
    rows = [line.split("\t") for line in result.stdout.splitlines()]
    return [(row[0], row[1], int(row[4])) for row in rows], result.stderr.splitlines()


def targets(weft, source, **options):
    return [target for name, target, _ in uses(weft, **options)[0] if name == source]


CALLS = [
    'require "@"',
    "require'@'",
    "require[[@]]",
    "require [==[\n@]==]",
    'x = require("@").y',
    'x = require --[[ why ]] ( -- because\n"@" )',
    'x = pcall(require, "@")',
    'x = xpcall(require, debug.traceback, "@")',
    'x = _G.require("@")',
    'x = (function() return require("@") end)()',
    'x = require("" .. ("@" .. [[]]))',
    'x = "" .. type(require"@")',
    'x = 1. require "@"',
    'x = {require"@"}',
    'do ::again:: require "@" end',
    'x = "\\"" require "\\z  \n  @"',
]
DECOYS = [
    '-- require "no"',
    '--[[\nrequire "no"\n]]',
    '--[=[ ]] require "no"\n]==] require "no" ]=]',
    '--[= require "no"',
    "x = 'require \"no\"'",
    "x = \"\\\nrequire 'no' \\\\\"",
    'x = [==[\n]] require "no" ]=] ]==]',
    'x = "--[["',
    'x = "\xe9\xff"',
    'object.require("no")',
    'object : require "no"',
    'object. --[[ ]]\nrequire "no"',
    'prerequire "no" require_all "no" require2 "no"',
    "do local function require(no) end end",
    "function object.require(no) end",
    "x = { require = 1 } x = x[ [[require]] ]",
    "local require = require",
]
HOST = """
object = { require = type }
prerequire, require_all, require2 = type, type, type
function require(name) print(name) return {} end
dofile("p/main.lua")
"""


@pytest.mark.parametrize("seed", range(8))
def test_finds_the_calls_that_lua_makes(weft, seed):
    """Every statement runs once, so Lua itself says which modules are required."""
    generator = random.Random(seed)
    text, expected = generator.choice(["", '#!/usr/bin/lua require "no" --[[\n']), []
    statements = (CALLS + DECOYS) * 3
    generator.shuffle(statements)
    for number, statement in enumerate(statements):
        name = f"m{number}.sub"
        spelt = name if "[" in statement else generator.choice([name, "\\x6d" + name[1:], "\\109" + name[1:]])
        if "@" in statement:
            expected.append(("main.lua", name, text.count("\n") + 1))
        text += statement.replace("@", spelt) + ("\n" if statement.startswith("--") else generator.choice([";", ";\n"]))
    text = generator.choice(["", "\xef\xbb\xbf"]) + text.replace("\n", generator.choice(["\n", "\r\n"]))
    write(weft, {"main.lua": text.encode("latin-1")})
    ran = subprocess.check_output(["lua5.4", "-e", HOST], cwd=weft.folder, text=True)
    assert ran.split() == [name for _, name, _ in expected]
    assert uses(weft) == (expected, [])


def test_a_name_is_resolved_as_lua_does(weft):
    names = "a a.b a/c lib.d nvim.e f g string json socket.http x.c".split()
    files = "a.lua a/init.lua a/b/init.lua a/c.lua lib/d.lua lua/nvim/e.lua src/f.lua lib/g/init.lua string.lua x.c"
    write(weft, {name: "" for name in files.split() + ["a/json.lua"]})
    write(weft, {"main.lua": "".join(f'require "{name}"\n' for name in names + ["main", "a"])})
    assert targets(weft, "main.lua") == [
        *"a.lua a/b/init.lua a/c.lua lib/d.lua lua/nvim/e.lua src/f.lua lib/g/init.lua".split(),
        *"string json socket.http x/c".split(),
    ]


def test_a_neighbour_is_taken_only_outside_a_package(weft):
    write(weft, {"app/json.lua": "", "app/io/load.lua": 'require "json"', "app/save.lua": 'require "json"'})
    write(weft, {"main.lua": 'require "app.save"', "tools/run.lua": 'require "json"', "tools/json.lua": ""})
    write(
        weft, {"plugins/a/lua/a/init.lua": 'require "b"', "plugins/b/lua/b.lua": "", "app/near.lua": 'require "./json"'}
    )
    assert [row[:2] for row in uses(weft)[0]] == [
        ("app/io/load.lua", "json"),
        ("app/near.lua", "app/json.lua"),
        ("app/save.lua", "json"),
        ("main.lua", "app/save.lua"),
        ("plugins/a/lua/a/init.lua", "plugins/b/lua/b.lua"),
        ("tools/run.lua", "tools/json.lua"),
    ]


def test_a_root_may_be_a_package(weft):
    write(weft, {"app/init.lua": 'require "app.b"', "app/b.lua": 'require "app" require "apple.b"'})
    assert [row[1] for row in uses(weft, sources="p/app")[0]] == ["init.lua", "apple.b", "b.lua"]


@pytest.mark.parametrize(
    "settings",
    [
        '{"runtime.path": ["./vendor/?.lua", "../?.lua", "none", 1]}',
        '{ // "a"\n "runtime": { "path": ["${workspaceFolder}/vendor/?.lua", ], }, "url": "http://a" }',
        '{"Lua.runtime.path": ["vendor/?.lua"]}',
    ],
)
def test_the_path_of_a_luarc(weft, settings):
    write(weft, {".luarc.json": settings, "main.lua": 'require "a.b"', "vendor/a/b.lua": ""})
    assert uses(weft) == ([("main.lua", "vendor/a/b.lua", 1)], [])


def test_a_broken_luarc_gets_a_warning(weft):
    write(weft, {".luarc.json": "{\n]", "main.lua": 'require "a"', "a.lua": ""})
    rows, (warning,) = uses(weft)
    assert rows == [("main.lua", "a.lua", 1)]
    assert warning.startswith("p/.luarc.json:2:") and "warning: its runtime.path is not used" in warning


def test_the_modules_of_a_rockspec(weft):
    rockspec = """build = {
      modules = { -- old = "code/one.lua"
        ["rock.one"] = "code/one.lua", big = { sources = { "x.c" }, tool = "code/one.lua" }, fast = 'c/fast.c',
        same = "code/one.lua" },
      install = { bin = { tool = "code/one.lua" } } }"""
    write(weft, {"rockspecs/rock-1-1.rockspec": rockspec, "code/one.lua": "", "c/fast.c": "", "same.lua": ""})
    write(weft, {"main.lua": "".join(f'require "{name}"' for name in "rock.one fast tool old same".split())})
    assert targets(weft, "main.lua") == ["code/one.lua", "c/fast.c", "tool", "old", "same.lua"]


def test_what_is_not_followed_gets_a_warning(weft):
    lines = [
        "require(name)",
        'require("a" .. b)',
        "pcall(require, name)",
        'require "a\\tb"',
        'require "\\q"',
        "x = [=[",
    ]
    write(weft, {"a.lua": "\n".join(lines) + '\nrequire "b"', "b.lua": b"\x1bLuaT\0", "c.lua": "x".encode("utf-16")})
    assert uses(weft) == (
        [],
        [
            "p/a.lua:1:1: warning: a require of a computed name is not followed",
            "p/a.lua:2:1: warning: a require of a computed name is not followed",
            "p/a.lua:3:7: warning: a require of a computed name is not followed",
            "p/a.lua:4:1: warning: a require of a malformed name is not followed",
            "p/a.lua:5:1: warning: a require of a malformed name is not followed",
            "p/a.lua:6:5: warning: this long bracket is never closed, so the rest is not read",
            "p/b.lua: warning: this is compiled Lua or UTF-16, so its requires are not followed",
            "p/c.lua: warning: this is compiled Lua or UTF-16, so its requires are not followed",
        ],
    )


@pytest.mark.parametrize("name", ['"top." .. x', '("top.%s"):format(x)', 'string.format("top/a_%s", x)'])
def test_a_computed_name_is_a_use_of_its_folder(weft, name):
    write(weft, {"top/a.lua": 'require "low.b"', "low/b.lua": f"\nrequire({name})"})
    layers = 'Layer "top" { path: "top"  allowedToUse: Layer "low" } Layer "low" { path: "low" }'
    weft.write("view.hutn", "Layered { acyclicPackages: true %s }" % layers)
    found = findings(weft, "view.hutn", "--sources", "p")
    assert {(each["rule"], each["file"], each["line"]) for each in found} == {
        ("layered/upward-use", "p/low/b.lua", 2),
        ("layered/package-cycle", "p/low/b.lua", 2),
    }
    assert uses(weft) == (
        [("top/a.lua", "low/b.lua", 1)],
        ["p/low/b.lua:2:1: warning: a require of a computed name is followed only as far as top/*"],
    )
    assert weft("deps", "--sources", "p", "--level", "package").stdout == "low\ttop\ntop\tlow\n"


def test_only_the_tags_of_a_template_are_lua(weft):
    template = 'require("no") <%% require "no" %>\n<%# require "no" %><% -- it\'s %>\n<%-= require("a").b -%>\n'
    write(weft, {"a.js.tpl": template, "a.lua": "", "helm.tpl": '{{ require "no" }}'})
    assert uses(weft) == ([("a.js.tpl", "a.lua", 3)], [])
    assert "helm" not in weft("deps", "--sources", "p", "--format", "json").stdout


def test_an_outside_module_can_be_forbidden_or_external(weft):
    write(weft, {"app/a.lua": 'require "json"\nrequire "socket.http"\nrequire "lpeg"', "json/write.lua": ""})
    weft.write(
        "view.hutn",
        """Uses { Module "app" { path: "app"  forbid: "socket" } Module "json" { path: "json" }
          Module "LPeg" { package: "lpeg"  external: true } }""",
    )
    found = findings(weft, "view.hutn", "--sources", "p")
    assert [(each["rule"], each["line"]) for each in found] == [("uses/forbidden", 2), ("uses/undeclared-use", 3)]
    assert found[0]["message"] == "Module 'app' forbids 'socket': app/a.lua requires socket.http"
    assert weft("deps", "--sources", "p", "--level", "package").stdout.split()[1::2] == ["json", "lpeg", "socket"]


def test_languages_mix_or_are_chosen(weft):
    write(weft, {"core/a.c": '#include "a.h"', "core/a.h": "", "ui/b.lua": 'require "ui.c"', "ui/c.lua": "require(x)"})
    assert weft("deps", "--sources", "p").stdout == "core/a.c\tcore/a.h\nui/b.lua\tui/c.lua\n"
    assert uses(weft, "--language", "c") == ([("core/a.c", "core/a.h", 1)], [])
    check = ("view.hutn", "--sources", "p")
    weft.write("view.hutn", 'Decomposition { complete: true  Module "core" { path: "core" } }')
    assert [each["file"] for each in findings(weft, *check)] == ["p/ui/b.lua", "p/ui/c.lua"]
    assert weft("conform", *check, "--language", "c").stderr == "1 view, 2 files: no errors\n"
    assert weft("conform", *check, "--exclude", "**/*.lua").stderr == "1 view, 4 files (2 excluded): no errors\n"
    assert "it holds no Lua files" in weft("deps", "--sources", "p/core", "--language", "lua", status=2).stderr


def test_an_exclusion_that_git_ignores_may_match_nothing(weft):
    write(weft, {"a.lua": "", ".gitignore": "/build/\r\n"})
    weft.write("view.hutn", 'Decomposition { exclude: "build", "built"  Module "all" { path: "**" } }')
    assert [each["message"] for each in findings(weft, "view.hutn", "--sources", "p")] == [
        "exclude 'built' matches nothing (waive: \"built\" keeps it)"
    ]


@pytest.mark.parametrize("viewpoint", ["layered", "uses"])
def test_a_recovered_view_fits_its_lua(weft, viewpoint):
    write(
        weft, {"a/x.lua": 'require "b.y" require "c.gone"', "b/y.lua": 'require "a" require("c." .. x)', "c/z.lua": ""}
    )
    weft("conform", "--recover", viewpoint, "--sources", "p", "-o", "view.hutn")
    assert findings(weft, "view.hutn", "--sources", "p") == []


@pytest.mark.parametrize(
    "piece", ["require(", "(", '"a" .. ', "[=", "--[[]]", "pcall(require,", "a.", "modules={", "{"]
)
def test_long_repeats_do_no_harm(weft, piece):
    text = "require(" + piece * (2000 if "require" in piece else 50000)
    write(weft, {"a.lua": text, "a.tpl": "<%" + text, "a.rockspec": "modules = {" + text})
    weft("deps", "--sources", "p", preexec_fn=weft.within(60))


@pytest.mark.parametrize(
    "text",
    [
        'local load = require\nload "yes"',
        'load "no" local a, load <const>, b = f(1, 2), _G.require, 3 local c = load("yes")',
        'local load = require local again = load local load = load pcall(again, "yes")',
        'local load\nif x then load = require end load "yes"',
        'do local load = require end load "no" local r = require function f(r) r "no" end r "yes"',
        'local r = require for _, r in pairs(x) do r "no" end do local r = 1 print(r) end x.r "no" r "yes"',
        'local r = require if x then local function r() end r "no" else r "yes" end',
        'local json = require "yes" json "no"',
        'local type, require = type, require if require and type(require) == "function" then require "yes" end',
        '_G["require"]("yes")',
        '_ENV.require "yes"',
        'local env = { require = require } _G.require = nil require "yes"',
    ],
)
def test_another_name_for_require(weft, text):
    write(weft, {"a.lua": text})
    rows, warnings = uses(weft)
    assert ([row[1] for row in rows], warnings) == (["yes"], [])


def test_another_name_for_require_in_a_template(weft):
    write(weft, {"a.tpl": '<% local load = require -- why %>load "no"\n<%= load "yes" %>'})
    assert uses(weft) == ([("a.tpl", "yes", 2)], [])


@pytest.mark.parametrize(
    "text",
    [
        "import = require",
        "M.load = require",
        "return { load = require }",
        "local load = require return load",
        "local load = custom or require",
        "map(require, names)",
        '(require)("top.a")',
    ],
)
def test_require_as_a_value_fails_the_check(weft, text):
    write(weft, {"low/a.lua": text, "top/a.lua": ""})
    weft.write("view.hutn", 'Uses { Module "low" { path: "low" } Module "top" { path: "top" } }')
    (found,) = findings(weft, "view.hutn", "--sources", "p")
    assert found["message"].startswith("require is passed on as a value")


def test_dofile_and_loadfile(weft):
    lines = ['dofile "top/a.lua"', 'local run = loadfile assert(run("b.lua"))', 'dofile("/etc/app.conf")']
    lines += ['dofile("c.lua")', 'pcall(dofile, folder .. "/d.lua")', 'object.dofile "top/e.lua"']
    write(weft, {name: "" for name in "top/a.lua top/e.lua low/b.lua low/c.lua c.lua".split()})
    write(weft, {"low/a.lua": "\n".join(lines)})
    assert uses(weft) == (
        [("low/a.lua", "top/a.lua", 1), ("low/a.lua", "low/b.lua", 2)],
        [
            "p/low/a.lua:4:1: warning: 'c.lua' fits several files: low/c.lua, c.lua",
            "p/low/a.lua:5:7: warning: the loading of a computed path is not followed",
        ],
    )


@pytest.mark.parametrize("piece", ["a,", "local a=", "r=r,", "end ", "do ", "function ", "for a,", "local a<"])
def test_long_repeats_after_an_alias_do_no_harm(weft, piece):
    write(weft, {"a.lua": "local r = require " + piece * 10000})
    weft("deps", "--sources", "p", preexec_fn=weft.within(60))
