"""Each limit of docs/limits.md, with the memory of the process capped: an input past it gets the limit's message.
Under the sanitizers there is no cap.

The rows of LARGE take seconds or gibibytes to reach their limit, and run only if WEFT_LARGE_LIMITS is set.
"""

import os
import re

import pytest
from robustness.readers import XML_READERS
from support.inputs import archive, archives, calls, clique, each, fragments, generic_class, graph, nest
from support.inputs import package, parameters, plantuml, regions, ring, script, states, stylesheet
from support.inputs import plan, plan_case, submachines

MIB = 1 << 20
CAP = 256
COMPANIONS = {
    "tree.emf": '@namespace(uri="urn:tree", prefix="t") package tree; class N { val N[*] n; attr long size; }',
    "node.hutn": "tree { N {} }",
    "copy.xsl": stylesheet('<xsl:copy-of select="."/>'),
    "deployment.hutn": "Deployment { complete: true }",
    "door.dot": ring(2),
    "door.jsonl": '{"inputs": ["i1"], "outputs": ["0"]}',
    "unit.c": "",
}
SUPERTYPE = '<eClassifiers xsi:type="ecore:EClass" name="C<m>" eSuperTypes="#//C<n>"/>'
LINEAGE = 'local p = weft.load("{}"); weft.register(p); for _, c in ipairs(p:root().eClassifiers:reverse()) do weft.model():create(c) end'
GROWING = 'local v = weft.validation(); v:constraint("Leaf", { on = "N", check = function(n) return #n.n > 0 end, '
GROWING += 'fix = function(n) n.n:add(n:eResource():create("N")) end }); return v'
IMPORTS = {
    f"f{n}.uvl": f"imports\n f{n + 1} as a\n f{n + 1} as b\nfeatures\n R\n  optional\n   a.R\n   b.R"
    for n in range(1, 18)
}
SHEETS = """local book, stream = require("weft.xlsx").workbook(), require("weft.files").memory_stream()
  book:sheet("Rows", { { title = "N" } }); for n = 1, 1048576 do book:row({ n }) end; book:write(stream)
  local last = require("weft.zip").open(stream:close(), "a"):read("xl/worksheets/sheet2.xml")
  print("second sheet", select(2, last:gsub("<row ", "")))"""
# Lua alone takes seconds to reach these, so the sanitizers have nothing to add.
SLOW = ("too many decisions", "more than 50000 transitions", "more than 100000 vertices", "more than 200000 lines")
CUBES = ".i 14\n.o 1\n"
SUM = " + ".join(f"[P{n}]" for n in range(7))

