"""The HTML report, in a real browser."""

import html
import json
import re
import shutil
import subprocess

import pytest
from support.suites import AWKWARD, awkward_suites

BROWSER = shutil.which("chromium")
pytestmark = [pytest.mark.unsanitized, pytest.mark.skipif(not BROWSER, reason="chromium is absent")]

DIAGRAMS = """
@startuml
title Sequence
A -> B : open </script>
alt good
  B --> A : granted
else bad
  B --> A : denied "twice"
end
@enduml
@startuml
title Activity
start
:fill in </script>;
if (valid?) then (yes)
  :accept;
else (no)
  :reject "it";
endif
stop
@enduml
@startuml
title States
[*] --> Off
Off --> On : press / light </script>
state On {
  [*] --> Dim
  Dim --> Bright : turn / "up"
}
On --> Off : press / dark
On --> Off : unplug
@enduml
"""
# Walks through every test and step by the keyboard.
WALK = """
const press = (key) => dispatchEvent(new KeyboardEvent("keydown", { key }));
const texts = (selector) => [...document.querySelectorAll(selector)].map((element) => element.textContent);
const drawn = (selector) => texts(`${selector} > text :is(tspan), ${selector} > text:not(:has(tspan))`).join(" ");
const tests = [];
for (const link of document.querySelectorAll("#index a")) {
  const steps = texts("article.shown tbody").map(() => {
    press("ArrowDown");
    return { action: texts("tbody.current td")[1], drawn: drawn("svg .current"), badge: texts(".current .badge")[0] };
  });
  const figures = texts("figure.taken figcaption");
  tests.push({ id: texts("article.shown code")[0], steps, figures, taken: drawn("svg .taken") });
  press("ArrowRight");
  dispatchEvent(new HashChangeEvent("hashchange"));
}
return tests;
"""


def in_browser(weft, name, script):
    """What the script returns when it runs after the page's own."""
    probe = f'<script type="module">document.body.textContent = JSON.stringify((() => {{ {script} }})())</script>'
    page = weft.write("probed.html", weft.read(name).replace("</body>", probe + "</body>").encode())
    offline = ["--disable-background-networking", "--disable-component-update", "--host-resolver-rules=MAP * ~NOTFOUND"]
    options = ["--headless", "--no-sandbox", "--disable-gpu", f"--user-data-dir={weft.folder}/profile", *offline]
    result = subprocess.run([BROWSER, *options, "--dump-dom", page.as_uri()], capture_output=True, encoding="utf-8")
    return json.loads(html.unescape(re.search(r"<body[^>]*>(.*)</body>", result.stdout, re.S)[1]))


def test_each_step_lights_its_own_element(weft):
    weft.write("three.puml", DIAGRAMS)
    weft("tests", "three.puml", "-o", "report.html")
    listed = [json.loads(line) for line in weft("tests", "three.puml", "--format", "jsonl").stdout.splitlines()]
    tests = in_browser(weft, "report.html", WALK)
    assert [(test["id"], len(test["steps"])) for test in tests] == [(t["id"], len(t["inputs"])) for t in listed]
    assert {name for test in tests for name in test["figures"]} == {"Sequence", "Activity", "States"}
    for test in tests:
        assert len(test["figures"]) == 1
        assert not {"granted", "denied"} <= set(test["taken"].split())
        for number, step in enumerate(test["steps"], 1):
            assert step["drawn"].split("/ ")[0].strip() in step["action"] and step["drawn"]
            assert str(number) in step["badge"].split(",") or step["badge"].endswith("…")


def test_text_stays_text_and_can_be_searched(weft, write_suites):
    write_suites(awkward_suites(), "report.html")
    script = """
    const filter = document.querySelector("input");
    filter.value = "SUM(a1";
    filter.dispatchEvent(new Event("input"));
    const texts = (selector) => [...document.querySelectorAll(selector)].map((e) => e.firstChild.textContent);
    const places = ["#count", "h1", "h2 span", "td:nth-child(2)", "td:last-child"];
    const sources = [...document.querySelectorAll("td small")].map((e) => e.title);
    return [document.title, ...places.map(texts), sources];
    """
    assert in_browser(weft, "report.html", script) == ["Tests", [f"1 of {len(AWKWARD)} tests"], *[AWKWARD] * 5]


def test_a_machine_is_drawn_unless_it_is_too_large(weft):
    for states, drawn in [(3, True), (201, False)]:
        edges = "".join(f's{n} -> s{(n + 1) % states} [label="go / {n}"];' for n in range(states))
        weft.write("ring.dot", f"digraph {{ __start0 -> s0; {edges} }}")
        warnings = weft("tests", "ring.dot", "-o", "report.html").stderr
        page = weft.read("report.html")
        keys = re.findall(r'data-on="(e\d+)"', page)
        assert len(set(keys)) == states and all((f'<g id="{key}">' in page) == drawn for key in keys)
        assert ("the limit is 200" in warnings) == ("Not drawn" in page) == (not drawn)


def test_a_large_report_fills_its_later_tests_in_when_they_are_shown(weft, write_suites):
    actions = [["first"], ["filler"] * 10_000, ["west", "east"]]
    tests = [{"id": row[0], "steps": [{"input": text, "output": "done"} for text in row]} for row in actions]
    write_suites([{"name": "large", "tests": tests}], "report.html")
    assert weft.read("report.html").count("<table data-places") == 2
    script = """
    const filter = document.querySelector("input");
    filter.value = "east";
    filter.dispatchEvent(new Event("input"));
    document.querySelector("#index a:not([hidden])").click();
    dispatchEvent(new HashChangeEvent("hashchange"));
    const rows = [...document.querySelectorAll("article.shown tbody tr")];
    return rows.map((row) => [Number(row.cells[0].textContent), row.cells[1].firstChild.textContent]);
    """
    assert in_browser(weft, "report.html", script) == [[1, "west"], [2, "east"]]
