"""compile_commands.json: its spellings, where it was made, and agreement with `gcc -MM`."""

import json
import os
import random
import shlex
import subprocess

import pytest
from support.includes import doubts, edges, verdict, view_with, write

pytestmark = pytest.mark.unsanitized

TWO = {"web/config.h": "", "store/win/config.h": "", "store/db.c": '#include "config.h"'}
GIVEN = ("--compile-commands", "db.json")


def commands(weft, *entries, directory=None, to="db.json"):
    """An entry is a file and its command, as a text or as a list."""
    rows = [
        {"directory": directory or str(weft.folder / "p"), "file": file}
        | {"command" if isinstance(command, str) else "arguments": command}
        for file, command in entries
    ]
    weft.write(to, json.dumps(rows))


@pytest.mark.parametrize(
    "command",
    [
        "cc -Iweb -Istore/win",
        ["cc", "-I", "web"],
        'cc -DA=\'"b -Istore/win"\' -DB="\\" -Istore/win" -DC=a\\ -Istore/win \'-Iw\'"e"\\b',
        "cc -Istore/win -iquote web",
        "cc -isystem store/win -Iweb",
        "cc -Istore/win -Iweb -isystemstore/win",
        "cc -idirafter store/win -isystem web",
        "cc -idirafter web",
        "cc --include-directory=web",
        "cc -Wp,-MD,x.d,-Iweb",
        "clang -Xclang -include-pch -Xclang a.pch -Xclang -I -Xclang web",
        "cc @flags.rsp @a.o.modmap",
        "nvcc --options-file flags.rsp",
        "cc /Istore/win -Iweb -I",
        'ccache "C:\\Program Files\\CL.EXE" /nologo /I store\\..\\web',
        ["clang-cl", "-external:I", "store/win", "/Iweb"],
    ],
)
def test_the_spellings_of_a_command(weft, command):
    write(weft, {**TWO, "flags.rsp": "-O2\n@inner.rsp", "inner.rsp": '-I "web"\r\n'})
    commands(weft, ("store/db.c", command))
    assert (edges(weft, *GIVEN), doubts(weft, *GIVEN)) == (["store/db.c web/config.h"], [])


def test_a_header_is_resolved_for_each_command_that_reaches_it(weft):
    write(weft, {"a/x.h": "", "b/x.h": "", "c/x.h": "", "h.h": "#include <x.h>", "c.c": ""})
    write(weft, {"a.c": '#include "h.h"', "b.c": '#include "h.h"'})
    commands(weft, ("a.c", "cc -Ia"), ("b.c", "cc -Ib"), ("c.c", "cc -Ic"))
    assert edges(weft, *GIVEN) == ["a.c h.h", "b.c h.h", "h.h a/x.h", "h.h b/x.h"]


@pytest.mark.parametrize("command", ["cc -include web/page.h", "cc -Iweb -imacros page.h", "cl /FIpage.h /Iweb"])
def test_a_forced_include(weft, command):
    write(weft, {"web/page.h": "", "store/db.c": ""})
    commands(weft, ("store/db.c", command))
    assert verdict(weft, *GIVEN) == ["upward-use"]


def test_macros_of_the_command_line(weft):
    hook = "#ifdef H\n#include H\n#endif"
    write(weft, {"x.h": "", "y.h": "", "a.c": hook, "b.c": hook, "c.c": hook})
    commands(weft, ("a.c", ["cc", '-DH="x.h"']), ("b.c", ["cc", "-D", "H=<y.h>", "-I."]), ("c.c", "cc"))
    assert (edges(weft, *GIVEN), doubts(weft, *GIVEN)) == (["a.c x.h", "b.c y.h"], [])


def test_a_macro_of_the_command_line_in_an_included_table(weft):
    write(weft, {"x.h": "", "a.c": '#include "t.def"', "t.def": "#ifdef H\n#include H\n#endif"})
    commands(weft, ("a.c", ["cc", '-DH="x.h"']))
    assert edges(weft, *GIVEN) == ["a.c t.def", "t.def x.h"]


def test_a_file_in_another_language_is_not_read_for_being_compiled(weft):
    write(weft, {"a.h": "", "a.S": '#include "a.h"', "b.rs": "#include <no>"})
    commands(weft, ("a.S", "cc"), ("b.rs", "rustc"))
    assert edges(weft, *GIVEN) == ["a.S a.h"]
    assert [line.split()[-1] for line in doubts(weft, *GIVEN)] == ["b.rs", "a.S"]


