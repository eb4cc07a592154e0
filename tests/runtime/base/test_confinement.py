"""What a script may reach, and what it may cost."""

import resource

import pytest
from support.inputs import each, package


def run(weft, source, *arguments, **options):
    weft.write("rules/script.lua", 'local weft = require("weft"); ' + source)
    return weft("run", "rules/script.lua", *arguments, **options)


@pytest.mark.parametrize(
    "source, cause",
    [
        ('weft.read_text("secret.txt")', "cannot read secret.txt"),
        ('weft.read_text("rules/notes.txt")', "cannot read rules/notes.txt"),
        ('weft.read_text("out/../secret.txt")', "cannot read out/../secret.txt"),
        ('weft.read_text("out/link/secret.txt")', "cannot read out/link/secret.txt"),
        ('weft.write("secret.txt", "x")', "cannot write secret.txt"),
        ('weft.write("out/link/new.txt", "x")', "cannot write out/link/new.txt"),
        ('weft.remove("secret.txt")', "cannot write secret.txt"),
        ('require("weft.files").grant(".", "write"); weft.write("secret.txt", "x")', "cannot write secret.txt"),
        ('weft.spawn({ "true" })', "a script may not start programs"),
        ('io.open("secret.txt")', "'io' is not defined; scripts have it only with --unconfined"),
        ('require("os")', "module 'os' is not built in"),
        ('require("weft.environment").unconfine()', "the script is confined"),
        ("assert(load(string.dump(function() end)))", "attempt to load a binary chunk"),
    ],
)
def test_a_script_is_confined(weft, source, cause):
    weft.write("secret.txt", "secret")
    weft.write("rules/notes.txt", "notes")
    weft.write("out/kept.txt", "kept")
    (weft.folder / "out/link").symlink_to(weft.folder)
    result = run(weft, source, "-o", "out", status=2)
    assert result.stderr.startswith("rules/script.lua:1:1: error: ") and cause in result.stderr
    assert weft.read("secret.txt") == "secret" and not (weft.folder / "new.txt").exists()


def test_options_widen_the_reach(weft):
    weft.write("data/a.txt", "a")
    run(weft, 'weft.write("out/b.txt", weft.read_text("data/a.txt"))', "-o", "out", "--allow-read", "data")
    assert weft.read("out/b.txt") == "a"
    source = 'print(io.open("data/a.txt"):read(), weft.spawn({ "cat" }, { input = "piped" }))'
    assert run(weft, source, "--unconfined").stdout == "a\t0\tpiped\t\n"


def test_a_failure_undoes_earlier_writes(weft):
    weft.write("out/a.txt", "before")
    run(weft, 'weft.write("out/a.txt", "x"); weft.write("out/new/b.txt", "x"); error("late")', "-o", "out", status=2)
    assert [path.name for path in (weft.folder / "out").iterdir()] == ["a.txt"] and weft.read("out/a.txt") == "before"


@pytest.mark.parametrize(
    "source, place",
    [
        ("while true do pcall(function() while true do end end) end", "rules/script.lua:1:1"),
        ("coroutine.wrap(function() while true do end end)()", "rules/script.lua"),
    ],
)
def test_the_time_limit_ends_a_runaway(weft, source, place):
    result = run(weft, 'local s = weft.output("out.txt"); ' + source, "-o", "out.txt", "--time-limit", 0.1, status=2)
    assert result.stderr == f"{place}: error: the script ran past its limit of 0.1 s; --time-limit allows more\n"
    assert [path.name for path in weft.folder.iterdir()] == ["rules"]


@pytest.mark.parametrize(
    "source",
    [
        'local all = {}; while true do all[#all + 1] = ("x"):rep(1000) .. #all end',
        'local model = weft.model("ecore"); while true do model:create("EClass") end',
    ],
)
def test_the_memory_limit_ends_a_runaway(weft, source):
    message = "rules/script.lua: error: the script needs more than its 16 MiB of memory; --memory-limit allows more\n"
    assert run(weft, source, "--memory-limit", 16, status=2).stderr == message


@pytest.mark.unsanitized
@pytest.mark.parametrize(
    "litter",
    [
        'model:all("EClass")',
        'for _ in model:each("EClass") do end',
        'require("weft.files").memory_stream():close()',
        'require("weft.xsd").pattern("a")',
    ],
)
def test_garbage_does_not_count_against_the_memory_limit(weft, litter):
    source = f"""local model = weft.model("ecore"); local kept = {{}}
        for i = 1, 11 do kept[i] = ("x"):rep(1 << 20) end
        for _ = 1, 200000 do {litter} end
        print(#kept)"""
    assert run(weft, source, "--memory-limit", 16).stdout == "11\n"


def test_endless_recursion_is_an_error(weft):
    result = run(weft, "local function f() return 1 + f() end; f()", status=2)
    assert result.stderr.startswith("rules/script.lua:1:1: error: stack overflow")


def test_models_that_are_past_the_memory_limit_already_are_an_error(weft):
    weft.write("big.ecore", package(each(60000, '<eClassifiers xsi:type="ecore:EClass" name="C<n>"/>')))
    result = weft("query", "big.ecore", "#root.eClassifiers:toArray()", "--memory-limit", 2, status=2)
    assert result.stderr.endswith("error: the script needs more than its 2 MiB of memory; --memory-limit allows more\n")


def test_a_time_limit_that_cannot_be_set_is_an_error(weft):
    no_timers = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_SIGPENDING, (0, 0))}
    assert "cannot set a time limit" in weft.script("print(1)", status=2, **no_timers).stderr
    assert weft.script("print(1)", "--time-limit", 0, **no_timers).stdout == "1\n"