# A row is the command, with the input as its first file; the input, or a function that makes it; the message.
# fmt: off
SMALL = [
    # Models and scripts
    ("convert a.xmi", lambda: package(nest(10000, "<eSubpackages>", "</eSubpackages>")), "deeper than the limit of 10000"),
    ("run a.lua", script('local m = weft.model("tree"); local n = m:create("N") for _ = 1, 10001 do local c = m:create("N"); n.n:add(c); n = c end'), "deeper than the limit of 10000"),
    ("convert a.hutn", 1025 * MIB, "larger than the limit of 1 GiB"),
    ("convert a.json", '{"eClass": ' + "[" * 2049, "depth"),
    ("run a.lua", script('require("weft.json").encode((function() local t = {} t[1] = t return t end)())'), "nested deeper than 2048"),
    ("convert a.xmi", '<!DOCTYPE a [<!ENTITY a "a">]><a/>', "entity declarations are not allowed"),
    ("run a.lua --memory-limit 16", 'local t = {} while true do t[#t + 1] = {} end', "more than its 16 MiB"),
    ("run a.lua --time-limit 0.05", "while true do end", "past its limit of 0.05 s"),
    ("run a.lua", "return " + "(" * 200, "Lua's limit of 200 levels"),
    ("run b.lua --allow-read a.ecore", lambda: package('<eClassifiers xsi:type="ecore:EClass" name="C0"/>' + each(1001, SUPERTYPE)), "more than 1000 classes"),
    # Notations and validation
    ("convert a.hutn", "tree { " + "N { n: " * 1001, "nest more than 1000 deep"),
    ("convert a.json", nest(1001, '{"eClass": "urn:tree#//N", "n": [', "]}"), "nest more than 1000 deep"),
    ("convert a.xmi --format hutn", package(nest(1001, "<eSubpackages>", "</eSubpackages>")), "too deep for HUTN"),
    ("convert a.xmi --format json", package(nest(1001, "<eSubpackages>", "</eSubpackages>")), "too deep for JSON"),
    ("convert a.emf", "package p; " + "package q { " * 101, "nests more than 100 deep"),
    ("convert a.emf", "package p; class A<T> extends " + "A<" * 101, "nests more than 100 deep"),
    ("convert a.json", '{"eClass": "urn:tree#//N", "size": 9223372036854775808}', "too big"),
    ("convert a.hutn -o a.svg", "tree { " + "N {} " * 5001 + "}", "5000|5,000"),
    ("validate -c a.lua node.hutn --fix", script(GROWING), "after 100 rounds"),
    # Diagrams
    ("tests a.puml", plantuml("A -> B\n" + "opt\n" * 201), "nested more than 200 deep"),
    ("tests a.puml", plantuml("start\n" + "if (a) then\n" * 201), "nested more than 200 deep"),
    ("tests a.puml", plantuml(each(201, "state s<n> {")), "nested more than 200 deep"),
    ("tests a.mmd", "sequenceDiagram\n" + "opt\n" * 201, "nested more than 200 deep"),
    ("tests a.mmd", "stateDiagram\n" + each(201, "state s<n> {"), "nested more than 200 deep"),
    ("tests a.mmd", "flowchart\n" + each(201, "subgraph s<n>"), "nested more than 200 deep"),
    ("tests a.puml", plantuml("!if 1\n" * 101), "nested more than 100 deep"),
    ("tests a.puml", plantuml("!$a = " + "(" * 401), "nested more than 400 deep"),
    ("tests a.puml", plantuml("!while 1\n!endwhile"), "more than 500000 steps"),
    ("tests a.puml", plantuml('!$s = "ab"\n!while 1\n!$s = $s + $s\n!endwhile'), "more than 32 MiB"),
    ("tests a.uml", states(202), "nested more than 200 deep"),
    ("tests a.uml --diagram m0", submachines(17), "more than 100000 vertices"),
    ("tests a.puml", regions(13, "A<n> --> B<n> : e<n>\nB<n> --> A<n> : e<n>"), "more than 50000 transitions"),
    ("tests a.puml", regions(14, "A<n> --> A<n> : e [a<n>]\nA<n> --> A<n> : e [b<n>]"), "more than 10000 ways"),
    # Test derivation
    ("tests a.uml", fragments(1001), "nested more than 1000 deep"),
    ("tests a.puml", plantuml("loop 10001 times\nA -> B : m\nend"), "must run 10001 times"),
    ("tests a.puml", plantuml("loop 1000 times\nloop 1000 times\nA -> B : m\nend\nend"), "more than 300000 states"),
    ("paths a.puml", plantuml(each(400, "opt g<n>\nA -> B : m<n>\nend")), "too many decisions"),
    ("tests a.puml --interleave", plantuml("par\n" + each(7, "A<n> -> B<n> : m", "\nelse\n") + "\nend"), "more than 1000 orders"),
    ("products a.uvl", "features\n" + "".join(f"{' ' * (2 * n + 1)}F{n}\n{' ' * (2 * n + 2)}optional\n" for n in range(202)), "nested more than 200 deep"),
    ("products a.xml", "<featureModel><struct>" + nest(202, '<and name="F<n>">', "</and>") + "</struct></featureModel>", "nested more than 200 deep"),
    ("products a.uvl", IMPORTS["f1.uvl"], "more than 200000 lines"),
    ("products a.uvl --count", "features\n R\n  optional\n" + each(10, "   F<n>"), "^more than 1000$"),
    # State machines
    ("tests a.dot", "digraph " + "{" * 102, "nested more than 100 deep"),
    ("tests a.kiss2", lambda: CUBES + "\n".join(f"{n:013b}- a a 0" for n in range(4500)), "too many to compare"),
    ("tests door.dot --extra-states 21", "", "20"),
    ("tests door.dot --shard 1/1001", "", "1000|1,000"),
    ("tests a.dot", lambda: ring(50000), "more than 100,000,000 inputs"),
    ("execute door.jsonl -- head -c 2000000 /dev/zero", "", "longer than 1 MiB"),
    ("tests a.dot -o a.jsonl", lambda: ring(2900, (1, 14, 200), 2900)[:-1] + 's0 -> s0 [label="x/0"] }', "not all compared"),
    ("tests a.dot --method shortest -o a.jsonl", lambda: ring(10001, (1, 20, 400), 10001), "at most 10,000 states"),
    ("tests a.dot -o a.jsonl", "digraph { __start0 -> s0\n" + each(501, 's<n> -> s<m> [label="i<n>/o"]\ns<m> -> s0 [label="r/<n>"]') + "}", "at most 500 states"),
    ("tests a.kiss2 -o a.jsonl", CUBES + "\n".join(f"{'-' * n}1{'-' * (13 - n)} a a 0" for n in range(14)), "a sample that reaches every row"),
    # Combinatorial design
    ("combine a.pict -t 6", parameters(20, 10), "the limit is 500,000,000"),
    ("combine a.pict -t 6 --max-tuples 100000000000", parameters(20, 10), "2 GiB"),
    ("combine a.pict -t 3", parameters(3, 171), "the limit is 5,000,000 rows"),
    ("combine a.pict -t 7", parameters(7, 1), "from 1 to 6"),
    ("pict a.pict /o:65", parameters(65, 1), "the highest strength is 64"),
    ("combine a.acts", "[Parameter]\na (int) : [0..100000]", "at most 100000 values"),
    ("combine a.pict", "A: 1\n" + "(" * 1001 + "[A] = 1" + ")" * 1001 + ";", "nested more than 1000 levels"),
    ("combine a.acts -t 1", "[Parameter]\na (int) : [0..5000]\nb (int) : [0..5000]\n[Constraint]\na * b > 1", "the limit is 25000000"),
    ("combine a.pict", parameters(2, 52) + "[P0] = 0;", r"P0 = 50 .*because of[^\0]*P0 = 51 (?!.*because)"),
    ("tests a.puml --products all", plantuml(each(10, "opt <<optional>> F<n>\nA -> B : m<n>\nend")), "more than 1000 products"),
    # Suites and generation
    ("tests a.puml -o a.xlsx", plantuml("A -> B : " + "m" * 32768), "at most 32767 characters"),
    ("tests a.dot --method tour -o a.html", ring(201), "the limit is 200"),
    ("tests a.puml --method tour -o a.html", plantuml("start\n" + each(1001, ":a<n>;")), "the limit is 1000"),
    ("tests a.dot --method tour -o a.html", ring(2, range(5001)), "data-places"),
    ("tests a.dot --method tour --format pytest -o out/", ring(1, range(1001)), "1001 actions are too many for a method each"),
    ("xslt copy.xsl a.xml", nest(258, "<a>", "</a>"), "XSLT's limit of 256"),
    ("xslt copy.xsl a.xml", lambda: "<a>" + "&amp;text" * 2100000 + "</a>", "10 MB"),
    ("xslt a.xsl copy.xsl", stylesheet('<xsl:apply-templates select="/"/>'), "the limit is 3000 calls"),
    # Architecture
    ("deps a.jar --max-unpacked 1", lambda: archive({"A.class": bytes(2 * MIB)}), "past the limit of 1 MiB"),
    ("deps a.jar", archive({"A.class": "x"}, 65 * MIB), "past the limit of 64 MiB"),
    ("deps a.class", 65 * MIB, "larger than the limit of 64 MiB"),
    ("tests a.mdzip", archive({"a.mdxml": "x"}, 513 * MIB), "past the limit of 512 MiB"),
    ("deps a.jar", archives(5), "past the limit of 4 levels"),
    ("deps a.class", generic_class(257), "past the limit of 256 levels"),
    ("conform deployment.hutn # compose.yaml", "[" * 257, "past the limit of 256 levels"),
    ("conform a.puml --sources . -o a.html", plantuml(each(400, "[c<n>] --> [c<m>]")), "too large"),
    # Refinement
    ("refine a.levels", "level L0\nA: 1, 2\n" + each(101, "level L<m> refines L<n>"), "more than 100 levels"),
    ("refine a.levels", f"level Up\nA: a\nlevel Down refines Up\n{parameters(5, 11)}refine A -> {each(5, 'P<n>', ',')}\na -> (*, *, *, *, *)", "more than 100,000 tuples"),
    ("refine suggest a.levels", f"level Up\n{parameters(7, 4)}{SUM} < 9;\nlevel Down refines Up\n{parameters(7, 5)}refine {each(7, 'P<n>', ';')}\n3 -> 3, 4", "the limit is 10,000"),
    # Paths
    ("paths a.dot --max-states 10", graph('script="n = 0" n0 -> n0 [script="n++"] n0 -> n1 [guard="n == 40"]'), "raise --max-states"),
    ("paths a.dot", graph(each(65, "n<m> [include=true] n<n> -> n<m>")), "at most 64 nodes"),
    ("paths a.dot", graph('script="s = []" n0 -> n0 [script="s.push(1)"] n0 -> n1 [guard="s.length < 0"]'), "raise --max-states"),
    ("paths a.dot", graph('n0 -> n1 [guard="s = \'x\'; while (true) s += s"]'), "out of memory"),
    ("paths a.hutn", calls(101, 1), "calls nest over 100 deep"),
    ("paths a.hutn", calls(20, 2), "over 1,000,000 nodes and edges"),
    ("paths a.dot --cover prime-path", graph(clique(12)), "too many prime paths"),
    ("paths a.dot --all --max-nodes 8", graph(clique(9)), "--max-paths"),
    ("paths a.dot --count --max-nodes 1000000", graph(clique(9)), "too many paths of up to"),
    ("paths a.dot", "digraph " + "{" * 102, "nested more than 100 deep"),
    ("paths a.dot -o a.svg", graph(clique(32)), "over 1,000 edges"),
    # Test plans
    ("plan expand a.hutn", plan_case("configure: " + each(20, '"P<n> = {a, b}"', ",")), "the limit is 1,000,000"),
    ("plan expand a.hutn", plan_case(nest(22, 'parameters: Parameter "P<n>" { options: Option "o" {', "}}")), "parameters nest more than 20 deep"),
    ("plan expand a.hutn", plan_case('configure: "P = {v = {' + each(20, "Q<n> = {a, b}", ", ") + '}}"'), "gives 1,048,576 runs"),
    ("plan expand a.hutn", plan(nest(102, 'suites: Suite "s" {', "}")), "parts nest more than 100 deep"),
    ("plan expand a.hutn", plan(each(103, 'suites: Suite "s<n>" { reuses: "s<m>" }') + 'suites: Suite "s103" {}'), "reuse each other more than 100 deep"),
    ("plan expand a.hutn", plan_case('steps: Repeat { times: "10001" steps: Do "reload"; }'), "10,?000"),
    ("plan expand a.hutn --format jsonl", plan_case(nest(17, 'steps: ForEach { data: "d" ', "}", 'steps: Do "reload";')), "100,?000 steps"),
    ("plan expand a.hutn", plan_case(nest(102, 'steps: Group "g<n>" {', "}")), "steps nest more than 100 deep"),
    ("plan expand a.hutn", plan_case('with: "v0 = x", ' + each(15, '"v<m> = ${v<n>}${v<n>}"', ",") + ' steps: Do "open" { with: "url = ${v15}" }'), "more than 10,000 pieces"),
]

