"""What a plan means, as `expand` shows it."""

import itertools
import random
import re

import openpyxl
import pytest
from support.plans import PIGGYBANK, expand, opened, quoted, visit, write_plan

pytestmark = pytest.mark.unsanitized  # All of it is Lua; test_engines.py takes the same C under the sanitizers.

SHOW = 'steps: Do "open" { with: "url = ${user}/${balance}" }'


def test_nested_parameters_give_a_run_for_each_leaf(weft):
    spellings = [
        'configure: "Browser = {IE = {version = 21, 22}, Firefox}"',
        'configure: "Browser={IE={version=21, version=22}, Firefox}"',
        """parameters: Parameter "Browser" {
             options: Option "IE" { parameters: Parameter "version" { values: 21, 22 } }  values: "Firefox" }""",
    ]
    cases = [
        f'cases: Case "c{n}" {{ {s} steps: {visit("${Browser}-${Browser.version}")} }}' for n, s in enumerate(spellings)
    ]
    write_plan(weft, "\n".join(cases))
    assert [opened(test)[0] for test in expand(weft)] == ["IE-21", "IE-22", "Firefox-"] * 3
    assert [opened(test)[0] for test in expand(weft, "--suite", "c0", "-D", "browser=ie")] == ["ie-21", "ie-22"]


def test_context_is_inherited_and_torn_down_inside_out(weft):
    write_plan(
        weft,
        f"""with: "a = suite"  setUp: {visit("s")}  tearDown: {visit("-s")}
        cases: Case "c" {{ setUp: {visit("c")}  tearDown: {visit("-c")}  steps: {visit("${a} ${b} ${c}")}
          scenarios: Scenario "x" {{ with: "b = ${{b}}+x"  checks: Check "title is" {{ with: "title = extra" }} }} }}""",
        project=f'with: "a = project", "b = project", "c = (${{a}})"  setUp: {visit("p")}  tearDown: {visit("-p")}',
    )
    [test] = expand(weft)
    assert opened(test) == ["p", "s", "c", "suite project+x (suite)", "-c", "-s", "-p"]
    assert test["outputs"][3] == 'the title is "extra"'


def test_starting_from_a_case_runs_shared_set_up_once(weft):
    write_plan(
        weft,
        f"""suites: Suite "Login" {{ setUp: {visit("form")}  tearDown: {visit("-form")}
              cases: Case "in" {{ steps: {visit("as ${user}")}  scenarios: Scenario "admin" {{ with: "user = root" }} }} }}
        cases: Case "plain" {{ startsFrom: "Login/in"  steps: {visit("plain")} }}
        cases: Case "own" {{ startsFrom: "Login/in"  with: "user = ann"  steps: {visit("own")} }}
        cases: Case "fixed" {{ startsFrom: "Login/in/admin"  with: "user = ann"  steps: {visit("${user}")} }}
        cases: Case "chained" {{ startsFrom: "own"  steps: {visit("chained")} }}""",
        project=f'with: "user = guest"  setUp: {visit("home")}',
    )
    assert [opened(test) for test in expand(weft)] == [
        ["home", "form", "as root", "plain", "-form"],
        ["home", "form", "as ann", "own", "-form"],
        ["home", "form", "as root", "ann", "-form"],
        ["home", "form", "as ann", "own", "chained", "-form"],
        ["home", "form", "as root", "-form"],
    ]


def test_another_plans_parts_are_reused_with_overrides(weft):
    weft.write(
        "shared/other.hutn",
        f"""Plan {{ Data "people" {{ records: Record {{ values: "user = demo" }} }}
        Project "Other" {{ with: "site = theirs", "page = login"
          suites: Suite "T" {{ with: "button = Go"
            cases: Case "kept" {{ steps: {visit("${site}/${page}/${button}/${user}")}
                                  scenarios: Scenario "all" {{ data: "people" }} }},
                   Case "replaced" {{ steps: {visit("old")} }}, Case "dropped" {{ steps: {visit("no")} }} }} }} }}""",
    )
    write_plan(
        weft,
        f"""reuses: "Other/T"  with: "button = Enter"  renames: "people = staff"  omits: "dropped"
        cases: Case "replaced" {{ steps: {visit("new")} }}, Case "again" {{ reuses: "Other/T/kept"  with: "user = x" }}""",
        beside='imports: "shared/other.hutn"  Data "staff" { records: Record { values: "user = ann" } }',
        project='with: "site = ours"',
    )
    assert {test["scenario"]: opened(test) for test in expand(weft)} == {
        "S/kept/all": ["ours/login/Enter/ann"],
        "S/replaced": ["new"],
        "S/again/all": ["ours/login/Enter/x"],
    }


