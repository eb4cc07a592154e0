"""A diagram's chain: the trace between its pictures and tests, and choosing a diagram and a product."""

import base64
import json
import shlex
import shutil
import signal
from xml.etree import ElementTree

import pytest
from selenium.webdriver import Keys
from support import ROOT
from support.explorer import Server, until

pytestmark = pytest.mark.unsanitized

MARKUP = "<img src=x onerror=alert(1)> & </text>"
TWO = f"""
    sequenceDiagram
    title Pay
    A->>B: {MARKUP.replace("<", "#lt;").replace(">", "#gt;")}
"""


def idle(page):
    page.settle()
    until(lambda: page.all(".chain[data-pending=false]"), "the chain")


def suite_of(weft, *words):
    return [json.loads(line) for line in weft(*words, "--format", "jsonl").stdout.splitlines()]


def marked(page, stage, mark="current"):
    script = "return [...document.querySelectorAll(arguments[0])].map((g) => [...g.querySelectorAll('text')]"
    script += ".map((text) => text.textContent.trim()).join(' '))"
    return page.driver.execute_script(script, f".stage[aria-label='{stage}'] g.{mark}")


def click_text(page, stage, text):
    texts = page.all(f".stage[aria-label='{stage}'] text")
    next(element for element in texts if text in element.get_attribute("textContent")).click()
    page.settle()


def test_a_product_is_chosen_and_traced(weft, explore):
    shutil.copy(ROOT / "examples/checkout/checkout.puml", weft.folder)
    page = explore("checkout.puml")
    idle(page)
    figures = page.texts(".remark")
    page.server.process.send_signal(signal.SIGSTOP)
    try:
        page.click("Receipt")
        page.wait_for("Out of date", ".test-list .badge")
        assert figures and not page.all(".remark") and not page.control("Export").is_enabled()
        assert "3 tests" not in page.texts("footer")[-1]
    finally:
        page.server.process.send_signal(signal.SIGCONT)
    page.wait_for("needs at least one of Card, Wallet", ".notice.error")
    assert page.command() == "weft tests checkout.puml"
    page.control("Wallet").send_keys(Keys.SPACE)
    page.wait_for("Wallet, Receipt", ".test-list .badge.good")
    assert page.command() == "weft tests checkout.puml --product Receipt,Wallet" and not page.all(".notice.error")
    tests = suite_of(weft, *shlex.split(page.command())[1:])
    assert page.texts(".test code") == [test["id"] for test in tests]
    assert page.texts(".step-list td:nth-child(2)") == tests[0]["inputs"]
    assert marked(page, "Sequence", "absent") == ["charge(card, total)", "authorisation"]

    click_text(page, "Activity", "redeem(code)")
    assert marked(page, "Sequence") == ["redeem(code)"]
    assert any("redeem(code) / the total is reduced" in text for text in marked(page, "Mealy machine"))
    covering = [test["id"] for test in tests if any("redeem" in step for step in test["inputs"])]
    assert page.texts(".test:not(.aside) code") == covering
    assert "redeem(code)" in page.texts("tr.hit")[0]
    click_text(page, "Mealy machine", "basket to correct /")
    assert marked(page, "Activity") == ["(Customer) basket to correct"]
    page.type(Keys.RIGHT, Keys.RIGHT, Keys.RIGHT)
    page.wait_for("Step 3 of 4")
    assert marked(page, "Sequence") == ["missing items"]

    page.click("Export")
    page.click("CSV")
    expected = weft("tests", "checkout.puml", "--product", "Wallet,Receipt", "--format", "csv").stdout
    assert page.download("checkout-Receipt+Wallet-tests.csv").read_text() == expected
    weft.write("checkout.puml", weft.read("checkout.puml") + "\n")
    page.reload()
    page.wait_for("Wallet, Receipt", ".test-list .badge.good")


def test_diagrams_are_chosen_and_their_text_stays_text(weft, explore):
    second = "stateDiagram-v2\n[*] --> Shut\nShut --> Open: push\nOpen --> Shut: pull"
    weft.write("design.md", f"# Pay\n```mermaid{TWO.replace('    ', '')}```\n# Door\n```mermaid\n{second}\n```\n")
    page = explore("design.md")
    idle(page)
    assert page.texts(".step-list td:nth-child(2)") == [MARKUP] and not page.all("img")
    for stage in ("Sequence", "Activity", "Mealy machine"):
        assert any("<img src=x" in text for text in marked(page, stage, "taken")), stage
    page.control("Diagram, of 2").send_keys(Keys.DOWN)
    page.wait_for("State diagram", ".stage h2")
    assert page.texts(".test code") == [test["id"] for test in suite_of(weft, *shlex.split(page.command())[1:])]
    click_text(page, "State diagram", "pull")
    assert any(text.startswith("pull /") for text in marked(page, "Mealy machine"))


