"""What a test does in a browser. Every step waits for the page, up to the timeout, and none sleeps."""

import re
import time
from contextlib import contextmanager
from functools import cached_property

import web_settings
from selenium.common import exceptions
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select
from web_http import Http

POLL_SECONDS = 0.1
# What a page that is still changing may cause.
PASSING = (
    AssertionError,
    exceptions.ElementClickInterceptedException,
    exceptions.InvalidElementStateException,
    exceptions.JavascriptException,
    exceptions.NoSuchElementException,
    exceptions.StaleElementReferenceException,
)

FIND_BY_NAME = """
const [kind, wanted] = arguments;
const fits = (text) => (text ?? "").replace(/\\s+/g, " ").trim() === wanted.replace(/\\s+/g, " ").trim();
const all = (selector) => [...document.querySelectorAll(selector)];
const ownText = (label, control) =>
  [...label.childNodes].filter((node) => !node.contains(control)).map((node) => node.textContent).join("");
const stated = (element) =>
  element.getAttribute("aria-labelledby")?.split(/\\s+/).map((id) => document.getElementById(id)?.textContent).join(" ")
  ?? element.getAttribute("aria-label");
const named = (element) => element.checkVisibility?.({ visibilityProperty: true }) !== false && fits(
  stated(element) ?? (element.innerText?.trim() ? element.textContent : element.value || element.title
    || element.querySelector("img")?.alt));
switch (kind) {
  case "label":
    return all("body *").filter((element) => stated(element) !== null ? fits(stated(element))
      : [...(element.labels ?? [])].some((label) => fits(ownText(label, element))));
  case "button":
    return all("button, [role=button], input:is([type=submit], [type=button], [type=reset])").filter(named);
  case "link":
    return all("a[href], [role=link]").filter(named);
  default:
    return all("body *:not(script, style)").filter(
      (element) => fits(element.textContent) && ![...element.children].some((child) => fits(child.textContent)));
}
"""
READ_TEXT = """
const copy = arguments[0].cloneNode(true);
copy.querySelectorAll("script, style, noscript").forEach((element) => element.remove());
return copy.textContent;
"""
# Keys cannot give a tab, a line end in every field, or each character of every script; this is how text is pasted.
INSERT_TEXT = """
const [element, text] = arguments;
element.focus();
if (["color", "date", "datetime-local", "month", "range", "time", "week"].includes(element.type)) {
  Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value").set.call(element, text);
  for (const name of ["input", "change"]) element.dispatchEvent(new Event(name, { bubbles: true }));
  return element.value === text;
}
element.select ? element.select() : getSelection().selectAllChildren(element);
return document.execCommand(text ? "insertText" : "delete", false, text) || !text;
"""


def spaced(text):
    return " ".join(text.split())


def describe(error):
    return (getattr(error, "msg", None) or str(error) or type(error).__name__).split("\n")[0]