def test_groups_conditions_and_loops(weft):
    write_plan(
        weft,
        f"""cases: Case "c" {{ configure: "n = 0, 2, 10"  steps:
          Do "pair" {{ with: "first = ${{n}}" }}, Do "pair" {{ with: "first = a", "second = b", "deep = c" }},
          If {{ condition: "${{n}} > 1 and ${{n}} < 9.5 or ${{n}} = 'x or y'"
                steps: Repeat {{ times: "${{n}}"  steps: {visit("yes")} }}  otherwise: {visit("no")} }},
          ForEach {{ data: "d"  where: "${{v}} != 2"  steps: {visit("${v}${d.v}")} }} }}""",
        beside=f"""Pool "p" {{ elements: Group "pair" {{ inputs: "first", "second = <${{first}}>"
                                                        steps: {visit("${first} ${second} ${deep}")} }} }}
        Data "d" {{ records: Record {{ values: "v = 1" }}, Record {{ values: "v = 2" }}, Record {{ values: "v = 3" }} }}""",
        project='with: "deep = z"',
    )
    tests = expand(weft)
    assert [opened(test) for test in tests] == [
        [f"{n} <{n}> z", "a b c", answer, "11", "33"] for n, answer in [(0, "no"), (2, "yes"), (10, "no")]
    ]
    assert "repeat 2 times" in tests[1]["inputs"]


def test_filters_and_dollar_signs(weft):
    step = visit("$${q} ${q|url} ${q|json} ${$}{q}")
    write_plan(weft, f'cases: Case "c" {{ steps: {step} }}', project=r'with: "q = é \"&"')
    assert opened(expand(weft)[0]) == ['$é "& %C3%A9%20%22%26 é \\"& ${q}']


@pytest.mark.parametrize(
    "content",
    [
        b"user,balance\nann,-5\nbob,7\ncy,-1200.50\n",
        b'\xef\xbb\xbfOur users;;\r\nSaved:;today;\r\n\r\nUSER ;Balance;Note\r\nann;-5;\r\n;;\r\nbob;7;"a;b"\r\ncy;-1200.50;\r\n',
        b"\tuser\tbalance\n\tann\t-5\n\tuser\tbalance\n\tbob\t7\n\tcy\t-1200.50",
    ],
)
def test_csv_as_people_save_it(weft, content):
    weft.write("d.csv", content)
    scenario = 'scenarios: Scenario "s" { data: "d"  where: "${balance} < 0" }'
    write_plan(weft, f'cases: Case "c" {{ {SHOW} {scenario} }}', beside='Data "d" { file: "d.csv" }')
    assert [(test["name"], *opened(test)) for test in expand(weft)] == [("ann", "ann/-5"), ("cy", "cy/-1200.50")]


def test_numbers_and_dates_are_compared_as_people_write_them(weft):
    rows = [
        "a;1.200,50;5.3.2024",
        "b;1,200.50;2024/03/05 10:00",
        "c;(3);2024-03-05",
        "d;12,5;2024-3-5",
        "e;99;2024-1-9",
    ]
    weft.write("d.csv", "\n".join(["user;balance;day", *rows]))
    scenario = 'scenarios: Scenario "s" { data: "d"  where: "${balance} > 12.25", "${day} >= 2024-01-10" }'
    write_plan(weft, f'cases: Case "c" {{ {SHOW} {scenario} }}', beside='Data "d" { file: "d.csv" }')
    assert [test["name"] for test in expand(weft)] == ["a", "b", "d"]


def test_conditions_with_parentheses_negation_and_times(weft):
    rows = ["a;1;2024-03-05 9:30", "b (old);2;2024-03-05 00:00:00", "c;3;5.3.2024 1:15 PM"]
    weft.write("d.csv", "\n".join(["user;balance;day", *rows]))
    kept = {
        "(${user} = a or ${user} = c) and ${balance} > 1": "c",
        "not ${user} = a AND NOT (${balance} = 2 or ${balance} = 4)": "c",
        '${user} = "a" or (${user} = b (old))': "ab",
        "${user} not contains old": "ac",
        "${day} <= 2024-03-05": "b",
        "${day} > 2024-03-05 10:00": "c",
    }
    scenarios = "".join(
        f'scenarios: Scenario "{n}" {{ data: "d"  where: {quoted(text)} }}' for n, text in enumerate(kept)
    )
    write_plan(weft, f'cases: Case "c" {{ {SHOW} {scenarios} }}', beside='Data "d" { file: "d.csv" }')
    expected = [(f"S/c/{n}", user) for n, users in enumerate(kept.values()) for user in users]
    assert [(test["scenario"], test["name"][0]) for test in expand(weft)] == expected


