"""DOT and CSV, as tools write them and as people save them."""

import json
import random
import subprocess

import openpyxl
import pytest
from support import mealy

LAMP = {("press",): "on", ("wait",): "dark", ("press", "press"): "off", ("press", "wait"): "lit"}


def answers(weft, name, *options, depth=2):
    """The last output of each word of up to `depth` inputs in the suite."""
    tests = mealy.read_tests(weft("tests", name, "--format", "jsonl", *options).stdout)
    return {
        tuple(test["inputs"][: step + 1]): output
        for test in tests
        for step, output in enumerate(test["outputs"][:depth])
    }


def lamp_dot(edge, start="__start0 -> a;", head="digraph g {"):
    rows = [
        ("a", "b", "press", "on"),
        ("a", "a", "wait", "dark"),
        ("b", "a", "press", "off"),
        ("b", "b", "wait", "lit"),
    ]
    return "\n".join([head, *(edge.format(*row) for row in rows), start, "}", ""])


PLAIN = '{} -> {} [label="{}/{}"];'
LIST = "state,input,output,next state\na,press,on,b\na,wait,dark,a\nb,press,off,a\nb,wait,lit,b\n"
LAMPS = {
    "learnlib.dot": lamp_dot('\t{} -> {} [label="{} / {}"];', '__start0 [label="" shape="none"];\n__start0 -> a;'),
    "aalpy.dot": lamp_dot(
        '"{}" -> "{}"  [label="{}/{}"]', '__start0 [label="", shape=none];\n__start0 -> a [label=""];'
    ),
    "break.dot": lamp_dot("{} -> {} [label=<{}<br />{}>];", "__start0 -> a [label=<press<br />on>];"),
    "table.dot": lamp_dot('{} -> {} [label=<<table border="0"><tr><td>{}</td><td>/</td><td>{}</td></tr></table>>]'),
    "unmarked.dot": lamp_dot(PLAIN, ""),
    "point.gv": lamp_dot(PLAIN, "init [shape=point]; init -> a"),
    "comments.DOT": lamp_dot('/* x -> y */ {}:n->{}[color=red,label="{}" + "/{}"] // z', head="# 1\nSTRICT Digraph {"),
    "windows.dot": "\ufeff" + lamp_dot(PLAIN).replace("\n", "\r\n"),
    "no-extension": lamp_dot(PLAIN),
    "lines.dot": 'digraph { subgraph s { a -> b [label="press/on"] } a -> a [label="wait/dark\\nwait/dark"]\n'
    'edge [label="press/off"] b -> a; b -> b [label="wait/lit"] }',
    "list.csv": LIST,
    "excel.csv": "\ufeffsep=;\r\nLamp, v2;;;\r\n;;;\r\n" + LIST.replace(",", ";").replace("\n", "\r\n") + ";;;\r\n",
    "tabs.tsv": LIST.replace(",", "\t"),
    "merged.csv": 'From , EVENT,To,Response,Note\n"a", press ,b,on,"x, ""y""\nz"\n'
    ",wait,a,dark\n\nb,press,a,off\n,wait,b,lit",
    "marked.csv": "state,input,output,next,initial\nb,press,off,a\nb,wait,lit,b,no\na,press,on,b,x\na,wait,dark,a\n",
    "grid.csv": "State,press,wait\na,b/on,a / dark\nb,a/off,b/lit\n",
    "corner.csv": "Lamp\nState \\ Input,press,wait,kick\na,b/on,a/dark,-\nb,a/off,b/lit,-/-\n",
    "reversed.csv": ",,press,wait\n,a,on/b,dark/a\n,b,off/a,lit/b\n",
    "every.csv": "state,input,output,next\n*,wait,dark,a\na,press,on,b\nb,press,off,a\nb,wait,lit,b\na,kick,-,-\n",
    "layout.dot": lamp_dot('{} -> {} [xlabel="{}/{}"];', "__start0 -> a [style=invis]; a -> b [style=invis]"),
}


