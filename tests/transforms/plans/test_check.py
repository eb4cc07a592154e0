"""`check` names each fault with its file and line, and the other jobs refuse a plan that has one."""

import json

import pytest
from support.plans import PIGGYBANK, visit, write_plan

pytestmark = pytest.mark.unsanitized  # All of it is Lua; test_engines.py takes the same C under the sanitizers.

STEP = visit("x")


def case(text):
    return f'cases: Case "c" {{ {text} }}'


def pool(elements):
    return f'Pool "p" {{ elements: {elements} }}'


def scenario(text):
    return case(f'steps: {visit("${a}")} scenarios: Scenario "s" {{ {text} }}')


DATA = 'Data "d" { records: Record { values: "a = 1,200" }, Record { values: "b = 2" } }'
FAULTS = [
    (case('steps: Do "clik";'), "", 6, "there is no element 'clik'; did you mean 'click'? [dangling]"),
    (case('steps: Do "click" { with: "target = a", "txet = b" }'), "", 6, "'click' has no input 'txet'"),
    (case('steps: Do "click";'), "", 6, "'click' needs a value for 'target' [unbound]"),
    (case('steps: Do "click" { with: "#id" }'), "", 6, "'with' takes \"name = value\""),
    (case('steps: Do "visible" { with: "target = a" }'), "", 6, "'visible' is a validation; write Check"),
    (case(f'with: "user = a" steps: {visit("${usre}")}'), "", 6, "${usre} has no value; did you mean 'user'?"),
    (case(f'steps: {visit("${open")}'), "", 6, "is empty or never closed"),
    (case(f'with: "a = ${{b}}", "b = ${{a}}" steps: {STEP}'), "", 6, "is defined by itself [circular]"),
    (case(f'parameters: Parameter "a"; steps: {STEP}'), "", 6, "the parameter 'a' has no value"),
    (case(f'configure: "a = {{1, 2" steps: {STEP}'), "", 6, "is no parameter"),
    (case(f'covers: "R9" steps: {STEP}'), "", 6, "there is no requirement 'R9'"),
    (case('reuses: "nowhere"'), "", 6, "there is no part 'nowhere' to reuse"),
    (case('reuses: "d"') + 'cases: Case "d" { reuses: "c" }', "", 6, "reuses itself"),
    (case(f"steps: {STEP}") + 'suites: Suite "T" { reuses: "S" }', "", 6, "and so contains itself [circular]"),
    (case('startsFrom: "nowhere"'), "", 6, "there is no case 'nowhere' to start from"),
    (case('startsFrom: "d"') + 'cases: Case "d" { startsFrom: "c" }', "", 6, "[circular]"),
    ('startsFrom: "c"' + case(f"steps: {STEP}"), "", 5, "'S' starts from 'c', which cannot be reached without it"),
    (case(f"steps: {STEP}") * 2, "", 6, "'S' has two parts called 'c' [duplicate]"),
    (case(f'steps: If {{ condition: "${{a}} ~ 1" steps: {STEP} }}'), "", 6, "is no condition"),
    (case('with: "a = 1" steps: If { condition: "${a} = 1" otherwise: Do "nope"; }'), "", 6, "no element 'nope'"),
    (case(f'steps: Repeat {{ times: "lots" steps: {STEP} }}'), "", 6, "'times' takes a whole number"),
    (case(f"steps: {STEP}"), pool('Group "g" { steps: Do "h"; }, Group "h" { steps: Do "g"; }'), 2, "uses itself"),
    (case(f"steps: {STEP}"), pool('Group "unused" { steps: Do "nope"; }'), 2, "there is no element 'nope'"),
    (case('steps: Do "go";'), pool('Action "go" { inputs: "a|b = 1" }'), 2, "'a|b' cannot name an input"),
    (case('steps: Do "go";'), pool('Action "go" { inputs: "a}b = 1" }'), 2, "'a}b' cannot name an input"),
    (case('steps: Do "go";'), pool('Action "go" { inputs: "a{b = 1" }'), 2, "'a{b' cannot name an input"),
    (case(f"steps: {STEP}"), 'imports: "gone.hutn"', 1, "there is no file gone.hutn"),
    (case('steps: Do "reload" { into: "x" }'), "", 6, "'reload' gives no text to remember"),
    (scenario('data: "d" where: "(${a} = 5"'), DATA, 6, "is no condition"),
    (scenario('data: "e"'), DATA, 6, "there is no data pool 'e'"),
    (scenario('data: "d"'), DATA, 2, "this record has no 'a'"),
    (scenario('data: "d" where: "${a} > 5"'), DATA, 2, "'1,200' cannot be compared by >"),
    (scenario('data: "d" where: "${a} = 5"'), DATA, 6, "'d' has no record for 's' [empty]"),
    (scenario('data: "d" where: "${z} = 5"'), DATA, 6, "must use the fields of one data pool"),
]


@pytest.mark.parametrize("cases, beside, line, message", FAULTS, ids=[fault[3][:30] for fault in FAULTS])
def test_fault(weft, cases, beside, line, message):
    write_plan(weft, cases, beside)
    findings = weft("plan", "check", "plan.hutn", status=1).stdout.splitlines()
    assert any(each.startswith(f"plan.hutn:{line}:") and ": error: " in each and message in each for each in findings)


