"""The plan editor in Chromium, by mouse and keyboard."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
from selenium.webdriver import ActionChains, Keys
from support.explorer import until

pytestmark = pytest.mark.unsanitized

EXAMPLE = Path(__file__).parents[3] / "examples/piggybank"
MARKUP = "<img src=x onerror=\"document.title='run'\">"
FIND = """
const [selector, text] = arguments;
const found = [...document.querySelectorAll(selector)].find((element) => element.innerText.includes(text));
found?.scrollIntoView({block: "nearest"});
const box = found?.getBoundingClientRect();
return box && [Math.round(box.x + box.width / 2), Math.round(box.y + box.height / 2)];
"""
PLAN = """\
Plan {
  Data "people" { records: Record { values: "user = ann" }, Record { values: "user = bob" } }
  Data "pages" { file: "pages.csv" }
  Project "P" {
    timeout: 5
    suites: Suite "Admin" {
      configure: "Language = en, de" // as sold
      cases: Case "greet" {
        steps:
          Do "click" { with: "target = button=Go" },
          If { condition: "${user} = ann"  steps: Do "reload"; }
        scenarios: Scenario "everyone" { data: "people" }
      }
    }
    suites: Suite "Guest" {
      suites: Suite "Admin" {
        cases: Case "browse" { steps: Do "open";  scenarios: Scenario "all" { data: "pages" } }
      }
    }
  }
}
"""
NAME = 'Ann O\'Connor and "sons"'


def point(page, text, selector=".plan-row .plan-name"):
    return until(lambda: page.driver.execute_script(FIND, selector, text), f"{text!r} in {selector}")


def click(page, *where):
    page.mouse(point(page, *where), "down", "up")


def name(page, text):
    until(lambda: page.all(".renamer:focus"), "the field for the name")
    page.type(text, Keys.ENTER)


def add_step(page, element, first_input):
    page.type("a", element, Keys.ENTER, first_input, Keys.ENTER)


@pytest.fixture
def page(weft, explore):
    weft.write("plan.hutn", PLAN)
    weft.write("pages.csv", "url\n/old\n")
    page = explore("plan.hutn")
    page.wait_for("5 tests", ".summary")
    return page


def enter(page, label, text):
    page.fill(label, text)
    page.type(Keys.ENTER)


def refused(page, label, text, message):
    old = page.control(label).get_property("value")
    enter(page, label, text)
    page.wait_for(message, ".field small")
    assert page.control(label).get_property("value") == old


def test_a_plan_is_made_from_nothing_and_passes_the_check(weft, explore):
    page = explore("shop.hutn", "--view", "plan")
    page.click("Add data")
    name(page, "people")
    for number, user in enumerate(["ann", MARKUP], 1):
        page.click("Add record")
        enter(page, "Field 1", "user")
        enter(page, f"user of record {number}", user)

    click(page, "shop")
    page.click("Context")
    page.click("Add parameter")
    name(page, "Language")
    for language in ("en", "de"):
        page.click("Add value to Language")
        name(page, language)
    add_step(page, "open", "http://shop.test/${Language}")

    page.type("s")
    name(page, MARKUP)
    page.type("c")
    name(page, "greets")
    click(page, "greets")
    add_step(page, "text is", "h1")
    enter(page, "text", "Hello, ${user}")
    page.wait_for("${user} has no value", ".plan-finding")
    page.drag(point(page, "reload", ".plan-offers .plan-name"), point(page, "", ".plan-lane .plan-gap"))
    page.click("+ Scenario")
    name(page, "everyone")
    page.click("Add data pool")
    page.click("people")
    page.wait_for("The check finds nothing wrong")
    page.wait_for("4 tests", ".summary")

    page.save()
    assert weft(*shlex.split(page.command())[1:]).stderr == "shop.hutn: no errors\n"
    page.click("Tests")
    page.wait_for("Hello, ann", ".plan-script")
    page.type(Keys.ARROW_RIGHT)
    page.wait_for(f"Hello, {MARKUP}", ".plan-script")
    assert page.texts(".plan-script td:nth-child(2)") == ['open "http://shop.test/en"', "reload the page"]
    assert page.texts(".plan-detail code")[0] == weft(*shlex.split(page.command())[1:]).stdout.splitlines()[1][:14]
    assert MARKUP in page.texts(".plan-row .plan-name") and not page.all("img")


def test_a_plan_of_several_files_is_edited_and_shows_its_verdicts(weft, explore):
    shutil.copytree(EXAMPLE, weft.folder, dirs_exist_ok=True)
    before = {file: weft.read(file) for file in ("plan.hutn", "access.hutn", "pools.hutn")}
    (failed,) = re.findall(r"T-\w+", weft("plan", "expand", "plan.hutn", "--suite", "overdrawn").stdout)
    weft.write(
        "run.xml", f'<testsuite><testcase name="{failed}"><failure message="&lt;img&gt;"/></testcase></testsuite>'
    )
    weft("plan", "results", "plan.hutn", "run.xml", status=1)
    page = explore("plan.hutn")
    page.wait_for("overdrawn", ".plan-row:has(.plan-verdict.error)")
    failing = page.texts(".plan-row:has(.plan-verdict.error) .plan-name")
    assert failing == ["PiggyBank", "Account", "Balance", "shows the balance", "overdrawn"]

    # Renaming a reused case changes its own file, and the path to it in this one.
    click(page, "right password")
    enter(page, "Name", "good password")
    page.drag(point(page, "ends the session"), point(page, "Balance"))
    click(page, "Logout")
    page.type(Keys.DELETE)
    click(page, "too much")
    ActionChains(page.driver).key_down(Keys.ALT).send_keys(Keys.ARROW_UP).key_up(Keys.ALT).perform()
    click(page, "customers")
    page.type(Keys.DELETE)
    click(page, "there is no data pool 'customers'", ".plan-finding")
    page.wait_for("there is no data pool", ".plan-inspector")
    page.ctrl("z")
    page.ctrl("z")
    page.ctrl("y")
    page.wait_for("The check finds nothing wrong", ".plan-findings[aria-busy=false]")
    page.drag(point(page, "Login"), point(page, "By diagram"))
    page.settle()  # The server's answer moves the rows.
    page.wait_for("The check finds nothing wrong", ".plan-findings[aria-busy=false]")
    # A key in the frame of a click is not lost.
    page.driver.execute_script(
        """[...document.querySelectorAll(".plan-row")].find((row) => row.innerText.trim() === "bank").click();
        queueMicrotask(() => dispatchEvent(new KeyboardEvent("keydown", {key: "ArrowRight"})));"""
    )
    page.wait_for("log out", ".plan-row .plan-name")
    click(page, "bank")
    page.type(Keys.ARROW_DOWN, Keys.ARROW_DOWN, Keys.F2)
    name(page, "pay")
    page.type(Keys.ARROW_DOWN)
    page.wait_for("log out", ".plan-heading nav")
    page.save()

    assert 'startsFrom: "By diagram/Login/Password/good password"' in weft.read("plan.hutn")
    assert weft("plan", "check", "plan.hutn").stderr == "plan.hutn: no errors\n"
    paths = re.findall(r"  ([^[\n]*?)(?: \[|\n)", weft("plan", "expand", "plan.hutn", "--suite", "Account").stdout)
    assert paths[3:5] == ["Account/Balance/ends the session", "Account/Transfer/moves money/too much"]
    assert weft.read("access.hutn") == before["access.hutn"].replace("right password", "good password")
    assert weft.read("pools.hutn") == before["pools.hutn"].replace('Group "transfer"', 'Group "pay"')
    assert set(re.findall("// .*", weft.read("plan.hutn"))) == set(re.findall("// .*", before["plan.hutn"]))

    page.click("Results")
    page.click("Account › Balance › shows the balance › overdrawn")
    page.wait_for("<img>", ".plan-detail .notice")
    page.click("Generate")
    page.choose("Engine", "Gherkin")
    page.wait_for("Feature:", ".plan-detail")
    page.click("Download")
    shutil.unpack_archive(page.download("plan-gherkin.zip"), weft.folder / "unpacked")
    weft(*shlex.split(page.command())[1:])
    (feature,) = weft.folder.glob("plan-gherkin/**/*.feature")
    assert weft.read(Path("unpacked") / feature.relative_to(weft.folder)) == feature.read_text()


def test_what_is_typed_is_saved_and_what_is_refused_is_not(weft, page):
    refused(page, "Seconds that a step may wait", "2,5", "with no comma")
    enter(page, "Seconds that a step may wait", "2.5")
    click(page, "Guest")
    refused(page, "Name", "Admin", "taken")
    refused(page, "Name", "", "needed")

    click(page, "people")
    enter(page, "user of record 2", NAME)
    click(page, "greet")
    click(page, "Go", ".plan-step")
    enter(page, "target", "label=User")
    add_step(page, "hover", "label=Help")
    click(page, "If", ".plan-block > header b")
    enter(page, "Compared with", NAME)
    page.click("A validation")
    enter(page, "target", "h1")
    page.click("A value")
    assert page.control("Compared with").get_property("value") == NAME
    page.click("A validation")
    assert page.control("target").get_property("value") == "h1"
    page.click("A value")

    click(page, "Admin")
    page.click("Context")
    click(page, "de", ".plan-setting.Option")
    page.fill("Name", "de, at")
    page.save()
    expected = PLAN
    for old, new in [
        ("timeout: 5", "timeout: 2.5"),
        ("bob", NAME.replace('"', '\\"')),
        ('button=Go" },', 'label=User" },\n          Do "hover" { with: "target = label=Help" },'),
        ("} = ann", "} = 'Ann O''Connor and \\\"sons\\\"'"),
        ("en, de", "en, 'de, at'"),
    ]:
        expected = expected.replace(old, new)
    assert weft.read("plan.hutn") == expected
    tests = weft("plan", "expand", "plan.hutn", "--suite", "greet", "--format", "jsonl").stdout.splitlines()
    assert [("reload" in test, "Connor" in test) for test in tests] == [(False, False), (True, True)] * 2


def test_the_tests_follow_the_open_part_the_edits_and_the_files(weft, page):
    def show_tests(summary):
        click(page, "Admin")
        page.click("Tests")
        page.wait_for(summary, ".plan-bar")

    def come_back():
        page.driver.execute_script("dispatchEvent(new Event('focus'))")

    show_tests("4 tests")
    assert len(weft(*shlex.split(page.command())[1:]).stdout.splitlines()) == 4

    page.click("Context")
    click(page, "de", ".plan-setting.Option")
    enter(page, "Name", "fr")
    click(page, "greet")
    page.click("Case")
    enter(page, "Name", "welcome")
    click(page, "people")
    page.click("Delete record 1")
    page.settle()
    enter(page, "user of record 1", "bea")
    enter(page, "Field 1", "who")
    page.click("Add record")
    page.type("cy", Keys.ENTER)
    show_tests("2 kept, 2 new, 2 dropped")
    assert page.texts("[aria-label=Tests] .hint")[:2] == ["Language=en, bea", "Language=en, cy"]
    assert page.texts("[aria-label=Tests] .badge") == ["kept", "new"] * 2 + ["dropped"] * 2

    weft.write("plan.results/0001-junit-00000000.xmi", "<?xml")
    come_back()
    page.wait_for("0001-junit-00000000.xmi", ".notice")
    until(lambda: len(page.all("[aria-label=Tests] .plan-verdict[title=unknown]")) == 4, "the unknown verdicts")

    click(page, "Guest")
    page.click("Generate")
    page.wait_for("/old", ".plan-detail")
    weft.write("pages.csv", "url\n/new\n")
    come_back()
    page.wait_for("/new", ".plan-detail")
