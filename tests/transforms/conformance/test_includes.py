"""C and C++ as source languages: which statements are found, which files they lead to, and what stays in doubt."""

import os
from pathlib import Path

import pytest
from support.includes import LAYERS, doubts, edges, verdict, view_with, write

pytestmark = pytest.mark.unsanitized


@pytest.mark.parametrize(
    "files",
    [
        {"store/db.c": "#include <page.h>"},
        {"store/db.c": '#include "t.def"', "store/t.def": '#include "../web/page.h"'},
        {"store/db.c": '#include "table"', "store/table": '#include "more.tbl"', "store/more.tbl": "#include <page.h>"},
        {"store/db.c": "", "store/t.cppm": '#include "../web/page.h"'},
        {"store/t.ixx": "export module store;\nimport web;", "web/w.mpp": "export module web;"},
        {"store/db.cc": 'import "page.h";'},
        {"store/db.c": 'char logo[] = {\n#embed "../web/logo.png" limit(9)\n};', "web/logo.png": "\0"},
        {"store/db.c": '#define PAGE "page.h"\n#include PAGE'},
        {"store/db.c": '#include "..\\Web\\PAGE.H"'},
        {"store/db.c": "#include <Page.h>"},
        {"store/db.c": "#if 0 || WEB\n#include <page.h>\n#endif"},
        {"store/page.h": "#include_next <page.h>"},
        {"store/db.c.in": "#include <page.h>"},
        {"store/Core": "// Licence\n#ifndef CORE\n#include <page.h>"},
        {"store/sum.cl": "/* A kernel. */ #include <page.h>"},
        {"store/sum.metal": "#include <page.h>"},
        {"store/a.lua": 'require "web.mod"', "web/mod.c": "int luaopen_web_mod(lua_State *L)\n{}"},
    ],
)
def test_an_upward_use_is_found(weft, files):
    write(weft, {"web/page.h": "", **files})
    assert verdict(weft) == ["upward-use"]


@pytest.mark.parametrize(
    "name, text",
    [
        ("README", "To use it:\n#include <page.h>"),
        ("Makefile", "# include the rest\n#include page.mk"),
        ("configure.in", "#include <page.h>"),
        ("config.h.in", "#undef A"),
        ("store.pc", "prefix=/usr"),
    ],
)
def test_what_only_mentions_an_include_is_no_code(weft, name, text):
    write(weft, {"web/page.h": "", "store/a.c": "", name: text})
    assert verdict(weft, view=view_with("complete: true")) == []


def test_a_lua_module_in_c_is_where_it_is_defined(weft):
    write(weft, {"a.lua": 'require "m" require "n" require "string"', "a.h": "int luaopen_n(lua_State *L);"})
    write(weft, {"m.c": "int luaopen_m(lua_State *L) {}\nint luaopen_string(lua_State *L) {}"})
    assert edges(weft) == ["a.lua m.c", "a.lua n", "a.lua string"]


def test_with_include_folders_a_header_in_brackets_is_not_taken_by_its_name(weft):
    write(weft, {"web/sqlite3.h": "", "store/db.c": "#include <sqlite3.h>"})
    assert (edges(weft, "-Ip"), verdict(weft, "-Ip")) == (["store/db.c sqlite3.h"], ["unread"])


def test_a_file_that_includes_its_own_name_wraps_a_header_from_outside(weft):
    write(weft, {"web/zlib.h": "#include <zlib.h>", "store/db.c": "#include <zlib.h>"})
    assert verdict(weft) == verdict(weft, "-Ip") == []
    write(weft, {"store/db.c": '#include "zlib.h"'})
    assert verdict(weft) == ["upward-use"]


def test_a_header_under_the_name_by_which_it_is_installed(weft):
    write(weft, {"web/page.h": "", "store/db.c": "#include <app/web/page.h>"})
    assert verdict(weft) == ["unread"]
    write(weft, {"store/db.c": "#include <other/page.h>"})
    assert verdict(weft) == []


def test_a_doubt_matters_to_a_forbid_only_if_that_names_a_candidate(weft):
    write(weft, {"web/a.c": '#include "config.h"', "web/x/config.h": "", "store/config.h": ""})
    assert verdict(weft, view=view_with('forbid: "stdio.h"')) == []
    assert verdict(weft, view=view_with('forbid: "web/x"')) == ["unread"]


def test_a_doubt_matters_to_cycles_only_if_it_could_make_a_new_use(weft):
    view = 'Uses { acyclic: true  Module "web" { path: "web"  uses: Module "store" } Module "store" { path: "store" } }'
    write(weft, {"web/a.c": '#include "config.h"\n#include "db.h"', "web/x/config.h": "", "store/config.h": ""})
    write(weft, {"store/db.h": ""})
    assert verdict(weft, view=view) == []


