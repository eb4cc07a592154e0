"""Random diagrams. Guards come mostly from a few conditions, so that they meet again."""

import itertools
import random

from transforms.diagrams.judge.conditions import ANSWERS, COMPARISONS, CONSTANTS
from transforms.diagrams.judge.drawings import LIFELINES, Diagram, Fragment, Operand, Step, Transition

# The shared word must not make two of them one.
PROPOSITIONS = ["paid", "card valid", "card blocked"]
FRAMES = ["critical", "group strict", "group seq", "group assert", "group Any label"]
COUNTED = {
    "": (0, None),
    "for each item": (0, None),
    "2 times": (2, 2),
    "3 times": (3, 3),
    "1..3": (1, 3),
    "up to 3 times": (0, 3),
    "up to 20 times": (0, 20),
}
GUARDED = {"(1, *)": (1, None), "(0, 2)": (0, 2), "(1, 3)": (1, 3), "(2, 2)": (2, 2)}
MOST_FEATURES = 4


class Chance:
    def __init__(self, kind, seed, varied):
        self.random = random.Random(f"{kind} {seed} {varied}")
        self.pick, self.between = self.random.choice, self.random.randint
        self.diagram = Diagram(kind, f"{kind}{seed}", [])
        self.varied, self.parts, self.numbers = varied, [], itertools.count(1)
        self.repeats_text = self.one_in(5)
        self.propositions = self.random.sample(PROPOSITIONS, self.between(1, 3))
        self.compares = self.one_in(2)
        # Fragments and their operands multiply the runs, so each diagram has a ration of them.
        self.ration = self.between(2, 6)

    def one_in(self, count):
        return self.random.randrange(count) == 0

    def text(self):
        return self.pick("xyz") if self.repeats_text else f"m{next(self.numbers)}"

    def comparison(self):
        return f"n {self.pick(list(COMPARISONS))} {self.pick(CONSTANTS)}"

    def literal(self, name):
        return self.pick(["", "", "", "", "not ", "not ", "!", "no "]) + name

    def guard(self):
        if self.one_in(6):
            return f"g{next(self.numbers)}"
        if self.one_in(6):
            first, second = map(self.literal, self.random.sample(PROPOSITIONS, 2))
            return f"{first} {self.pick(['and', 'or'])} {self.comparison() if self.one_in(4) else second}"
        return self.comparison() if self.compares and self.one_in(2) else self.literal(self.pick(self.propositions))

    def guards(self, count):
        return list(dict.fromkeys(self.guard() for _ in range(count)))

    def may_vary(self):
        return self.varied and len(self.diagram.parents) < MOST_FEATURES

    def feature(self, parent=None):
        name = f"F{next(self.numbers)}"
        self.diagram.parents[name] = parent
        return name

    def draw(self):
        self.diagram.items = self.items()
        features = sorted(self.diagram.parents)
        for _ in range(self.between(0, 2) if features[1:] else 0):
            self.diagram.constraints.append((self.pick(["requires", "mutex"]), *self.random.sample(features, 2)))
        return self.diagram


class Sequences(Chance):
    def items(self):
        items = [self.item(3, None) for _ in range(self.between(2, 5))]
        items.insert(0 if self.between(0, 3) else self.between(0, len(items)), self.message())
        if self.may_vary():
            items.insert(self.between(0, len(items)), self.variation(2, None))
        return items

    def message(self):
        return Step(self.text(), self.pick(LIFELINES), self.pick(LIFELINES), self.pick(["->", "->", "->>", "-->"]))

    def body(self, depth, parent):
        if self.one_in(5):
            return self.pick([[], ["note"]])
        items = [self.item(depth - 1, parent) for _ in range(self.between(1, 2))]
        if isinstance(items[0], Step) and not items[0].feature and self.one_in(12):
            # Never first: a ref has no sender to read the guard.
            items.append(Step(f"elsewhere{next(self.numbers)}", None, self.pick(["AB", "BC"])))
        return items

    def variation(self, depth, parent):
        kind = self.pick(["optional", "alternative_OR", "alternative_XOR", "message"])
        if kind == "message":
            # A call would pass its feature on to the reply.
            lifeline = self.pick(LIFELINES)
            return Step(f"v{next(self.numbers)}", lifeline, lifeline, "->>", self.feature(parent))
        features = [self.feature(parent) for _ in range(1 if kind == "optional" else self.pick([2, 2, 3]))]
        operands = [Operand([self.message()] + self.body(depth, name), None, name) for name in features]
        return Fragment("opt" if kind == "optional" else "alt", operands, kind)

    def reference(self, depth):
        if not self.parts or self.one_in(2):
            varied, self.varied = self.varied, False
            name = f"{self.diagram.name} part{next(self.numbers)}"
            self.parts.append(Diagram("sequence", name, [self.message()] + self.body(depth, None)))
            self.varied = varied
        return self.parts[-1]

    def loop(self, items):
        if self.one_in(3):
            bounds = self.pick(list(COUNTED))
            return Fragment("loop", [Operand(items)], bounds, COUNTED[bounds])
        bounds = self.pick(list(GUARDED)) if self.one_in(4) else ""
        return Fragment("loop", [Operand(items, self.guard())], bounds, GUARDED.get(bounds, (0, None)))

    def item(self, depth, parent):
        if depth > 0 and self.may_vary() and self.one_in(4):
            return self.variation(depth, parent)
        if depth <= 0 or self.ration <= 0 or self.random.random() < (0.3 if depth == 3 else 0.6):
            return self.message()
        self.ration -= 1
        operator = self.pick(["alt"] * 4 + ["opt", "loop"] * 3 + ["break", "break", "ref", "par", "frame"])
        if operator == "ref":
            return self.reference(depth)
        if operator == "loop":
            return self.loop(self.body(depth, parent))
        if operator == "par":
            return Fragment("par", [Operand(self.body(depth, parent)) for _ in range(2)])
        if operator == "frame":
            return Fragment(self.pick(FRAMES), [Operand(self.body(depth, parent))])
        guards = self.guards(self.pick([1, 1, 2, 2, 2, 3, 3 if self.varied else 5]) if operator == "alt" else 1)
        guards += [None] if operator == "alt" and self.one_in(2) else []
        spelling = "group" if guards[1:] and self.one_in(8) else ""
        return Fragment(operator, [Operand(self.body(depth, parent), guard) for guard in guards], spelling)


