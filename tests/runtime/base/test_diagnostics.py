"""Diagnostics are records, and one registry lists their ids."""

import json
import re
import subprocess

import pytest
from support import ROOT

REGISTRY = [
    line.split("\t") for line in (ROOT / "runtime/base/diagnostics.tsv").read_text().splitlines() if line[0] != "#"
]
IDS = [row[0] for row in REGISTRY]
SOURCES = {
    path.relative_to(ROOT): path.read_text()
    for top in ("runtime", "transforms", "viewpoints", "templates")
    for path in (ROOT / top).rglob("*")
    if path.suffix in (".c", ".lua", ".tpl")
}
RAISED = re.compile(
    r'(?:\.(?:raise|report|diagnostic)\(|weft_(?:fail|fail_at|throw|session_warn)\([^",]*,)\s*"([^"]*)"'
)


def test_the_registry_is_sorted_and_explains_each_id_once():
    assert IDS == sorted(set(IDS))
    assert [row for row in REGISTRY if not re.fullmatch(r"[a-z0-9-]+/[a-z0-9-]+\t.+\.", "\t".join(row))] == []


def test_the_sources_use_just_the_registered_ids():
    code = re.sub(r"(?m)^#include .*", "", "\n".join(SOURCES.values()))
    areas = {id.partition("/")[0] for id in IDS}
    spelt_as_ids = {id for id, area in re.findall(r'"(([a-z0-9-]+)/[a-z0-9-]+)"', code) if area in areas}
    assert spelt_as_ids | set(RAISED.findall(code)) == set(IDS)


def test_no_built_in_fails_or_warns_without_an_id():
    assert [str(path) for path, text in SOURCES.items() if re.search(r"\b(weft|host)\.(fail|warn)[(,]", text)] == []


def records(result):
    return [json.loads(line) for line in result.stderr.splitlines() if line.startswith("{")]


def test_the_same_diagnostic_in_each_style(weft):
    weft.write("a.xmi", "<a>\n<b></a>")
    [record] = records(weft("info", "a.xmi", "--diagnostics", "json", status=2))
    text = "{file}:{line}:{column}: {severity}: {message}".format(**record)
    assert weft("info", "a.xmi", status=2).stderr == text + "\n"
    assert weft("info", "a.xmi", "--diagnostics", "ids", status=2).stderr == f"{text} [{record['id']}]\n"


@pytest.mark.parametrize(
    "source, id, line",
    [
        ('weft.fail(nil, "no")', "script/failure", 1),
        ('--\nweft.raise("mine/odd", nil, "no")', "mine/odd", 2),
        ("--\n\nlocal _ = nil + 1", "script/error", 3),
        ('weft.model("ecore"):create("EClass").name = "\\xff"', "model/not-utf8", 1),
        ('weft.read_text("/etc/hostname")', "script/confined", 1),
        ('local _, text = weft.try(weft.raise, "mine/odd", nil, "no")\nerror(text, 0)', "mine/odd", 1),
        ('local _, record = weft.catch(weft.raise, "mine/odd", nil, "no")\nerror(record)', "mine/odd", 1),
        ('coroutine.wrap(function()\nweft.raise("mine/odd", nil, "no") end)()', "mine/odd", 2),
        ('weft.transaction(function() weft.raise("mine/odd", nil, "no") end)', "mine/odd", 1),
        ("--\nwhile true do end", "limit/time", 2),
        ("coroutine.wrap(function() while true do end end)()", "limit/time", None),
    ],
)
def test_an_error_keeps_its_id_and_place_on_any_way_out(weft, source, id, line):
    limit = ["--time-limit", 0.5] if id == "limit/time" else []
    [record] = records(weft.script(source, "--diagnostics", "json", *limit, status=2))
    assert (record["id"], record["file"], record.get("line")) == (id, "script.lua", line)


def test_try_gives_the_text_and_catch_the_record(weft):
    source = """
        local where = { file = "a.txt", line = 3 }
        print(weft.try(weft.fail, where, "%d%%", 5))
        local _, record = weft.catch(weft.fail, where, "%d%%", 5)
        print(record.id, record.severity, record.file, record.line, record.column, record.message)
        record.severity = "warning"
        weft.report(record)
    """
    result = weft.script(source)
    assert result.stdout == "false\ta.txt:3:1: error: 5%\nscript/failure\terror\ta.txt\t3\t1\t5%\n"
    assert result.stderr == "a.txt:3:1: warning: 5%\n"


def test_a_script_may_add_to_an_error_that_it_caught(weft):
    source = 'local _, text = weft.try(weft.fail, "a.txt", "no"); error("while reading " .. text .. ", sorry", 0)'
    assert weft.script(source, status=2).stderr == "while reading a.txt: error: no, sorry\n"
    assert weft.script(source.replace(", sorry", ""), status=2).stderr == "while reading a.txt: error: no\n"


def test_a_fault_in_built_in_code_is_not_given_its_line(weft):
    source = 'load("local _ = nil + 1", "=transforms/any.lua")()'
    result = weft.script(source, "--diagnostics", "ids", status=2, may_fault=True)
    assert re.fullmatch(r"script.lua:1:1: error: Weft did not expect this: .* \[internal/fault\]\n", result.stderr)
    assert "transforms" not in result.stderr


@pytest.mark.parametrize(
    "command, name, text, id",
    [
        ("tests", "m.dot", 'digraph { a -> b [label="x/y"]; b -> a }', "machine/no-label"),
        ("pict", "m.pict", "A: 1, 2\nB: 1, 2\nIF [A] = THEN", "constraint/syntax"),
    ],
)
def test_commands_name_the_kind_of_cause(weft, command, name, text, id):
    weft.write(name, text)
    result = subprocess.run(
        [weft.program, command, name, "--diagnostics", "json"], cwd=weft.folder, capture_output=True, text=True
    )
    assert [(record["id"], record["file"]) for record in records(result)] == [(id, name)]
