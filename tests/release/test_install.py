"""`meson install` of the optimised build, and the library that it gives."""

import json
import os
import re
import subprocess

import pytest
from support import BUILDS, ROOT
from support.installation import TRANSFORMATION, check_jobs, check_transformed, lay_out_inputs, run


@pytest.fixture(scope="module")
def stage(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stage")
    run("meson", "install", "-C", BUILDS[0], "--no-rebuild", "--destdir", folder)
    return folder


def installed(stage, pattern):
    (path,) = stage.rglob(pattern)
    return path


def compile_against(stage, source, program):
    folder = installed(stage, "weft.pc").parent
    environment = {**os.environ, "PKG_CONFIG_LIBDIR": folder, "PKG_CONFIG_SYSROOT_DIR": stage}
    flags = run("pkg-config", "--cflags", "--libs", "weft", env=environment).split()
    strict = ["-std=c99", "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-pthread"]
    run("cc", *strict, source, "-o", program, *flags, f"-Wl,-rpath,{folder.parent}")
    return program


def test_the_installed_command_works_and_has_its_papers(stage, tmp_path):
    lay_out_inputs(tmp_path)
    check_jobs([installed(stage, "bin/weft")], tmp_path)
    for name in ("man1/weft.1", "completions/weft", "_weft", "weft.fish", "LICENSE", "NOTICE", "docs/tests.md"):
        assert installed(stage, name).stat().st_size > 0
    assert "libweft" not in run("readelf", "--dynamic", installed(stage, "bin/weft"))


def test_a_c_program_runs_a_transformation(stage, tmp_path):
    lay_out_inputs(tmp_path)
    program = compile_against(stage, tmp_path / "transform.c", tmp_path / "transform")
    check_transformed(run(program, *TRANSFORMATION, cwd=tmp_path, env={"PATH": ""}), tmp_path)
    failed = subprocess.run([program, "shelves.lua", "gone.xmi"], cwd=tmp_path, capture_output=True, text=True)
    assert (failed.returncode, failed.stderr) == (2, "gone.xmi: error: cannot read it: No such file or directory\n")


def test_runs_leave_the_caller_and_each_other_alone(stage, tmp_path):
    program = compile_against(stage, ROOT / "tests/release/caller.c", tmp_path / "caller")
    assert run(program, cwd=tmp_path, timeout=60).splitlines() == [
        "buffered before any run",
        "endless script: 2 -:1:1: error: the script ran past its limit of 0.05 s; --time-limit allows more",
        "after a confined run: 0 1",
        "threads: 4 right",
        "children reaped by the caller: 1",
        "the caller's exit handler",
    ]


def test_the_library_exports_its_header_and_nothing_else(stage):
    symbols = run("nm", "--dynamic", "--defined-only", installed(stage, "libweft.so"))
    declared = re.findall(r"^\w.*?(weft_\w+)\(", installed(stage, "weft.h").read_text(), re.M)
    assert sorted(re.findall(r" [^A ] (\w+)", symbols)) == sorted(declared) != []


def test_the_notice_names_all_that_is_bundled():
    notice = (ROOT / "NOTICE").read_text()
    link = run("ninja", "-C", BUILDS[0], "-t", "query", "weft")
    archives = set(re.findall(r"/usr/\S*/(lib\S+\.a)$", link, re.M)) - {"libdl.a", "libm.a", "libstdc++.a"}
    assert archives and [name for name in archives if name not in notice] == []
    lock = json.loads((ROOT / "runtime/explorer/page/package-lock.json").read_text())["packages"]
    packages = [path.removeprefix("node_modules/") for path in lock if path and "esbuild" not in path]
    assert packages and [name for name in packages if name not in notice] == []


@pytest.mark.unsanitized
def test_an_unconfined_script_loads_a_native_module(weft):
    source = "#include <lua.h>\nint luaopen_answer(lua_State *L) { lua_pushinteger(L, 42); return 1; }\n"
    flags = run("pkg-config", "--cflags", "lua5.4").split()
    run("cc", "-shared", "-fPIC", *flags, weft.write("answer.c", source), "-o", weft.folder / "answer.so")
    assert weft.script('print(require("answer"))', "--unconfined").stdout == "42\n"
