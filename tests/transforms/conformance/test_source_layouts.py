"""How the layout of a source tree decides which files are read, what they are called, and where imports lead."""

import os

import pytest
from support.includes import write
from support.java import findings


def edges(weft, *roots):
    options = [word for root in roots or ["p"] for word in ("--sources", root)]
    return weft("deps", *options).stdout.replace("\t", " ").splitlines()


@pytest.mark.parametrize(
    "folder, root",
    [
        ("lua/plugins", "p"),
        ("lua/me/lazy", "p"),
        ("nvim/lua/plugins", "p"),
        ("lua/plugins", "p/lua"),
        ("after/plugin", "p"),
        ("after/ftplugin/c", "p"),
        ("plugin", "p"),
        ("lsp", "p"),
    ],
)
def test_neovim_files_named_after_outside_modules(weft, folder, root):
    write(weft, {f"{folder}/cmp.lua": 'require "snip"', f"{folder}/snip.lua": 'require "cmp"', "lua/x.lua": ""})
    assert [edge.split()[1] for edge in edges(weft, root)] == ["snip", "cmp"]
    assert weft("deps", "--sources", root, "--cycles").stdout == ""


def test_a_file_that_requires_its_own_name_wraps_an_outside_module(weft):
    write(weft, {"conf/a.lua": 'require "a" require "b"', "conf/b.lua": ""})
    write(weft, {"conf/tool/run.lua": 'require "c"', "conf/tool/c.lua": ""})
    assert edges(weft) == ["conf/a.lua a", "conf/a.lua b", "conf/tool/run.lua conf/tool/c.lua"]


def test_a_rockspec_tells_which_folders_are_packages(weft):
    write(weft, {"r.rockspec": 'modules = { ["r.json"] = "src/r/json.lua" }'})
    write(weft, {"src/r/json.lua": "", "src/r/a.lua": 'require "json"'})
    assert edges(weft) == ["src/r/a.lua json"]


@pytest.mark.parametrize("folder", ["plugin", "lua/rock/spec"])
def test_a_script_still_finds_its_neighbour(weft, folder):
    write(weft, {f"{folder}/a.lua": 'require "b"', f"{folder}/b.lua": "", f"{folder}/../r.rockspec": ""})
    assert edges(weft) == [f"{folder}/a.lua {folder}/b.lua"]


@pytest.mark.parametrize(
    "entry",
    [
        '{ "c/a.c", "c/b.c" }',
        '{ sources = "c/a.c" }',
        '{ libraries = { "m" }, incdirs = { "sources" }, sources = { "c/a.c", "c/b.c" }, defines = { "X" } }',
    ],
)
def test_a_c_module_of_a_rockspec(weft, entry):
    write(weft, {"r.rockspec": 'modules = { a = %s, b = "c/b.c" }' % entry, "c/a.c": "", "c/b.c": ""})
    write(weft, {"main.lua": 'require "a" require "b"'})
    assert edges(weft) == ["main.lua c/a.c", "main.lua c/b.c"]


def test_files_with_one_path_under_two_roots_stay_apart(weft):
    write(weft, {"a/init.lua": 'require "b"', "b/init.lua": 'require "a" require "b.x"', "b/x.lua": ""})
    result = weft("deps", "--sources", "p/a", "--sources", "./p/b/", "--cycles", status=1)
    assert result.stdout.endswith("\tp/a/init.lua p/b/init.lua\n")
    assert "warning: 'init.lua' names several files" in result.stderr
    assert "p/b/init.lua x.lua" in edges(weft, "p/a", "p/b")


def test_an_import_prefers_its_own_root(weft):
    for root in "abc":
        write(weft, {f"{root}/u.lua": "", f"{root}/{root}.lua": 'require "u"'})
        write(weft, {f"{root}/u.h": "", f"{root}/{root}.c": "#include <u.h>"})
    assert edges(weft, "p/a", "p/b", "p/c") == [
        edge for root in "abc" for edge in (f"{root}.c p/{root}/u.h", f"{root}.lua p/{root}/u.lua")
    ]


def test_a_longer_name_may_collide_in_its_turn(weft):
    write(weft, {"a/x.lua": 'require "m"', "b/x.lua": 'require "n"', "b/p/a/x.lua": 'require "o"'})
    assert edges(weft, "p/a", "p/b") == ["p/a/x.lua m", "p/b/p/a/x.lua o", "p/b/x.lua n"]


