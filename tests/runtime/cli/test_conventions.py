"""What every command has in common, tried on each."""

import os
import re
import shutil
import signal
import subprocess
import zipfile

import pytest
from support import BUILDS, ROOT
from support.command import ENVIRONMENT, Weft
from support.terminal import on_terminal

EXAMPLES = """checkout/checkout.puml door/door.dot combine/volume.pict paths/parcels.hutn robots/robots.levels
    builds/model/errors.ecore builds/model/errors.xmi"""
WRITTEN = {
    "same.lua": 'return require("weft").inputs[1]',
    "count.xsl": '<t:transform version="1.0" xmlns:t="http://www.w3.org/1999/XSL/Transform">'
    '<t:template match="/"><n><t:value-of select="count(//*)"/></n></t:template></t:transform>',
    "door.jsonl": '{"id": "T1", "inputs": ["push"], "outputs": ["push"]}',
    "view.hutn": '// Two layers.\nLayered { Layer "web" { package: "web" } Layer "store" { package: "store" } }',
}

# A run of each command that prints a result, its exit status, and a file that is for another command.
RUNS = {
    "tests": ("checkout.puml", 0, "volume.pict"),
    "products": ("checkout.puml", 0, "door.dot"),
    "paths": ("parcels.hutn", 0, "robots.levels"),
    "combine": ("volume.pict", 0, "parcels.hutn"),
    "pict": ("volume.pict", 0, "checkout.puml"),
    "refine": ("robots.levels", 0, "view.hutn"),
    "plan": ("expand login.hutn", 0, "parcels.hutn"),
    "score": ("door.dot door.jsonl", 1, "login.hutn"),
    "execute": ("door.jsonl -- sed -u s/^/no-/", 1, "door.dot"),
    "minimise": ("door.dot", 0, "errors.ecore"),
    "conform": ("view.hutn --classes app.jar", 1, "app.jar"),
    "deps": ("app.jar", 0, "view.hutn"),
    "run": ("same.lua errors.ecore", 0, "checkout.puml"),
    "convert": ("errors.ecore", 0, "same.lua"),
    "info": ("errors.ecore", 0, "door.jsonl"),
    "query": ("errors.ecore root", 0, "same.lua"),
    "validate": ("errors.ecore --format json", 0, "door.jsonl"),
    "diff": ("errors.ecore parcels.hutn", 1, "same.lua"),
    "xslt": ("count.xsl errors.ecore", 0, "same.lua"),
    "builtin": ("", 0, None),
    "types": ("errors.ecore", 0, "parcels.hutn"),
    "help": ("tests", 0, None),
}
SERVERS = {"explore"}  # which print no result, and do not end
RIGHT_COMMAND = {
    "volume.pict": "combine",
    "door.dot": "tests",
    "robots.levels": "refine",
    "parcels.hutn": "paths",
    "checkout.puml": "tests",
    "view.hutn": "conform",
    "errors.ecore": "validate",
    "app.jar": "deps",
    "same.lua": "run",
    "login.hutn": "plan check",
    "door.jsonl": "execute",
}
each_command = pytest.mark.parametrize("name", RUNS)
each_but_pict = pytest.mark.parametrize("name", [name for name in RUNS if name != "pict"])  # which answers as PICT does


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    for name in EXAMPLES.split():
        shutil.copy(ROOT / "examples" / name, folder)
    shutil.copy(ROOT / "tests/release/stored/0.1.0/login.hutn", folder)
    for name, text in WRITTEN.items():
        (folder / name).write_text(text + "\n")
    with zipfile.ZipFile("/usr/share/java/junit4.jar") as whole, zipfile.ZipFile(folder / "app.jar", "w") as part:
        part.writestr("org/junit/Assert.class", whole.read("org/junit/Assert.class"))
    return folder


@pytest.fixture
def tool(inputs, tmp_path):
    shutil.copytree(inputs, tmp_path, dirs_exist_ok=True)
    return Weft(BUILDS[0] / "weft", tmp_path)


def words_of(name):
    return RUNS[name][0].split()


def files_of(tool, name):
    return [word for word in words_of(name) if (tool.folder / word).is_file()]