class Activities(Chance):
    def items(self):
        items = [self.item(3, ["stop"]) for _ in range(self.between(2, 4))]
        items.insert(0 if self.between(0, 3) else self.between(0, len(items)), Step(self.text()))
        if self.may_vary():
            items.insert(self.between(0, len(items)), Step(self.text(), feature=self.feature()))
        return items + ["stop"]

    def body(self, depth, exits):
        return ["note"] if self.one_in(10) else [self.item(depth - 1, exits) for _ in range(self.pick([0, 1, 1, 2]))]

    def item(self, depth, exits):
        if depth <= 0 or self.ration <= 0 or self.random.random() < (0.25 if depth == 3 else 0.6):
            return Step(self.text(), feature=self.feature() if self.may_vary() and self.one_in(3) else None)
        self.ration -= 1
        operator = self.pick(["if"] * 5 + ["loop", "loop", "repeat", "repeat", "switch", "par"])
        if operator == "par":
            return Fragment("par", [Operand([Step(self.text())] + self.body(depth, [])) for _ in range(2)])
        question, answers = self.guard(), self.pick([["yes", "no"], ["yes", "no"], ["no", "yes"]])
        if operator in ("loop", "repeat"):
            inner = ["stop", "break", "break"] if exits else []
            return Fragment(operator, [Operand(self.body(depth, inner), f"{question}? {answers[0]}")])
        if operator == "switch":
            question, answers = "colour", self.random.sample(ANSWERS, self.between(2, 3))
        operands = [Operand(self.body(depth, exits), f"{question}? {answer}") for answer in answers]
        # One way always goes on, since what follows would otherwise be drawn with no arrow into it.
        for operand in self.random.sample(operands, len(operands) - 1):
            operand.items += [self.pick(exits)] if exits and self.one_in(2) else []
        return Fragment(operator, operands, "bare" if self.one_in(3) else "")


class States(Chance):
    """States are named S…, choices c…, and the one composite state P."""

    def items(self):
        states = [f"S{number}" for number in range(self.between(2, 4))]
        items = [Transition("[*]", "S0")]
        if self.one_in(3):
            states.append("P")
            items += [Transition("[*]", "P0", owner="P"), Transition("P0", "P1", "in", self.guard(), owner="P")]
            items += [Transition("P1", "P0", "back", owner="P")] if self.one_in(2) else []
        targets = states + ["[*]"] * self.between(0, 1)
        for index, state in enumerate(states):
            onward = targets[index + 1 :][:1] if self.between(0, 7) else []
            for event in self.random.sample(["e1", "e2", "e3"], self.between(1, 2)):
                for guard in self.competing_guards():
                    target = onward.pop() if onward else self.pick(targets)
                    feature = self.feature() if self.may_vary() and self.one_in(3) else None
                    items.append(Transition(state, target, event, guard, feature))
                    items += self.choice(items[-1], targets) if self.ration > 2 and self.one_in(4) else []
        return items

    def competing_guards(self):
        """The guards of the transitions that leave one state on one event."""
        name = self.pick(self.propositions)
        pairs = [[name, f"not {name}"], ["n < 3", self.pick(["n >= 3", "n > 5"])], [None, None]]
        return self.pick([[None], [None], [self.guard()], [self.guard()], self.pick(pairs)])

    def choice(self, entering, targets):
        self.ration -= 1
        name, first = f"c{next(self.numbers)}", entering.target
        entering.target = name
        guards = self.pick([[self.guard(), "else"], [self.guard(), "else"], ["n < 1", "n > 3", "else"]])
        return [Transition(name, self.pick(targets) if at else first, "", guard) for at, guard in enumerate(guards)]


def draw(kind, seed, varied=False):
    return {"sequence": Sequences, "activity": Activities, "state": States}[kind](kind, seed, varied).draw()
