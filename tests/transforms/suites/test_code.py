"""Generated JUnit, pytest and behave suites, run by their own runners."""

import shutil

import pytest
from support import ROOT
from support.suites import AWKWARD, awkward_suites, fill_region, run_tests

EXAMPLE = ROOT / "examples/suites"
ADAPTERS = {"junit": "Adapter.java", "pytest": "adapter.py", "gherkin": "steps/adapter.py"}
each_language = pytest.mark.parametrize("language", ADAPTERS)


def step(text, **fields):
    return {"input": text, "output": text, **fields}


def suite_of(*steps, name="Suite"):
    return [{"name": name, "tests": [{"id": "T1", "steps": list(steps)}]}]


@each_language
@pytest.mark.unsanitized
def test_the_example_passes_and_catches_a_planted_fault(weft, language):
    adapter = weft.folder / "out" / ADAPTERS[language]
    adapter.parent.mkdir(parents=True)
    shutil.copy(EXAMPLE / adapter.name, adapter)
    program = adapter.with_name("CashMachine.java" if language == "junit" else "cash_machine.py")
    shutil.copy(EXAMPLE / program.name, program)
    weft("tests", EXAMPLE / "withdrawal.puml", "--format", language, "-o", "out")
    assert adapter.read_text() == (EXAMPLE / adapter.name).read_text()
    count = len(weft("tests", EXAMPLE / "withdrawal.puml", "--format", "jsonl").stdout.splitlines())
    assert count >= 3 and run_tests(language, weft.folder / "out")[0] == (count, 0, 0)

    program.write_text(program.read_text().replace("amount >", "amount < 0 * "))
    (passed, failed, _), report = run_tests(language, weft.folder / "out")
    assert passed > 0 and failed > 0
    assert "pays 50" in report and ("withdrawal.puml:15" in report or language == "gherkin")


@each_language
@pytest.mark.unsanitized
def test_text_variants_and_long_tests_reach_the_adapter_unchanged(weft, write_suites, language):
    variants = {"Card": [step("pay")], "Free": [], "Cash": [step("count")]}
    point = {"columns": [{"name": name, "condition": name, "items": items} for name, items in variants.items()]}
    suites = awkward_suites() + suite_of(name="Line")
    suites[-1]["tests"][0]["course"] = [step("choose"), point]
    suites += suite_of(*(step(f"[{text}] go", guard=text, action="go", output="go") for text in AWKWARD))
    suites[-1]["tests"] += [{"id": "T2", "steps": [step("again")] * (7000 if language == "junit" else 2)}]
    write_suites(suites, "out", format=language, package="org.example")
    adapter = weft.folder / "out" / ADAPTERS[language]
    if language == "junit":
        log = (
            'try (var log = new java.io.FileOutputStream("log", true)) {{ log.write(({} + "\\0").getBytes("UTF-8")); }}'
        )
        fill_region(adapter, "has", 'return !feature.equals("Cash");')
    else:
        log = 'with open("log", "ab") as log: log.write({}.encode() + b"\\0")'
        fill_region(adapter, "has", 'return feature != "Cash"')
    fill_region(adapter, "perform", log.format("action") + "\nreturn action;")
    fill_region(adapter, "given", log.format("guard"))
    counts, report = run_tests(language, weft.folder / "out")
    assert counts == (len(AWKWARD) + 4, 0, 1), report
    heard = (weft.folder / "out/log").read_bytes().decode().split("\0")
    assert [heard.count(text) for text in AWKWARD] == [2] * len(AWKWARD)
    assert [heard.count(text) for text in ("choose", "pay", "count")] == [2, 1, 0]
    assert heard.count("again") == len(suites[-1]["tests"][1]["steps"])


@pytest.mark.unsanitized
def test_an_adapter_that_is_not_filled_in_fails(weft, write_suites):
    write_suites(suite_of(step("open")), "out/test_all.py")
    counts, report = run_tests("pytest", weft.folder / "out")
    assert counts == (0, 1, 0) and "adapter.py cannot yet perform open" in report