@pytest.mark.parametrize("name", LAMPS)
def test_every_style_gives_the_same_machine(weft, name):
    weft.write(name, LAMPS[name].encode())
    assert LAMP.items() <= answers(weft, name).items()


def test_a_workbook_with_a_cover_sheet_is_a_machine_and_a_graph(weft):
    book = openpyxl.Workbook()
    book.active.append(["The lamp"])
    sheet = book.create_sheet("Table")
    for line in LAMPS["grid.csv"].splitlines():
        sheet.append(line.split(","))
    book.save(weft.folder / "m.xlsx")
    assert LAMP.items() <= answers(weft, "m.xlsx").items()
    assert "1 test, 4 steps, 4 of 4 edges" in weft("paths", "m.xlsx").stderr


def test_a_guard_is_part_of_its_input(weft):
    weft.write("m.csv", "state,event,guard,action,next\na,pay,rich,ok,a\na,pay,[poor],no,a\na,go,-,bye,a\n")
    assert answers(weft, "m.csv", depth=1) == {("[rich] pay",): "ok", ("[poor] pay",): "no", ("go",): "bye"}


@pytest.mark.parametrize("command", ["tests", "paths"])
@pytest.mark.parametrize("more, pairs", [("", {}), ('a -> a [label="b/1\\nc/2"]', {"b": "1", "c": "2"})])
def test_commands_split_labels_alike(weft, command, more, pairs):
    weft.write(
        "m.dot",
        'digraph { __start0 -> a; a -> a [label="GET /x/y / 200"] a -> a [label="hi/Alert / Closed"] %s }' % more,
    )
    tests = mealy.read_tests(weft(command, "m.dot", "--format", "jsonl").stdout)
    found = {word: output for test in tests for word, output in zip(test["inputs"], test["outputs"])}
    assert found == {"GET /x/y": "200", "hi": "Alert / Closed", **pairs}


def test_labels_stay_as_written(weft):
    weft.write(
        "m.dot",
        r"""digraph { __start0 -> a
        a -> a [label=" say \"hi\" / 1/2 "]; a -> a [label=<x | y&amp;z<br/>A / &lt;B&gt;>]; a -> a [label="é/"] }""",
    )
    expected = {('say "hi"',): "1/2", ("x",): "A / <B>", ("y&z",): "A / <B>", ("é",): ""}
    assert answers(weft, "m.dot", depth=1) == expected


def test_a_guessed_start_is_a_warning(weft):
    weft.write("m.dot", lamp_dot(PLAIN, ""))
    assert "warning: no start is marked, so the machine starts at 'a'" in weft("tests", "m.dot").stderr


@pytest.mark.parametrize(
    "name, text, message",
    [
        ("m.dot", "", "m.dot:1:1: error: the file ends where 'digraph' is expected"),
        ("m.dot", "digraph {}", "m.dot:1:1: error: the graph has no transitions"),
        ("m.dot", 'digraph {\na -> b [label="x/y"]', "m.dot:2:21: error: the file ends where '}' is expected"),
        ("m.dot", 'digraph {\na -> b [label="x/y] }', "m.dot:2:15: error: this string is never closed"),
        ("m.dot", 'digraph {\na -> b [label="x"] }', "m.dot:2:15: error: this label is not of the form input/output"),
        ("m.dot", 'digraph { a -> b [label="x/y"]\nb -> a }', "m.dot:2:1: error: this edge needs a label"),
        ("m.dot", "digraph {\n__start0 -> a\n__start1 -> b }", "m.dot:3:1: error: a second initial state"),
        ("m.dot", "digraph " + "{" * 5000, "error: subgraphs are nested more than 100 deep"),
        (
            "m.dot",
            'digraph { __start0 -> a\na -> a [label="x/1"]\na -> b [label="x/1"] }',
            "m.dot:3:1: error: the machine is nondeterministic: in state 'a', input 'x' gives '1' and leads to 'b' "
            "here, but gives '1' and leads to 'a' on line 2",
        ),
        ("m.csv", LIST + "b,wait,dim,b\n", "m.csv:6:1: error: the machine is nondeterministic: in state 'b', input"),
        ("m.csv", LIST + "b,go,dim,-\n", "m.csv:6:1: error: this row has no next state"),
        ("m.csv", LIST + "b,go,dim\n", "m.csv:6:1: error: this row has no next state"),
        ("m.csv", LIST + "b,go,dim, very,b\n", "m.csv:6:1: error: this row has more cells than the header"),
        ("m.csv", LIST + 'b,"go,dim,b\n', "m.csv:6:1: error: a quote in this row is never closed"),
        ("m.csv", "a,press,on,b\n", "error: a transition table needs the columns state, input, output and next state"),
        ("m.csv", "state,x,y\na,a/1,b\n", "m.csv:2:1: error: under the input 'y', expected 'next state/output'"),
    ],
    ids=range(16),
)
def test_bad_input_is_located_and_leaves_the_output_alone(weft, name, text, message):
    weft.write(name, text.encode())
    weft.write("out.jsonl", "old")
    assert message in weft("tests", name, "-o", "out.jsonl", status=2).stderr
    assert weft.read("out.jsonl") == "old"


