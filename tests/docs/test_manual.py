"""Runs the manual. A block with title="NAME" is saved as that file; a `console` block's commands are run, in order,
in a copy of examples/, and must print what follows them, where a line `...` stands for any lines."""

import re
import shutil
import subprocess

import pytest
from support import ROOT
from support.command import ENVIRONMENT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r'^```(\w+)(?: title="([^"]+)")?\n(.*?)^```$', re.M | re.S)


def pattern_for(expected):
    return "".join(r"(?:.*\n)*?" if line == "..." else re.escape(line.rstrip()) + r" *\n" for line in expected)


def check_session(weft, session):
    environment = {**ENVIRONMENT, "PATH": f"{weft.program.parent}:{ENVIRONMENT['PATH']}"}
    folder = weft.folder
    for step in re.split(r"^\$ ", session.replace("\\\n", ""), flags=re.M)[1:]:
        command, *expected = step.splitlines()
        if re.fullmatch(r"cd \S+", command):
            folder = folder / command[3:]
            continue
        result = subprocess.run(
            command,
            shell=True,
            cwd=folder,
            env=environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        assert re.fullmatch(pattern_for(expected), result.stdout), f"$ {command}\n{result.stdout}"
        assert result.returncode in (0, 1) or "error:" in "".join(expected), f"$ {command}\n{result.stdout}"


@pytest.mark.unsanitized
@pytest.mark.parametrize(
    "page", [p for p in PAGES if p.exists() and "```console" in p.read_text()], ids=lambda p: p.name
)
def test_commands_print_what_the_page_says(weft, page):
    shutil.copytree(ROOT / "examples", weft.folder / "examples")
    shutil.copytree(ROOT / "viewpoints", weft.folder / "viewpoints")
    for language, title, body in BLOCK.findall(page.read_text()):
        if title:
            weft.write(title, body.encode())
        elif language == "console":
            check_session(weft, body)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"`[^`]*`", "", BLOCK.sub("", page.read_text()))
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_map_of_the_code_is_true_and_whole():
    text = (ROOT / "docs/architecture.md").read_text()
    paths = re.findall(r"`((?:runtime|transforms|templates|metamodels|tests|tools)/[\w./]*)`", text)
    assert [path for path in paths if not (ROOT / path).exists()] == []
    folders = [
        path for top in ("runtime", "transforms") for depth in ("*/", "*/*/") for path in (ROOT / top).glob(depth)
    ]
    assert [path for path in folders if path.is_dir() and f"{path.name}/`" not in text] == []
