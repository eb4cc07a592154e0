"""Carries out steps that come one by one, as in Gherkin or in the rows of a table. A block waits for its end."""

import os
import re
from dataclasses import dataclass, field

from web_elements import ELEMENTS


@dataclass
class Step:
    kind: str  # action, check, if, otherwise, while, repeat, tear down or end
    element: str = ""
    arguments: list = field(default_factory=list)  # in which ${name} is remembered, and ${env.NAME} the environment's
    weak: bool = False
    into: str = ""
    times: int = 0
    steps: list = field(default_factory=list)
    otherwise: list = field(default_factory=list)


class Flow:
    def __init__(self, web):
        self.web = web
        self.remembered = {"$": "$"}
        self.open = []  # each block that has not ended, and the list that takes its next step
        self.tear_downs = []

    def add(self, step):
        if step.kind in ("if", "while", "repeat", "tear down"):
            self.open.append((step, step.steps))
            return
        if step.kind == "otherwise":
            self.open[-1] = (self.open[-1][0], self.open[-1][0].otherwise)
            return
        if step.kind == "end":
            step = self.open.pop()[0]
        if self.open:
            self.open[-1][1].append(step)
        else:
            self.perform([step])

    def tear_down(self):
        for block in self.tear_downs:
            with self.web.tearing_down("tear down"):
                self.perform(block.steps)

    def fill(self, text):
        def value(match):
            return os.environ[match[1][4:]] if match[1].startswith("env.") else self.remembered[match[1]]

        return re.sub(r"\$\{([^}]*)\}", value, text)

    def call(self, step, asks=False):
        return ELEMENTS[step.element][asks](self.web, *map(self.fill, step.arguments))

    def perform(self, steps):
        for step in steps:
            if step.kind == "tear down":
                self.tear_downs.append(step)
            elif step.kind == "if":
                self.perform(step.steps if self.call(step, asks=True) else step.otherwise)
            elif step.kind == "while":
                for _ in self.web.rounds_while(lambda: self.call(step, asks=True), step.times):
                    self.perform(step.steps)
            elif step.kind == "repeat":
                self.perform(step.steps * step.times)
            elif step.weak:
                with self.web.weakly():
                    self.call(step)
            else:
                self.remembered[step.into] = self.call(step)
