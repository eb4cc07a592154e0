"""Plans run in a real Chromium, against servers on loopback that the tests start."""

import json
import re
import runpy
import subprocess
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from support import ROOT
from support.command import ENVIRONMENT
from support.plans import AWKWARD, PIGGYBANK, executions, parts, pool_of, quoted, serving, verdicts, visit, write_plan

pytestmark = pytest.mark.unsanitized
create_bank = runpy.run_path(str(PIGGYBANK / "bank.py"))["create_server"]


def run(weft, plan, engine, site, *options, status=0):
    if engine == "playwright" and subprocess.call(
        ["node", "-e", "process.exit(+(parseInt(process.versions.node) < 20))"]
    ):
        pytest.skip("this Playwright needs Node.js 20")
    environment = {**ENVIRONMENT, "NODE_PATH": str(ROOT / "node_modules"), "API_TOKEN": "hush-hush"}
    arguments = ["--engine", engine, "--define", f"site={site}", "--results", "results", "--format", "json", *options]
    result = weft("plan", "run", plan, *arguments, status=None, env=environment)
    assert result.returncode == status, result.stderr + str(re.findall(r'"messages": \[\n.*', result.stdout))
    return json.loads(result.stdout)


@pytest.mark.parametrize("engine", [pytest.param("selenium", marks=pytest.mark.thorough), "playwright"])
def test_piggybank_and_its_diagram_pass(weft, engine):
    with serving(create_bank(0)) as site:
        report = run(weft, PIGGYBANK / "plan.hutn", engine, site, "--timeout", "20")
    assert report["project"]["counts"] == {"pass": 13}
    assert [part["counts"] for part in parts(report["project"]) if part["path"] == "By diagram"] == [{"pass": 2}]


@pytest.mark.parametrize("engine", ["selenium", pytest.param("playwright", marks=pytest.mark.thorough)])
def test_a_planted_fault_reaches_the_project(weft, engine):
    with serving(create_bank(0, ["no-warning", "title"])) as site:
        options = ["--suite", "Balance", "--define", "Browser.width=390", "--timeout", "4"]
        report = run(weft, PIGGYBANK / "plan.hutn", engine, site, *options, status=1)
    found, [cause, warning] = verdicts(report), executions(report)[1]["messages"]
    assert ".alert" in cause and "Untitled" in warning and len(cause) < 300
    case = "Account/Balance/shows the balance"
    assert (found.pop(f"{case}/in credit"), found[f"{case}/overdrawn"], found[""]) == ("warning", "fail", "fail")
    assert set(found.values()) == {"fail"}


class Recorder(BaseHTTPRequestHandler):
    """Serves page.html, keeps the body of each POST, and answers it with what was sent."""

    def log_message(self, *_):
        pass

    def reply(self, status, body, content_type):
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        self.end_headers()
        self.wfile.write(body)

    def do_GET(self):
        self.reply(200, Path(__file__).with_name("page.html").read_bytes(), "text/html")

    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        self.server.posts.append((self.path, body))
        answer = {"body": body, "token": self.headers["X-Token"], "items": [{"n": 1.0}, None]}
        self.reply(418, json.dumps(answer).encode(), "application/json")


@pytest.fixture
def recorder():
    server = ThreadingHTTPServer(("127.0.0.1", 0), Recorder)
    server.posts = []
    with serving(server) as site:
        yield site, server.posts


def step(kind, name, more="", **inputs):
    texts = ", ".join(quoted(f"{key} = {value}") for key, value in inputs.items())
    return f'{kind} "{name}" {{ {"with: " + texts if inputs else ""} {more} }}'


def do(name, more="", **inputs):
    return step("Do", name, more, **inputs)


def check(name, **inputs):
    return step("Check", name, **inputs)


def post(path, body="x"):
    return do("send", url="${site}" + path, body=body, type="text/plain")


def refute(name, **inputs):
    """A validation that must not hold."""
    return f'If {{ holds: {check(name, **inputs)}  steps: {post("/wrongly", name)} }}'