def test_a_diagram_without_tests_is_drawn_with_the_reason(weft, serve):
    weft.write("idle.puml", "@startuml\nparticipant A\nparticipant B\nA -[hidden]> B\n@enduml\n")
    server = serve("idle.puml")
    chain = server.call("chain", server.post("open")["result"])
    assert "all its messages are hidden" in chain["failure"] and chain["pictures"]["sequence"][0]["svg"]


def test_a_product_names_features_and_no_file(weft, serve):
    shutil.copy(ROOT / "examples/checkout/checkout.puml", weft.folder)
    weft.write("other.txt", "Card\n")
    weft.write("line.uvl", "features\n  Shop\n    alternative\n      Card\n      Wallet\n    optional\n      Receipt\n")
    server = serve("checkout.puml", "--features", "line.uvl")
    opened = server.post("open")["result"]
    assert len(opened["facts"]["line"]["products"]) == 4
    opened["document"]["product"] = ["Card", "Wallet"]
    assert "exactly one of Card, Wallet" in server.call("chain", opened)["invalid"]
    opened["document"]["product"] = ["Card"]
    assert b"charge(card, total)" in base64.b64decode(server.call("export", opened, name="a.md")["base64"])
    opened["document"]["product"] = ["other.txt"]
    assert "no feature 'other.txt'" in server.post("chain", **opened)["log"]


def test_each_export_has_a_name_of_its_own_and_the_tests_on_screen(weft, serve):
    diagram = "@startuml {}\nA -> B: order\n@enduml\n"
    path = weft.write("a.puml", diagram.format("In:out") + diagram.format("In?out"))
    weft.write("line.uvl", "features\n  Shop\n    optional\n      Card\n")
    server = serve("a.puml", "--features", "line.uvl")
    opened, names = server.post("open")["result"], []
    for key in ("In:out", "In?out"):
        for product in ({}, {"product": []}, {"product": ["Card"]}):
            opened["document"] = {"diagram": key, **product}
            names.append(server.call("export", opened, name="tests.csv")["name"])
    assert len(set(names)) == 6 and not set(":?") & set("".join(names))
    path.write_text(diagram.format("In?out"))
    assert "has changed since the page read it" in server.post("export", **opened, parameters={"name": "a.csv"})["log"]


def test_without_graphviz_the_tests_are_still_shown(weft):
    server = Server(weft, ROOT / "examples/checkout/checkout.puml", "--no-open", environment={"PATH": "/nowhere"})
    try:
        chain = server.call("chain", server.post("open")["result"])
    finally:
        server.stop()
    assert "Graphviz" in chain["pictures"]["machine"][0]["reason"] and chain["tests"]["total"] == 3


@pytest.mark.parametrize(
    "name", ["papyrus/dice-fork-join.uml", "papyrus/spring-ordershipping.uml", "plantuml/irs-seq-get-aas.puml"]
)
def test_each_step_of_a_real_file_is_in_every_picture(weft, serve, shared, name):
    server = serve(shared / "corpus/uml" / name)
    opened = server.post("open")["result"]
    chain = server.call("chain", opened)
    tests = suite_of(weft, "tests", opened["file"], "--diagram", opened["document"]["diagram"])
    assert [test["id"] for test in chain["tests"]["listed"]] == [test["id"] for test in tests]
    for pictures in filter(None, chain["pictures"].values()):
        keys = {element.get("id") for picture in pictures for element in ElementTree.XML(picture["svg"]).iter()}
        assert all(keys & set(step["on"]) for step in chain["tests"]["steps"])


def test_the_pictures_follow_a_test_into_another_diagram(weft, explore):
    weft.write(
        "a.puml", "@startuml Buy\nA -> B: order\nref over A, B: Pay\n@enduml\n@startuml Pay\nA -> B: coins\n@enduml\n"
    )
    page = explore("a.puml")
    idle(page)
    page.type(Keys.RIGHT, Keys.RIGHT)
    until(lambda: marked(page, "Sequence") == ["coins"] and marked(page, "Activity") == ["(B) coins"])