# These have a cap of their own, in MiB.
LARGE = [
    ("convert a.xmi", lambda: package(f'<eAnnotations source="{"x" * (256 * MIB + 1)}"/>'), "longer than the limit of 256 MiB", 2048),
    ("run a.lua", script('weft.model("ecore"):create("EClass").name = ("x"):rep((256 << 20) + 1)'), "longer than the limit of 256 MiB", 1024),
    ("run a.lua --memory-limit 0", script('local m, s = weft.model("ecore"), ("x"):rep(64 << 20) for n = 1, 50 do m:create("EClass").name = s .. n end'), "limit of 3 GiB", 5120),
    ("convert /dev/zero", "", "larger than the limit of 1 GiB", 2560),
    ("run b.lua --allow-read a.ecore", lambda: package(each(65536, '<eClassifiers xsi:type="ecore:EClass" name="C<n>"/>')), "limit of 65535", 1024),
    ("tests a.puml", lambda: plantuml("loop 10000 times\nA -> B : m\nend\n" + each(2500, "opt g<n>\nA -> B : m<n>\nend\nA -> B : n")), "more than 20000000 steps", 1024),
    ("tests a.dot", "digraph { " + clique(8193) + ' [label="a/b"] }', "at most 67,108,864 transitions", 4096),
    ("tests a.kiss2", lambda: CUBES + ("0" * 14 + " a a 0\n") * 2000001, "at most 2,000,000 rows", 2048),
    ("combine a.acts -t 1", "[Parameter]\n" + each(11, "a<n> (int) : [1..100000]"), "1,000,000|1000000", 1024),
    ("run a.lua", script(SHEETS), "^second sheet\t2$", 2048),
    ("deps a.jar", lambda: archive({f"C{n}.class": "x" for n in range(33)}, 64 * MIB), "past the limit of 2048 MiB", CAP),
    ("conform deployment.hutn # compose.yaml", lambda: "a: &a {" + each(2100, "k<n>: 1", ",") + "}\n" + each(2000, "b<n>: {<<: *a}"), "limit of 4194304 keys", 1024),
    ("paths a.dot", graph('n0 -> n1 [guard="while (true) {}"]'), "has run for 2 seconds", CAP),
    ("paths a.dot", graph('script="s = \'x\'; for (n = 0; n < 12; n++) s += s" n0 -> n0 [script="n++"] n0 -> n1 [guard="n < 0"]'), "past 128 MiB", 1024),
    ("plan expand a.hutn", plan(each(18, 'suites: Suite "s<n>" { suites: Suite "a" { reuses: "s<m>" }, Suite "b" { reuses: "s<m>" } }') + 'suites: Suite "s18" {}'), "200,?000 parts", 1024),
    ("paths a.dot", graph(clique(2237)), "at most 5,000,000 edges", 1536),
]
# fmt: on