def test_includes_through_unknown_macros_are_one_error(weft):
    write(weft, {"web/a.c": "", "store/sha/a.c": "#include A", "store/sha/b.c": "#include B"})
    weft.write("view.hutn", LAYERS)
    assert weft("conform", "view.hutn", "--sources", "p", status=1).stdout == (
        "p/store/sha/a.c:1: error: an include through the macro A is not followed; if the build defines it, give "
        '--compile-commands (here and in 1 more place); waive: "store/sha" leaves it unchecked [layered/unread]\n'
    )
    assert verdict(weft, view=view_with('waive: "store/sha"')) == []


def test_an_ambiguous_header_is_never_guessed(weft):
    write(weft, {"web/config.h": "", "store/win/config.h": "", "store/db.c": '#include "config.h"'})
    assert edges(weft) == []
    assert doubts(weft) == [
        "p/store/db.c:1:1: warning: 'config.h' fits several files: store/win/config.h, web/config.h; "
        "give -I or --compile-commands"
    ]
    assert verdict(weft) == ["unread"]
    assert verdict(weft, "-I", "p/web") == verdict(weft, "-Ip/web", "-Ip/store/win") == ["upward-use"]
    assert verdict(weft, "-Ip/store/win", "--include-dir=p/web") == []


def test_a_header_at_the_top_is_no_more_certain(weft):
    write(weft, {"config.h": "", "web/config.h": "", "store/db.c": '#include "config.h"'})
    assert verdict(weft) == ["unread"]


def test_what_a_candidate_includes_is_judged(weft):
    write(weft, {"web/page.h": "", "store/db.c": '#include "t.def"', "store/a/t.def": ""})
    write(weft, {"store/b/t.def": "#include <page.h>"})
    assert verdict(weft) == ["upward-use"]


def test_a_namesake_of_a_system_header(weft):
    write(weft, {"web/compat/time.h": "", "store/db.c": "#include <time.h>", "store/x/a.h": ""})
    assert edges(weft) == ["store/db.c time.h"]
    assert "'time.h' may be the system's header or web/compat/time.h" in doubts(weft)[0]
    assert verdict(weft) == ["unread"]
    assert verdict(weft, "-Ip/web/compat") == ["upward-use"]
    assert verdict(weft, "-Ip/store") == []


def test_a_namesake_that_goes_by_a_longer_name(weft):
    write(weft, {"web/string.h": "", "web/log.h": "", "web/a.c": '#include "web/string.h"\n#include "log.h"'})
    write(weft, {"store/db.c": "#include <string.h>"})
    assert verdict(weft) == []
    write(weft, {"web/inner/b.c": '#include "log.h"'})
    assert verdict(weft) == ["unread"]


def test_a_name_that_the_standard_does_not_reserve_stays_in_doubt(weft):
    write(weft, {"web/error.h": "", "web/a.c": '#include "web/error.h"', "store/db.c": "#include <error.h>"})
    assert verdict(weft) == ["unread"]


def test_system_headers_are_not_taken_for_other_files(weft):
    write(weft, {"web/version": "1.0", "web/String.h": "", "net/a.h": "", "time.h": "", "none/a.c": ""})
    write(weft, {"a.cc": "#include <version>\n#include <string.h>\n#include <net/if.h>"})
    assert (edges(weft), doubts(weft)) == (["a.cc <net/if.h>", "a.cc string.h", "a.cc version"], [])
    write(weft, {"a.cc": "#include <time.h>"})
    assert edges(weft, "-Ip/none") == ["a.cc <time.h>"]


def test_a_folder_that_is_not_there(weft):
    write(weft, {"a.c": ""})
    assert weft("deps", "--sources", "p", "-Iinc", status=2).stderr == "inc: error: no such folder\n"


