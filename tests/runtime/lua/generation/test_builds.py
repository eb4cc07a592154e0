"""examples/builds under each build tool: it generates after a change, and only then."""

import os
import re
import shutil
import subprocess

import pytest
from support import ROOT

# Configure, build, run.
TOOLS = {
    "make": (None, "make", "out/catalogue"),
    "meson": ("meson setup out", "ninja -C out", "out/catalogue"),
    "cmake-make": ("cmake -B out", "cmake --build out", "out/catalogue"),
    "cmake-ninja": ("cmake -B out -G Ninja", "cmake --build out", "out/catalogue"),
    "ant": (None, "ant", "java -cp out/classes Catalogue"),
}


@pytest.mark.unsanitized
@pytest.mark.parametrize("tool", TOOLS)
def test_a_rebuild_follows_a_change_and_nothing_else(weft, tool):
    configure, build, program = TOOLS[tool]
    if not shutil.which((configure or build).split()[0]):
        pytest.skip(f"{tool} is absent")
    project = shutil.copytree(ROOT / "examples/builds", weft.folder / "my project")
    environment = {name: value for name, value in os.environ.items() if not name.startswith("MAKE")}
    environment.update(PATH=f"{weft.program.parent}:{os.environ['PATH']}", ANT_OPTS="-XX:TieredStopAtLevel=1")

    def run(command):
        result = subprocess.run(command.split(), cwd=project, env=environment, capture_output=True, text=True)
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout + result.stderr

    def compiled():
        files = [*project.rglob("*.o"), *project.rglob("*.class")]
        files = [path for path in files if "CompilerId" not in path.name]
        return {re.search(r"[A-Z][a-z]+", path.name)[0]: path.stat().st_mtime_ns for path in files}

    def edit(name, old, new):
        """Makes this the newest file by ten seconds, and returns the dates of what is compiled."""
        dates = {path: path.stat().st_mtime_ns for path in project.rglob("*") if path.is_file()}
        (project / name).write_text((project / name).read_text().replace(old, new))
        for path, date in dates.items():
            date = max(dates.values()) + 1 if path == project / name else date - 10**10
            os.utime(path, ns=(date, date))
        return compiled()

    if configure:
        run(configure)
    assert "3 written" in run(build)
    first = compiled()
    assert " unchanged" not in run(build) and compiled() == first

    # No build file names the templates: only the depfile does.
    before = edit(f"generator/Group.{'java' if tool == 'ant' else 'c'}.tpl", '"E<', '"error <')
    assert "2 written, 1 unchanged" in run(build)
    assert {name for name, date in compiled().items() if date != before[name]} == {"Storage", "Network"}
    assert run(program) == "error 1: the disk is full\nerror 2: the file is locked\nerror 10: the peer is gone\n"

    edit("model/errors.xmi", '<groups name="Network">', '<groups name="Remote"><errors code="9" message="no route"/>')
    assert "2 written, 1 unchanged" in run(build)
    assert not [*project.rglob("Network.c"), *project.rglob("Network.java")]
    assert "error 9: no route\n" in run(program)
    last = compiled()
    assert " unchanged" not in run(build) and compiled() == last