def test_a_root_given_twice_collides_with_nothing(weft):
    write(weft, {"a.lua": 'require "b"', "b.lua": ""})
    result = weft("deps", "--sources", "p", "--sources", "./p")
    assert (result.stdout, result.stderr) == ("a.lua\tb.lua\n", "")


@pytest.mark.parametrize(
    "path, is_followed",
    [
        ('"vendor/?.lua;" .. package.path', True),
        ('package.path .. ";./other/?.lua;./vendor/" .. "?.lua"', True),
        ('dir .. "/vendor/?.lua;" .. package.path', True),
        ('arg[0]:match("(.*)/") .. "/../vendor/?.lua;" .. package.path', True),
        ('("%s/vendor/?.lua;%s"):format(dir, package.path)', True),
        ('table.concat({ "vendor/?.lua", package.path }, ";")', True),
        ("[[.\\vendor\\?.lua]]", True),
        ('"/vendor/?.lua"', False),
        ('"../../vendor/?.lua"', False),
        ('old print "vendor/?.lua" -- package.path = "vendor/?.lua"', False),
    ],
)
def test_the_templates_added_to_package_path(weft, path, is_followed):
    write(weft, {"bin/main.lua": f"package.path = {path}", "app/a.lua": 'require "inspect"', "vendor/inspect.lua": ""})
    assert edges(weft) == ["app/a.lua " + ("vendor/inspect.lua" if is_followed else "inspect")]


def test_a_template_comes_first_in_its_file_and_stays_in_its_project(weft):
    write(weft, {"r/r.rockspec": "", "r/m.lua": "", "r/mock/m.lua": "", "r/a.lua": 'require "m"'})
    write(weft, {"r/t.lua": 'package.path = "mock/?.lua;" .. package.path require "m"', "b.lua": 'require "m"'})
    assert edges(weft) == ["b.lua m", "r/a.lua r/m.lua", "r/t.lua r/mock/m.lua"]


def test_a_layer_violation_through_package_path(weft):
    write(weft, {"app/a.lua": 'package.path = "vendor/?.lua" require "x"', "vendor/x.lua": ""})
    weft.write("v.hutn", 'Layered { Layer "v" { path: "vendor" allowedToUse: Layer "a" } Layer "a" { path: "app" } }')
    assert "layered/upward-use" in [each["rule"] for each in findings(weft, "v.hutn", "--sources", "p")]


@pytest.mark.parametrize(
    "line, is_lua",
    [
        ("#!/usr/bin/lua", True),
        ("#! /usr/bin/env lua5.4\r", True),
        ("#!/usr/bin/env -S A=1 luajit-2.1.0-beta3 -O3", True),
        ("#!/opt/lua/bin/sh lua", False),
        ("#!/usr/bin/luatex", False),
        ("-- lua", False),
    ],
)
def test_a_script_is_known_by_its_first_line(weft, line, is_lua):
    write(weft, {"bin/app": line + '\nrequire "a"', "a.lua": ""})
    assert edges(weft) == (["bin/app a.lua"] if is_lua else [])


def test_a_script_is_not_the_module_of_its_name(weft):
    write(weft, {"busted": '#!/bin/lua\nrequire "busted"'})
    assert edges(weft) == ["busted busted.init"]


def test_looking_for_scripts_opens_no_pipe_and_claims_no_output(weft):
    write(weft, {"a.lua": 'require "b"', "out": ""})
    os.mkfifo(weft.folder / "p/pipe")
    weft("deps", "--sources", "p", "-o", "p/out", timeout=20)


@pytest.mark.parametrize(
    "text",
    [
        'do local function require(x) require "no" end require "no" end require "yes"',
        'local function f(a, require) if a then require "no" end for _ in a do end require "no" end require "yes"',
        'x = function(require) repeat until "end" return require("no") end require "yes"',
        'if x then local function require() end require "no" else require "yes" end',
        'function a.b:c(require) _G.require "yes" pcall(require, "no") end',
        'local require = require pcall(require, "yes")',
        'function f(required) return require("yes") end',
    ],
)
def test_a_function_or_parameter_called_require(weft, text):
    write(weft, {"a.lua": text})
    assert edges(weft) == ["a.lua yes"]


@pytest.mark.parametrize("piece", ["package.path=(", "package.path=a..", "function a.", "function(a,", "a={sources="])
def test_long_repeats_do_no_harm(weft, piece):
    write(weft, {"a.lua": "f(require)" + piece * 20000, "a.rockspec": "modules={" + piece * 20000})
    weft("deps", "--sources", "p", timeout=20)