@pytest.mark.parametrize("choice", ['sheet: "test data"', ""])
def test_a_sheet_of_a_workbook(weft, choice):
    book = openpyxl.Workbook()
    book.active.append(["nothing here"])
    sheet = book.create_sheet("Test data")
    for row in [["Accounts"], [], [None, "User", "Balance"], [None, "Zoë\nM", 12.5, "a remark"], [None, "bob", 7]]:
        sheet.append(row)
    book.save(weft.folder / "d.xlsx")
    case = f'cases: Case "c" {{ {SHOW} scenarios: Scenario "s" {{ data: "d" }} }}'
    write_plan(weft, case, beside=f'Data "d" {{ file: "d.xlsx"  {choice} }}')
    assert [opened(test) for test in expand(weft)] == [["Zoë\nM/12.5"], ["bob/7"]]


def test_ids_survive_other_changes_to_the_plan(weft):
    case = f'cases: Case "c" {{ {SHOW} scenarios: Scenario "s" {{ data: "d" }} }}'
    write_plan(weft, case, beside='Data "d" { file: "d.csv" }')
    weft.write("d.csv", "user,balance\nann,1\nbob,2\n")
    before = {test["name"]: test["id"] for test in expand(weft)}
    weft.write("d.csv", "user,balance\ncy,0\nbob,3\nann,1\nann,2\n")
    write_plan(weft, f'cases: Case "new" {{ steps: {visit("x")} }}' + case, beside='Data "d" { file: "d.csv" }')
    after = {test["name"]: test["id"] for test in expand(weft)}
    assert before.items() < after.items() and len(set(after.values())) == 5


def test_secrets_are_masked_wherever_they_go(weft):
    write_plan(
        weft,
        f"""cases: Case "c" {{ parameters: secret Parameter "code" {{ values: "hush1", "hush2" }}
          with: "link = /?${{code}}", "guess = hush3"
          steps: {visit("${link} ${card} ${Pass word}")}, Do "in" {{ with: "token = ${{guess}}" }}
          scenarios: Scenario "s" {{ data: "d" }} }}""",
        beside=f"""Data "d" {{ secrets: "card"  records: Record {{ values: "card = hush4", "password = hush5" }} }}
        Pool "p" {{ elements: Group "in" {{ inputs: "token"  steps: {visit("${token}")} }} }}""",
    )
    tests = expand(weft)
    assert [opened(test) for test in tests] == [["/?*** *** ***", "***"]] * 2
    assert "hush" not in str(tests)


@pytest.mark.parametrize("seed", range(4))
def test_combinations_pairs_and_shards(weft, seed):
    chance = random.Random(seed)
    domains = {f"p{n}": [f"v{v}" for v in range(chance.randint(2, 4))] for n in range(chance.randint(4, 5))}
    configure = ", ".join(f'"{name} = {", ".join(values)}"' for name, values in domains.items())
    write_plan(weft, f'cases: Case "c" {{ configure: {configure}  steps: {visit("x")} }}')
    everything = expand(weft)
    assert [tuple(test["values"].values()) for test in everything] == list(itertools.product(*domains.values()))

    few = expand(weft, "--pairwise")
    assert len(few) <= 20 and len(few) < len(everything) and all(test in everything for test in few)
    for a, b in itertools.combinations(domains, 2):
        assert {(t["values"][a], t["values"][b]) for t in few} == set(itertools.product(domains[a], domains[b]))

    shards = [[test["id"] for test in expand(weft, "--shard", f"{k}/3")] for k in (1, 2, 3)]
    assert sorted(sum(shards, [])) == sorted(test["id"] for test in everything)
    assert max(map(len, shards)) - min(map(len, shards)) <= 1


def test_filters(weft):
    def suites(*options):
        return {test["scenario"].split("/")[1] for test in expand(weft, *options, plan=PIGGYBANK / "plan.hutn")}

    assert suites("--tag", "smoke") == {"Password", "Logout"}
    assert suites("--suite", "Account", "--skip-tag", "smoke") == {"Balance", "Transfer"}
    assert suites("--requirement", "R2", "--requirement", "R4") == {"Balance", "Logout"}
    assert suites("--suite", "Account/Transfer/moves money") == {"Transfer"}
    refusal = weft("plan", "expand", PIGGYBANK / "plan.hutn", "--tag", "smoek", status=2).stderr
    assert "no test has the tag 'smoek'; did you mean 'smoke'?" in refusal


def test_too_many_tests_are_refused_with_their_count(weft):
    configure = ", ".join(f'"p{n} = 0, 1, 2, 3, 4, 5, 6, 7, 8, 9"' for n in range(12))
    write_plan(weft, f'cases: Case "c" {{ configure: {configure}  steps: {visit("x")} }}')
    weft("plan", "check", "plan.hutn")
    refusal = weft("plan", "expand", "plan.hutn", status=2)
    assert "plan.hutn:3:1: error: the plan has 1,000,000,000,000 tests, and the limit is 1,000,000" in refusal.stderr
    assert refusal.stdout == ""
    assert 100 <= len(weft("plan", "expand", "plan.hutn", "--pairwise").stdout.splitlines()) < 200