def with_file(name, old, new):
    return [name, *(new if word == old else word for word in words_of(name))]


def test_the_table_has_every_command(tool):
    assert set(re.findall(r"^  ([\w-]+)  ", tool("--help").stdout.split("Commands:")[1], re.M)) == {*RUNS, *SERVERS}


@each_command
def test_a_dash_is_standard_input(tool, name):
    usual = tool(name, *words_of(name), status=RUNS[name][1]).stdout
    for file in files_of(tool, name):
        with open(tool.folder / file) as stream:
            piped = tool(*with_file(name, file, "-"), stdin=stream, status=RUNS[name][1]).stdout
        names = rf"{file}|{file.split('.')[0]}|-| "
        assert usual and re.sub(names, "", piped) == re.sub(names, "", usual)


@each_but_pict
def test_a_missing_file_is_named_alike(tool, name):
    for file in files_of(tool, name):
        result = tool(*with_file(name, file, "no-" + file), status=2)
        assert (result.stdout, result.stderr) == ("", f"no-{file}: error: cannot read it: No such file or directory\n")


@pytest.mark.parametrize("name", [name for name in RUNS if RUNS[name][2]])
def test_a_file_for_another_command_is_pointed_there(tool, name):
    wrong = RUNS[name][2]
    result = tool(*with_file(name, files_of(tool, name)[0], wrong), status=4 if name == "pict" else 2)
    note = rf"{wrong}: note: this looks like [\w ]+; try: weft {RIGHT_COMMAND[wrong]} {wrong}.*"
    assert re.fullmatch(note, result.stderr.splitlines()[-1])


def test_a_missing_command_is_explained(tool):
    assert tool("volume.pict", status=2).stderr.endswith("; try: weft combine volume.pict\n")
    assert "the command comes before its options" in tool("-o", "out", "tests", status=2).stderr
    assert "--output takes a path" in tool("tests", "door.dot", "-o", "", status=2).stderr


# The others make a model, which may take the place of its source.
@pytest.mark.parametrize("name", sorted(set(RUNS) - set("pict minimise run convert builtin types help".split())))
def test_a_result_never_replaces_its_input(tool, name):
    for file in files_of(tool, name)[: 1 if name == "conform" else None]:
        before = (tool.folder / file).read_bytes()
        assert "would replace this input" in tool(name, "-o", "./" + file, *words_of(name), status=2).stderr
        assert (tool.folder / file).read_bytes() == before


def test_a_second_argument_is_judged_by_its_place(tool):
    assert "try: weft combine volume.pict" in tool("score", "door.dot", "volume.pict", status=2).stderr
    tool.write("broken.pict", "A: 1, 2\nIF [A] =\n")
    for words in ("combine broken.pict", "run same.lua broken.pict", "validate broken.pict"):
        assert "note:" not in tool(*words.split(), status=2).stderr


@each_but_pict
def test_options_are_refused_in_the_same_words(tool, name):
    def refusal(*words):
        result = tool(name, *words, *words_of(name), status=2)
        assert result.stdout == ""
        return result.stderr.removeprefix("weft: error: ")

    text = tool(name, "--help").stdout
    assert refusal("--zzz") == f"{name} has no option --zzz; see weft {name} --help\n"
    formats = re.search(r"^      --format NAME +(.*(?:\n {12}.*)*)", text, re.M)
    expected = f"--format takes {' '.join(formats[1].split())}, not 'zzz'" if formats else f"{name} has no option"
    assert refusal("--format", "zzz").startswith(expected)
    for option in re.findall(r"(--[\w-]+) (?:N|K|T|MIB|SECONDS)  ", text):
        for value in ("zzz", "-1") if option != "--seed" else ("zzz",):
            assert re.fullmatch(rf"{option} takes a (whole )?number.*, not '{value}'\n", refusal(f"{option}={value}"))


@pytest.mark.parametrize("name", [name for name in RUNS if name not in ("pict", "builtin", "types")])
def test_the_result_goes_where_o_says(tool, name):
    usual = tool(name, *words_of(name), status=RUNS[name][1]).stdout
    assert tool(name, "-o", "-", *words_of(name), status=RUNS[name][1]).stdout == usual
    assert tool(name, "-o", "out", *words_of(name), status=RUNS[name][1]).stdout == ""
    assert tool.read("out") == usual