@pytest.mark.parametrize("place", ["p", "p/build"])
def test_a_database_in_the_sources_is_used(weft, place):
    write(weft, TWO)
    commands(weft, ("store/db.c", "cc -Iweb"), to=f"{place}/compile_commands.json")
    assert doubts(weft) == [f"using the include paths of {place}/compile_commands.json"]
    assert verdict(weft) == ["upward-use"]
    commands(weft, ("store/db.c", "cc -Istore/win"), to="other/compile_commands.json")
    assert verdict(weft, "--compile-commands", "other") == []


@pytest.mark.parametrize(
    "directory, file, command",
    [
        ("/ci/job/out", "/ci/job/src/store/db.c", "cc -I/ci/job/src/web"),
        ("/ci/job/out", "../src/store/db.c", "cc -I../src/web"),
        ("/", "store/db.c", "cc -Iweb"),
        ("C:\\job\\out", "c:\\job\\src\\store\\db.c", "cc.exe -IC:\\Job\\src\\web"),
        ("p", "store/db.c", "cc -Iweb"),
    ],
)
def test_a_database_from_another_checkout(weft, directory, file, command):
    write(weft, TWO)
    commands(weft, (file, command), directory=directory)
    assert (edges(weft, *GIVEN), doubts(weft, *GIVEN)) == (["store/db.c web/config.h"], [])


def test_a_database_that_names_the_sources_through_a_link(weft):
    write(weft, TWO)
    os.symlink("p", weft.folder / "q")
    commands(weft, ("store/db.c", "cc -Iweb"), directory=str(weft.folder / "q"))
    assert edges(weft, *GIVEN) == ["store/db.c web/config.h"]


@pytest.mark.parametrize("top", ["", "/ci/job"])
def test_a_generated_header_hides_a_namesake_and_passes_on_its_includes(weft, top):
    write(weft, {**TWO, "web/page.h": "", "../out/config.h": ""})
    commands(weft, ("store/db.c", "cc -I../out -Iweb"), directory=f"{top or weft.folder}/p")
    assert edges(weft, *GIVEN) == ["store/db.c config.h"]
    write(weft, {"../out/config.h": "#include <page.h>\n#include UNKNOWN"})
    assert verdict(weft, *GIVEN) == ["upward-use"]


def test_a_generated_header_passes_on_its_includes_under_isystem_too(weft):
    write(weft, {"web/page.h": "", "store/db.c": "#include <gen.h>", "../out/gen.h": "#include <page.h>"})
    write(weft, {"../out/CMakeCache.txt": ""})
    commands(weft, ("store/db.c", "cc -Iweb -isystem ../out"))
    assert verdict(weft, *GIVEN) == ["upward-use"]


def test_a_unity_build(weft):
    write(weft, {**TWO, "../out/unity.c": f'#include "{weft.folder}/p/store/db.c"'})
    commands(weft, ("../out/unity.c", "cc -Iweb"))
    assert edges(weft, *GIVEN) == ["store/db.c web/config.h"]


@pytest.mark.parametrize("include", ['"page.h"', "<page.h>", "<web/page.h>"])
def test_a_header_that_its_command_does_not_find_is_not_guessed(weft, include):
    write(weft, {"web/page.h": "", "web/time.h": "", "store/db.c": f"#include <time.h>\n#include {include}"})
    commands(weft, ("store/db.c", "cc -Iold"), to="p/build/compile_commands.json")
    assert doubts(weft)[1:] == [
        f"p/store/db.c:2:1: warning: '{include[1:-1]}' is not on the include path, but fits web/page.h; "
        "give -I with the folder that has it, or renew the database"
    ]
    assert verdict(weft) == ["unread"]
    write(weft, {"store/db.c": f"#include {include}"})
    assert verdict(weft, "-Ip/web", "-Ip") == ["upward-use"]


@pytest.mark.parametrize("header", ["zlib.h", "ssl/ssl.h"])
def test_a_library_of_the_system_beside_its_unused_copy(weft, header):
    write(weft, {f"web/lib/{header}": "// 1.2", "store/db.c": f"#include <{header}>", f"../usr/{header}": "// 1.3"})
    commands(weft, ("store/db.c", "cc"))
    assert (edges(weft, *GIVEN), verdict(weft, *GIVEN)) == ([f"store/db.c {header}"], ["unread"])
    assert verdict(weft, *GIVEN, "-Iusr") == []


