"""Reads Weft's tests, from JSON lines or by running its pytest classes, and its summary."""

import re
import sys
import types
from unittest import mock

from transforms.diagrams.judge.chance import COUNTED
from transforms.diagrams.judge.conditions import parse
from transforms.diagrams.judge.flows import EXIT

BOUNDS = "|".join(map(re.escape, filter(None, COUNTED)))
MARK = re.compile(rf"(then )?{EXIT}(: .*)?|{BOUNDS}|case \d+|F\d+")


class Shown:
    """A step of a test. Of the texts of its guards, `guards` holds the conditions and `marks` what loops say."""

    def __init__(self, texts, action, expected, source):
        self.texts, self.action, self.expected = texts, action, expected
        self.closes = action == "end"
        self.line = None if self.closes else int(re.search(r":(\d+)", source)[1])
        marks = [text for text in texts if MARK.fullmatch(text)]
        self.marks = {EXIT if EXIT in text else text for text in marks if not text.startswith(("case", "F"))}
        self.guards = [parse(re.sub(r"^\(\d, [\d*]\) ", "", text)) for text in texts if text not in marks]

    def names(self, element):
        return (self.action, self.line) == (element.text or "start", element.line)

    def __repr__(self):
        return "".join(f"[{text}] " for text in self.texts) + f"{self.action}@{self.line}"


def steps_of(test):
    return [
        Shown(re.findall(r"\[([^]]*)\]", text), text.split("] ")[-1], expected, source)
        for text, expected, source in zip(test["inputs"], test["outputs"], test["sources"], strict=True)
    ]


class Skipped(Exception):
    pass


class Driver:
    def __init__(self, product, steps):
        self.product, self.steps, self.texts = product, steps, []

    def __enter__(self):
        return self

    def __exit__(self, kind, *_):
        assert kind or not self.texts, f"no step follows {self.texts}"

    def has(self, feature):
        return feature in self.product

    def needs(self, feature):
        self.skip_unless(self.has(feature), feature)

    def skip_unless(self, holds, text):
        if not holds:
            raise Skipped(text)

    def given(self, guard):
        self.texts.append(guard)

    def step(self, action, expected, source):
        self.steps.append(Shown(self.texts, action, expected, source))
        self.texts = []

    def end(self, expected, source):
        self.step("end", expected, source)


def tests_run_on(program, product):
    """The steps of each generated pytest test that a product does not skip."""
    tests, names = [], {}
    with mock.patch.dict(sys.modules, driver=types.SimpleNamespace(Driver=lambda: Driver(product, tests[-1]))):
        exec(program, names)
    for suite in (value() for name, value in names.items() if name.startswith("Test")):
        for name in (name for name in dir(suite) if name.startswith("test")):
            tests.append([])
            try:
                getattr(suite, name)()
            except Skipped:
                tests.pop()
    return tests


def summary_of(errors, name):
    """The numbers of tests and steps, and for `branch`, `step` or `transition` how many are covered, of how many."""
    errors = re.sub(r"(?<=\d),(?=\d)", "", errors)
    match = re.search(rf"^{name}: (\d+) tests?, (\d+) steps?.*\n  covers (.*)", errors, re.MULTILINE)
    assert match, f"no summary of {name}"
    counts = re.findall(r"(\d+) of (\d+) (branch|step|transition)", match[3])
    return (int(match[1]), int(match[2])), {what: (int(some), int(total)) for some, total, what in counts}


def warned_lines(errors, wording):
    return [int(line) for line in re.findall(rf":(\d+):\d+: warning: {wording}", errors)]