@pytest.mark.unsanitized
def test_a_bit_that_does_not_matter_matches_either_value(weft):
    weft.write("bits.kiss2", ".i 1\n.o 2\n.r a\n- a a 1-\n")
    weft("tests", "bits.kiss2", "--format", "pytest", "-o", "out")
    for observed, fails in [("10", False), ("00", True)]:
        fill_region(weft.folder / "out/adapter.py", "perform", f'return "{observed}"')
        passed, failed, _ = run_tests("pytest", weft.folder / "out")[0]
        assert (passed > 0, failed > 0) == (not fails, fails)


@each_language
def test_generating_again_keeps_the_adapter_and_drops_old_tests(weft, write_suites, language):
    write_suites(suite_of(step("open"), step("shut"), name="Door"), "out", format=language)
    adapter = weft.folder / "out" / ADAPTERS[language]
    fill_region(adapter, r"open-\w+", "mine_for_open")
    fill_region(adapter, r"shut-\w+", "mine_for_shut")
    write_suites(suite_of(step("Open!"), step("open"), name="Gate"), "out", format=language)
    assert "mine_for_open" in adapter.read_text() and "mine_for_shut" in weft.read(f"{adapter}.lost")
    assert [path.name for path in (weft.folder / "out").glob("*[dD]oor*")] == []
    assert len(list((weft.folder / "out").glob("*[gG]ate*"))) == 1


def test_a_file_of_the_user_is_not_taken_for_the_adapter(weft, write_suites):
    weft.write("driver.py", "mine")
    assert "driver.py: error: " in write_suites(suite_of(step("open")), "test_all.py", status=2).stderr
    assert weft.read("driver.py") == "mine" and not (weft.folder / "test_all.py").exists()


def test_junit_code_is_not_taken_for_a_junit_report(weft, write_suites):
    assert "writes source code" in write_suites(suite_of(step("open")), "report.xml", format="junit", status=2).stderr


def test_a_bad_package_is_refused(weft, write_suites):
    result = write_suites(suite_of(step("open")), "out", format="junit", package="a;b", status=2)
    assert "'a;b' is not the name of a Java package" in result.stderr and not (weft.folder / "out").exists()


def test_identifiers_keep_accented_letters_as_plain_ones(weft):
    weft.write("d.puml", "@startuml\ntitle Übergröße\nA -> B : validação do cartão\n@enduml\n")
    weft("tests", "d.puml", "--format", "pytest", "-o", "out")
    assert "def do_validacao_do_cartao(" in weft.read("out/adapter.py") and weft.read("out/test_ubergrosse.py")


@each_language
@pytest.mark.unsanitized
def test_a_runner_takes_a_products_steps_and_checks_the_closing_step(weft, language):
    diagram = """
        @startuml
        U -> S : go
        alt <<alternative_XOR>> Ca"rd
          S -> B : charge
        else <<alternative_XOR>> Cash
          S -> T : open
        end
        S -> M : mail <<optional>> Mail
        S -> L : log <<optional>> Log
        opt <<optional>> Log
          opt late
            S -> U : remind
          end
        end
        @enduml
        """
    weft("tests", weft.write("d.puml", diagram), "--format", language, "-o", "out")
    adapter, is_java = weft.folder / "out" / ADAPTERS[language], language == "junit"
    has = 'return feature.equals("Cash") || feature.equals("Log");' if is_java else 'return feature in ("Cash", "Log")'
    fill_region(adapter, "has", has)
    fill_region(adapter, "perform", "return action;")
    for action in ("go", "open", "log", "remind"):
        fill_region(adapter, rf"{action}-\w+", "return CHECKED;")
    for observed, failed in [("", 0), ("remind", 1)]:
        fill_region(adapter, r"end-\w+", f'return "{observed}";')
        counts, report = run_tests(language, weft.folder / "out")
        assert counts == (2 - failed, failed, 2), report
