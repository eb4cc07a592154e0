"""Weft's own tree against architecture.hutn."""

import re
import shutil

from support import ROOT
from support.java import findings

FOLDERS = "runtime transforms viewpoints templates tools tests examples".split()
CHECK = ("copy/architecture.hutn", "--sources", "copy")
# Here Weft's own files are the user's, so warnings rightly point at them.
IN_CHECKOUT = {"cwd": ROOT, "status": None, "may_fault": True}

# Each is a new file, what it holds, and the criterion that every line of it breaks.
UPWARD = [
    ("runtime/algorithms/sat/leak.c", '#include "model/store/store.h"\n#include <lua.h>\n', "sideways-use"),
    ("runtime/base/leak/leak.c", '#include "rules/trace.h"\n', "upward-use"),
    ("runtime/bindings/leak/leak.c", '#include "cli/command.h"\n', "upward-use"),
    ("runtime/lua/weft/leak/leak.lua", 'require("transforms.lib.graph")\n', "upward-use"),
    ("transforms/models/leak/late.lua", 'return function() require("transforms.conformance") end\n', "upward-use"),
    ("transforms/models/leak/computed.lua", 'require("runtime.cli.commands." .. ...)\n', "upward-use"),
    ("transforms/models/leak/public.lua", 'require("weft.viewpoints.files")\n', "upward-use"),
    ("viewpoints/uses/leak.lua", 'require("transforms.lib.graph")\n', "sideways-use"),
    ("templates/engines/leak/a.txt.tpl", '<% require("transforms.lib.graph") %>\n', "sideways-use"),
]
CYCLES = {
    "runtime/files/ring/a.h": '#include "inner/b.h"\n',
    "runtime/files/ring/inner/b.h": '#include "files/ring/a.h"\n',
    "transforms/diff/ring/init.lua": 'require("transforms.diff.ring.inner.b")\n',
    "transforms/diff/ring/inner/b.lua": 'require("transforms.diff.ring")\n',
}


def copy_tree(weft):
    for folder in FOLDERS:
        shutil.copytree(ROOT / folder, weft.folder / "copy" / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("architecture.hutn", ".luarc.json", ".gitignore"):
        shutil.copy(ROOT / name, weft.folder / "copy")


def test_weft_keeps_to_its_own_layers(weft):
    result = weft("conform", "architecture.hutn", "--sources", ".", **IN_CHECKOUT)
    (said,) = result.stdout.splitlines()
    assert result.returncode == 0 and "not checked: a require of a computed name" in said
    assert re.search(r"1 view, \S+ files( \(\S+ excluded\))?: no errors, 1 not checked, \d waived\n", result.stderr)


def test_the_view_catches_what_is_planted(weft):
    copy_tree(weft)
    before = findings(weft, *CHECK)
    assert not any("matches nothing" in each["message"] for each in before)
    for name, text in [row[:2] for row in UPWARD] + [*CYCLES.items(), ("stray/a.lua", "\n"), ("stray/b.c", "\n")]:
        weft.write("copy/" + name, text)
    for name in ("build/runtime/lua_modules.h", "build-sanitize/runtime/lua_modules.h", "node_modules/a/b.c"):
        weft.write("copy/" + name, "#include MACRO\n")
    found = [each for each in findings(weft, *CHECK) if each["file"] not in {old["file"] for old in before}]
    rows = {(each["file"].removeprefix("copy/"), each.get("line"), each["rule"].split("/")[1]) for each in found}
    assert rows == {(name, n + 1, rule) for name, text, rule in UPWARD for n in range(text.count("\n"))} | {
        ("runtime/files/ring/a.h", 1, "package-cycle"),
        ("transforms/diff/ring/init.lua", 1, "package-cycle"),
        ("stray/a.lua", None, "unclaimed"),
        ("stray/b.c", None, "unclaimed"),
    }
    assert not re.search("several files|macro", weft("conform", *CHECK, status=1).stdout)


def test_the_rows_of_tables_keep_to_the_layers_too(weft):
    """A row names the module that a computed require loads. By one such row, the explorer plugs into the command line."""
    copy_tree(weft)
    rows = 0
    for path in (weft.folder / "copy").rglob("*.lua"):
        text, count = re.subn(
            r'\bmodule = ("(?!runtime.explorer.command)[\w.]+")', r"module = require(\1)", path.read_text()
        )
        path.write_text(text)
        rows += count
    assert rows > 80 and findings(weft, *CHECK) == []


def test_no_lua_modules_form_a_cycle(weft):
    """The view forbids cycles of folders; this, cycles within one."""
    options = [word for folder in FOLDERS[:4] for word in ("--from", folder)]
    result = weft("deps", "--sources", ".", "--language", "lua", *options, "--cycles", **IN_CHECKOUT)
    assert (result.stdout, result.returncode) == ("", 0)


def test_viewpoints_use_only_what_the_manual_documents():
    manual = (ROOT / "docs/viewpoints.md").read_text()
    for path in [*ROOT.glob("viewpoints/*/*.lua"), *ROOT.glob("examples/viewpoints/*/*.lua")]:
        text = path.read_text()
        used = re.findall(r"\b(?:criteria|constraints|elements|files|classes)\.\w+(?![\w\"])", re.sub("--.*", "", text))
        used += re.findall(r"\b(?:check|mapping|view|code):\w+", text)
        assert [name for name in used if not re.search(rf"{re.escape(name)}\b", manual)] == [], path