@pytest.mark.parametrize(
    "text, line",
    [
        ('#inc\\\nlude "y\\ \nes.h"', 1),
        ('#define A \\\n 1 \\\n\n#include "yes.h"', 4),
        ('/\\\n* \n#include "no.h"\n*\\\n/\n#include "yes.h"', 6),
        ('/* a\n */ # /* b */ include /* c\n */ "yes.h" // d', 2),
        ('%:include"yes.h"', 1),
        ('// \\\n#include "no.h"\n#include "yes.h"', 3),
        ('char *s = "/*";\n#include "yes.h"\n// */', 2),
        ('char c = \'"\'; /*\n#include "no.h"\n*/\n#include <yes.h>', 4),
        ("int n = 1'000; /*\n#include \"no.h\"\n*/ char c = u8'/'*2;\n#include <yes.h>", 4),
        ('auto s = u8R"x(\n)"\n#include "no.h"\n)x";\n#include "yes.h"', 5),
        ('#define S R"(\n#include "no.h"\n)"\n#include "yes.h"', 4),
        ('auto s = ERROR"(";\n#include "yes.h"', 2),
        ('#error don\'t\n#include "yes.h"', 2),
        ('#if (0) // x\n#if 1\n#else\n#include "no.h"\n#endif\n#elif 0\n#include NO\n#else\n#include "yes.h"', 9),
        ('#if 0\n#ifdef A\n#endif\n#include "no.h"\n#elifdef B\n#include "yes.h"\n#endif', 6),
        ('#endif\n#else\n#if 0x1\n#include "yes.h"', 4),
        ('\r\r#include "yes.h"\r', 3),
        ('\ufeff#import "yes.h"', 1),
        ('#include_all "no.h"\nint import = 1;\nimport(x);\nmodule->f();\n#include ".//yes.h"', 5),
    ],
)
@pytest.mark.parametrize("encoding, ending", [("utf-8", "\n"), ("utf-16-le", "\r\n")])
def test_the_text_is_read_as_by_a_compiler(weft, text, line, encoding, ending):
    write(weft, {"yes.h": ""})
    weft.write("p/a.cc", text.replace("\n", ending).encode(encoding))
    result = weft("deps", "--sources", "p", "--uses")
    assert (result.stdout, result.stderr) == (f"a.cc\tyes.h\tinclude\t\t{line}\t\n", "")


def test_modules_and_their_partitions(weft):
    write(
        weft,
        {
            "m.cppm": "module;\n#include <cstdio>\nexport module a.b;\nexport import :api;\nmodule :private;",
            "api.cxxm": "export module a . b : api [[deprecated]];\nimport <vector>;\nimport :impl;",
            "impl.cpp": "module a.b:impl;\nimport std;",
            "body.cpp": "module a.b;\n/*\nimport no;\n*/",
            "main.cpp": "import a.b;\nvoid f() {\nmodule m;\n}",
        },
    )
    assert edges(weft) == [
        *("api.cxxm impl.cpp", "api.cxxm vector", "body.cpp m.cppm", "impl.cpp std"),
        *("m.cppm api.cxxm", "m.cppm cstdio", "main.cpp m.cppm"),
    ]


def test_a_module_that_two_files_declare(weft):
    write(weft, {"web/a.ixx": "export module m;", "store/b.ixx": "export module m;", "store/c.cc": "import m;"})
    assert (edges(weft), verdict(weft)) == ([], ["unread"])


def test_a_macro_has_the_definitions_that_its_file_can_see(weft):
    write(weft, {name: "" for name in ("a.h", "b.h", "c.h", "d.h")})
    write(weft, {"conf.h": '#ifdef X\n#define REAL "a.h"\n#else\n#define REAL <b.h>\n#endif\n#define H REAL'})
    write(weft, {"one.c": '#include "conf.h"\n#include H', "two.c": '#define H "c.h"\n#include H'})
    write(weft, {"each.h": "#include BODY", "three.c": '#define BODY "d.h"\n#include "each.h"'})
    assert doubts(weft) == []
    assert edges(weft) == ["each.h d.h", "one.c a.h", "one.c b.h", "one.c conf.h", "three.c each.h", "two.c c.h"]


@pytest.mark.parametrize(
    "text",
    [
        "#include H",
        "#include STR(page.h)",
        "#define H H\n#include H",
        '#define H "x.h"\n#define H JOIN(web, page.h)\n#include H',
        "#ifdef H\n#include H\n#endif",
    ],
)
def test_a_macro_whose_value_is_not_known_fails_the_check(weft, text):
    write(weft, {"web/page.h": "", "store/db.c": text})
    assert verdict(weft) == ["unread"]
    assert verdict(weft, view=view_with('waive: "store/db.c"')) == []


def test_links_lead_to_their_targets(weft):
    write(weft, {"web/page.h": "", "store/a.c": '#include "link.h"', "store/b.c": "#include <app/page.h>"})
    os.symlink("../web/page.h", weft.folder / "p/store/link.h")
    (weft.folder / "p/include").mkdir()
    os.symlink("../web", weft.folder / "p/include/app")
    expected = ["store/a.c web/page.h", "store/b.c web/page.h", "store/link.h web/page.h"]
    assert edges(weft) == edges(weft, "-Ip/include") == expected


def link(weft, **targets):
    for name, target in targets.items():
        os.symlink(target, weft.folder / name.replace("_", "/"))