class Web:
    """`open_browser` is called when the browser is first needed; `warn` is told of each weak failure."""

    def __init__(self, open_browser, warn):
        self.open_browser = open_browser
        self.warn = warn
        self.timeout = web_settings.TIMEOUT
        self.http = Http()
        self.late_failures = []

    @cached_property
    def driver(self):
        return self.open_browser()

    def retry(self, attempt):
        """What `attempt` returns, once it no longer fails."""
        deadline = time.monotonic() + self.timeout
        while True:
            try:
                return attempt()
            except exceptions.WebDriverException as error:
                # Chromium reports an element of a page that has just been left as an unknown error.
                if not isinstance(error, PASSING) and type(error) is not exceptions.WebDriverException:
                    raise
                failure = describe(error)
            except AssertionError as error:
                failure = describe(error)
            if time.monotonic() >= deadline:
                raise AssertionError(failure)
            time.sleep(POLL_SECONDS)

    def find_all(self, target):
        kind, _, name = target.partition("=")
        if kind in ("label", "button", "link", "text"):
            return self.driver.execute_script(FIND_BY_NAME, kind, name)
        if kind == "xpath" or target.startswith("//"):
            return self.driver.find_elements(By.XPATH, name if kind == "xpath" else target)
        return self.driver.find_elements(By.CSS_SELECTOR, target)

    def find(self, target):
        found = self.find_all(target)
        assert len(found) == 1, f"{target} matches {len(found)} elements" if found else f"there is no {target}"
        return found[0]

    def act(self, target, action):
        """Waits until the one element that fits is visible and enabled, and calls `action` with it."""

        def attempt():
            element = self.find(target)
            assert element.is_displayed() and element.is_enabled(), f"{target} is hidden or disabled"
            return action(element)

        return self.retry(attempt)

    # Actions

    def open(self, url):
        self.driver.get(url)

    def resize(self, width, height):
        if hasattr(self.driver, "execute_cdp_cmd") and not web_settings.GRID:
            # A window of Chromium cannot be as narrow as a phone.
            metrics = {"width": width, "height": height, "deviceScaleFactor": 0, "mobile": False}
            self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        else:
            across, down = self.driver.execute_script("return [outerWidth - innerWidth, outerHeight - innerHeight]")
            self.driver.set_window_size(width + across, height + down)

    def click(self, target):
        self.act(target, lambda element: element.click())

    def hover(self, target):
        self.act(target, lambda element: ActionChains(self.driver, duration=0).move_to_element(element).perform())

    def type(self, target, text):
        def insert(element):
            assert self.driver.execute_script(INSERT_TEXT, element, text), f"{target} does not take this text"

        self.act(target, insert)

    def press(self, target, key):
        """A key as browsers name it: Enter, ArrowDown, Control+a."""
        names = re.split(r"(?<=.)\+", key)
        keys = [getattr(Keys, re.sub(r"(?<=[a-z])(?=[A-Z])", "_", n).upper()) if len(n) > 1 else n for n in names]
        self.act(target, lambda element: element.send_keys(*keys))

    def select(self, target, option):
        def choose(element):
            options = Select(element).options
            fitting = [
                o for o in options if spaced(option) in (spaced(o.get_property("label")), o.get_property("value"))
            ]
            assert fitting, f"{target} has no option {option!r}"
            if not fitting[0].is_selected():
                fitting[0].click()

        self.act(target, choose)

    def set_ticked(self, target, ticked):
        self.act(target, lambda element: element.is_selected() == ticked or element.click())

    def text_now(self, target):
        return spaced(self.driver.execute_script(READ_TEXT, self.find(target)))

    def read_text(self, target):
        return self.retry(lambda: self.text_now(target))

    # Validations

    def expect(self, condition, name):
        def attempt():
            assert condition(), f"{name!r} does not hold"

        self.retry(attempt)

    def expect_that(self, subject, read, wording, expected, fits=None):
        def attempt():
            actual = read()
            holds = fits(actual) if fits else actual == expected
            assert holds, f"{subject} should {wording} {expected!r}, but is {actual!r}"

        self.retry(attempt)

    def is_visible(self, target):
        return self.retry(lambda: any(element.is_displayed() for element in self.find_all(target)))

    def expect_visible(self, target):
        self.expect(lambda: self.find(target).is_displayed(), f"{target} is visible")

    def expect_hidden(self, target):
        self.expect(lambda: not self.is_visible(target), f"{target} is not visible")

    def expect_enabled(self, target, enabled=True):
        self.expect_that(f"whether {target} is enabled", lambda: self.find(target).is_enabled(), "be", enabled)

    def expect_ticked(self, target, ticked=True):
        self.expect_that(f"whether {target} is ticked", lambda: self.find(target).is_selected(), "be", ticked)

    def expect_text(self, target, text):
        self.expect_that(target, lambda: self.text_now(target), "read", spaced(text))

    def expect_containing(self, target, text):
        self.expect_that(target, lambda: self.text_now(target), "contain", text, lambda now: spaced(text) in now)

    def expect_lacking(self, target, text):
        self.expect_that(target, lambda: self.text_now(target), "lack", text, lambda now: spaced(text) not in now)

    def expect_value(self, target, value):
        self.expect_that(f"the value of {target}", lambda: self.find(target).get_property("value"), "be", value)

    def expect_attribute(self, target, name, value):
        self.expect_that(f"{name} of {target}", lambda: self.find(target).get_dom_attribute(name), "be", value)

    def expect_count(self, target, count):
        self.expect_that(f"the number of {target}", lambda: len(self.find_all(target)), "be", count)

    def expect_title(self, title):
        self.expect_that("the title", lambda: spaced(self.driver.title), "be", spaced(title))

    def expect_url_containing(self, text):
        self.expect_that("the address", lambda: self.driver.current_url, "contain", text, lambda url: text in url)

    # Control

    def holds(self, validation):
        """Whether a validation holds now, without waiting for it."""
        timeout, self.timeout = self.timeout, 0
        try:
            validation()
            return True
        except AssertionError:
            return False
        finally:
            self.timeout = timeout

    def rounds_while(self, condition, at_most):
        for done in range(at_most + 1):
            if not condition():
                return
            assert done < at_most, f"the loop has not ended after {at_most} rounds"
            yield done

    @contextmanager
    def weakly(self):
        try:
            yield
        except AssertionError as error:
            self.warn(describe(error))

    @contextmanager
    def tearing_down(self, name):
        try:
            yield
        except Exception as error:
            self.late_failures.append(f"{name}: {describe(error)}")

    def raise_late_failure(self):
        assert not self.late_failures, self.late_failures[0]