def rows(is_slow):
    large = pytest.mark.skipif(not os.environ.get("WEFT_LARGE_LIMITS"), reason="WEFT_LARGE_LIMITS is not set")
    small = [pytest.param(*row, CAP, id=f"{row[0]}: {row[2]}") for row in SMALL if (row[2] in SLOW) == is_slow]
    return small + [pytest.param(*row, id=f"{row[0]}: {row[2]}", marks=large) for row in LARGE if not is_slow]


def write_input(weft, name, content):
    """A number stands for so many bytes, nearly all of them a hole."""
    content = content() if callable(content) else content
    if isinstance(content, int):
        os.truncate(weft.write(name, "tree {"), content)
    else:
        weft.write(name, content if isinstance(content, bytes) else content.encode())


def reach_limit(weft, command, content, message, cap):
    for name, text in {
        **COMPANIONS,
        **IMPORTS,
        "f18.uvl": "features\n R",
        "b.lua": script(LINEAGE.format("a.ecore")),
    }.items():
        weft.write(name, text)
    write_input(weft, (re.findall(r"\b(?:a|compose)\.\w+", command) or ["unused"])[0], content)

    result = weft(*command.partition("#")[0].split(), status=None, preexec_fn=weft.within(120, cap))
    report = weft.read("a.html") if "a.html" in command else ""
    assert re.search(message, result.stderr + result.stdout + report, re.MULTILINE), (result.stderr + result.stdout)[
        :600
    ]
    assert not re.search(r"\.lua:\d+: ", result.stderr)