@pytest.mark.parametrize(
    "command, bindings, expected",
    [
        (
            ["tests", "d.puml"],
            f"""Given "${{g}}" {{ steps: {visit("given ${g}")} }}, When "pay ${{n}}" {{ steps: {visit("${n}")} }},
            Then "paid" {{ steps: {visit("ok")} }}""",
            [["given rich", "50", "ok", "end"], ["given poor", "5", "end"]],
        ),
        (
            ["paths", "g.dot", "--cover", "edge"],
            f'When "${{a}}" {{ steps: {visit("${a}")} }}, Then "${{s}}" {{ steps: {visit("at ${s}")} }}',
            [["push", "at b", "pull", "at a", "end"]],
        ),
        (
            ["combine", "m.pict"],
            f'When "${{p}} = ${{v}}" {{ steps: {visit("${p}:${v}")} }}, Then "accepted" {{}}',
            [["A:1", "B:x", "end"], ["A:2", "B:x", "end"]],
        ),
    ],
    ids=["tests", "paths", "combine"],
)
def test_derived_suites_become_cases(weft, command, bindings, expected):
    diagram = "alt rich\nA -> B : pay 50\nnote right : expect: paid\nelse poor\nA -> B : pay 5\nend"
    weft.write("d.puml", f"@startuml\n{diagram}\n@enduml\n")
    weft.write("g.dot", "digraph { a [start=true]; a -> b [label=push]; b -> a [label=pull] }")
    weft.write("m.pict", "A: 1, 2\nB: x\n")
    for source in ["suite.jsonl", "suite.xmi"]:
        weft(*command, "-o", source)
        write_plan(weft, f'from: "{source}"  bindings: {bindings}  afterwards: {visit("end")}')
        assert sorted(opened(test) for test in expand(weft)) == sorted(expected)


@pytest.mark.parametrize(
    "body", ["A -> A : think\nA ->] : act", "start\n:think;\n:act;", "|Clerk|\nstart\n:think;\n:act;"]
)
def test_results_that_only_repeat_a_step_need_no_binding(weft, body):
    weft.write("d.puml", f"@startuml\n{body}\n@enduml\n")
    write_plan(weft, f'from: "d.puml"  bindings: When "${{a}}" {{ steps: {visit("${a}")} }}')
    assert [opened(test) for test in expand(weft)] == [["think", "act"]]


def test_a_plan_means_the_same_in_xmi(weft):
    write_plan(weft, f'cases: Case "c" {{ configure: "a = 1, 2"  steps: {visit("${a}")} }}')
    weft("convert", "plan.hutn", "-o", "plan.xmi")
    assert expand(weft, plan="plan.xmi") == expand(weft)


def test_a_path_with_a_slash_before_it_starts_at_the_project(weft):
    case = f'cases: Case "c" {{ steps: {visit("x")} }}'
    write_plan(weft, f'suites: Suite "S" {{ {case} }}, Suite "T" {{ suites: Suite "/api" {{ {case} }} }}  {case}')
    for wanted, paths in [("S/c", ["S/c", "S/S/c"]), ("/S/c", ["S/c"]), ("/api", ["S/T//api/c"])]:
        assert weft("plan", "expand", "plan.hutn", "--suite", wanted).stdout.split()[1::2] == paths
    assert "no test is under '/T'" in weft("plan", "expand", "plan.hutn", "--suite", "/T", status=2).stderr


def test_values_may_be_called_as_the_methods_of_lists_are(weft):
    data = 'Data "a" { key: "count" records: Record { values: "x = 1" } }'
    data += 'Data "b" { records: Record { values: "size = 1" } }'
    case = 'steps: Do "reload" { with: "count = 3" } scenarios: Scenario "s" { data: "a", "b" where: "${size} = 2" }'
    weft.write("plan.hutn", f'Plan {{ {data} Project "P" {{ suites: Suite "S" {{ cases: Case "c" {{ {case} }} }} }} }}')
    assert sorted(re.findall(r"error: (.*) \[", weft("plan", "check", "plan.hutn", status=1).stdout)) == [
        "'a' has no field 'count'",
        "'b' has no record for 's'",
        "'reload' has no input 'count'",
    ]


def test_a_target_that_says_twice_how_it_is_found_is_remarked(weft):
    steps = 'Do "click" { with: "target = label=label=${a}" }, Do "click" { with: "target = text=a=b" }'
    write_plan(weft, f'cases: Case "c" {{ configure: "a = 1, 2"  steps: {steps} }}')
    (finding,) = weft("plan", "check", "plan.hutn").stdout.splitlines()
    assert "warning: the target starts with label=label=" in finding
