"""A running `weft explore`, and its page in Chromium, driven by mouse and keyboard as a user would."""

import http.client
import json
import os
import shutil
import signal
import subprocess
from functools import partial
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from selenium import webdriver
from selenium.common.exceptions import NoSuchElementException, StaleElementReferenceException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.support.select import Select
from support import waiting
from support.command import ENVIRONMENT

QUIET = "quic background-networking component-update sync extensions gpu dev-shm-usage"

# The visible control with that label, title or text; in an open dialog, if there is one.
FIND = """
const [name] = arguments;
const controls = (document.querySelector("dialog[open]") ?? document).querySelectorAll("button, input, select, textarea");
const names = (e) => [e.ariaLabel, e.matches("button") && e.innerText, e.type === "checkbox" && e.labels[0]?.innerText];
return [...controls].filter((e) => e.checkVisibility() && names(e).some((text) => text && text.trim() === name));
"""
CYTOSCAPE = """
const surface = document.querySelectorAll(".canvas > .surface")[arguments[0]], cy = surface?._cyreg.cy;
const label = (element) => element.scratch("shown").label;
"""

# A page that is being redrawn loses its elements for a moment.
until = partial(waiting.until, despite=(NoSuchElementException, StaleElementReferenceException))


class Server:
    def __init__(self, weft, *arguments, environment=None):
        self.state = weft.folder.with_name(f"{weft.folder.name}-state")
        self.process = subprocess.Popen(
            [weft.program, "explore", *map(str, arguments)],
            cwd=weft.folder,
            env={**ENVIRONMENT, "XDG_STATE_HOME": str(self.state), **(environment or {})},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        self.url = self.process.stdout.readline().strip()
        assert self.url, self.process.communicate()[1]
        self.port, self.token = urlsplit(self.url).port, parse_qs(urlsplit(self.url).query)["token"][0]

    def send(self, method, target, body=None, headers=None):
        """The connection, whose response is yet to be read."""
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=waiting.PATIENCE)
        connection.request(method, target, body, headers or {})
        return connection

    def post(self, name, /, **request):
        """The answer to a call: its `log` and, unless it failed, its `result`."""
        return json.load(self.send("POST", f"/api/{name}?token={self.token}", json.dumps(request)).getresponse())

    def call(self, name, opened, /, **parameters):
        """The result of a call, as the page makes it after `opened = post("open")["result"]`."""
        state = {key: opened[key] for key in ("file", "view", "document", "versions")}
        answer = self.post(name, **state, edited=True, parameters=parameters)
        assert "result" in answer, answer["log"]
        return answer["result"]

    def workers(self):
        """The processes that are at work for it."""
        return Path(f"/proc/{self.process.pid}/task/{self.process.pid}/children").read_text().split()

    def stop(self):
        if self.process.returncode is None:
            self.process.send_signal(signal.SIGINT)
            errors = self.process.communicate(timeout=waiting.PATIENCE)[1]
            assert self.process.returncode == 0, errors


def start_chromium():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    for flag in ["headless", "no-first-run", *(f"disable-{name}" for name in QUIET.split())]:
        options.add_argument(f"--{flag}")
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    return webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)


class Page:
    """Controls are named by their label, title or text; a canvas's nodes and edges by their label."""

    def __init__(self, driver, server, downloads):
        self.driver, self.server, self.downloads = driver, server, downloads
        driver.execute_cdp_cmd("Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(downloads)})
        self.resize(1366, 768)
        self.reload()

    def resize(self, width, height):
        metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)

    def reload(self):
        self.driver.get(self.server.url)
        self.settle()

    def settle(self):
        """Waits until no work runs. A call that `useAnswer` has yet to start needs `wait_for` instead."""
        self.driver.execute_async_script("requestAnimationFrame(() => setTimeout(arguments[0]))")
        until(lambda: self.all(".frame[aria-busy=false]"), "the page to be idle")

    def all(self, selector):
        return self.driver.find_elements("css selector", selector)

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map((element) => element.innerText)"
        return self.driver.execute_script(script, selector)

    def wait_for(self, text, selector="body"):
        until(lambda: any(text in found for found in self.texts(selector)), f"{text!r} in {selector}")

    def control(self, name, index=0):
        return until(lambda: self.driver.execute_script(FIND, name)[index:], f"the control {name!r}")[0]

    def click(self, name, index=0):
        self.control(name, index).click()

    def fill(self, name, text, index=0):
        self.control(name, index).send_keys(Keys.CONTROL, "a", Keys.NULL, text or Keys.BACKSPACE)

    def choose(self, name, text, index=0):
        Select(self.control(name, index)).select_by_visible_text(text)

    def type(self, *keys):
        ActionChains(self.driver).send_keys(*keys).perform()

    def ctrl(self, key):
        ActionChains(self.driver).key_down(Keys.CONTROL).send_keys(key).key_up(Keys.CONTROL).perform()

    def save(self):
        self.ctrl("s")
        until(lambda: not self.all(".unsaved"), "the save")

    def command(self):
        """The command line that the page shows."""
        return self.texts(".console code")[0]

    def download(self, name):
        """The path of a file that the page has exported."""
        until((self.downloads / name).exists, name)
        return self.downloads / name

    def on_canvas(self, script, *arguments, canvas=0):
        """Runs JavaScript that sees Cytoscape as `cy`, and its own arguments from `arguments[1]` on."""
        return self.driver.execute_script(CYTOSCAPE + script, canvas, *arguments)

    def drawn(self, selector="*", canvas=0):
        """The labels of what a Cytoscape selector finds, such as "edge.lit"."""
        return self.on_canvas("return cy?.$(arguments[1]).map(label) ?? []", selector, canvas=canvas)

    def point(self, where, canvas=0):
        """The place in the window of a label, or of an (x, y) on the canvas."""
        script = """
        const where = arguments[1], {left, top} = surface.getBoundingClientRect();
        const found = cy.elements().filter((element) => label(element) === where)[0];
        const point = found ? (found.isNode() ? found.renderedPosition() : found.renderedMidpoint()) : where;
        return point.x !== undefined && [Math.round(left + point.x), Math.round(top + point.y)];
        """
        where = where if isinstance(where, str) else dict(zip("xy", where))
        return until(lambda: self.on_canvas(script, where, canvas=canvas), f"{where} on the canvas")

    def mouse(self, *moves):
        """Each move is a point of the window, or "down" or "up"."""
        actions = ActionBuilder(self.driver, duration=0)
        pointer = actions.pointer_action
        for move in moves:
            getattr(pointer, f"pointer_{move}")() if isinstance(move, str) else pointer.move_to_location(*move)
        actions.perform()

    def click_at(self, where, times=1, canvas=0):
        self.mouse(self.point(where, canvas), *["down", "up"] * times)

    def drag(self, start, end):
        """Between two points of the window."""
        self.mouse(start, "down", [(a + b) // 2 for a, b in zip(start, end)], end, "up")

    def connect(self, source, target, canvas=0):
        """Drags from the handle of a node."""
        self.mouse(self.point(source, canvas))
        box = until(lambda: self.all(".connector"), "the handle")[0].rect
        handle = [int(box["x"] + box["width"] / 2), int(box["y"] + box["height"] / 2)]
        self.drag(handle, self.point(target, canvas))