@pytest.mark.parametrize("extension", ["dot", "csv", "xmi"])
def test_awkward_labels_survive_a_conversion(weft, extension):
    labels = ["a/b", "/", 'q"q', "back\\", "x\\n", "<b>&amp;", "=1+1", "-", "'", "a,b;c", "two\nlines", "日本 | x"]
    rows = [("s", label, label, "__start 1") for label in labels] + [("__start 1", "x", "", 'q"\\')]
    quoted = (",".join('"' + cell.replace('"', '""') + '"' for cell in row) for row in rows)
    weft.write("in.csv", "\n".join(["state,input,output,next", *quoted]).encode())
    weft("convert", "--reformat", "in.csv", "-o", f"out.{extension}")
    assert answers(weft, f"out.{extension}", depth=1) == {(label,): label for label in labels}
    weft("diff", "in.csv", f"out.{extension}")
    if extension == "dot":
        drawing = subprocess.run(["dot", "-Tjson", "out.dot"], cwd=weft.folder, capture_output=True, check=True)
        assert len(json.loads(drawing.stdout)["edges"]) == len(rows) + 1 and not drawing.stderr


def test_final_and_initial_states_survive_a_conversion(weft):
    weft.write("m.dot", 'digraph { b -> c [label="y/2"]; a -> b [label="x/1"]; __start0 -> a; c [shape=doublecircle] }')
    weft("convert", "m.dot", "-o", "m.csv")
    assert weft.read("m.csv") == "state,input,output,next state,initial,final\nb,y,2,c,,\na,x,1,b,yes,\nc,,,,,yes\n"
    text = weft("convert", "m.csv", "--format", "dot").stdout
    assert '"c" [shape=doublecircle]' in text and '__start0 -> "a"' in text


@pytest.mark.parametrize("name", ["table.dot", "comments.DOT", "merged.csv"])
def test_damaged_files_never_crash(weft, name):
    rng = random.Random(name)
    for _ in range(8):
        text = list(LAMPS[name])
        for _ in range(2):
            at = rng.randrange(len(text))
            text[at : at + rng.choice([0, 1, 5])] = rng.choice(['"', "<", ">", "\\", "{", "&#", "/", "\n", "", ","])
        weft.write(name, "".join(text).encode())
        result = weft("tests", name, status=None)
        assert result.returncode == 0 or f"{name}:" in result.stderr and ".lua" not in result.stderr


def test_names_that_differ_only_in_case_get_a_warning(weft):
    weft.write("m.csv", LIST + "b,kick,off,A\n")
    assert "m.csv:6:1: warning: 'A' and 'a' are taken as different states" in weft("tests", "m.csv").stderr