@pytest.mark.parametrize("command, content, message, cap", rows(is_slow=False))
def test_a_limit_holds_under_a_memory_cap(weft, command, content, message, cap):
    reach_limit(weft, command, content, message, cap)


@pytest.mark.thorough
@pytest.mark.unsanitized
@pytest.mark.parametrize("command, content, message, cap", rows(is_slow=True))
def test_a_limit_that_is_slow_to_reach_holds_too(weft, command, content, message, cap):
    reach_limit(weft, command, content, message, cap)


@pytest.mark.parametrize("sample", XML_READERS)
def test_xml_just_below_the_limit_on_depth_is_read_or_refused(samples, sample):
    """Its last element with content is nested in itself."""
    text = samples.read(sample)
    opening = list(re.finditer(r"<([\w:]+)(\s[^>]*[^/])?>", text))[-1]
    nested = nest(9990, opening[0], f"</{opening[1]}>")
    samples.write(sample, text[: opening.start()] + nested + text[opening.start() :])
    result = samples(*XML_READERS[sample].split(), status=None, preexec_fn=samples.within(60, CAP))
    assert result.returncode < 2 or re.search(rf"^{sample}:\d+:\d+: error: (?!.*\.lua)", result.stderr, re.MULTILINE)


@pytest.mark.unsanitized
def test_memory_that_runs_out_in_c_is_an_error_and_leaves_nothing(weft, snapshot):
    weft.write("a.dot", "digraph { " + clique(3000) + ' [label="a/b"] }')
    before = snapshot()
    result = weft("tests", "a.dot", "-o", "a.csv", status=2, preexec_fn=weft.within(60, 32))
    assert result.stderr == "weft: error: out of memory\n" and snapshot() == before