def test_a_header_that_only_one_of_two_commands_finds(weft):
    write(weft, TWO)
    commands(weft, ("store/db.c", "cc -Istore/win"), ("store/db.c", "cc"))
    assert (edges(weft, *GIVEN), verdict(weft, *GIVEN)) == (["store/db.c store/win/config.h"], ["unread"])


def test_a_file_that_is_not_compiled_is_resolved_as_without_a_database(weft):
    write(weft, {**TWO, "store/mac/new.c": '#include "config.h"'})
    commands(weft, ("store/db.c", "cc -Istore/win"))
    assert doubts(weft, *GIVEN)[0].endswith("web/config.h; no command compiles this file, so give -I")
    assert verdict(weft, *GIVEN) == ["unread"]
    assert verdict(weft, *GIVEN, "-Ip/store/win") == []


@pytest.mark.parametrize("folder", ["../out", "build", "debug"])
@pytest.mark.parametrize("header, text", [("app/page.h", "int p;"), ("page.h", "int p;"), ("web/page.h", "int old;")])
def test_a_copy_that_the_build_made_stands_for_its_source(weft, folder, header, text):
    write(weft, {"web/page.h": "int p;", "store/db.c": f"#include <{header}>", "debug/CMakeCache.txt": ""})
    write(weft, {f"{folder}/include/{header}": text, "../out/build.ninja": ""})
    commands(weft, ("store/db.c", f"cc -I{folder}/include"))
    assert verdict(weft, *GIVEN) == verdict(weft, f"-Ip/{folder}/include") == ["upward-use"]


def test_what_a_copy_includes_counts_for_its_source(weft):
    page = '#include "db.h"'
    write(weft, {"main.c": "#include <app/page.h>", "web/page.h": page, "store/db.h": "int d;"})
    write(weft, {"../out/app/page.h": page, "../out/app/db.h": "int d;"})
    assert edges(weft, "-Iout") == ["main.c web/page.h", "web/page.h store/db.h"]


def test_a_copy_of_one_of_two_files(weft):
    write(weft, {name: "int p;" for name in ("web/page.h", "store/x/page.h", "../out/app/page.h")})
    write(weft, {"store/db.c": "#include <app/page.h>"})
    assert verdict(weft, "-Iout") == ["unread"]


def test_what_cmake_writes_for_itself_is_no_code(weft):
    write(weft, {"web/a.c": "", "store/b.c": "", "out/CMakeFiles/3.25/CMakeCCompilerId.c": ""})
    for settings in ("complete: true", 'complete: true  exclude: "out"'):
        assert verdict(weft, view=view_with(settings)) == []


@pytest.mark.parametrize("name", ["gone.rsp", "loop.rsp"])
def test_a_response_file_that_cannot_be_read(weft, name):
    write(weft, {**TWO, "loop.rsp": "@loop.rsp"})
    commands(weft, ("store/db.c", f"cc @{name} -Istore/win"))
    assert "the flags of db.c are not used" in doubts(weft, *GIVEN)[0]
    assert verdict(weft, *GIVEN) == ["unread"]


@pytest.mark.parametrize(
    "text, cause",
    [
        ("[{", "this is not JSON"),
        ('{"file": "a.c"}', "a compilation database is a list of commands"),
        ("null", "a compilation database is a list of commands"),
        ("[null]", "entry 1 needs a file"),
        ('[{"file": "a.c", "directory": null, "command": "cc"}]', "entry 1 needs a file"),
        ('[{"file": "a.c", "directory": "/", "arguments": ["cc", 1]}]', "entry 1 needs a file"),
        ('[{"file": "other.c", "directory": "/x", "command": "cc"}]', "none of its commands compiles"),
    ],
)
def test_a_database_that_is_of_no_use(weft, text, cause):
    write(weft, {**TWO, "compile_commands.json": text})
    assert cause in weft("deps", "--sources", "p", "--compile-commands", "p", status=2).stderr
    assert f"warning: this compilation database is not used: {cause}" in doubts(weft)[0]
    assert verdict(weft) == ["unread"]