def test_a_faulty_plan_generates_nothing(weft):
    write_plan(weft, case('steps: Do "clik";'))
    refusal = weft("plan", "generate", "plan.hutn", "--engine", "manual", "-o", "out", status=2)
    assert "plan.hutn:6:26: error: there is no element 'clik'" in refusal.stderr
    assert not (weft.folder / "out").exists()


def test_faults_of_other_files_name_those(weft):
    weft.write("pool.hutn", 'Plan { imports: "plan.hutn"\n' + pool(f'Group "g" {{ steps: {visit("${b}")} }}') + "}")
    weft.write("d.csv", "a,c\n1,2\n3,4,5\n")
    cases = case('steps: Do "g"; scenarios: Scenario "s" { data: "d" where: "${a} > 0" }')
    write_plan(weft, cases, 'imports: "pool.hutn" Data "d" { file: "d.csv" }')
    findings = weft("plan", "check", "plan.hutn", status=1).stdout
    assert "d.csv:3:1: error: this row has more cells than the header" in findings
    assert "pool.hutn:2:41: error: ${b} has no value" in findings


def test_what_an_engine_lacks(weft):
    write_plan(weft, case('steps: Do "drag";'), pool('Action "drag" { code: Code "selenium" { text: "pass" } }'))
    assert weft("plan", "check", "plan.hutn", "--engine", "selenium", "--engine", "manual").stdout == ""
    lack = "the engine playwright lacks 'drag'"
    assert (
        f"plan.hutn:6:26: error: {lack}"
        in weft("plan", "check", "plan.hutn", "--engine", "playwright", status=1).stdout
    )
    assert f"warning: {lack}" in weft("plan", "check", "plan.hutn").stdout
    assert lack in weft("plan", "generate", "plan.hutn", "--engine", "playwright", status=2).stderr


def test_a_plans_own_namesake_is_not_the_engines(weft):
    write_plan(weft, case('steps: Do "reload";, Do "web/reload";'), pool('Action "reload" {}'))
    [finding] = weft("plan", "check", "plan.hutn", "--engine", "selenium", status=1).stdout.splitlines()
    assert "lacks 'p/reload'" in finding


def test_unbound_steps_of_a_diagram(weft):
    weft.write("d.puml", "@startuml\nA -> B : pay\nnote right : expect: paid\nA -> B : leave\n@enduml\n")
    write_plan(weft, f'from: "d.puml" bindings: When "pay" {{ steps: {STEP} }}, When "laeve" {{}}')
    findings = weft("plan", "check", "plan.hutn", status=1).stdout
    assert "error: the expected result 'paid' of d.puml has no Then binding" in findings
    assert "error: the step 'leave' of d.puml has no When binding" in findings
    assert "warning: nothing in d.puml fits 'laeve'" in findings
    assert "receives" not in findings


def test_the_examples_have_no_findings(weft):
    for plan in sorted(PIGGYBANK.glob("*.hutn")):
        assert json.loads(weft("plan", "check", plan, "--format", "json").stdout)["findings"] == []


def test_a_mistyped_setting_is_pointed_out(weft):
    warning = weft("plan", "expand", PIGGYBANK / "plan.hutn", "--define", "sitte=x").stderr
    assert "nothing uses the value 'sitte' that is set; did you mean 'site'?" in warning


def doubling(start, level):
    return ", ".join([start] + [level.replace("N", str(n + 1)).replace("M", str(n)) for n in range(40)])


@pytest.mark.parametrize(
    "cases, beside, message",
    [
        (
            case('steps: Do "g40";'),
            pool(doubling('Group "g0" {}', 'Group "gN" { steps: Do "gM";, Do "gM"; }')),
            "100,000 steps",
        ),
        (case("with: " + doubling('"v0 = x"', '"vN = ${vM}${vM}"')), "", "more than 10,000 pieces"),
        (case('steps: Do "reload";, Do "reload"'), "", "6:40: error: Do 'reload' is already in this list; add {}"),
        ("", "version: 2", "this plan is of version 2"),
    ],
    ids=["steps", "text", "repeated step", "version"],
)
def test_refusals(weft, cases, beside, message):
    write_plan(weft, cases, beside)
    assert message in weft("plan", "check", "plan.hutn", status=2).stderr


@pytest.mark.parametrize(
    "arguments, message",
    [
        (["chek"], "did you mean 'check'?"),
        (["check", "--pairwise"], "--pairwise is not for check"),
        (["generate"], "give --engine"),
        (["generate", "--engine", "selenum"], "did you mean 'selenium'?"),
        (["run", "--engine", "manual"], "the engine manual runs nothing itself"),
        (["results", "--report", "trees"], "--report takes tree, history"),
    ],
)
def test_usage(weft, arguments, message):
    write_plan(weft, case(f"steps: {STEP}"))
    assert message in weft("plan", arguments[0], "plan.hutn", *arguments[1:], status=2).stderr