@pytest.mark.parametrize("name", [name for name in RUNS if name not in ("pict", "builtin", "types", "xslt")])
def test_a_file_named_json_holds_json_or_is_refused(tool, name):
    result = tool(name, "-o", "out.json", *words_of(name), status=None)
    if result.returncode == 2:
        assert "--format" in result.stderr and not (tool.folder / "out.json").exists()
    else:
        assert tool.read("out.json")[0] in "[{"


@each_command
def test_a_closed_pipe_ends_it_without_a_word(tool, name):
    reader, writer = os.pipe()
    os.close(reader)
    command = [tool.program, name, *words_of(name)]
    options = {"cwd": tool.folder, "env": ENVIRONMENT, "stderr": subprocess.PIPE, "text": True}
    # Python ignores the signal, and so do some other parents.
    result = subprocess.run(command, stdout=writer, restore_signals=False, **options)
    os.close(writer)
    assert result.returncode == -signal.SIGPIPE and "error" not in result.stderr


@each_command
def test_a_terminal_gets_no_colour(tool, name):
    shown = on_terminal(tool, name, *words_of(name), NO_COLOR="1")
    assert shown and not re.search(r"\x1b\[[\d;]*m", shown)


@pytest.mark.parametrize(
    "given, known, hint",
    [
        ("nmae", ["name", "type"], "name"),
        ("Größe", ["größen"], "größen"),
        ("SuperType", ["eSuperTypes", "eType"], "eSuperTypes"),
        ("title", ["name", "titleOfTheBook"], "titleOfTheBook"),
        ("colour", ["name", "owner", "books"], None),
        ("--name", ["--map"], None),
        ("書籍", ["書店一覧", "著者"], None),
    ],
)
def test_a_hint_is_near_or_absent(weft, given, known, hint):
    result = weft.script(f"print(weft.suggest('{given}', {{{', '.join(map(repr, known))}}}))")
    assert result.stdout == (f"; did you mean '{hint}'?\n" if hint else "\n")


@pytest.mark.parametrize("words", ["bad.ecore", "bad.ecore -m bad.ecore", "a.xmi bad.ecore"])
def test_validate_tells_each_fault_once(weft, words):
    weft.write(
        "bad.ecore",
        """
        <ecore:EPackage xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
            xmlns:ecore="http://www.eclipse.org/emf/2002/Ecore" name="p" nsURI="urn:p" nsPrefix="p">
          <eClassifiers xsi:type="ecore:EClass" name="A" abstract="maybe" eSuperTypes="#//Z gone.ecore#//Q"/>
          <eClassifiers xsi:type="ecore:EClass" name="B"/>
        </ecore:EPackage>
        """,
    )
    weft.write("a.xmi", '<p:B xmlns:p="urn:p"/>')
    result = weft("validate", *words.split(), status=1)
    assert "warning" not in result.stderr and len(result.stdout.splitlines()) == 3
    assert "(gone.ecore was not found; --map URI=FILE says where it is)" in result.stdout


def test_a_short_option_may_be_joined_to_its_value(weft):
    weft("combine", weft.write("a.pict", "A: 1, 2\nB: 1, 2\nC: 1, 2\n"), "-t3", "-oall.tsv")
    assert len(weft.read("all.tsv").splitlines()) == 1 + 8


@pytest.mark.parametrize(
    "name, text, note",
    [
        ("g.json", '{"models": []}', "a state graph; try: weft paths"),
        ("f.xml", '<featureModel><struct><feature name="A"/></struct></featureModel>', "a feature model; try: weft"),
        ("p.md", "# Page\n```mermaid\nsequenceDiagram\nA->>B: go\n```\n", "a file of diagrams; try: weft tests"),
        ("m.dot", 'digraph { a -> a [label="x/1"] }', "a state machine; try: weft tests"),
    ],
)
def test_a_file_is_pointed_on_by_its_content(weft, name, text, note):
    weft.write(name, text)
    assert f"{name}: note: this looks like {note}" in weft("plan", "check", name, status=2).stderr