TYPING = [do("type", target="label=Text", text="${text}"), do("click", target="button=Send")]
EVERY_ELEMENT = [
    check("text is", target="#left", text="left: 0"),
    do("resize", width=500, height=600),
    do("type", target="label=Line", text="abc"),
    do("press", target="#line", key="Backspace"),
    check("value is", target="#line", value="ab"),
    check("text is", target="#key", text="Backspace"),
    do("type", target="label=Day", text="2024-12-31"),
    check("value is", target="label=Day", value="2024-12-31"),
    do("select", target="label=Size", option="Large"),
    check("value is", target="label=Remark", value="none"),
    check("value is", target="#size", value="l"),
    do("tick", target="label=Agree"),
    check("ticked", target="label=Agree"),
    refute("unticked", target="label=Agree"),
    do("untick", target="label=Agree"),
    check("unticked", target="label=Agree"),
    refute("ticked", target="label=Agree"),
    check("disabled", target="#off"),
    refute("enabled", target="#off"),
    check("enabled", target="xpath=//select"),
    check("attribute is", target="#off", attribute="data-kind", value="locked"),
    refute("attribute is", target="#off", attribute="data-kind", value="lock"),
    check("hidden", target="#tip"),
    refute("visible", target="#tip"),
    do("hover", target="text=Point here"),
    check("visible", target="#tip"),
    refute("hidden", target="#tip"),
    do("click", target="button=Ask"),
    check("text is", target="#late", text="came late"),
    refute("text is", target="#late", text="came"),
    check("text contains", target="ul", text="two"),
    refute("text contains", target="ul", text="Two"),
    check("text lacks", target="ul", text="three"),
    refute("text lacks", target="ul", text="one"),
    check("count is", target="li", count=2),
    refute("count is", target="li", count=1),
    check("title is", title="Every element"),
    do("read text", 'into: "late words"', target="#late"),
    do("click", target="link=Next"),
    check("url contains", text="?second"),
    do("go back"),
    refute("url contains", text="?second"),
    do("reload"),
    do("set header", header="X-Token", value="${env.API_TOKEN}"),
    post("/echo", "{${late words}}"),
    check("status is", status=418),
    refute("status is", status=200),
    check("header is", header="content-type", value="application/json"),
    refute("header is", header="content-type", value="text/html"),
    check("body contains", text="came late"),
    refute("body contains", text="early"),
    check("json is", path="items.0", value='{"n":1}'),
    do("read json", 'into: "n"', path="items.0.n"),
    f'If {{ holds: {check("json is", path="items.1", value="${n}")}  otherwise: {post("/otherwise", "${n}")} }}',
    "weak " + check("json is", path="token", value="another"),
]


@pytest.mark.parametrize("engine", ["selenium", "playwright", "gherkin", "sql"])
def test_engines_agree_on_text_elements_and_verdicts(weft, recorder, engine):
    site, posts = recorder
    loop = ", ".join([*TYPING, check("text is", target="#sent", text="${n}")])
    records = ", ".join(f'Record {{ values: "n = {n}", {quoted("text = " + t)} }}' for n, t in enumerate(AWKWARD, 1))
    endless = f'While {{ holds: {check("status is", status=418)}  atMost: 2  steps: {post("/round")} }}'
    write_plan(
        weft,
        f"""cases:
          Case "in steps" {{ steps: {visit("${site}")}, ForEach {{ data: "each"  steps: {loop} }} }},
          Case "in tables" {{ steps: {visit("${site}")}, {", ".join(TYPING)}, {check("text is", target="#sent", text=1)}
                              scenarios: Scenario "s" {{ data: "joined" }} }},
          Case "elements" {{ steps: {visit("${site}")}, {", ".join(EVERY_ELEMENT)} }},
          Case "failure" {{ steps: {post("/start")}, {endless}, {post("/wrongly")}
                            tearDown: {check("status is", status=1)}
                            scenarios: Scenario "s" {{ tearDown: {post("/torn")} }} }},
          Case "late failure" {{ steps: {post("/early")}  tearDown: {check("status is", status=1)} }},
          Case "no browser" {{ configure: "Browser = {{IE = {{version = 21}}}}"  steps: {visit("${site}")} }}""",
        beside=f'Data "each" {{ records: {records} }}' + pool_of("joined", "text", ["".join(AWKWARD), ""]),
    )
    report = run(weft, "plan.hutn", engine, site, "--timeout", "20", status=1)
    found = {part["path"]: executions({"project": part}) for part in parts(report["project"])}
    assert {path: [each["verdict"] for each in found[path]] for path in found if path.count("/") == 1} == {
        "S/in steps": ["pass"],
        "S/in tables": ["pass", "pass"],
        "S/elements": ["warning"],
        "S/failure": ["fail"],
        "S/late failure": ["fail"],
        "S/no browser": ["blocked"],
    }, found[""]
    assert [body for path, body in posts if path == "/typed"] == [*AWKWARD, "".join(AWKWARD), ""]
    assert [post for post in posts if post[0] != "/typed"] == [
        ("/echo", "{came late}"),
        ("/otherwise", "1"),
        *[(path, "x") for path in ["/start", "/round", "/round", "/torn", "/early"]],
    ]
    assert "has not ended after 2 rounds" in found["S/failure"][0]["messages"][0]
    assert "another" in found["S/elements"][0]["messages"][0] and "hush" not in json.dumps(report)


def test_a_grid_supplies_the_browser_and_results_finds_the_engine(weft, recorder):
    site, posts = recorder
    steps = [visit(site), *TYPING, check("text is", target="#sent", text=1)]
    write_plan(weft, f'cases: Case "c" {{ with: "text = far 🐷"  steps: {", ".join(steps)} }}')
    # chromedriver speaks the protocol of a Grid.
    with subprocess.Popen(["chromedriver", "--port=0"], stdout=subprocess.PIPE, text=True) as grid:
        try:
            port = next(found[1] for line in grid.stdout if (found := re.search(r"successfully on port (\d+)", line)))
            weft(
                "plan",
                "generate",
                "plan.hutn",
                "--engine",
                "selenium",
                "--grid",
                f"http://127.0.0.1:{port}",
                "-o",
                "out",
            )
            command = ["/usr/bin/python3", "-B", "-m", "pytest", "out", "--junitxml", "junit.xml"]
            subprocess.run(command, cwd=weft.folder, env={"PATH": "/nowhere"}, check=True)
        finally:
            grid.terminate()
    assert posts == [("/typed", "far 🐷")]
    assert "added 1 execution of selenium" in weft("plan", "results", "plan.hutn", "junit.xml").stderr