def test_a_linked_folder_is_read(weft):
    write(weft, {"web/page.h": "", "store/a.c": "#include <x.h>", "../ext/x.h": '#include "web/page.h"'})
    link(weft, p_store_plug="../../ext", ext_loop=".", ext_back="../p", ext_up="..", p_store_up="../..")
    expected = ["store/a.c store/plug/x.h", "store/plug/x.h web/page.h"]
    assert edges(weft, "-Iext") == edges(weft) == expected
    assert verdict(weft) == ["upward-use"]


def test_each_link_to_one_folder_is_judged_where_it_stands(weft):
    write(weft, {"web/page.h": "", "store/a.c": '#include "plug/x.h"', "../ext/x.h": '#include "web/page.h"'})
    link(weft, p_other="../ext", p_store_plug="../../ext", p_web_plug="../../ext")
    assert verdict(weft) == ["upward-use"]
    write(weft, {"../ext/x.h": ""})
    assert verdict(weft) == []


@pytest.mark.parametrize("name, target", [("plug", "../ext"), ("x.c", "../ext/x.c")])
def test_a_link_to_code_that_no_element_claims(weft, name, target):
    write(weft, {"web/page.h": "", "store/a.c": "", "ext/x.c": '#include "web/page.h"'})
    os.symlink(target, weft.folder / "p/store" / name)
    assert verdict(weft) == ["unread"]
    assert verdict(weft, view=LAYERS.replace('path: "store"', 'path: "store", "ext"')) == ["upward-use"]


def test_a_lua_module_behind_a_link(weft):
    write(weft, {"main.lua": 'require "app.a"', "code/a.lua": ""})
    link(weft, p_app="code")
    assert edges(weft) == ["main.lua code/a.lua"]


def test_a_file_outside_passes_on_what_it_includes(weft):
    write(weft, {"web/page.h": "", "store/db.c": '#include "../../all.h"', "../all.h": '#include "p/web/page.h"'})
    assert edges(weft) == ["store/db.c ../../all.h", "store/db.c web/page.h"]


def test_an_included_pipe_is_not_opened(weft):
    write(weft, {"a.c": '#include "pipe"\n#include "."\n#include "a.c"'})
    os.mkfifo(weft.folder / "p/pipe")
    assert weft("deps", "--sources", "p", timeout=20).stdout == "a.c\t.\na.c\tpipe\n"


@pytest.mark.parametrize(
    "piece", ["\\\n", "\\", "/*", 'R"(', "#if 0\n", "#if\n", "#include <", "import a.", "'", "1'", "#define A A\n"]
)
def test_long_repeats_do_no_harm(weft, piece):
    write(weft, {"a.c": "#include A\n" + piece * 100000})
    weft("deps", "--sources", "p", preexec_fn=weft.within(60))


UNREAD = {
    "a.py": ("", "Python"),
    "tool": ("#!/usr/bin/env python3.11\n", "Python"),
    "a.tsx": ("", "TypeScript"),
    "a.S": ("", "assembly"),
    "a.F90": ("", "Fortran"),
    "a.d": ("import std.stdio : writeln;", "D"),
    "A.kt": ("", "Kotlin"),
    "a.m": ("% solves\nfunction x = a()", "MATLAB"),
    "b.m": ("@import Foundation;", None),
    "a.o.d": ("a.o: a.c a.h\n", None),
    "de.ts": ('<?xml version="1.0"?>', None),
    "run": ("#!/bin/sh\n", None),
    "setup.py": ("", None),
    "build.gradle.kts": ("", None),
    "README.md": ("", None),
}


@pytest.mark.parametrize("name", UNREAD)
def test_files_in_other_languages_are_told_of(weft, name):
    text, language = UNREAD[name]
    write(weft, {"web/a.c": "", "store/b.c": "", f"store/{name}": text})
    told = [line.split(";")[0] for line in doubts(weft)]
    assert told == ([f"weft: warning: 1 {language} file is not read: store/{name}"] if language else [])
    assert verdict(weft) == (["unread"] if language else [])


@pytest.mark.parametrize("mapping, expected", [("", ["unread"]), ('package: "shop.store"', [])])
def test_a_kotlin_file_counts_as_read_if_its_classes_are_judged(weft, mapping, expected):
    write(weft, {"web/a.c": "", "store/Store.kt": "", "store/a.c": "", "tests/Test.kt": ""})
    view = LAYERS.replace('path: "store"', f'path: "store"  {mapping}')
    assert verdict(weft, "--classes", Path(__file__).with_name("compiled") / "kotlin/classes", view=view) == expected


def test_an_included_file_counts_as_read(weft):
    write(
        weft, {"a.c": '#include "b.S"\n#include "c.lua"', "b.S": "", "c.lua": '--[[\n#include "no.h"\n]] require "d"'}
    )
    assert (edges(weft), doubts(weft)) == (["a.c b.S", "a.c c.lua", "c.lua d"], [])