FOLDERS = ["a", "b", "a/sub", "b/sub", "c d"]
NAMES = ["one.h", "two.hpp", "three.def", "four", "five.inc"]
NOISE = ['/*\n#include "no.h"\n*/', '// \\\n#include "no.h"', '#if 0\n#include "no.h"\n#endif', 'char *s = "/*";']


def random_include(generator, folder, names, tag):
    """Names come from further down NAMES, so there is no cycle, and no guard hides a second visit."""
    name = generator.choice(names)
    header = generator.choice([name, name, f"sub/{name}", f"{os.path.relpath('a', folder)}/{name}"])
    spelt = generator.choice([f'"{header}"', f'"{header}"', f"<{header}>"])
    forms = ["#include %s", "  # /**/ inc\\\nlude %s // x", f"#define H{tag} %s\n#include H{tag}"]
    return generator.choice(forms) % spelt


def random_tree(generator):
    files = {}
    for folder in FOLDERS + ["last", "last/sub"]:
        for rank, name in enumerate(NAMES):
            if folder in ("a", "last", "last/sub") or generator.random() < 0.6:
                lines = generator.sample(NOISE, 2)
                for number in range(0 if "last" in folder or not NAMES[rank + 1 :] else generator.randrange(3)):
                    lines.append(random_include(generator, folder, NAMES[rank + 1 :], f"{len(files)}_{number}"))
                if "last" not in folder and generator.random() < 0.25:
                    lines.append(f"#include_next <{name}>")
                files[f"{folder}/{name}"] = generator.choice(["\n", "\r\n"]).join(lines) + "\n"
    for number, folder in enumerate(FOLDERS):
        lines = [random_include(generator, folder, NAMES, f"M{number}_{each}") for each in range(2)]
        files[f"{folder}/main.c"] = "\n".join(lines) + "\n"
    return files


def random_flags(generator):
    """The folder `last` has every name, so that all is found. With -isystem, -MM would leave headers out."""
    flags = [word for folder in generator.sample(FOLDERS, 4) for word in (generator.choice(["-I", "-iquote"]), folder)]
    return flags + ["-Ilast"]


def by_gcc(weft, flags, file):
    """The files that -MM lists, and the edges that -H shows."""
    ran = subprocess.run(["gcc", "-MM", "-H", *flags, file], cwd=weft.folder / "p", capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    stack, found = [file], set()
    for dots, _, path in (line.partition(" ") for line in ran.stderr.splitlines()):
        if set(dots) == {"."}:
            stack[len(dots) :] = [os.path.normpath(path)]
            found |= {(stack[-2], stack[-1])} - {(stack[-1], stack[-1])}
    return {os.path.normpath(path) for path in shlex.split(ran.stdout.replace("\\\n", ""))[1:]}, found


@pytest.mark.parametrize("seed", range(12))
def test_agrees_with_gcc(weft, seed):
    generator = random.Random(seed)
    write(weft, random_tree(generator))
    entries = [(f"{folder}/main.c", random_flags(generator)) for folder in FOLDERS]
    commands(weft, *[(file, generator.choice([list, shlex.join])(["gcc", *flags, file])) for file, flags in entries])
    compiled = [by_gcc(weft, flags, file) for file, flags in entries]
    listed, expected = (set().union(*each) for each in zip(*compiled))
    assert listed == {file for edge in expected for file in edge}

    def found_by(*options):
        result = weft("deps", "--sources", "p", *options)
        return {tuple(line.split("\t")) for line in result.stdout.splitlines()}, result.stderr

    # gcc -MM passes over a header in brackets that it does not find, which Weft lists by its name.
    files = {edge for edge in found_by(*GIVEN)[0] if (weft.folder / "p" / edge[1]).is_file()}
    assert {edge for edge in files if edge[0] in listed} == expected

    folders = generator.sample(FOLDERS, 3) + ["last"]
    alone = set().union(*(by_gcc(weft, [f"-I{folder}" for folder in folders], file)[1] for file, _ in entries))
    assert alone <= found_by(*(f"-Ip/{folder}" for folder in folders))[0]

    # With no flags, each edge is found or is told of, unless it starts from a file that only such an edge leads to.
    found, told = found_by()
    for source, target in expected - found:
        is_read = source.endswith((".c", ".h", ".hpp", ".inc")) or source in {edge[0] for edge in found}
        assert not is_read or f"p/{source}:" in told, (source, target)
