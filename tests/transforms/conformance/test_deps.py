"""weft deps: what it finds, against the fixture of dependency kinds and against jdeps."""

import itertools
import json
import random
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from support.java import JARS, QUICK, findings, write_classes


def edges(weft, *arguments):
    return {tuple(line.split("\t")[:2]) for line in weft("deps", *arguments, "--format", "tsv").stdout.splitlines()}


@pytest.fixture
def kinds(weft, java, shared):
    """Compiles the fixture, and gives each pair with whether its class file has it."""
    folder = shared / "cases/dependency-kinds"
    java.build(folder / "src", weft.folder / "classes", "-g")
    rows = [line.split("\t") for line in (folder / "EXPECTED.tsv").read_text().splitlines()]
    return {(row[0], row[1]): row[-1] != "no" for row in rows if row[0].startswith("app.")}


def test_finds_the_48_and_none_of_the_other_5(weft, kinds):
    found = edges(weft, "classes")
    assert sorted(kinds.values()) == [False] * 5 + [True] * 48
    assert {pair: pair in found for pair in kinds} == kinds
    assert edges(weft, "classes", "--uses") == found


def test_every_kind_breaks_a_layer(weft, kinds):
    weft.write(
        "view.hutn",
        """Layered {
          Layer "target" { package: "app.target"  allowedToUse: Layer "source" }
          Layer "source" { package: "app.source" }
        }""",
    )
    found = findings(weft, "view.hutn", "--classes", "classes")
    pairs = {(each["properties"]["source"], each["properties"]["target"]) for each in found}
    assert pairs >= {pair for pair, is_held in kinds.items() if is_held and "$" not in pair[0]}
    assert {source for source, _ in pairs} == {pair[0].split("$")[0] for pair, is_held in kinds.items() if is_held}
    assert not any("$" in each["message"] for each in found)


@pytest.mark.unsanitized
@pytest.mark.parametrize("library", ["guava", "spring", "java.base"])
def test_finds_every_edge_that_jdeps_finds(weft, library):
    home = Path(shutil.which("jdeps")).resolve().parents[1]
    paths = {
        "guava": [JARS / "guava.jar"],
        "spring": sorted(JARS.glob("spring3-*-3.x.jar")),
        "java.base": [home / "jmods/java.base.jmod"],
    }[library]
    inputs = ["--module", "java.base"] if library == "java.base" else paths
    command = ["jdeps", *(f"-J{flag}" for flag in QUICK), "-verbose:class", "-filter:none", *inputs]
    theirs = set(re.findall(r"^ +(\S+) +-> (\S+)", subprocess.check_output(command, text=True), re.M))
    ours = edges(weft, *paths)
    # jlink makes some classes of the run-time image, which are in no jmod.
    linked = re.compile(
        r"jdk\.internal\.module\.SystemModules|java\.lang\.invoke\.(.*\$Holder|BoundMethodHandle\$Species_)"
    )
    assert len(theirs) > 15000
    assert {pair for pair in theirs - ours if pair[0] != pair[1] and not linked.match(pair[0])} == set()


def test_a_use_has_its_kind_member_and_line(weft, java):
    write_classes(weft, {"a.A": "class A {\n  b.B held;\n  int run() {\n    return held.size();\n  }\n}"})
    write_classes(weft, {"b.B": "public class B { public int size() { return 1; } }"})
    java.build(weft.folder / "src", weft.folder / "classes")
    assert weft("deps", "classes", "--uses", "--to", "b").stdout.splitlines() == [
        "a.A\tb.B\tfield-type\theld\t\t",
        "a.A\tb.B\tdescriptor\trun\t5\t",
        "a.A\tb.B\tcall\trun\t5\tsize",
    ]
    row = json.loads(weft("deps", "classes", "--uses", "--to", "b", "--format", "jsonl").stdout.splitlines()[-1])
    assert row == {"source": "a.A", "target": "b.B", "kind": "call", "member": "run", "line": 5, "targetMember": "size"}
    assert edges(weft, "classes", "--level", "package", "--from", "a") == {("a", "b"), ("a", "java.lang")}
    assert '"a.A" -> "b.B"' in weft("deps", "classes", "--format", "dot").stdout


def test_code_is_a_model(weft, example):
    example("uses")
    weft("deps", "classes", "-o", "code.xmi")
    weft("validate", "code.xmi")
    question = 'model:all("Dependency"):select("unit"):collect("targetMember"):excluding("<init>"):join(" ")'
    assert weft("query", "code.xmi", question).stdout.split() == ["load", "latest"]
    assert weft("query", "classes/shop/web/Page.class", 'model:all("Method"):last().name').stdout.strip() == "show"


@pytest.mark.parametrize("seed", range(4))
def test_each_tangle_comes_with_a_shortest_cycle(weft, seed):
    generator = random.Random(seed)
    names = [f"{number}.h" for number in range(12)]
    arcs = {(a, b) for a in names for b in names if a != b and generator.random() < 0.13}
    for name in names:
        weft.write(f"c/{name}", "".join(f'#include "{b}"\n' for a, b in sorted(arcs) if a == name) + "\n")
    steps = {(a, b): 1 if (a, b) in arcs else 99 for a in names for b in names}
    for via, a, b in itertools.product(names, repeat=3):
        steps[a, b] = min(steps[a, b], steps[a, via] + steps[via, b])
    tangles = {frozenset(b for b in names if steps[a, b] < 99 and steps[b, a] < 99) for a in names} - {frozenset()}
    rows = weft("deps", "--sources", "c", "--cycles", status=1 if tangles else 0).stdout.splitlines()
    assert {frozenset(row.split("\t")[1].split()) for row in rows} == tangles
    for row in rows:
        cycle, members = row.split("\t")[0].split(" -> "), row.split("\t")[1].split()
        assert set(zip(cycle, cycle[1:])) <= arcs
        assert len(cycle) - 1 == min(steps[member, member] for member in members)
